#include "engine/symbolic/clusters.hpp"

#include <numeric>

namespace quia::symbolic {

Cluster Cluster::of(Bdd diagram, dd::Manager& manager) {
  std::vector<dd::Copy> support = manager.support(diagram);
  const std::size_t size = manager.size(diagram);
  return {std::move(diagram), std::move(support), size};
}

/// Conjuncts whose next variables lie close in the order tend to share the rest of their support too.
std::vector<Cluster> merged(std::vector<Cluster> clusters, std::size_t limit, Diagrams& diagrams) {
  dd::Manager& manager = diagrams.manager();
  if (const auto none = std::ranges::find_if(clusters, &Bdd::empty, &Cluster::diagram); none != clusters.end())
    return {*none};
  const Cluster nothing = Cluster::of(manager.constant(true), manager);
  const auto place = [&](const Cluster& cluster) {
    std::pair<bool, std::uint32_t> lowest{};
    for (const dd::Copy copy : cluster.support) lowest = std::max(lowest, {copy.next, manager.position(copy.variable)});
    return lowest.second;
  };
  std::vector<std::pair<std::uint32_t, std::size_t>> places;
  for (const Cluster& cluster : clusters) places.emplace_back(place(cluster), places.size());
  std::ranges::sort(places, std::greater{});

  // An input that no other cluster and no property reads is quantified once and for all.
  HashMap<dd::Variable, int> readers;
  const auto count = [&](const Cluster& cluster, int change) {
    for (const dd::Copy copy : cluster.support) {
      if (diagrams.is_input(copy.variable) && !diagrams.is_observed(copy.variable)) readers[copy.variable] += change;
    }
  };
  for (const Cluster& cluster : clusters) count(cluster, 1);
  const auto conjoined = [&](const Cluster& a, const Cluster& b) -> std::optional<Cluster> {
    count(a, -1);
    count(b, -1);
    std::vector<dd::Copy> local;
    for (const Cluster* each : {&a, &b}) {
      for (const dd::Copy copy : each->support) {
        if (const auto found = readers.find(copy.variable); found != readers.end() && found->second == 0)
          local.push_back(copy);
      }
    }
    const std::size_t room = std::max(limit, b.size == 0 ? 4 * a.size : 0);
    const bool hopeless = a.size + b.size > 2 * room;
    Bdd both = hopeless ? Bdd() : manager.and_exists_within(a.diagram, b.diagram, manager.cube(local), 2 * room);
    std::optional<Cluster> result = both.valid() ? std::optional(Cluster::of(std::move(both), manager)) : std::nullopt;
    if (result && result->size > room) result.reset();
    count(result ? *result : a, 1);
    if (!result) count(b, 1);
    return result;
  };

  std::vector<Cluster> fewer{nothing};
  for (const auto& [position, index] : places) {
    if (std::optional<Cluster> both = conjoined(clusters[index], fewer.back())) {
      fewer.back() = std::move(*both);
    } else {
      fewer.push_back(conjoined(clusters[index], nothing).value_or(clusters[index]));
    }
    if (fewer.back().diagram.empty()) return {fewer.back()};
  }
  if (fewer.size() > 1 && fewer.front().diagram.full()) fewer.erase(fewer.begin());
  return fewer;
}

/// Greedily takes the cluster that lets most be quantified and brings least in (Ranjan, Aziz, Brayton, Plessier and
/// Pixley, IWLS 1995).
std::vector<Stage> scheduled(const std::vector<Cluster>& clusters, const std::vector<dd::Variable>& writes,
                             bool forward, Diagrams& diagrams) {
  dd::Manager& manager = diagrams.manager();
  const auto index = [](dd::Copy copy) { return 2 * copy.variable + (copy.next ? 1 : 0); };
  std::vector<bool> goes(2 * std::size_t{manager.variable_count()});
  std::vector<bool> present(goes.size());
  std::vector<int> readers(goes.size());
  for (const dd::Variable variable : writes)
    goes[index({variable, !forward})] = present[index({variable, !forward})] = true;
  for (const Cluster& cluster : clusters) {
    for (const dd::Copy copy : cluster.support) {
      ++readers[index(copy)];
      if (diagrams.is_input(copy.variable)) goes[index(copy)] = true;
    }
  }
  std::vector<dd::Copy> quantified;
  for (const dd::Variable variable : writes) {
    if (readers[index({variable, !forward})] == 0) quantified.push_back({variable, !forward});
  }

  const auto benefit = [&](std::size_t cluster) {
    double score = 0;
    for (const dd::Copy copy : clusters[cluster].support) {
      const std::size_t at = index(copy);
      if (goes[at]) score += 1.0 / (readers[at] * readers[at]);
      if (!present[at]) score -= 0.6;
    }
    return score;
  };
  std::vector<std::size_t> waiting(clusters.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  std::vector<Stage> stages;
  while (!waiting.empty()) {
    manager.budget().spend(waiting.size());
    std::vector<double> scores;
    std::ranges::transform(waiting, std::back_inserter(scores), benefit);
    const auto best = waiting.begin() + (std::ranges::max_element(scores) - scores.begin());
    for (const dd::Copy copy : clusters[*best].support) {
      present[index(copy)] = true;
      if (--readers[index(copy)] == 0 && goes[index(copy)]) quantified.push_back(copy);
    }
    stages.push_back({clusters[*best].diagram, manager.cube(std::exchange(quantified, {}))});
    waiting.erase(best);
  }
  return stages;
}

}  // namespace quia::symbolic
