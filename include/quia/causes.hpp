#pragma once

/// What `Model::why` answers, as plain data. docs/causes.md has the definitions.

#include "quia/results.hpp"

namespace quia {

using EventNames = std::vector<std::string>;

/// Occurrences of events with the order that matters. Each of its linearisations is a cause.
struct Cause {
  /// Events whose non-occurrence is causal, and where. If nothing comes after them, they undo the effect.
  struct Exception {
    EventNames events;
    std::vector<std::size_t> after;
    std::vector<std::size_t> before;
    /// False if at some such places they do no harm.
    bool always = true;
  };

  /// In the order of the witness. All numbers are places in this list.
  EventNames events;
  /// What must come before what, without the pairs that follow from others.
  std::vector<std::pair<std::size_t, std::size_t>> order;
  /// Those after which the effect can no longer be escaped in some way, and those that the property itself looks for.
  std::vector<std::size_t> deciding;
  std::vector<std::size_t> watched;
  /// How many linearisations there are; empty where that is too costly to count.
  std::string words;
  std::vector<Exception> unless;
  /// Where there are several initial states, those that it starts from.
  std::optional<StateSet> from;
  Trace witness;
  /// In full: the witness's paddings that end outside the effect. If they are few, `gaps` has for each event what
  /// each of them inserts after it. Otherwise `paddings` is a regular expression, unless that is too long.
  std::vector<std::vector<EventNames>> gaps;
  std::string paddings;
};

/// Minimal sets of events, the smallest first.
struct EventSets {
  std::vector<EventNames> sets;
  bool complete = true;
};

struct Explanation {
  /// The property and its verdict, unless an effect was given.
  std::optional<Verdict> verdict;
  /// What the causes are causes of, in words.
  std::string effect;
  /// Why there is no cause, or what else a reader must know.
  std::vector<std::string> notes;
  std::vector<Cause> causes;
  /// Why the list may lack some; empty if it is complete.
  std::string incomplete;
  /// Whether that is because of the limits of the whole call.
  bool stopped = false;
  /// The initial states that are in the effect already.
  std::optional<StateSet> already;
  /// A run to the effect, where no cause could be given.
  std::optional<Trace> run;
  /// Where the effect is to enter a loop: a step by each event that would leave it, over the counterexample's signals.
  std::vector<Step> exits;

  EventNames necessary;
  /// Without the events of one of these sets, the effect is unreachable.
  EventSets removals;
  /// With the faults of one of these sets, and no others, it is reachable.
  std::optional<EventSets> cut_sets;
  std::optional<std::vector<EventNames>> words;
  std::optional<StateGraph> projection;
  /// In full: a run that never meets the effect, or failing that one that ends outside it.
  std::optional<Trace> avoiding;

  /// Of a property that holds: the subformulas that do not matter.
  std::vector<std::string> vacuous;
};

struct WhyReport : Messages {
  std::vector<Explanation> explanations;

  [[nodiscard]] Status status() const;
};

}  // namespace quia
