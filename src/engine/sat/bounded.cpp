#include "engine/sat/bounded.hpp"

#include <unordered_map>

#include "circuit/solver.hpp"

namespace quia::sat {
namespace {

using Goals = std::vector<std::size_t>;
using portfolio::Task;

/// The runs of some length, from the initial state or from any.
class Unrolling {
 public:
  Unrolling(const Task& task, bool from_start)
      : netlist_(task.netlist), task_(task), images_(netlist_.circuit, circuit_), solver_(circuit_, task.budget) {
    for (const Netlist::Latch& latch : netlist_.latches)
      images_.set(latch.now, from_start ? false_lit : circuit_.leaf(0));
    add_moment();
    for (const Lit fact : netlist_.known) solver_.require(images_[fact]);
  }

  [[nodiscard]] std::size_t moments() const { return moments_.size(); }

  void extend() {
    for (const Lit conjunct : circuit_.conjuncts(images_[netlist_.step])) solver_.require(conjunct);
    const Images before = images_;
    for (const auto& [now, next] : netlist_.latches) images_.set(now, before[next]);
    add_moment();
  }

  /// Some of the goals that one run meets at its last moment. If `first`, it meets none of the goals earlier.
  Goals reached(const Goals& goals, bool first = false) {
    std::vector<Lit> assumptions;
    std::vector<Lit> clause;
    for (const std::size_t goal : goals) {
      if (moments_.back().bad[goal] != false_lit) clause.push_back(moments_.back().bad[goal]);
      for (std::size_t moment = 0; first && moment + 1 < moments(); ++moment)
        assumptions.push_back(~moments_[moment].bad[goal]);
    }
    if (clause.size() == 1) assumptions.push_back(clause.front());
    Goals met;
    if (clause.empty() || !solver_.solve(assumptions, clause.size() == 1 ? std::span<Lit>() : clause)) return met;
    std::ranges::copy_if(goals, std::back_inserter(met),
                         [&](std::size_t goal) { return solver_.value(moments_.back().bad[goal]); });
    return met;
  }

  /// Notes what reached() has shown, for the deeper queries.
  void rule_out(std::size_t goal) { solver_.require(~moments_.back().bad[goal]); }

  [[nodiscard]] Witness witness() const {
    Witness witness;
    for (const Moment& moment : moments_) witness.inputs.push_back(values(moment.inputs));
    return witness;
  }

  void mention_state() {
    for (const Lit lit : moments_.back().state) solver_.mention(lit);
  }

  using Pair = std::pair<std::size_t, std::size_t>;

  /// Two moments with one state in the last solution. The states were mentioned.
  [[nodiscard]] std::optional<Pair> repetition() const {
    std::unordered_map<std::vector<bool>, std::size_t> visits;
    for (std::size_t moment = 0; moment < moments(); ++moment) {
      const auto [earlier, fresh] = visits.try_emplace(values(moments_[moment].state), moment);
      if (!fresh) return Pair{earlier->second, moment};
    }
    return std::nullopt;
  }

  void tell_apart(Pair pair) {
    std::vector<Lit> differences;
    for (std::size_t latch = 0; latch < netlist_.latches.size(); ++latch)
      differences.push_back(circuit_.differ(moments_[pair.first].state[latch], moments_[pair.second].state[latch]));
    solver_.require_any(differences);
  }

 private:
  struct Moment {
    std::vector<Lit> state;
    std::vector<Lit> inputs;
    std::vector<Lit> bad;
  };

  void add_moment() {
    constexpr std::size_t bytes_per_gate = 56;
    task_.budget.spend(256 + 2 * netlist_.circuit.size());
    Moment& moment = moments_.emplace_back();
    for (const Netlist::Latch& latch : netlist_.latches) moment.state.push_back(images_[latch.now]);
    for (const Lit input : netlist_.inputs) images_.set(input, moment.inputs.emplace_back(circuit_.leaf(0)));
    images_.copy_all();
    moment.bad = images_.of(netlist_.bad);
    task_.seat.holds(solver_.bytes() + bytes_per_gate * circuit_.size() +
                     moments() * (256 + sizeof(Lit) * (moment.state.size() + moment.bad.size())));
  }

  [[nodiscard]] std::vector<bool> values(const std::vector<Lit>& lits) const {
    std::vector<bool> row;
    for (const Lit lit : lits) row.push_back(solver_.value(lit));
    return row;
  }

  const Netlist& netlist_;
  const Task& task_;
  Circuit circuit_;
  Images images_;
  Solver solver_;
  std::vector<Moment> moments_;
};

Goals without(Goals goals, const Goals& others) {
  std::erase_if(goals, [&](std::size_t goal) { return std::ranges::binary_search(others, goal); });
  return goals;
}

/// Reports each goal that can be met at the last moment, and returns the others.
Goals settle_moment(const Task& task, Unrolling& runs, Goals goals) {
  for (Goals met; !(met = runs.reached(goals)).empty(); goals = without(std::move(goals), met)) {
    for (const std::size_t goal : met) task.reach(goal, runs.witness());
  }
  for (const std::size_t goal : goals) {
    runs.rule_out(goal);
    task.board.rule_out(goal, runs.moments());
  }
  return goals;
}

/// Checks the step once more with a solver of its own, and then the base.
bool is_proof(const Task& task, const Goals& goals, std::size_t moments, const std::vector<Unrolling::Pair>& distinct) {
  {
    Unrolling step(task, false);
    while (step.moments() < moments) step.extend();
    for (const Unrolling::Pair& pair : distinct) step.tell_apart(pair);
    if (!step.reached(goals, true).empty()) throw std::logic_error("an induction step does not hold when rechecked");
  }
  for (Unrolling base(task, true); base.moments() < moments; base.extend()) {
    if (settle_moment(task, base, goals) != goals) return false;
  }
  return true;
}

}  // namespace

void bmc(Task& task) {
  Unrolling runs(task, true);
  while (!settle_moment(task, runs, task.board.open_goals(true)).empty()) runs.extend();
}

void k_induction(Task& task) {
  std::vector<Unrolling::Pair> distinct;
  for (Unrolling runs(task, false);; runs.extend()) {
    runs.mention_state();
    Goals goals = task.board.open_goals();
    if (goals.empty()) return;
    for (Goals met; !(met = runs.reached(goals, true)).empty();) {
      if (const std::optional<Unrolling::Pair> pair = runs.repetition()) {
        runs.tell_apart(distinct.emplace_back(*pair));
      } else {
        goals = without(std::move(goals), met);
      }
    }
    if (goals.empty() || !is_proof(task, goals, runs.moments(), distinct)) continue;
    for (const std::size_t goal : goals) task.prove(goal);
  }
}

}  // namespace quia::sat
