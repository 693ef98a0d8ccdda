#include "engine/symbolic/events.hpp"

namespace quia::symbolic {

Events::Events(dd::Manager& manager, std::vector<Relation> relations)
    : manager_(&manager),
      relations_(std::move(relations)),
      interleaved_(std::ranges::count_if(
                       relations_, [](const Relation& each) { return !each.is_idle() && !each.is_empty(); }) > 1) {}

Events::Plan& Events::plan(bool forward) {
  std::optional<Plan>& known = plans_[forward ? 1 : 0];
  if (known) return *known;
  Plan made{{.forward = forward}};
  for (std::size_t event = 0; event < relations_.size(); ++event) {
    Relation& relation = relations_[event];
    if (relation.is_empty()) continue;
    const bool gated = relation.gate().valid();
    if (auto whole = interleaved_ && !relation.is_idle() ? (gated ? relation.ungated() : relation).whole(forward)
                                                         : std::nullopt) {
      whole->gated = gated;
      made.swept.events.push_back(std::move(*whole));
      if (gated) made.swept.gate = relation.gate();
    } else {
      made.others.push_back(event);
    }
  }
  return known.emplace(std::move(made));
}

Bdd Events::apply(std::size_t event, const Bdd& states, bool forward) {
  return forward ? relations_[event].successors(states) : relations_[event].predecessors(states);
}

Bdd Events::step(const Bdd& states, bool forward) {
  auto& [swept, others] = plan(forward);
  Bdd result = swept.events.empty() ? manager_->constant(false) : manager_->step(states, swept);
  for (const std::size_t event : others) result |= apply(event, states, forward);
  return result;
}

/// The others are chained (Roig, Cortadella and Pastor, 1995): each sees what those before it have just found.
void Events::saturate(Bdd& reached, const Bdd& within, bool forward) {
  auto& [swept, others] = plan(forward);
  for (Bdd before; !before.valid() || before != reached;) {
    manager_->saturate(reached, within, swept);
    before = reached;
    for (const std::size_t event : others) {
      for (Bdd old; !relations_[event].is_idle() && (!old.valid() || old != reached);) {
        old = reached;
        reached |= apply(event, reached, forward) & within;
      }
    }
  }
}

}  // namespace quia::symbolic
