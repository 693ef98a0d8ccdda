#include "engine/symbolic/dependencies.hpp"

namespace quia::symbolic {

/// Kosaraju's two passes, on a graph whose nodes are the relations, then the variables, then one for `coupled`.
std::vector<std::vector<std::size_t>> feedback_groups(const std::vector<Relation>& relations,
                                                      const std::vector<std::size_t>& chosen,
                                                      const std::vector<dd::Copy>& coupled,
                                                      dd::Variable variable_count) {
  const std::size_t hub = relations.size() + variable_count;
  std::array<std::vector<std::vector<std::size_t>>, 2> links;
  links.fill(std::vector<std::vector<std::size_t>>(hub + 1));
  const auto link = [&](std::size_t from, std::size_t to) {
    links[0][from].push_back(to);
    links[1][to].push_back(from);
  };
  for (const std::size_t event : chosen) {
    for (const dd::Variable variable : relations[event].reads()) link(relations.size() + variable, event);
    for (const dd::Variable variable : relations[event].writes()) {
      link(event, relations.size() + variable);
      link(relations.size() + variable, event);
      if (std::ranges::count(coupled, variable, &dd::Copy::variable) == 0) continue;
      link(event, hub);
      link(hub, event);
    }
  }

  std::vector<bool> seen(hub + 1);
  const std::function<void(std::size_t, std::size_t, std::vector<std::size_t>&)> visit =
      [&](std::size_t node, std::size_t direction, std::vector<std::size_t>& finished) {
        if (seen[node]) return;
        seen[node] = true;
        for (const std::size_t other : links.at(direction)[node]) visit(other, direction, finished);
        finished.push_back(node);
      };
  std::vector<std::size_t> finished;
  for (const std::size_t event : chosen) visit(event, 0, finished);
  seen.assign(seen.size(), false);
  std::vector<std::vector<std::size_t>> groups;
  for (auto node = finished.rbegin(); node != finished.rend(); ++node) {
    visit(*node, 1, groups.emplace_back());
    std::erase_if(groups.back(), [&](std::size_t member) { return member >= relations.size(); });
    if (groups.back().empty()) groups.pop_back();
  }
  return groups;
}

}  // namespace quia::symbolic
