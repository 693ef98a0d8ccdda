#include "engine/explicit/unfolding.hpp"

#include <fmt/format.h>

#include <map>

#include "base/room.hpp"
#include "circuit/choices.hpp"
#include "engine/sat/completion.hpp"

namespace quia::enumerated {

class Unfolding::Explorer {
 public:
  Explorer(Unfolding& owner, const Machine& machine, const Scope& scope)
      : owner_(owner),
        encoding_(owner.encoding_),
        circuit_(encoding_.circuit()),
        bits_(encoding_.bits()),
        row_(words_for(owner.bits_.size())) {
    for (std::uint32_t event = 0; event < machine.actions.size(); ++event) {
      if (scope.allows(event)) movers_.push_back(mover(event, machine.actions[event], scope.observed));
    }
    const Lit starts = circuit_.all(machine.initial);
    values_.emplace(circuit_);
    if (scope.start != nullptr) {
      owner.initial = {owner.states_.add(owner.packed(*scope.start)).first};
    } else {
      add_initial(starts, scope.most_states);
    }
    while (graph_.size() < owner.states_.size() && owner.states_.size() <= scope.most_states) expand(graph_.size());
    if (graph_.size() < owner.states_.size()) owner.first_open = graph_.size();
    while (graph_.size() < owner.states_.size()) graph_.end_state();
    owner.graph = std::make_shared<Graph>(std::move(graph_));
  }

 private:
  /// What a label may name: an input, or the next value of a variable.
  struct Choice {
    VariableId variable;
    Bits code;
    /// Whether the value follows from the others.
    bool is_result;
  };

  struct Mover {
    std::uint32_t event;
    std::vector<std::pair<std::size_t, Lit>> writes;  // by place in a state
    std::vector<Choice> choices;
    std::vector<Lit> observed;
    Choices ways;
    LabelId plain = no_state;
  };

  /// The code of each choice, negative where it does not matter.
  using Codes = std::vector<std::int64_t>;

  /// Where a step leads, and what is observed of it.
  using Outcome = std::pair<StateId, std::vector<bool>>;

  Mover mover(std::uint32_t event, const Action& action, const std::vector<Expr>& conditions_observed) {
    Substitution resolved(circuit_);
    std::vector<Lit> conditions;
    HashSet<BitId> settled;
    for (const Rule& rule : action.rules) {
      const bool defines = rule.function && !bits_[rule.sets.front()].is_input;
      if (defines) resolved.define(bits_[*settled.insert(rule.sets.front()).first].next, *rule.function);
      if (!defines) conditions.push_back(rule.holds);
    }
    const Lit condition = resolved(circuit_.all(conditions));
    std::vector<std::pair<std::size_t, Lit>> writes;
    std::vector<Lit> outputs{condition};
    std::vector<Lit> leaves;
    std::vector<VariableId> chosen;
    Substitution after(circuit_);
    for (const BitId id : action.writes) {
      writes.emplace_back(owner_.places_[id], outputs.emplace_back(resolved(bits_[id].next)));
      after.bind(bits_[id].now, outputs.back());
      if (settled.contains(id)) continue;
      leaves.push_back(bits_[id].next);
      chosen.push_back(bits_[id].variable);
    }
    const std::size_t needed = leaves.size();
    std::vector<Lit> observed;
    for (const Expr each : conditions_observed)
      observed.push_back(outputs.emplace_back(resolved(encoding_.under(event, encoding_.predicate(each)))));
    for (const Lit lit : circuit_.cone(outputs)) {
      if (!circuit_.is_leaf(lit) || !bits_[bit_of(circuit_.gate(lit).label)].is_input) continue;
      leaves.push_back(lit.positive());
      chosen.push_back(bits_[bit_of(circuit_.gate(lit).label)].variable);
    }
    sort_unique(chosen);
    std::vector<VariableId> named = chosen;
    for (std::size_t i = 0; leaves.size() > needed && i < action.writes.size(); ++i)
      named.push_back(bits_[action.writes[i]].variable);
    sort_unique(named);
    std::vector<Choice> choices;
    for (const VariableId id : named) {
      if (encoding_.code(id).size() > 62) continue;  // too wide to name
      Choice& choice = choices.emplace_back(Choice{id, {}, !std::ranges::binary_search(chosen, id)});
      for (const Lit lit : encoding_.code(id)) choice.code.push_back(after(lit));
      if (!owner_.system.variables[id].is_input())
        outputs.insert(outputs.end(), choice.code.begin(), choice.code.end());
    }
    return {event, std::move(writes), std::move(choices), std::move(observed),
            Choices(circuit_, condition, std::move(outputs), std::move(leaves), needed, owner_.budget)};
  }

  StateId number_of_row() {
    ask_room_to_add(owner_.states_, row_, owner_.budget);
    return owner_.states_.add(row_).first;
  }

  void add(Arc arc) {
    ask_room_to_add(graph_, owner_.budget);
    graph_.add(arc);
  }

  void add_initial(Lit condition, StateId most) {
    std::vector<Lit> leaves;
    for (const BitId id : owner_.bits_) leaves.push_back(bits_[id].now);
    Choices(circuit_, condition, {}, leaves, leaves.size(), owner_.budget).for_each(*values_, owner_.budget, [&] {
      for (std::size_t place = 0; place < leaves.size(); ++place) set_bit(row_, place, (*values_)[leaves[place]] == 1);
      owner_.initial.push_back(number_of_row());
      if (owner_.initial.size() > most) throw LimitReached("there are too many initial states to list");
    });
  }

  void expand(StateId state) {
    const std::vector<std::uint32_t> before = owner_.states_.copy(state);
    for (std::size_t place = 0; place < owner_.bits_.size(); ++place)
      values_->set(bits_[owner_.bits_[place]].now, has_bit(before, place) ? 1 : 0);
    Mover* mover = nullptr;
    const std::function<void()> record = [&] {
      row_ = before;
      for (const auto& [place, value] : mover->writes) set_bit(row_, place, (*values_)[value] == 1);
      owner_.budget.spend(16);
      const StateId next = number_of_row();
      if (!mover->choices.empty() || !mover->observed.empty()) return note_choices(*mover, next);
      if (mover->plain == no_state) mover->plain = label(*mover, {}, {});
      add({mover->plain, next});
    };
    for (Mover& each : movers_) {
      (mover = &each)->ways.for_each(*values_, owner_.budget, record);
      if (!outcomes_.empty()) add_outcomes(each);
    }
    graph_.end_state();
  }

  void note_choices(const Mover& mover, StateId next) {
    Codes found;
    for (const Choice& choice : mover.choices) {
      std::int64_t code = 0;
      for (std::size_t weight = 0; weight < choice.code.size() && code >= 0; ++weight) {
        const std::uint8_t value = (*values_)[choice.code[weight]];
        code = value == Ternary::unknown ? -1 : code | std::int64_t{value} << weight;
      }
      found.push_back(code);
    }
    Outcome outcome{next, {}};
    for (const Lit lit : mover.observed) outcome.second.push_back((*values_)[lit] == 1);
    Codes& shared = outcomes_.try_emplace(std::move(outcome), found).first->second;
    for (std::size_t i = 0; i < shared.size(); ++i) shared[i] = shared[i] == found[i] ? shared[i] : -1;
    owner_.budget.spend(64 + 4 * found.size());
  }

  /// Whether the inputs and choices that each outcome needs rule out all the others.
  [[nodiscard]] bool are_told_apart(const Mover& mover) const {
    constexpr std::size_t most_compared = 64;
    for (auto first = outcomes_.begin(); first != outcomes_.end() && outcomes_.size() <= most_compared; ++first) {
      for (auto second = outcomes_.begin(); second != first; ++second) {
        bool differ = false;
        for (std::size_t i = 0; i < mover.choices.size(); ++i)
          differ |= !mover.choices[i].is_result && std::min(first->second[i], second->second[i]) >= 0 &&
                    first->second[i] != second->second[i];
        if (!differ) return false;
      }
    }
    return outcomes_.size() <= most_compared;
  }

  /// A label names what all ways to its outcome share, and some way to another does not. Where unlike inputs have one
  /// outcome, that takes their results too.
  void add_outcomes(const Mover& mover) {
    const bool needs_results = !are_told_apart(mover);
    for (std::size_t i = 0; i < mover.choices.size(); ++i) {
      const std::int64_t first = outcomes_.begin()->second[i];
      const bool varies = std::ranges::any_of(outcomes_, [&](const auto& each) { return each.second[i] != first; });
      for (auto& [outcome, codes] : outcomes_)
        codes[i] = varies && (needs_results || !mover.choices[i].is_result) ? codes[i] : -1;
    }
    for (const auto& [outcome, codes] : outcomes_) add({label(mover, codes, outcome.second), outcome.first});
    outcomes_.clear();
  }

  LabelId label(const Mover& mover, const Codes& codes, const std::vector<bool>& observed) {
    const auto [known, fresh] = labels_.try_emplace({mover.event, codes, observed}, owner_.labels.size());
    if (!fresh) return known->second;
    const System& system = owner_.system;
    Label label{mover.event, system.event_name(mover.event), observed};
    std::vector<std::string> settings;
    Lit duty = encoding_.fires(mover.event);
    for (std::size_t i = 0; i < observed.size(); ++i) duty = circuit_.both(duty, mover.observed[i] ^ !observed[i]);
    for (std::size_t i = 0; i < codes.size(); ++i) {
      if (codes[i] < 0) continue;
      const Variable& variable = system.variables[mover.choices[i].variable];
      settings.push_back(variable.name + " = " +
                         system.text(variable.domain.type(), variable.domain.value_at(codes[i])));
      for (std::size_t weight = 0; variable.is_input() && weight < mover.choices[i].code.size(); ++weight)
        duty = circuit_.both(duty, mover.choices[i].code[weight] ^ ((codes[i] >> weight & 1) == 0));
    }
    const bool is_alone = system.events.size() == 1 && !system.runs_may_end;
    if (is_alone) label.name = "step";
    if (!settings.empty()) label.name += fmt::format("({})", fmt::join(settings, ", "));
    owner_.labels.push_back(std::move(label));
    owner_.duties_.push_back(duty);
    return known->second;
  }

  Unfolding& owner_;
  Encoding& encoding_;
  Circuit& circuit_;
  const std::vector<Bit>& bits_;
  std::vector<Mover> movers_;
  std::optional<Ternary> values_;
  std::vector<std::uint32_t> row_;
  std::map<Outcome, Codes> outcomes_;  // what all ways to each share
  std::map<std::tuple<std::uint32_t, Codes, std::vector<bool>>, LabelId> labels_;
  Graph graph_;
};

Unfolding::Unfolding(Encoding& encoding, Stepper& stepper, const Machine& machine, const Scope& scope)
    : Listing(encoding.system(), encoding.budget()),
      encoding_(encoding),
      stepper_(stepper),
      bits_(machine.state),
      places_(encoding.bits().size()) {
  for (std::size_t place = 0; const BitId id : bits_) {
    places_[id] = place++;
    variables.push_back(encoding.bits()[id].variable);
  }
  sort_unique(variables);
  const Explorer explorer(*this, machine, scope);
}

BitSet Unfolding::satisfying(Expr atom) const {
  const Lit condition = encoding_.predicate(atom);
  Simulation simulation(encoding_.circuit(), {&condition, 1});
  BitSet found = graph->none();
  for (StateId state = 0; state < graph->size(); ++state) {
    budget.spend(8);
    simulation.run([&](std::uint32_t label) { return bit(state, bit_of(label)); });
    found.bits[state] = simulation.value(condition);
  }
  return found;
}

Valuation Unfolding::values(StateId state) const {
  Frame frame(encoding_.bits().size());
  for (const BitId id : bits_) frame[id] = bit(state, id);
  return stepper_.decode(frame).values;
}

std::vector<std::uint32_t> Unfolding::packed(const Moment& moment) const {
  const Frame frame = stepper_.encode(moment);
  std::vector<std::uint32_t> row(words_for(bits_.size()));
  for (const BitId id : bits_) set_bit(row, places_[id], frame[id]);
  return row;
}

StateId Unfolding::find(const Moment& moment) const { return states_.find(packed(moment)).value_or(no_state); }

Run Unfolding::run_along(const Route& route, const Moment* first) const {
  Sketch sketch{.bits = bits_, .loop = route.loop};
  for (std::size_t step = 0; step <= route.arcs.size(); ++step) {
    Sketch::Point& point = sketch.points.emplace_back();
    for (const BitId id : bits_) point.values.push_back(bit(route.at(step), id));
    point.stuck = step < route.arcs.size() && route.arcs[step].label == Moment::stutter;
    if (step < route.arcs.size() && !point.stuck) point.duty = duties_[route.arcs[step].label];
  }
  const Frame frame = first != nullptr ? stepper_.encode(*first) : Frame{};
  return complete(sketch, encoding_, stepper_, first != nullptr ? &frame : nullptr).run;
}

}  // namespace quia::enumerated
