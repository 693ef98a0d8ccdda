#include "base/fair_components.hpp"

#include <algorithm>

namespace quia {

FairComponents::FairComponents(const Graph& graph, std::size_t conditions, Budget& budget, Meets meets)
    : graph_(graph),
      conditions_(conditions),
      meets_(std::move(meets)),
      components_(graph.components(budget)),
      states_(graph.none()) {
  BitSet fair = ~graph.none();
  for (std::size_t condition = 0; condition <= conditions; ++condition) {
    BitSet met = graph.none();
    for (StateId state = 0; state < graph.size(); ++state) {
      budget.spend(1);
      const StateId own = components_[state];
      const auto serves = [&](Arc arc) { return components_[arc.state] == own && counts(arc, condition); };
      if (fair.has(own) && !met.has(own) && std::ranges::any_of(graph.out(state), serves)) met.bits.set(own);
    }
    fair = std::move(met);
  }
  for (StateId state = 0; state < graph.size(); ++state) states_.bits[state] = fair.has(components_[state]);
}

Route FairComponents::loop_from(Route route, Budget& budget) const {
  const StateId anchor = route.end();
  route.loop = route.arcs.size();
  const auto stays = [&](Arc arc) { return components_[arc.state] == components_[anchor]; };
  const auto go_to = [&](const BitSet& goal) {
    const StateId from = route.end();
    std::ranges::copy(graph_.shortest_route({&from, 1}, goal, budget, stays).value().arcs,
                      std::back_inserter(route.arcs));
  };
  for (std::size_t condition = 0; condition <= conditions_; ++condition) {
    const auto serves = [&](Arc arc) { return stays(arc) && counts(arc, condition); };
    if (std::any_of(route.arcs.begin() + static_cast<std::ptrdiff_t>(*route.loop), route.arcs.end(), serves)) continue;
    BitSet ready = graph_.none();
    states_.for_each([&](StateId state) { ready.bits[state] = std::ranges::any_of(graph_.out(state), serves); });
    go_to(ready);
    route.arcs.push_back(*std::ranges::find_if(graph_.out(route.end()), serves));
  }
  go_to(graph_.set_of({&anchor, 1}));
  return route;
}

}  // namespace quia
