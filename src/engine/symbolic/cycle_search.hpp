#pragma once

#include "engine/symbolic/dependencies.hpp"
#include "engine/symbolic/events.hpp"

namespace quia::symbolic {

/// Finds the states of a set that start an infinite path inside it, for interleaved events.
///
/// On such a path, some feedback group goes on firing after all that affects it has stopped, and could do so alone.
/// So cycles are looked for in each group by itself, and saturation adds what leads to them. Small groups go first:
/// their cycles are cheap, and what leads to them need not be searched again.
class CycleSearch {
 public:
  /// `states` lies in `universe`, which is closed under successors. `total` says that each state has one.
  CycleSearch(dd::Manager& manager, Events& events, Bdd states, Bdd universe, bool total);

  /// If this is abandoned, the next call goes on from about where it stopped.
  void run();
  [[nodiscard]] const Bdd& found() const { return found_; }

 private:
  void start();
  [[nodiscard]] Bdd at_rest(const std::vector<dd::Copy>& support);
  void search(const Loops& loops);

  dd::Manager& manager_;
  Events& events_;
  Bdd states_;
  Bdd universe_;
  bool total_;
  Bdd found_;
  Bdd closed_;                  // `found_`, when all that leads to it was last added
  std::vector<Loops> pending_;  // the last is next
  Bdd core_;                    // once the last is begun, it holds those of its cycles that are not yet found
};

}  // namespace quia::symbolic
