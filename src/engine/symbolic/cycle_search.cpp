#include "engine/symbolic/cycle_search.hpp"

namespace quia::symbolic {

CycleSearch::CycleSearch(dd::Manager& manager, Events& events, Bdd states, Bdd universe, bool total)
    : manager_(manager),
      events_(events),
      states_(std::move(states)),
      universe_(std::move(universe)),
      total_(total),
      closed_(manager.constant(false)) {}

void CycleSearch::run() {
  if (!found_.valid()) start();
  for (;; pending_.pop_back()) {
    if (found_ != closed_) events_.saturate(found_, states_, false);
    closed_ = found_;
    if (pending_.empty() || found_ == states_) return;
    search(pending_.back());
  }
}

void CycleSearch::start() {
  const Bdd simple = manager_.restrict(states_, universe_);
  const std::vector<dd::Copy> support = manager_.support(simple);
  Bdd staying = total_ ? at_rest(support) : manager_.constant(false);
  std::vector<std::size_t> moving;
  for (std::size_t event = 0; event < events_.relations().size(); ++event) {
    if (events_.relations()[event].is_idle()) {
      staying |= events_.apply(event, states_ - staying, false);
    } else if (events_.apply(event, simple, false).intersects(states_)) {
      moving.push_back(event);
    }
  }
  pending_ = nested_loops(events_.relations(), moving, support, manager_.variable_count(), manager_.budget());
  std::ranges::stable_sort(pending_, std::greater{}, [](const Loops& loops) { return loops.others.size(); });
  found_ = staying;
}

/// Once all that can affect the set has come to rest, no path leaves it, whatever the other events do.
Bdd CycleSearch::at_rest(const std::vector<dd::Copy>& support) {
  Bdd resting = states_;
  for (const std::size_t event : influences(events_.relations(), support, manager_.variable_count()))
    resting -= events_.apply(event, manager_.constant(true), false);
  return resting;
}

/// Emerson and Lei's fixpoint (LICS 1986), with the pivot as the one justice condition. It takes a round for each
/// firing of the pivot on a path that ends, where peeling takes one for each step.
void CycleSearch::search(const Loops& loops) {
  std::vector<Relation> relations;
  for (const std::size_t event : loops.others) relations.push_back(events_.relations()[event]);
  Events others(manager_, std::move(relations));
  if (!core_.valid()) core_ = states_ - found_;
  while (true) {
    manager_.budget().spend(16 * (loops.others.size() + 1));
    Bdd kept = core_ & events_.apply(loops.pivot, core_, false);
    others.saturate(kept, core_, false);
    if (kept == core_) break;
    core_ = kept;
  }
  found_ |= core_;
  core_ = {};
}

}  // namespace quia::symbolic
