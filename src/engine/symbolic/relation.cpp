#include "engine/symbolic/relation.hpp"

namespace quia::symbolic {
namespace {

constexpr std::array<std::size_t, 2> cluster_limit{largest_cluster, 300};
constexpr Budget::Work costly_image = 100000;

}  // namespace

Relation::Relation(Diagrams& diagrams, const std::vector<Bdd>& conjuncts, std::vector<dd::Variable> writes)
    : diagrams_(&diagrams), writes_(std::move(writes)) {
  for (const Bdd& conjunct : conjuncts) clusters_[fine].push_back(Cluster::of(conjunct, diagrams.manager()));
  clusters_[fine] = merged(std::move(clusters_[fine]), cluster_limit[fine], diagrams);
  clusters_[coarse] = merged(clusters_[fine], cluster_limit[coarse], diagrams);
  if (clusters_[coarse].size() == 1) clusters_[fine].clear();
}

Relation Relation::with(const std::vector<Bdd>& conjuncts, const std::vector<dd::Variable>& more_writes) const {
  Relation result(*diagrams_, conjuncts, writes_);
  result.writes_.insert(result.writes_.end(), more_writes.begin(), more_writes.end());
  const std::vector<Cluster> added = result.clusters_[coarse];
  if (added.front().diagram.empty()) return result;
  result.clusters_ = clusters_;
  for (std::vector<Cluster>& clusters : result.clusters_) {
    if (!clusters.empty() && !added.front().diagram.full()) clusters.insert(clusters.end(), added.begin(), added.end());
  }
  if (clusters_[coarse].size() == 1)
    result.clusters_[coarse] = merged(result.clusters_[coarse], cluster_limit[coarse], *diagrams_);
  return result;
}

Relation Relation::behind(const Bdd& gate) const {
  Relation result = with({gate});
  result.gate_ = gate;
  result.ungated_ = std::make_shared<Relation>(*this);
  return result;
}

void Relation::simplify(const Bdd& care) {
  if (gate_.valid()) return;  // it is mostly used without its gate
  dd::Manager& manager = diagrams_->manager();
  ways_[0].stages = ways_[1].stages = {};
  for (Cluster& cluster : clusters_[coarse]) {
    Cluster simpler = Cluster::of(manager.restrict(cluster.diagram, care), manager);
    if (simpler.size < manager.size(cluster.diagram)) cluster = std::move(simpler);
  }
  clusters_[coarse] = merged(clusters_[coarse], cluster_limit[coarse], *diagrams_);
}

std::vector<dd::Variable> Relation::reads() const {
  std::vector<dd::Variable> variables;
  for (const Cluster& cluster : clusters_[coarse]) {
    for (const dd::Copy copy : cluster.support) variables.push_back(copy.variable);
  }
  return variables;
}

const std::vector<Stage>& Relation::stages_for(bool forward, Grain grain) {
  std::vector<Stage>& stages = ways_[forward ? 1 : 0].stages[grain];
  if (stages.empty()) stages = scheduled(clusters_[grain], writes_, forward, *diagrams_);
  return stages;
}

std::optional<dd::EventGroup::Event> Relation::whole(bool forward) {
  if (clusters_[coarse].size() > 1) return std::nullopt;
  const auto& [diagram, cube] = stages_for(forward, coarse).front();
  return dd::EventGroup::Event{diagram, cube};
}

Bdd Relation::image(const Bdd& states, bool forward) {
  Budget& budget = diagrams_->manager().budget();
  Way& way = ways_[forward ? 1 : 0];
  if (clusters_[fine].empty()) return image(states, forward, coarse);
  // The rival must be clearly cheaper on the same set, and waits longer after each try.
  const Grain rival = way.grain == coarse ? fine : coarse;
  const Budget::Work start = budget.work();
  Bdd result = image(states, forward, way.grain);
  const Budget::Work cost = budget.work() - start;
  way.since_trial += cost;
  if (cost >= costly_image && way.since_trial >= way.patience) {
    const bool won = budget.attempt(cost * 3 / 5, [&] { image(states, forward, rival); });
    if (won) way.grain = rival;
    way.patience = way.since_trial + 4 * cost;
    way.since_trial = 0;
  }
  return result;
}

Bdd Relation::image(const Bdd& states, bool forward, Grain grain) {
  dd::Manager& manager = diagrams_->manager();
  const std::vector<Stage>& stages = stages_for(forward, grain);
  if (!forward && stages.size() == 1) return manager.preimage(states, stages.front().diagram, stages.front().cube);
  if (!forward && !written_.valid()) {
    std::vector<dd::Copy> copies;
    for (const dd::Variable variable : writes_) copies.push_back({variable, true});
    written_ = manager.cube(copies);
  }
  Bdd product = forward ? states : manager.prime(states, written_);
  for (const Stage& stage : stages) {
    const bool renames = forward && &stage == &stages.back();
    product = renames ? manager.image(product, stage.diagram, stage.cube)
                      : manager.and_exists(product, stage.diagram, stage.cube);
  }
  return product;
}

}  // namespace quia::symbolic
