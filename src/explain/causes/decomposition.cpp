#include "explain/causes/decomposition.hpp"

#include <fmt/core.h>

#include <numeric>
#include <set>

#include "base/sequences.hpp"
#include "base/text.hpp"
#include "explain/causes/event_sets.hpp"
#include "explain/simulator.hpp"
#include "explain/traces.hpp"
#include "explain/verification.hpp"
#include "logic/modal.hpp"

namespace quia::causes {
namespace {

/// Numbers that stand for parts.
using Parts = std::set<std::uint32_t>;

/// Both causes, in any interleaving.
Cause shuffled(Cause a, const Cause& b) {
  const std::size_t shift = a.events.size();
  const auto append = [&](std::vector<std::size_t>& to, const std::vector<std::size_t>& from) {
    for (const std::size_t place : from) to.push_back(place + shift);
  };
  Integer words = a.words.empty() || b.words.empty() ? 0 : Integer::parse(a.words, 10) * Integer::parse(b.words, 10);
  for (std::int64_t i = 1; i <= std::ssize(b.events); ++i) words = words * (std::ssize(a.events) + i) / i;
  a.words = words == 0 ? "" : words.to_string();
  a.events.insert(a.events.end(), b.events.begin(), b.events.end());
  for (const auto& [first, second] : b.order) a.order.emplace_back(first + shift, second + shift);
  append(a.deciding, b.deciding);
  for (const Cause::Exception& each : b.unless) {
    a.unless.push_back({.events = each.events, .always = each.always});
    append(a.unless.back().after, each.after);
    append(a.unless.back().before, each.before);
  }
  return a;
}

class Decomposition {
 public:
  Decomposition(Engine& engine, const Request& options) : engine_(engine), system_(engine.system()), options_(options) {
    if (system_.transitions) {
      of_event_ = system_.transitions->independent_parts(system_.initial_state());
    } else if (system_.runs_may_end && system_.always.constraints.empty() && system_.every_step.empty()) {
      find_parts();
    }
  }

  std::optional<Findings> explain(const Formula& effect) {
    if (Parts(of_event_.begin(), of_event_.end()).size() < 2 ||
        transitions_from(nullptr, true_expr, 2, engine_).size() != 1)
      return std::nullopt;
    std::optional<Findings> found = solve(effect, true);
    if (!found) return std::nullopt;
    Explanation& told = found->explanation;
    told.notes.clear();
    if (!found->is_reachable) told.notes.emplace_back("No run reaches it, so there is nothing to explain.");
    if (holds_at_once(*found)) {
      told.causes.clear();
      told.notes.emplace_back("It is so from the start, so no event causes it.");
    }
    for (std::size_t i = 0; i < told.causes.size(); ++i) told.causes[i].witness = witness(found->events[i]);
    return found;
  }

 private:
  static bool holds_at_once(const Findings& found) { return !found.events.empty() && found.events.front().empty(); }

  /// Rules are joined by the variables that they read or write, unless those never change.
  void find_parts() {
    const auto count = static_cast<StateId>(system_.events.size());
    LargeVector<Arc> ties;
    LargeVector<StateId> sources;
    for (StateId event = 0; event < count; ++event) {
      const auto tie = [&](VariableId id) {
        if (system_.variables[id].role == Variable::Role::Frozen) return;
        ties.insert(ties.end(), {{0, count + id}, {0, event}});
        sources.insert(sources.end(), {event, count + id});
      };
      std::vector<Expr> read{system_.events[event].guard};
      for (const Constraint& each : system_.events[event].step.constraints) read.push_back(each.condition);
      for (const Assignment& each : system_.events[event].step.assignments) {
        tie(each.variable);
        read.push_back(each.value);
      }
      for (const Expr expr : read) {
        for (const Expr leaf : system_.expressions.leaves(expr)) tie(system_.expressions[leaf].index);
      }
    }
    Budget& budget = engine_.budget();
    const std::vector<StateId> parts =
        Graph(count + static_cast<StateId>(system_.variables.size()), ties, sources, budget).components(budget);
    of_event_.assign(parts.begin(), parts.begin() + count);
    of_variable_.assign(parts.begin() + count, parts.end());
  }

  void add_parts(const EventSet& events, Parts& parts) const {
    for (std::size_t event = 0; event < of_event_.size(); ++event) {
      if (events[event]) parts.insert(of_event_[event]);
    }
  }

  void add_parts(const Formula& formula, Parts& parts) const {
    if (formula.modal != nullptr) {
      for (const std::vector<Modal::Id>& block : formula.modal->blocks(formula.node)) {
        for (const Modal::Id id : block) {
          const Modal::Node& node = (*formula.modal)[id];
          if (node.state != nullptr) add_parts(*node.state, parts);
          if (node.is_step()) add_parts(node.events, parts);
        }
      }
      return;
    }
    if (formula.connective != Connective::Atom) return parts.insert(of_event_.begin(), of_event_.end());
    for (const Expr leaf : system_.expressions.leaves(formula.atom)) {
      const VariableId id = system_.expressions[leaf].index;
      if (system_.transitions)
        add_parts(id == 0 ? EventSet(of_event_.size(), true) : system_.variables[id].events, parts);
      if (!system_.transitions) parts.insert(of_variable_[id]);
    }
  }

  /// Adds the operands of a conjunction, or of a disjunction, however it is bracketed.
  void add_operands(const Formula& formula, bool conjunction, std::vector<const Formula*>& operands) {
    Formulas& f = system_.formulas;
    Expressions& e = system_.expressions;
    const bool negated = e[formula.atom].op == Op::Not;
    const Expressions::Node& core = e[negated ? e[formula.atom].in[0] : formula.atom];
    if (formula.modal != nullptr &&
        (*formula.modal)[formula.node].kind == (conjunction ? Modal::Kind::And : Modal::Kind::Or)) {
      for (const Modal::Id id : (*formula.modal)[formula.node].operands)
        add_operands(*f.modal(formula.modal, id), conjunction, operands);
    } else if (core.op == (conjunction != negated ? Op::And : Op::Or)) {
      for (const Expr each : {core.in[0], core.in[1]})
        add_operands(*f.atom(negated ? e.negation(each) : each), conjunction, operands);
    } else {
      operands.push_back(&formula);
    }
  }

  std::optional<Findings> solve(const Formula& effect, bool is_top) {
    for (const bool conjunction : {true, false}) {
      std::vector<const Formula*> operands;
      add_operands(effect, conjunction, operands);
      const std::vector<const Formula*> sides = independent_sides(operands, conjunction);
      if (sides.size() < 2) continue;
      std::optional<Findings> found = solve(*sides.front(), false);
      for (std::size_t i = 1; found && i < sides.size(); ++i) {
        const std::optional<Findings> other = solve(*sides[i], false);
        found = other ? std::optional(joined(*found, *other, conjunction)) : other;
      }
      return found;
    }
    Parts parts;
    add_parts(effect, parts);
    enumerated::Scope scope;
    for (const std::uint32_t part : of_event_) scope.events.push_back(parts.contains(part));
    if (is_top && std::ranges::count(scope.events, false) == 0) return std::nullopt;
    Findings found;
    const Survey survey = engine_.survey(std::nullopt, scope);
    inquire(survey, arena_of(survey, effect), options_, Extent::Independent, found);
    return found.is_deterministic ? std::optional(std::move(found)) : std::nullopt;
  }

  /// Joins again those operands that share a part.
  std::vector<const Formula*> independent_sides(const std::vector<const Formula*>& operands, bool conjunction) {
    std::vector<std::pair<Parts, std::vector<const Formula*>>> sides;
    for (const Formula* operand : operands) {
      std::pair<Parts, std::vector<const Formula*>> side{{}, {operand}};
      add_parts(*operand, side.first);
      std::erase_if(sides, [&](const auto& other) {
        if (std::ranges::none_of(other.first, [&](std::uint32_t part) { return side.first.contains(part); }))
          return false;
        side.first.insert(other.first.begin(), other.first.end());
        side.second.insert(side.second.end(), other.second.begin(), other.second.end());
        return true;
      });
      sides.push_back(std::move(side));
    }
    std::vector<const Formula*> formulas;
    for (const auto& [parts, members] : sides) formulas.push_back(junction(members, conjunction));
    return formulas;
  }

  const Formula* junction(const std::vector<const Formula*>& operands, bool conjunction) {
    return std::accumulate(
        operands.begin() + 1, operands.end(), operands.front(), [&](const Formula* a, const Formula* b) {
          Formulas& f = system_.formulas;
          if (!a->is_temporal())
            return f.atom(system_.expressions.binary(conjunction ? Op::And : Op::Or, a->atom, b->atom));
          return f.modal(
              f.keep(Modal{{{.state = a}, {.state = b}, {conjunction ? Modal::Kind::And : Modal::Kind::Or, {0, 1}}}}),
              2);
        });
  }

  [[nodiscard]] Findings joined(const Findings& a, const Findings& b, bool conjunction) const {
    const Explanation& first = a.explanation;
    const Explanation& second = b.explanation;
    Findings both{.is_reachable = conjunction ? a.is_reachable && b.is_reachable : a.is_reachable || b.is_reachable};

    Explanation& told = both.explanation;
    if (first.cut_sets) told.cut_sets = combined(*first.cut_sets, *second.cut_sets, conjunction, most_cut_sets);
    if (!both.is_reachable) return both;
    if (!conjunction && (holds_at_once(a) || holds_at_once(b) || !a.is_reachable || !b.is_reachable)) {
      Findings alone = holds_at_once(a) || !b.is_reachable ? a : b;
      alone.explanation.cut_sets = told.cut_sets;
      return alone;
    }
    told.incomplete = first.incomplete.empty() ? second.incomplete : first.incomplete;
    told.removals = combined(first.removals, second.removals, !conjunction, options_.most_removals);
    told.necessary = first.necessary;
    const auto is_in = [](const EventNames& names, const std::string& name) {
      return std::ranges::count(names, name) > 0;
    };
    std::erase_if(told.necessary,
                  [&](const std::string& name) { return is_in(second.necessary, name) == conjunction; });
    if (conjunction) told.necessary.insert(told.necessary.end(), second.necessary.begin(), second.necessary.end());

    // A choice is a cause from each side, or none from one.
    std::vector<std::array<std::size_t, 3>> choices;
    const auto size = [](const Findings& side, std::size_t index) {
      return index < side.events.size() ? side.events[index].size() : 0;
    };
    for (std::size_t i = 0; i <= a.events.size(); ++i) {
      for (std::size_t j = 0; j <= b.events.size(); ++j) {
        const int taken = (i < a.events.size() ? 1 : 0) + (j < b.events.size() ? 1 : 0);
        if (taken == (conjunction ? 2 : 1)) choices.push_back({size(a, i) + size(b, j), i, j});
      }
    }
    std::ranges::sort(choices);
    for (const auto& [length, i, j] : choices) {
      if (told.causes.size() == options_.most_causes) {
        told.incomplete =
            fmt::format("there are more, of {} or longer; --max-causes raises the limit", counted(length, "event"));
        break;
      }
      const bool has_first = i < a.events.size();
      told.causes.push_back(conjunction ? shuffled(first.causes[i], second.causes[j])
                            : has_first ? first.causes[i]
                                        : second.causes[j]);
      both.events.push_back(has_first ? a.events[i] : b.events[j]);
      if (conjunction) std::ranges::copy(b.events[j], std::back_inserter(both.events.back()));
    }
    return both;
  }

  Trace witness(const std::vector<std::uint32_t>& events) {
    Simulator simulator(engine_, 0);
    simulator.take(simulator.moves(true_expr, 1).front());
    for (const std::uint32_t event : events) {
      const std::vector<Transition> moves =
          simulator.moves(system_.transitions ? true_expr : system_.expressions.fires(event), SIZE_MAX);
      simulator.take(*std::ranges::find_if(moves, [&](const Transition& each) { return each.from->event == event; }));
    }
    verify(system_, simulator.run(), engine_.budget());
    return trace_of(system_, simulator.run());
  }

  Engine& engine_;
  System& system_;
  const Request& options_;
  std::vector<std::uint32_t> of_event_;
  std::vector<std::uint32_t> of_variable_;
};

}  // namespace

std::optional<Findings> by_parts(Engine& engine, const Formula& effect, const Request& options) {
  return Decomposition(engine, options).explain(effect);
}

}  // namespace quia::causes
