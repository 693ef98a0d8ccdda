#include "engine/symbolic/description.hpp"

#include <map>

namespace quia::symbolic {
namespace {

constexpr std::size_t most_intervals = 8;

/// A greedy cover by prime implicants over many-valued variables, as in Espresso's expand step.
class Describer {
 public:
  Describer(const Space& space, const std::vector<VariableId>& over)
      : space_(space), manager_(space.diagrams().manager()), over_(over) {
    Encoding& encoding = space.diagrams().encoding();
    std::map<VariableId, std::vector<dd::Copy>> copies;
    for (const dd::Variable variable : space.variables())
      copies[encoding.bits()[space.diagrams().bit(variable)].variable].push_back({variable});
    for (auto& [id, own] : copies) {
      if (id == Bit::no_variable || own.size() != encoding.system().variables[id].domain.width()) continue;
      if (!over.empty() && std::ranges::count(over, id) == 0) continue;
      const Bits& code = encoding.code(id);
      const Bits last = arithmetic::constant(encoding.system().variables[id].domain.size() - 1, code.size());
      const Bdd valid = space.diagrams().build(~arithmetic::less(encoding.circuit(), last, code, false));
      fields_.push_back({id, own, manager_.cube(own), valid});
    }
  }

  Description::Conjunction constants(const Bdd& states) {
    Description::Conjunction found;
    const Bdd one = space_.pick(states, space_.none());
    for (const Field& field : fields_) {
      if (const Bdd value = projected(one, field); !states.intersects(~value)) add_condition(found, field, value);
    }
    return found;
  }

  Description operator()(const Bdd& whole, std::size_t most_alternatives) {
    Description description{.count = space_.count(whole)};
    const Bdd states = projection(space_, whole, over_);
    const Bdd universe = projection(space_, space_.universe(), over_);
    // Variables that neither set depends on have no part in telling them apart.
    std::vector<dd::Copy> relevant = manager_.support(states);
    std::ranges::copy(manager_.support(universe), std::back_inserter(relevant));
    std::erase_if(fields_, [&](const Field& field) {
      return std::ranges::find_first_of(relevant, field.copies, {}, &dd::Copy::variable, &dd::Copy::variable) ==
             relevant.end();
    });
    description.partial = space_.variables().size() < space_.diagrams().encoding().machine().state.size();
    if (states.empty()) return description;
    Bdd forbidden = universe - states;
    Box hull;
    for (const Field& field : fields_) {
      forbidden &= field.valid;
      hull.push_back(projected(states, field));
    }
    // What all the states share is said first, unless they are all the reachable ones.
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      const bool telling = projected(universe, fields_[i]).intersects(fields_[i].valid - hull[i]);
      if (telling && add_condition(description.common, fields_[i], hull[i])) forbidden &= hull[i];
    }
    for (Bdd rest = states; !rest.empty() && !forbidden.empty();) {
      const std::optional<Box> box =
          description.alternatives.size() < most_alternatives ? expanded(rest, forbidden) : std::nullopt;
      Description::Conjunction& alternative = description.alternatives.emplace_back();
      description.exact = box.has_value();
      for (std::size_t i = 0; i < fields_.size() && description.exact; ++i) {
        if (!(hull[i] - (*box)[i]).empty() || (!(*box)[i].full() && !mentions(description.common, fields_[i]))) {
          description.exact = add_condition(alternative, fields_[i], (*box)[i] & fields_[i].valid);
        }
      }
      if (!description.exact) {
        description.alternatives.clear();
        break;
      }
      rest -= product(*box);
    }
    return description;
  }

 private:
  struct Field {
    VariableId variable;
    std::vector<dd::Copy> copies;  // least significant first
    Bdd cube;
    Bdd valid;
  };
  /// A set of values for each field.
  using Box = std::vector<Bdd>;

  static bool mentions(const Description::Conjunction& conjunction, const Field& field) {
    return std::ranges::count(conjunction, field.variable, &Description::Condition::variable) > 0;
  }

  Bdd projected(const Bdd& states, const Field& field) {
    manager_.budget().spend(fields_.size());
    std::vector<dd::Copy> others = manager_.support(states);
    std::erase_if(others, [&](dd::Copy copy) {
      return std::ranges::count(field.copies, copy.variable, &dd::Copy::variable) > 0;
    });
    return manager_.exists(states, manager_.cube(others));
  }

  Bdd product(const Box& box) {
    Bdd all = manager_.constant(true);
    for (const Bdd& values : box) all &= values;
    return all;
  }

  /// A box around one of the states that avoids the forbidden ones: fields are dropped if they can be, and then
  /// widened.
  std::optional<Box> expanded(const Bdd& states, const Bdd& forbidden) {
    const Bdd seed = space_.pick(states, space_.none());
    Box box;
    for (const Field& field : fields_) box.push_back(projected(seed, field));
    Bdd all = product(box);
    if (all.intersects(forbidden)) return std::nullopt;
    for (const bool widening : {false, true}) {
      for (std::size_t i = fields_.size(); i-- > 0;) {
        if (box[i].full()) continue;
        const Bdd others = manager_.exists(all, fields_[i].cube);
        if (!widening && others.intersects(forbidden)) continue;
        box[i] = widening ? ~projected(others & forbidden, fields_[i]) : manager_.constant(true);
        all = others & box[i];
      }
    }
    return box;
  }

  /// Fails if the values make too many intervals.
  bool add_condition(Description::Conjunction& conjunction, const Field& field, const Bdd& values) {
    Description::Condition condition{field.variable};
    if (!collect(condition.codes, field, values, 0, static_cast<unsigned>(field.copies.size()))) return false;
    conjunction.push_back(std::move(condition));
    return true;
  }

  bool collect(std::vector<std::pair<Integer, Integer>>& codes, const Field& field, const Bdd& values,
               const Integer& start, unsigned width) {
    if (values.empty()) return true;
    if (values.full()) {
      if (codes.empty() || codes.back().second + 1 != start) codes.emplace_back(start, start);
      codes.back().second = start + Integer::power_of_two(width) - 1;
      return codes.size() <= most_intervals;
    }
    const Bdd top = manager_.literal(field.copies[width - 1]);
    return collect(codes, field, manager_.and_exists(values, ~top, top), start, width - 1) &&
           collect(codes, field, manager_.and_exists(values, top, top), start + Integer::power_of_two(width - 1),
                   width - 1);
  }

  const Space& space_;
  dd::Manager& manager_;
  const std::vector<VariableId>& over_;
  std::vector<Field> fields_;
};

}  // namespace

Description describe(const Space& space, const Bdd& states, const std::vector<VariableId>& over,
                     std::size_t most_alternatives) {
  return Describer(space, over)(states, most_alternatives);
}

Description::Conjunction constants_in(const Space& space, const Bdd& states, const std::vector<VariableId>& over) {
  return Describer(space, over).constants(states);
}

Bdd projection(const Space& space, const Bdd& states, const std::vector<VariableId>& over) {
  if (over.empty()) return states;
  std::vector<dd::Copy> others;
  for (const dd::Variable variable : space.variables()) {
    if (std::ranges::count(over, space.diagrams().encoding().bits()[space.diagrams().bit(variable)].variable) == 0)
      others.push_back({variable});
  }
  return space.diagrams().manager().exists(states, space.diagrams().manager().cube(others));
}

}  // namespace quia::symbolic
