#pragma once

#include <vector>

#include "dd/store.hpp"

namespace quia::dd {

/// Applies many local relations in one descent. An event is applied only to the parts of a diagram that start at its
/// own top level, so what lies above is walked once for all events. A gate, in which some
/// events must start, is cofactored on the way down, so those events stay local however much it reads.
class Sweep {
 public:
  struct Event {
    Edge relation;
    Edge cube;
    bool gated = false;
    Level top = 0;
  };

  /// `key` and the numbers after it, one for each event, name this group in the cache.
  Sweep(Store& store, std::vector<Event> events, Edge gate, bool forward, std::uint32_t key);

  Edge step(Edge states) { return step(states, gate_, 0); }
  /// Saturation (Ciardo, Lüttgen and Siminiceanu, TACAS 2001), constrained (Zhao and Ciardo, ATVA 2009). It pauses,
  /// with a part of the result, when garbage must be collected.
  Edge saturate(Edge states, Edge within, bool& finished);

 private:
  Edge step(Edge states, Edge gate, std::size_t first);
  Edge saturate(Edge states, Edge within, Edge gate, std::size_t first);
  Edge apply(Edge states, Edge gate, const Event& event);
  [[nodiscard]] std::size_t end_of_level(std::size_t first) const;

  Store& store_;
  std::vector<Event> events_;  // by top level
  Edge gate_;
  std::size_t gated_end_ = 0;  // no event from here on is gated
  bool forward_;
  std::uint32_t key_;
  std::size_t pause_at_;
  bool paused_ = false;
};

}  // namespace quia::dd
