#pragma once

#include "model/timed/semantics.hpp"

namespace quia::timed {

/// A run of a network, as the choices that make it.
struct Run {
  /// The last step may have no move.
  struct Step {
    Rational delay;
    Move move;
  };
  enum class End : std::uint8_t { Open, Waits, Stuck, Zeno, Loop };

  /// The first location of each process.
  std::vector<std::int32_t> start;
  std::vector<Step> steps;
  /// After this many steps, locations and variables are as they are at the end.
  std::optional<std::size_t> loop;
  End end = End::Open;
  /// Where a claim about the rest of the run begins: after so many steps, and so much of the next one's delay.
  std::size_t trigger = 0;
  Rational trigger_delay;
  /// Whether it was found among zones that stopwatches had made too large, so that one turn does not vouch for more.
  bool is_approximate = false;
};

/// What the other processes do, where the network has an observer.
Move without_observer(const Network& network, Move move);
Run without_observer(const Network& network, Run run);

/// The first step that the network does not allow, counting the start as 0, and why not.
struct Breach {
  std::size_t step;
  std::string reason;
};

/// Fills in the state at the start and after each step, as far as the run is one of the network's, ending included.
std::optional<Breach> replay(Semantics& semantics, const Network& network, const Run& run,
                             std::vector<Configuration>& states);

}  // namespace quia::timed
