#include "engine/timed/zone_graph.hpp"

#include "base/room.hpp"

namespace quia::timed {

StateId ZoneGraph::add(const Symbolic& state) {
  ask_room_to_add(store_.states, state.key, budget_);
  const std::uint32_t discrete = store_.add_state(state.key, Sequences::hash_of(state.key)).first;
  judge_->compare_under(state.limits);
  budget_.spend(16 + state.zone.size() / 8);
  const StateId known = store_.find_cover(discrete, state.zone.data(), 0, *judge_, [&](StateId node) {
    budget_.spend(2);
    return is_settled(node) || judge_->covers(state.zone.data(), store_.zone_of(node));
  });
  if (known != no_state) return is_settled(known) ? no_state : known;
  ask_room_to_add(store_.zones, budget_);
  infos_.push_back({});
  return store_.add(discrete, state, *judge_);
}

std::map<StateId, Path> ZoneGraph::add_starts(const std::vector<std::vector<std::int32_t>>& starts) {
  std::map<StateId, Path> leads;
  for (const std::vector<std::int32_t>& start : starts) {
    stepper_.load_start(start);
    if (!stepper_.stand({})) continue;
    for (const Symbolic& state : stepper_.arrive()) leads[add(state)] = {start, {stepper_.leg(state)}};
  }
  return leads;
}

const Symbolic& ZoneGraph::load(StateId node) {
  const Symbolic& state = loaded_.hold(store_[node]);
  stepper_.load(state);
  return state;
}

ZoneGraph::Arcs ZoneGraph::expand(StateId node) {
  if (std::exchange(infos_[node].expanded, true)) return infos_[node].arcs;
  const auto first = static_cast<std::uint32_t>(arcs_.size());
  const Symbolic& state = load(node);
  // Something that simulates it may have been settled while it waited.
  judge_->compare_under(stepper_.limits());
  const auto settled = [&](StateId other) { return is_settled(other); };
  if (store_.find_cover(store_.nodes[node].state, state.zone.data(), 0, *judge_, settled) != no_state) return {};
  std::uint32_t count = 0;
  try {
    successors_(state, [&](const Symbolic& next, Marks marks, bool) {
      const std::array label{count++, static_cast<std::uint32_t>(marks >> 32), static_cast<std::uint32_t>(marks)};
      if (const StateId target = add(next); target != no_state) arcs_.push_back({labels_.add(label).first, target});
    });
  } catch (const Stumble& stumble) {
    throw Mishap{stumble, node};
  }
  if (arcs_.size() >= no_state / 2) throw LimitReached("there are too many steps to list");
  return infos_[node].arcs = {first, static_cast<std::uint32_t>(arcs_.size())};
}

Graph ZoneGraph::graph() const {
  Graph made;
  for (; made.size() < size(); made.end_state()) {
    for (auto [index, end] = infos_[made.size()].arcs; index < end; ++index) {
      budget_.spend(1);
      ask_room_to_add(made, budget_);
      made.add(arcs_[index]);
    }
  }
  return made;
}

std::optional<std::size_t> ZoneGraph::extend(Path& path, const Route& route) {
  for (std::size_t step = 0; step < route.arcs.size(); ++step) {
    if (route.loop == step) path.loop = path.legs.size();
    const std::size_t legs = path.legs.size();
    std::uint32_t skipped = labels_[route.arcs[step].label][0];
    successors_(load(route.at(step)), [&](const Symbolic& next, Marks, bool is_leg) {
      if (skipped-- == 0 && is_leg) path.legs.push_back(stepper_.leg(next));
    });
    if (path.legs.size() == legs) return step;
  }
  return std::nullopt;
}

}  // namespace quia::timed
