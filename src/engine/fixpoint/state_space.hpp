#pragma once

#include <concepts>
#include <optional>
#include <vector>

#include "base/budget.hpp"
#include "logic/formula.hpp"

namespace quia::fixpoint {

template <class Set>
concept StateSet = std::regular<Set> && requires(Set a, const Set& b) {
  { a& b } -> std::same_as<Set>;
  { a | b } -> std::same_as<Set>;
  { a - b } -> std::same_as<Set>;
  { b.empty() } -> std::same_as<bool>;
  { b.intersects(b) } -> std::same_as<bool>;
};

/// The states in which a formula holds.
template <class Set>
using Where = std::function<Set(const Formula&)>;

/// A space's own name for a condition on one step of a path.
using Duty = std::uint32_t;

/// Sets of states, with images. All temporal reasoning is written over this, once.
///
/// The universe holds every reachable state, and is closed under successors. Predecessors are taken within it.
/// A justice condition is about a step; its images follow only the steps that meet it.
/// Where runs may end, a dead end is its own successor.
template <class Space, class Set = typename Space::Set>
concept StateSpace = StateSet<Set> && requires(Space& space, const Set& set, Expr atom, std::size_t justice,
                                               const EventSet& events, const Formula& modal, const Where<Set>& where) {
  { space.none() } -> std::convertible_to<Set>;
  { space.universe() } -> std::convertible_to<Set>;
  { space.initial() } -> std::convertible_to<Set>;
  { space.satisfying(atom) } -> std::same_as<Set>;
  /// Solves a formula of the mu-calculus, given the sets of its leaves.
  { space.satisfying(modal, where) } -> std::same_as<Set>;
  { space.successors(set) } -> std::same_as<Set>;
  { space.predecessors(set) } -> std::same_as<Set>;
  /// The first set, and all that is joined to it by paths inside the second.
  { space.descendants(set, set) } -> std::same_as<Set>;
  { space.ancestors(set, set) } -> std::same_as<Set>;
  /// The states of the set that start an infinite path inside it.
  { space.lasting(set) } -> std::same_as<Set>;
  { space.justice_count() } -> std::same_as<std::size_t>;
  { space.just_successors(justice, set) } -> std::same_as<Set>;
  { space.just_predecessors(justice, set) } -> std::same_as<Set>;
  /// Whether a step's two states settle if it meets the condition, whatever its event and inputs.
  { space.is_settled_by_states(justice) } -> std::same_as<bool>;
  /// What a step from the state must do to meet the justice condition, if one is given, and to be a step of this space.
  { space.duty(std::optional(justice), set) } -> std::same_as<Duty>;
  /// The space with only these events. It has dead ends of its own, where `can_move` is false.
  { space.restricted(events, atom) } -> std::same_as<Space>;
  /// The space without these events, and with no new repetitions.
  { space.without(events) } -> std::same_as<Space>;
  /// Adds the justice condition that a step starts in the set or is by one of the events.
  space.require(set, events);
  /// One state of the first set, close to the single state that is the second, if that is not empty.
  { space.pick(set, set) } -> std::same_as<Set>;
  /// Some set that holds the first and lies inside the second, and is cheap to work with.
  { space.between(set, set) } -> std::same_as<Set>;
  /// The memory that a set takes, in units of about 16 bytes.
  { space.weight(set) } -> std::same_as<std::size_t>;
  { space.is_total() } -> std::same_as<bool>;
  { space.budget() } -> std::same_as<Budget&>;
};

/// What holds a set of one state. A space whose sets are all large has a smaller type, which converts both ways.
template <class Set>
struct OneOf {
  using Type = Set;
};

/// A path or lasso, each of whose sets is one state.
template <class Set>
struct Path {
  std::vector<typename OneOf<Set>::Type> states;
  /// What the step from each state must be seen to do. It may be shorter than `states`.
  std::vector<std::optional<Duty>> duties;
  std::optional<std::size_t> loop;

  /// `rest` starts with this path's last state.
  void append(const Path& rest) {
    const std::size_t joint = states.size() - 1;
    duties.resize(joint);
    duties.insert(duties.end(), rest.duties.begin(), rest.duties.end());
    states.insert(states.end(), rest.states.begin() + 1, rest.states.end());
    if (rest.loop) loop = joint + *rest.loop;
  }
};

}  // namespace quia::fixpoint
