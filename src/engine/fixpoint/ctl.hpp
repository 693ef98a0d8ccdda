#pragma once

#include <memory>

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

  explicit Ctl(Space& space) : space_(space), root_(*this) {}
  Ctl(const Ctl&) = delete;
  Ctl& operator=(const Ctl&) = delete;

  Space& space() { return space_; }
  [[nodiscard]] const PathMode* mode() const { return mode_; }

  /// The same states, with paths as the mode has them.
  Ctl& under(const PathMode* mode) {
    if (mode == nullptr || &root_ != this) return mode == nullptr ? root_ : root_.under(mode);
    if (!modes_.contains(mode)) {
      auto space = std::make_unique<Space>(space_.restricted(mode->events, mode->can_move));
      for (const auto& [states, events] : mode->justice) space->require(where(*states), events);
      modes_[mode].reset(new Ctl(std::move(space), *this, mode));
    }
    return *modes_[mode];
  }

  /// The states of the universe in which the formula has this truth value.
  Set where(const Formula& formula, bool wanted = true) {
    const Set holds = memoized(root_.sets_, formula.id, [&] { return compute(formula); });
    return wanted ? holds : space_.universe() - holds;
  }

  /// The states that start a fair path.
  const Set& fair() {
    if (!fair_) fair_ = all_are_fair() ? space_.universe() : fair_inside(space_.universe());
    return *fair_;
  }
  Set fair_part(const Set& states) { return states.empty() ? states : states & fair(); }

  /// Some of the fair states of a set, if it has any. This is often far cheaper than to know them all.
  Set some_fair(const Set& states) {
    if (!fair_ && !states.empty() && !has_fairness() && !all_are_fair()) {
      Set state = space_.pick(states, space_.none());
      if (wanders_for_ever(state)) return state;
    }
    return fair_part(states);
  }

  /// Sets are kept for later formulas, but not at the price of slowing everything else down.
  void forget_heavy_sets() {
    modes_.clear();
    constexpr std::size_t heavy = 2000;
    for (auto* kept : {&sets_, &lasting_})
      erase_if(*kept, [&](const auto& entry) { return space_.weight(entry.second) > heavy; });
  }

  /// EG, of a set.
  Set lasting(const Set& states) {
    const Set candidates = fair_ ? states & *fair_ : states;
    return candidates == space_.universe() ? fair() : fair_inside(candidates);
  }

  /// Where `A[a U b]` fails because b never comes.
  Set never_settled(const Formula& until) {
    return memoized(lasting_, until.right->id, [&] { return lasting(where(*until.right, false)); });
  }

  /// A fair lasso inside a set, from a state of `start`. Every state of the set starts a fair path inside it.
  Path<Set> lasso(const Set& start, const Set& region) {
    if (mode_ == nullptr || mode_->compassion.empty()) return LassoSearch<Space>(space_, region).from(start);
    Path<Set> path;
    const Set covered = space_.none();
    visit_cores(space_, region, 0, covered, [&](Space& space, const Set& core) {
      if (!path.states.empty()) return;
      path = shortest_path(space_, start, core, region);
      if (!path.states.empty()) path.append(LassoSearch<Space>(space, core).from(path.states.back()));
    });
    return path;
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
  Ctl(std::unique_ptr<Space> space, Ctl& root, const PathMode* mode)
      : space_(*space), root_(root), mode_(mode), own_space_(std::move(space)) {}

  bool has_fairness() { return space_.justice_count() > 0 || (mode_ != nullptr && !mode_->compassion.empty()); }
  bool all_are_fair() { return space_.is_total() && !has_fairness(); }

  Set fair_inside(const Set& states) {
    if (mode_ == nullptr || mode_->compassion.empty()) return fairly_lasting(space_, states);
    Set covered = space_.none();
    visit_cores(space_, states, 0, covered,
                [&](Space&, const Set& core) { covered = space_.ancestors(covered | core, states); });
    return covered;
  }

  /// A path is compassionate if, for each pair, it meets the response again and again or else ends up avoiding the
  /// trigger. Each way to choose is plain justice. What `covered` holds by then is left out, which prunes most choices.
  void visit_cores(Space& space, Set region, std::size_t pair, const Set& covered,
                   const std::function<void(Space&, const Set&)>& visit) {
    region = fairly_lasting(space, region - covered);
    if (region.empty()) return;
    if (pair == mode_->compassion.size()) return visit(space, region);
    const auto& [trigger, response] = mode_->compassion[pair];
    Space responding = space;
    responding.require(where(*response.states), response.events);
    visit_cores(responding, region, pair + 1, covered, visit);
    Space quiet = space.without(trigger.events);
    visit_cores(quiet, region - where(*trigger.states), pair + 1, covered, visit);
  }

  Set compute(const Formula& formula) {
    switch (formula.connective) {
      case Connective::Atom: return space_.satisfying(formula.atom);
      case Connective::Not: return where(*formula.left, false);
      case Connective::Modal: return root_.space_.satisfying(formula, [&](const Formula& leaf) { return where(leaf); });
      case Connective::And:
      case Connective::Or: {
        const bool deciding = formula.connective == Connective::Or;
        Set left = where(*formula.left);
        if (left == (deciding ? space_.universe() : space_.none())) return left;
        return deciding ? left | where(*formula.right) : left & where(*formula.right);
      }
      default: break;
    }
    const Set existential = under(formula.mode).layers(formula).closed.back();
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
  Ctl& root_;
  const PathMode* mode_ = nullptr;
  std::unique_ptr<Space> own_space_;
  HashMap<const PathMode*, std::unique_ptr<Ctl>> modes_;
  std::optional<Set> fair_;
  HashMap<std::uint32_t, Set> sets_;
  HashMap<std::uint32_t, Set> lasting_;
};

}  // namespace quia::fixpoint
