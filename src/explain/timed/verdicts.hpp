#pragma once

#include "engine/timed/checker.hpp"
#include "explain/timed/traces.hpp"

namespace quia::timed {

/// Decides properties of a network, and checks each run on exact clock values before it is shown.
class Judge {
 public:
  Judge(Network& checked, const std::vector<TimedAutomaton>& automata, System& formulas, Budget& allowed)
      : network(checked),
        system(formulas),
        budget(allowed),
        checker(checked, allowed),
        narrator(checked, automata, allowed) {}

  /// Fills in the result, and its trace. If that is an error, it returns what to tell. Throws what the budget throws.
  std::optional<Remark> decide(const Property& property, bool wants_witness, Verdict& verdict);
  /// Those that need more of the clocks are best decided first.
  std::int64_t precision(const Property& property);
  /// The conditions of a sentence.
  [[nodiscard]] std::vector<TermId> slots_of(const Property& property) const;
  /// What to tell of it, and the run that leads to it.
  std::pair<Remark, Trace> explain(const Accident& accident);

  Network& network;
  System& system;
  Budget& budget;
  Checker checker;
  Narrator narrator;

 private:
  void decide_query(const Formula& formula, bool wants_witness, Verdict& verdict);
  void decide_watched(const Property& property, Verdict& verdict);
  /// Of the run that was last replayed.
  std::optional<std::string> story_of(const Property& property, Trace& trace, std::optional<std::size_t> suspect = {});
  void decide_linear(const Formula& ltl, Verdict& verdict);
  /// Whether the term holds from this state until the time given, or else for as long as time can pass.
  bool lasts(TermId term, const Configuration& state, const std::optional<Rational>& until);
  void require_repeatable(const Run& run) const;
};

}  // namespace quia::timed
