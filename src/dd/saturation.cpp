#include "dd/saturation.hpp"

#include <algorithm>

#include "dd/memo.hpp"
#include "dd/operations.hpp"

namespace quia::dd {

using operations::conjoin;
using operations::disjoin;

Sweep::Sweep(Store& store, std::vector<Event> events, Edge gate, bool forward, std::uint32_t key)
    : store_(store),
      events_(std::move(events)),
      gate_(gate),
      forward_(forward),
      key_(key),
      pause_at_(store.capacity() / 8 * 7) {
  for (Event& event : events_) event.top = std::min(store.level(event.relation), store.level(event.cube)) & ~1U;
  std::ranges::stable_sort(events_, {}, &Event::top);
  for (std::size_t event = 0; event < events_.size(); ++event) {
    if (events_[event].gated) gated_end_ = event + 1;
  }
}

std::size_t Sweep::end_of_level(std::size_t first) const {
  std::size_t end = first;
  while (end < events_.size() && events_[end].top == events_[first].top) ++end;
  return end;
}

Edge Sweep::apply(Edge states, Edge gate, const Event& event) {
  if (!event.gated) gate = true_edge;
  if (gate == false_edge) return false_edge;
  return forward_ ? operations::image(store_, conjoin(store_, states, gate), event.relation, event.cube)
                  : conjoin(store_, operations::preimage(store_, states, event.relation, event.cube), gate);
}

Edge Sweep::step(Edge states, Edge gate, std::size_t first) {
  if (states == false_edge || first == events_.size()) return false_edge;
  if (first >= gated_end_) gate = true_edge;
  Memo memo(store_, Tag::Step, states, gate, key_ + static_cast<Edge>(first));
  if (memo.hit()) return memo.result();
  store_.step();
  if (const Level top = std::min(store_.level(states), store_.level(gate)); top < events_[first].top) {
    const auto [low, high] = store_.cofactors(states, top);
    const auto [gate_low, gate_high] = store_.cofactors(gate, top);
    const Edge from_low = step(low, gate_low, first);
    return memo.keep(store_.make(top, from_low, step(high, gate_high, first)));
  }
  const std::size_t end = end_of_level(first);
  Edge result = step(states, gate, end);
  for (std::size_t event = first; event < end; ++event)
    result = disjoin(store_, result, apply(states, gate, events_[event]));
  return memo.keep(result);
}

Edge Sweep::saturate(Edge states, Edge within, bool& finished) {
  const Edge result = saturate(states, within, gate_, 0);
  finished = !paused_;
  return result;
}

Edge Sweep::saturate(Edge states, Edge within, Edge gate, std::size_t first) {
  if (states <= true_edge || within == false_edge || states == within || first == events_.size() || paused_)
    return states;
  if (first >= gated_end_) gate = true_edge;
  // A cache key has no room for both sets, so a node stands for the pair. No set of states has a node at its level.
  const Edge bounds = first < gated_end_ ? store_.make(1, within, gate) : within;
  const Edge key = key_ + static_cast<Edge>(first);
  Memo memo(store_, Tag::Saturate, states, bounds, key);
  if (memo.hit()) return memo.result();
  store_.step();
  Edge result = states;
  if (const Level top = std::min({store_.level(states), store_.level(within), store_.level(gate)});
      top < events_[first].top) {
    const auto [low, high] = store_.cofactors(states, top);
    const auto [within_low, within_high] = store_.cofactors(within, top);
    const auto [gate_low, gate_high] = store_.cofactors(gate, top);
    const Edge from_low = saturate(low, within_low, gate_low, first);
    result = store_.make(top, from_low, saturate(high, within_high, gate_high, first));
  } else {
    const std::size_t end = end_of_level(first);
    result = saturate(result, within, gate, end);
    for (std::size_t event = first, fruitless = 0; fruitless < end - first && !paused_;
         event = event + 1 < end ? event + 1 : first) {
      const Edge more = disjoin(store_, result, conjoin(store_, apply(result, gate, events_[event]), within));
      fruitless = more == result ? fruitless + 1 : 0;
      if (more == result) continue;
      paused_ = store_.used() >= pause_at_;
      result = saturate(more, within, gate, end);
    }
  }
  if (paused_) return result;
  Memo(store_, Tag::Saturate, result, bounds, key).keep(result);
  return memo.keep(result);
}

}  // namespace quia::dd
