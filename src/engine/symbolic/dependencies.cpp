#include "engine/symbolic/dependencies.hpp"

namespace quia::symbolic {
namespace {

/// The usual greedy choice for a feedback vertex set: the greatest product of links in and links out.
std::size_t busiest(const std::vector<Relation>& relations, const std::vector<std::size_t>& group,
                    dd::Variable variable_count) {
  std::vector<std::vector<dd::Variable>> reads;
  std::vector<std::size_t> readers(variable_count);
  std::vector<std::size_t> writers(variable_count);
  for (const std::size_t event : group) {
    std::vector<dd::Variable>& own = reads.emplace_back(relations[event].reads());
    std::ranges::sort(own);
    own.erase(std::unique(own.begin(), own.end()), own.end());
    std::erase_if(own, [&](dd::Variable each) { return std::ranges::count(relations[event].writes(), each) > 0; });
    for (const dd::Variable variable : own) ++readers[variable];
    for (const dd::Variable variable : relations[event].writes()) ++writers[variable];
  }
  std::vector<std::size_t> scores;
  for (std::size_t member = 0; member < group.size(); ++member) {
    std::size_t in = 0;
    std::size_t out = 0;
    for (const dd::Variable variable : reads[member]) in += writers[variable];
    for (const dd::Variable variable : relations[group[member]].writes()) out += readers[variable];
    scores.push_back(in * out);
  }
  return group[std::ranges::max_element(scores) - scores.begin()];
}

}  // namespace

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

std::vector<std::size_t> influences(const std::vector<Relation>& relations, const std::vector<dd::Copy>& variables,
                                    dd::Variable variable_count) {
  std::vector<std::vector<std::size_t>> writers(variable_count);
  for (std::size_t event = 0; event < relations.size(); ++event) {
    for (const dd::Variable variable : relations[event].writes()) writers[variable].push_back(event);
  }
  std::vector<std::size_t> found;
  std::vector<bool> seen(relations.size());
  const auto add_writers = [&](dd::Variable variable) {
    for (const std::size_t event : std::exchange(writers[variable], {})) {
      if (!seen[event]) found.push_back(event);
      seen[event] = true;
    }
  };
  for (const dd::Copy copy : variables) add_writers(copy.variable);
  for (std::size_t done = 0; done < found.size();) std::ranges::for_each(relations[found[done++]].reads(), add_writers);
  return found;
}

std::vector<Loops> nested_loops(const std::vector<Relation>& relations, const std::vector<std::size_t>& chosen,
                                const std::vector<dd::Copy>& coupled, dd::Variable variable_count, Budget& budget) {
  std::vector<Loops> found;
  const auto split = [&](const std::vector<std::size_t>& events) {
    if (events.empty()) return;
    budget.spend(relations.size() + variable_count + 16 * events.size());
    for (std::vector<std::size_t>& group : feedback_groups(relations, events, coupled, variable_count)) {
      const std::size_t pivot = group.size() == 1 ? group.front() : busiest(relations, group, variable_count);
      std::erase(group, pivot);
      found.push_back({pivot, std::move(group)});
    }
  };
  split(chosen);
  // The argument is a copy, since `found` grows.
  for (std::size_t done = 0; done < found.size();) split(std::vector(found[done++].others));
  return found;
}

}  // namespace quia::symbolic
