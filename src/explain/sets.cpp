#include "explain/sets.hpp"

#include <fmt/core.h>

#include "base/spelling.hpp"
#include "engine/explicit/checker.hpp"
#include "engine/fixpoint/components.hpp"
#include "engine/symbolic/checker.hpp"
#include "engine/symbolic/description.hpp"
#include "explain/narration.hpp"
#include "explain/state_table.hpp"

namespace quia {
namespace {

using dd::Bdd;

/// The counts, in any space.
template <fixpoint::StateSpace Space>
class Counting : public Census {
 public:
  using Set = typename Space::Set;

  void count(StatesReport& report) override {
    Space& space = ctl().space();
    report.reachable = size(space.universe());
    report.initial = size(space.initial());
    report.dead = size(space.dead_ends());
  }

  void select(const Formula& formula, StatesReport::Selection& selection) override {
    ctl().forget_heavy_sets();
    const Set states = ctl().where(formula);
    selection.states = size(states);
    selection.initial_states = size(states & ctl().space().initial());
  }

  void find_attractors(StatesReport& report) override { report.attractors = size(representatives()); }

 protected:
  virtual fixpoint::Ctl<Space>& ctl() = 0;
  std::string size(const Set& states) { return ctl().space().count(states).to_string(); }
  Set representatives() {
    Space& space = ctl().space();
    return fixpoint::attractor_representatives(space, space.universe(), space.bit_sets());
  }
};

class Enumerating : public Counting<enumerated::Space> {
 public:
  explicit Enumerating(Engine& engine) : engine_(engine) {}

 protected:
  fixpoint::Ctl<enumerated::Space>& ctl() override { return engine_.listed().ctl(); }

 private:
  Engine& engine_;
};

/// The counts, and descriptions and tables besides.
class Describing : public Counting<symbolic::Space> {
 public:
  Describing(Engine& engine, const SetOptions& options)
      : engine_(engine),
        system_(engine.encoding().system()),
        budget_(engine.encoding().budget()),
        options_(options),
        over_(variables_named(options.over, engine.encoding())) {}

  void count(StatesReport& report) override {
    Counting::count(report);
    if (options_.rows > 0 && report.sets.empty()) report.table = listed(ctl().space().universe());
  }

  void select(const Formula& formula, StatesReport::Selection& selection) override {
    const Budget::Work start = budget_.work();
    Counting::select(formula, selection);
    symbolic::Space& space = ctl().space();
    const Bdd states = ctl().where(formula);
    optionally(budget_.work() - start, [&] {
      selection.description = described(space, states);
      if (space.initial() == space.universe()) return;
      selection.initial_description = described(space.among(space.initial()), states & space.initial());
    });
    if (options_.rows > 0) selection.table = listed(states);
  }

  void find_attractors(StatesReport& report) override {
    const Budget::Work start = budget_.work();
    symbolic::Space& space = ctl().space();
    const Bdd all = representatives();
    report.attractors = size(all);
    // Those that keep moving are rarer, and say more.
    optionally(plenty + 32 * (budget_.work() - start), [&] {
      const Bdd dead = space.dead_ends();
      std::vector<Bdd> shown;
      for (Bdd rest = all; !rest.empty() && shown.size() < (options_.thorough ? 50U : 5U); rest -= shown.back()) {
        shown.push_back(space.pick((rest - dead).empty() ? rest : rest - dead, space.none()));
        report.first_attractors.push_back({described(space, space.descendants(shown.back(), space.universe()))});
      }
      for (std::size_t i = 0; i < shown.size(); ++i) {
        const Bdd basin = space.ancestors(shown[i], space.universe());
        report.first_attractors[i].basin = size(basin);
        report.first_attractors[i].exclusive_basin =
            size(basin - space.ancestors(space.predecessors(space.universe() - basin) & basin, basin));
      }
    });
  }

 protected:
  fixpoint::Ctl<symbolic::Space>& ctl() override { return engine_.explored().ctl(); }

 private:
  static constexpr Budget::Work plenty = 1 << 28;

  /// A description may cost a little beside its count, unless the user asked for it.
  void optionally(Budget::Work counting, const std::function<void()>& job) {
    constexpr Budget::Work least = 20'000;
    const bool small = engine_.encoding().machine().state.size() <= 24;
    budget_.attempt(options_.thorough ? Budget::unlimited : (small ? 20 : 5) * least + counting / 16, job);
  }

  StateSet described(const symbolic::Space& space, const Bdd& states) const {
    return state_set_of(system_, symbolic::describe(space, states, over_, options_.thorough ? 64 : 6));
  }

  StateTable listed(const Bdd& states) {
    std::vector<std::uint32_t> start;
    return table_of(engine_, ctl().space(), states, over_, options_.rows, start);
  }

  Engine& engine_;
  const System& system_;
  Budget& budget_;
  const SetOptions& options_;
  std::vector<VariableId> over_;
};

}  // namespace

std::unique_ptr<Census> Census::make(Engine& engine, const SetOptions& options) {
  if (!options.enumerate && !engine.system().transitions) return std::make_unique<Describing>(engine, options);
  if (options.rows > 0 || !options.over.empty() || !options.cuts.empty())
    throw InputError({}, options.enumerate ? "the explicit engine gives counts alone"
                                           : "the states of a graph can be counted, but not listed or split");
  return std::make_unique<Enumerating>(engine);
}

StateSet described_briefly(const symbolic::Space& space, const Bdd& states, const std::vector<VariableId>& over) {
  constexpr Budget::Work describing = 1 << 21;
  Description description{.exact = false, .count = space.count(states)};
  space.budget().attempt(describing, [&] { description = symbolic::describe(space, states, over); });
  return state_set_of(space.diagrams().encoding().system(), description);
}

void require_set(Property& property) {
  if (property.error || property.question == Property::Question::Branching) return;
  property.error = {property.span, "only a formula of CTL or the mu-calculus stands for a set of states",
                    "put A or E before each temporal operator"};
}

std::vector<VariableId> variables_named(const std::vector<std::string>& names, const Encoding& encoding) {
  const std::vector<Variable>& variables = encoding.system().variables;
  std::vector<VariableId> found;
  for (const std::string& name : names) {
    std::vector<std::string_view> known;
    bool matched = false;
    for (VariableId id = 0; id < variables.size(); ++id) {
      const std::string& own = variables[id].name;
      known.emplace_back(own);
      if (variables[id].is_input() || (own != name && !own.starts_with(name + ".") && !own.starts_with(name + "[")))
        continue;
      const auto is_its_own = [&](Lit bit) {
        return encoding.circuit().is_leaf(bit) &&
               encoding.bits()[bit_of(encoding.circuit().gate(bit).label)].variable == id;
      };
      if (!std::ranges::all_of(encoding.code(id), is_its_own))
        throw InputError(variables[id].span, fmt::format("`{}` is a function of other variables", own),
                         "choose those instead");
      if (std::ranges::count(found, id) == 0) found.push_back(id);
      matched = true;
    }
    if (!matched)
      throw InputError({}, fmt::format("the model has no variable `{}`", name), suggest_spelling(name, known));
  }
  return found;
}

}  // namespace quia
