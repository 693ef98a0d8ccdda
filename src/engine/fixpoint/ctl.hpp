#pragma once

#include "base/hash_map.hpp"
#include "engine/fixpoint/fair_cycles.hpp"
#include "logic/formula.hpp"

namespace quia::fixpoint {

/// The sets of states that satisfy formulas of fair CTL. Paths are infinite and fair, so a dead end is on none.
template <StateSpace Space>
class Ctl {
 public:
  using Set = typename Space::Set;

  /// The sets on the way to an until, by the number of steps that are left of its window. They are for its
  /// existential side: where `E[a U b]` holds, or where `A[a U b]` fails.
  struct Layers {
    std::vector<Set> open;    // by the steps left, once the window has opened; the last repeats
    std::vector<Set> closed;  // by the steps left until it opens; the last repeats

    [[nodiscard]] const Set& after(std::uint32_t steps, Window window) const {
      if (steps <= window.low) return closed[std::min<std::size_t>(window.low - steps, closed.size() - 1)];
      return open[std::min<std::size_t>(window.high - steps, open.size() - 1)];
    }
  };

  explicit Ctl(Space& space) : space_(space) {}

  /// The states of the universe in which the formula has this truth value.
  Set where(const Formula& formula, bool wanted = true) {
    const Set holds = memoized(sets_, formula.id, [&] { return compute(formula); });
    return wanted ? holds : space_.universe() - holds;
  }

  /// The states that start a fair path.
  const Set& fair() {
    if (!fair_) fair_ = all_are_fair() ? space_.universe() : fairly_lasting(space_, space_.universe());
    return *fair_;
  }
  Set fair_part(const Set& states) { return states.empty() ? states : states & fair(); }

  /// Some of the fair states of a set, if it has any. This is often far cheaper than to know them all.
  Set some_fair(const Set& states) {
    if (!fair_ && !states.empty() && space_.justice_count() == 0 && !all_are_fair()) {
      const Set state = space_.pick(states, space_.none());
      if (wanders_for_ever(state)) return state;
    }
    return fair_part(states);
  }

  /// Sets are kept for later formulas, but not at the price of slowing everything else down.
  void forget_heavy_sets() {
    constexpr std::size_t heavy = 2000;
    for (auto* kept : {&sets_, &lasting_})
      erase_if(*kept, [&](const auto& entry) { return space_.weight(entry.second) > heavy; });
  }

  /// EG, of a set.
  Set lasting(const Set& states) {
    const Set candidates = fair_ ? states & *fair_ : states;
    return candidates == space_.universe() ? fair() : fairly_lasting(space_, candidates);
  }

  /// Where `A[a U b]` fails because b never comes.
  Set never_settled(const Formula& until) {
    return memoized(lasting_, until.right->id, [&] { return lasting(where(*until.right, false)); });
  }

  Layers layers(const Formula& until) {
    const bool some = until.quantifier == Quantifier::Some;
    const Set a = where(*until.left, some);
    const Set b = where(*until.right, some);
    const Window window = until.window;
    Layers layers{{window.bounded() ? fair_part(b) : unbounded(until, a, b)}};
    const Set escapes = some ? space_.none() : fair_part(a);
    const auto extend = [&](std::vector<Set>& sets, std::uint32_t steps, bool open) {
      for (; steps > 0; --steps) {
        const Set before = space_.predecessors(sets.back());
        Set next = some ? a & before : escapes | before;
        if (open) next = some ? next | sets.front() : next & sets.front();
        if (next == sets.back()) break;
        sets.push_back(std::move(next));
        space_.budget().spend(16);
      }
    };
    if (window.bounded()) extend(layers.open, window.high - window.low, true);
    layers.closed = {layers.open.back()};
    extend(layers.closed, window.low, false);
    return layers;
  }

 private:
  bool all_are_fair() { return space_.is_total() && space_.justice_count() == 0; }

  Set compute(const Formula& formula) {
    switch (formula.connective) {
      case Connective::Atom: return space_.satisfying(formula.atom);
      case Connective::Not: return where(*formula.left, false);
      case Connective::And:
      case Connective::Or: {
        const bool deciding = formula.connective == Connective::Or;
        const Set left = where(*formula.left);
        if (left == (deciding ? space_.universe() : space_.none())) return left;
        return deciding ? left | where(*formula.right) : left & where(*formula.right);
      }
      default: break;
    }
    const Set existential = layers(formula).closed.back();
    return formula.quantifier == Quantifier::Some ? existential : space_.universe() - existential;
  }

  Set unbounded(const Formula& until, const Set& a, const Set& b) {
    if (until.quantifier == Quantifier::Some) return space_.ancestors(fair_part(b), a);
    const Set given_up = space_.ancestors(fair_part(a & b), b);
    return given_up | never_settled(until);
  }

  /// Follows one path, changing as little as it can, in the hope of meeting a state twice.
  bool wanders_for_ever(Set state) {
    constexpr int longest_walk = 200;
    Set visited = state;
    for (int step = 0; step < longest_walk; ++step) {
      const Set options = space_.successors(state);
      if (options.empty() || options.intersects(visited)) return !options.empty();
      state = space_.pick(options, state);
      visited = visited | state;
    }
    return false;
  }

  Space& space_;
  std::optional<Set> fair_;
  HashMap<std::uint32_t, Set> sets_;
  HashMap<std::uint32_t, Set> lasting_;
};

}  // namespace quia::fixpoint
