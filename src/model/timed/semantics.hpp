#pragma once

#include "model/timed/evaluator.hpp"

namespace quia::timed {

/// The steps of a network on exact clock values, straight from the definitions. It shares no code with the engine.
class Semantics {
 public:
  struct Step {
    Move move;
    Configuration target;
  };
  using Visit = std::function<bool(const Configuration&)>;

  Semantics(const Network& network, Budget& budget) : network_(network), budget_(budget) {}

  /// Nothing if the locations are not initial, or an invariant fails.
  std::optional<Configuration> start(const std::vector<std::int32_t>& locations);
  /// The locations of some initial state.
  std::optional<std::vector<std::int32_t>> any_start();
  /// Nothing if that much time cannot pass.
  std::optional<Configuration> after(const Configuration& state, const Rational& delay);
  /// The actions that are possible now; or the one given, if it is.
  std::vector<Step> steps(const Configuration& state, const Move* only = nullptr);
  std::int32_t value(TermId term, const Configuration& state);

  /// Lets time pass as far as it can, and visits one instant from each stretch in which nothing that the visit asks
  /// about changes. It ends early when a visit returns false. Returns whether it found that time can pass for ever.
  bool sweep(const Configuration& state, const Visit& visit);
  bool is_deadlocked(const Configuration& state);

  /// An edge that meets a Fault counts as disabled. This is the first that one met, with the edges concerned.
  std::optional<std::pair<Remark, Move>> fault;

 private:
  struct Offer {
    Choice choice;
    std::int32_t channel;
  };
  struct Candidate {
    Move move;
    std::pair<int, int> priority;
    bool urgent;
  };

  Evaluator evaluator(Configuration& state);
  bool attempt(const Move& move, const std::function<bool()>& job);
  std::vector<std::vector<Offer>> offers(Configuration state);
  std::vector<Candidate> candidates(const Configuration& state, const Move* only);
  std::optional<Configuration> take(const Configuration& state, const Move& move);
  /// Marks the clocks that run there too.
  bool keeps_invariants(Configuration& state, bool marks = false);
  bool can_wait(const Configuration& state);
  [[nodiscard]] const Location& location(const Configuration& state, std::uint32_t process) const;

  const Network& network_;
  Budget& budget_;
  /// During a sweep: the next time at which a comparison can change.
  std::optional<Rational>* horizon_ = nullptr;
};

}  // namespace quia::timed
