#pragma once

#include "base/rational.hpp"
#include "logic/patterns/catalogue.hpp"

namespace quia::patterns {

/// An automaton that accepts the runs that violate a requirement. It guesses a phase for each state of a run, and so
/// can follow every run without ever holding it up. It has one clock, which starts with the window.
struct Observer {
  /// A comparison of the clock with a number.
  struct Test {
    enum class Sign : std::uint8_t { Less, AtMost, AtLeast, Greater };
    Sign sign;
    std::int64_t bound;

    [[nodiscard]] bool passes(const Rational& time) const;
  };

  /// What a phase means to a reader. Offends is a state that must not be; Overdue one in which the window ends with
  /// something owed; Unmet a closing of the scope with something owed, and Early one before the window.
  enum Mark : std::uint8_t { opens = 1, triggers = 2, offends = 4, overdue = 8, closes = 16, unmet = 32, early = 64 };

  struct Phase {
    /// What holds in the state.
    Literals holds;
    /// The tests on the times at which the state begins and ends. If it is the last, it must last until `exit` passes.
    std::optional<Test> entry;
    std::optional<Test> exit;
    /// Whether the clock is zero as the state begins.
    bool starts_clock = false;
    /// A run is accepted once it has a state in a final phase, or if it stays in lasting phases for ever.
    bool is_final = false;
    bool is_lasting = false;
    unsigned marks = 0;
    std::vector<std::size_t> next;
  };

  std::vector<Phase> phases;
  std::vector<std::size_t> initial;
};

/// In dense time a state lasts until the next begins. Otherwise it is an instant, and the next is one later.
/// The pattern is not a branching one.
Observer observer_of(const Requirement& requirement, bool dense);

/// A state of a run, as an observer sees it.
struct Glimpse {
  /// By slot.
  std::vector<bool> values;
  Rational begin;
  /// Nothing if it lasts for ever.
  std::optional<Rational> end;
};

/// The phases of the first states of a run, up to a final one. Failing that, if the last state is said to be followed
/// by nothing new, the phases of all its states, ending in a lasting one. Nothing if the observer does not accept it.
/// A run of more than some hundred states may open more windows than are followed, and then there may be nothing too,
/// unless the `suspect` is given: the state that opens the window of a violation.
std::optional<std::vector<std::size_t>> accepting_phases(const Observer& observer, const std::vector<Glimpse>& run,
                                                         bool is_whole, std::optional<std::size_t> suspect = {});

}  // namespace quia::patterns
