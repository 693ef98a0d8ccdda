#include "engine/explicit/space.hpp"

#include "engine/explicit/game.hpp"

namespace quia::enumerated {

Space::Space(const Listing& listing)
    : listing_(&listing), graph_(listing.graph.get()), allowed_(listing.system.events.size() + 1, true) {
  listing.require_whole();
  universe_ = graph_->closure(initial(), true, budget());
  stuck_ = universe_ & graph_->dead_ends();
}

BitSet Space::satisfying(const Formula& modal, const fixpoint::Where<Set>& where) const {
  return universe_ & Game(*listing_, *modal.modal, modal.node, where).holds(modal.node);
}

std::vector<BitSet> Space::bit_sets() const {
  std::vector<Set> sets(std::bit_width(graph_->size()), none());
  universe_.for_each([&](StateId state) {
    budget().spend(1);
    for (std::size_t bit = 0; bit < sets.size(); ++bit) sets[bit].bits[state] = (state >> bit & 1) != 0;
  });
  return sets;
}

BitSet Space::step(const Set& states, bool forward, const EventSet& events) const {
  Set found = events.back() ? states & stuck_ : none();
  budget().spend(weight(states));
  states.for_each([&](StateId state) {
    budget().spend(1);
    for (const Arc arc : forward ? graph_->out(state) : graph_->in(state, budget())) {
      if (events[listing_->labels[arc.label].event]) found.bits.set(arc.state);
    }
  });
  return found & universe_;
}

Graph::Follows Space::staying_in(const Set& within) const {
  return [this, &within](Arc arc) { return within.has(arc.state) && allowed_[listing_->labels[arc.label].event]; };
}

BitSet Space::close(const Set& reached, const Set& within, bool forward) const {
  return graph_->closure(reached, forward, budget(), staying_in(within));
}

fixpoint::Path<BitSet> Space::shortest_path(const Set& from, const Set& target, const Set& within) const {
  std::vector<StateId> starts;
  (from & within).for_each([&](StateId state) { starts.push_back(state); });
  const std::optional<Route> route = graph_->shortest_route(starts, target, budget(), staying_in(within));
  fixpoint::Path<Set> path;
  for (std::size_t step = 0; route && step <= route->arcs.size(); ++step)
    path.states.emplace_back(route->at(step), graph_->size());
  return path;
}

BitSet Space::lasting(const Set& states) const {
  return graph_->lasting(states, allowed_.back() ? stuck_ : none(), budget(),
                         [&](Arc arc) { return allowed_[listing_->labels[arc.label].event]; });
}

fixpoint::Duty Space::duty(std::optional<std::size_t> justice, const Set& state) const {
  const EventSet events =
      justice && !state.intersects(justice_[*justice].states) ? allowed_among(justice_[*justice].events) : allowed_;
  const auto number = static_cast<fixpoint::Duty>(std::ranges::find(*duties_, events) - duties_->begin());
  if (number == duties_->size()) duties_->push_back(events);
  return number;
}

Route Space::route_of(const fixpoint::Path<Set>& path) const {
  Route route{.start = path.states.front().state, .loop = path.loop};
  for (std::size_t step = 0; step + 1 < path.states.size(); ++step) {
    const EventSet& events = step < path.duties.size() && path.duties[step] ? (*duties_)[*path.duties[step]] : allowed_;
    const StateId next = path.states[step + 1].state;
    const std::span<const Arc> arcs = graph_->out(route.end());
    const auto taken = std::ranges::find_if(
        arcs, [&](Arc arc) { return arc.state == next && events[listing_->labels[arc.label].event]; });
    route.arcs.push_back(taken == arcs.end() ? Arc{Moment::stutter, next} : *taken);
  }
  return route;
}

EventSet Space::allowed_among(EventSet events) const {
  for (std::size_t event = 0; event < events.size(); ++event) events[event] = events[event] && allowed_[event];
  return events;
}

BitSet Space::just_successors(std::size_t justice, const Set& states) const {
  return successors(states & justice_[justice].states) | step(states, true, allowed_among(justice_[justice].events));
}

BitSet Space::just_predecessors(std::size_t justice, const Set& states) const {
  return (predecessors(states) & justice_[justice].states) |
         step(states, false, allowed_among(justice_[justice].events));
}

Space Space::restricted(const EventSet& events, Expr can_move) const {
  Space other = *this;
  other.allowed_ = allowed_among(events);
  other.allowed_.back() = true;
  other.stuck_ = universe() - satisfying(can_move);
  return other;
}

Space Space::without(const EventSet& events) const {
  Space other = *this;
  EventSet others = events;
  others.flip();
  other.allowed_ = allowed_among(others);
  other.total_ = false;
  return other;
}

BitSet Space::pick(const Set& states, const Set& near) const {
  if (states.intersects(near)) return near;
  Set one = none();
  one.bits.set(states.bits.find_first());
  return one;
}

}  // namespace quia::enumerated
