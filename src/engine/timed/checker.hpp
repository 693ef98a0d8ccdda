#pragma once

#include "engine/timed/exploration.hpp"
#include "engine/timed/zone_graph.hpp"
#include "model/timed/query.hpp"
#include "monitor/automaton.hpp"

namespace quia::timed {

class Liveness;

/// The network, or a condition asked of it, meets a Fault at the end of this run.
struct Accident {
  Remark remark;
  Run run;
};

/// The reachable states as a graph whose words are those of the network's runs. An observer is left out of its moves
/// and runs, and followed in all its guesses at once.
struct Unfolding {
  Graph graph;
  std::vector<StateId> initial;
  /// By label.
  std::vector<Move> moves;
  /// For each condition, the states in which it can hold.
  std::vector<BitSet> truths;
  /// A run along a route from an initial state. If it can, it ends in the first condition.
  std::function<Run(const Route&)> run_along;
};

/// Answers questions on a network, and keeps the states that one has found for the next. Calls throw Accident, and
/// LimitReached also where stopwatches leave the answer open.
class Checker {
 public:
  struct Census {
    std::size_t reachable = 0;
    std::size_t initial = 0;
    /// For each condition: the discrete states in which it can hold, and the initial ones in which it does at once.
    std::vector<std::pair<std::size_t, std::size_t>> selected;
    /// Whether stopwatches may have added states.
    bool approximate = false;
  };

  Checker(Network& network, Budget& budget);

  std::optional<Run> find(const Query& query);
  std::optional<Run> violation(const System& system, const Formula& ltl);
  /// How much the conditions need to know of the clocks. A search for more also serves those that need less.
  std::int64_t precision(const std::vector<TermId>& conditions);
  Census count(const std::vector<TermId>& conditions);
  /// Of a number, or of the clock in a Bound, as UPPAAL's `sup`, `inf` and `bounds`. In measures.cpp.
  std::string measure(Property::Question question, TermId filter, TermId measured);
  /// Hands the graph to the job, unless listing it takes more than the allowance. In unfolding.cpp.
  bool unfold(const std::vector<TermId>& conditions, Budget::Work allowance,
              const std::function<void(const Unfolding&)>& job);

 private:
  struct Search {
    Search(const Network& network, const Ranges& ranges, const Needs& asked, zone::Width least, Budget& budget);

    Needs needs;
    std::size_t cells;
    Machine machine;
    zone::Width width;
    Exploration exploration;
  };
  /// Values from the negation of `low` up to `high`.
  struct Stretch {
    zone::Bound low;
    zone::Bound high;

    auto operator<=>(const Stretch&) const = default;
  };

  Needs needs_of(const std::vector<TermId>& conditions, bool exact = false);
  std::deque<std::unique_ptr<Search>>::iterator kept(const Needs& needs);
  /// Runs the job, again with wider entries if they overflow.
  void with_search(const Needs& needs, const std::function<void(Search&)>& job);
  std::optional<Run> scheduled(const Path& path);
  /// Throws the Accident, unless stopwatches made it up.
  void report(Search& search, const Exploration::Finding& finding);
  /// Calls the visit with each state loaded, once all are found.
  void survey(Search& search, const std::function<void(Stepper&, StateId)>& visit);
  std::optional<Run> reach(TermId goal);
  bool may_reach_freely(TermId goal);
  std::optional<Run> persist(const Query& query, Automaton* automaton, const std::vector<TermId>& atoms);
  std::optional<Run> persist(Search& search, const Query& query, Liveness& liveness);

  std::vector<Stretch> values_of(TermId filter, TermId measured);
  std::vector<Stretch> times_of(Property::Question question, TermId filter, ClockId clock, std::int32_t ceiling,
                                bool& endless);
  bool grows_for_ever(TermId filter, ClockId clock);

  Network& network_;
  Budget& budget_;
  Ranges ranges_;
  /// The variables that the network itself never reads.
  std::vector<Address> unread_;

  std::deque<std::unique_ptr<Search>> searches_;
  /// In the present call: how many paths had no run, and whether a zone was larger than the truth.
  std::size_t spurious_ = 0;
  bool approximate_ = false;
};

}  // namespace quia::timed
