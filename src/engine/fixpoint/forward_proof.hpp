#pragma once

#include <bit>

#include "engine/fixpoint/ctl.hpp"

namespace quia::fixpoint {

/// Tries to prove a CTL formula by pushing the states that must satisfy it forwards (after Iwashita, Nakata and Hirose,
/// ICCAD 1996), which looks only at states that matter. It is sound and not complete: false means nothing.
///
/// The space's universe must be its reachable states. A proof by all paths covers the fair ones.
template <StateSpace Space>
class ForwardProof {
 public:
  using Set = typename Space::Set;

  /// A quick try at showing that each of the states can reach the goal through the way.
  using Shortcut = std::function<bool(const Set& states, const Set& way, const Set& goal)>;

  explicit ForwardProof(Ctl<Space>& ctl, Shortcut shortcut = {})
      : space_(ctl.space()), ctl_(ctl), shortcut_(std::move(shortcut)) {}

  /// Whether the formula was shown to have this truth value in all these states.
  bool shows(const Set& states, const Formula& formula, bool wanted) {
    if (states.empty()) return true;
    if (formula.connective == Connective::Not) return shows(states, *formula.left, !wanted);
    if (formula.connective == Connective::And || formula.connective == Connective::Or) {
      const bool swap = formula.left->is_temporal() && !formula.right->is_temporal();
      const Formula& first = swap ? *formula.right : *formula.left;
      const Formula& second = swap ? *formula.left : *formula.right;
      if ((formula.connective == Connective::And) == wanted)
        return shows(states, first, wanted) && shows(states, second, wanted);
      return shows(states - ctl_.where(first, wanted), second, wanted);
    }
    if (is_plain_until(formula)) {
      const bool some = formula.quantifier == Quantifier::Some;
      if (some != wanted) return some ? never(states, formula) : inevitably(states, formula);
      if (some && formula.window == Window{}) {
        const Set way = surely(*formula.left, true);
        const Set goal = surely(formula, true);
        return (shortcut_ && shortcut_(states, way, goal)) || (states - space_.ancestors(goal, way)).empty();
      }
    }
    return (states - ctl_.where(formula, wanted)).empty();
  }

 private:
  static bool is_plain_until(const Formula& formula) {
    return formula.connective == Connective::Until && formula.mode == nullptr;
  }

  /// Some of the states in which the formula has this truth value: those that need no step to show it.
  Set surely(const Formula& formula, bool wanted) {
    switch (formula.connective) {
      case Connective::Atom: return ctl_.where(formula, wanted);
      case Connective::Not: return surely(*formula.left, !wanted);
      case Connective::And:
      case Connective::Or: {
        const Set left = surely(*formula.left, wanted);
        const Set right = surely(*formula.right, wanted);
        return (formula.connective == Connective::And) == wanted ? left & right : left | right;
      }
      default: break;
    }
    if (!wanted || !is_plain_until(formula) || formula.window.low > 0) return space_.none();
    const Set settled = surely(*formula.right, true);
    return formula.quantifier == Quantifier::Some ? ctl_.fair_part(settled) : settled;
  }

  /// A[a U b] holds: each path is stopped where b may hold, and b is then shown there.
  bool inevitably(Set states, const Formula& until) {
    const Set waiting = surely(*until.right, false);
    Set waited = space_.none();
    Set stopped = space_.none();
    Set landmark = space_.none();
    for (std::uint32_t step = 0; !states.empty(); ++step) {
      space_.budget().spend(16);
      if (step >= until.window.low) {
        stopped = stopped | (states - waiting);
        states = states & waiting;
        if (!states.empty() && (step == until.window.high || states == landmark)) return false;
        // Brent's way to notice that the sets repeat.
        if (std::has_single_bit(step)) landmark = states;
      }
      if (!until.left->is_true()) waited = waited | states;
      states = space_.successors(states);
    }
    return shows(waited, *until.left, true) && shows(stopped, *until.right, true);
  }

  /// E[a U b] fails: b fails in all that can be reached through a.
  bool never(Set states, const Formula& until) {
    const Set way = space_.universe() - surely(*until.left, false);
    for (std::uint32_t step = 0; step < until.window.low && !states.empty(); ++step) {
      space_.budget().spend(16);
      states = space_.successors(states & way);
    }
    if (!until.window.bounded() && states == space_.initial() && way == space_.universe()) {
      states = way;
    } else if (until.window.high > until.window.low) {
      states = states | space_.successors(space_.descendants(states & way, way));
    }
    return shows(states, *until.right, false);
  }

  Space& space_;
  Ctl<Space>& ctl_;
  Shortcut shortcut_;
};

}  // namespace quia::fixpoint
