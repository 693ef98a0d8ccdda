#include "engine/sat/ic3.hpp"

#include "circuit/liveness.hpp"
#include "circuit/witnesses.hpp"
#include "engine/sat/lifting.hpp"

namespace quia::sat {
namespace {

using portfolio::Task;

class Ic3 {
 public:
  struct Outcome {
    bool proved = false;
    std::optional<Witness> witness;
  };

  Ic3(const Task& task, const Netlist& netlist)
      : task_(task),
        netlist_(netlist),
        frames_(netlist, task.budget),
        lifter_(netlist, task.budget),
        activity_(netlist.circuit.size()) {}

  /// It has neither a proof nor a witness if the board's goal `posted` was closed meanwhile.
  Outcome decide(Lit goal, std::size_t posted) {
    for (;;) {
      while (frames_.meets(goal)) {
        auto first = std::make_shared<Obligation>(lifter_.lift(frames_.last(), {&goal, 1}, activity_));
        first->inputs = lifter_.inputs();
        if (std::optional<Witness> witness = block(std::move(first), posted)) return {.witness = std::move(witness)};
        if (!task_.board.is_open(posted)) return {};
      }
      if (&netlist_ == &task_.netlist) task_.board.rule_out(posted, frames_.top() + 1);
      frames_.add_level();
      if (const std::optional<std::size_t> level = propagate()) {
        frames_.conclude(*level, goal);
        return {.proved = true};
      }
      if (!task_.board.is_open(posted)) return {};
    }
  }

 private:
  /// States that lead to the goal. Under the inputs, each of them steps into the cube of the next, or meets the goal.
  struct Obligation {
    explicit Obligation(Cube states) : cube(std::move(states)) {}
    Obligation(const Obligation&) = delete;
    Obligation& operator=(const Obligation&) = delete;
    /// A long chain must not be freed by recursion.
    ~Obligation() {
      while (next && next.use_count() == 1) next = std::move(next->next);
    }

    Cube cube;
    std::vector<bool> inputs;
    std::shared_ptr<Obligation> next;
  };

  /// After a step was found into the cube.
  Cube predecessors(const Cube& cube) {
    std::vector<Lit> roots{netlist_.step};
    for (const Lit lit : cube) roots.push_back(frames_.next(lit));
    return lifter_.lift(frames_.last(), roots, activity_);
  }

  static Witness witness_from(const Obligation* first) {
    Witness witness;
    for (; first != nullptr; first = first->next.get()) witness.inputs.push_back(first->inputs);
    return witness;
  }

  std::optional<Witness> block(std::shared_ptr<Obligation> first, std::size_t posted) {
    if (has_initial_state(first->cube)) return witness_from(first.get());
    // By level; the latest comes first.
    std::vector<std::vector<std::shared_ptr<Obligation>>> pending(frames_.top() + 2);
    pending[frames_.top()].push_back(std::move(first));
    for (std::size_t level = frames_.top(); level <= frames_.top();) {
      if (pending[level].empty()) {
        ++level;
        continue;
      }
      const std::shared_ptr<Obligation> duty = pending[level].back();
      std::optional<std::size_t> blocked = frames_.covering_level(duty->cube, level);
      if (!blocked && frames_.enters(duty->cube, level - 1)) {
        auto earlier = std::make_shared<Obligation>(predecessors(duty->cube));
        earlier->inputs = lifter_.inputs();
        earlier->next = duty;
        if (has_initial_state(earlier->cube)) return witness_from(earlier.get());
        pending[--level].push_back(std::move(earlier));
        continue;
      }
      if (!blocked) blocked = learn(frames_.core(duty->cube), level, true);
      pending[level].pop_back();
      // To follow it into later frames finds witnesses that are longer than the frames are many.
      if (*blocked < frames_.top()) pending[*blocked + 1].push_back(duty);
      if (!task_.board.is_open(posted)) break;
    }
    return std::nullopt;
  }

  /// The cube cannot be entered from the frame below the level. Blocks a wider one as high as it can, and says where.
  std::size_t learn(Cube cube, std::size_t level, bool blocks_obstacles) {
    cube = generalised(std::move(cube), level, blocks_obstacles);
    for (; level < frames_.top() && !frames_.enters(cube, level); ++level) cube = frames_.core(cube);
    for (const Lit lit : cube) activity_[lit.gate()] += bump_;
    bump_ *= 1.01F;
    if (bump_ > 1e20F) {
      for (float& each : activity_) each /= bump_;
      bump_ = 1;
    }
    frames_.block(std::move(cube), level);
    if (++learnt_ % 64 == 0) task_.seat.holds(frames_.bytes());
    return level;
  }

  /// Literals go in the order of their activity. Those of a cube that covers this one a level lower go last, since that
  /// cube may then move up (Xia, Becchi, Cimatti, Griggio, Li and Pu, CAV 2023).
  Cube generalised(Cube cube, std::size_t level, bool blocks_obstacles) {
    Cube order = cube;
    std::ranges::stable_sort(order, {}, [&](Lit lit) { return activity_[lit.gate()]; });
    const Frames::Blocked whole(cube);
    const auto& below = frames_.at(level - 1);
    const auto parent = std::ranges::find_if(below, [&](const Frames::Blocked& each) { return each.covers(whole); });
    if (parent != below.end())
      std::ranges::stable_partition(order, [&](Lit lit) { return !std::ranges::binary_search(parent->cube, lit); });
    Cube kept;
    for (const Lit lit : order) {
      Cube wider = cube;
      if (std::erase(wider, lit) == 0) continue;
      if (widen(wider, level, kept, blocks_obstacles)) {
        cube = std::move(wider);
      } else {
        kept.push_back(lit);
      }
    }
    return cube;
  }

  /// Seeks a part of the cube that cannot be entered from the frame below, and has the literals that must be kept. A
  /// state that stands in the way is blocked if it easily can be (Hassan, Bradley and Somenzi, FMCAD 2013).
  bool widen(Cube& cube, std::size_t level, const Cube& kept, bool blocks_obstacles) {
    constexpr int most_obstacles = 3;
    for (int obstacles = 0; !has_initial_state(cube);) {
      if (!frames_.enters(cube, level - 1)) {
        cube = frames_.core(cube);
        return true;
      }
      Cube shared;
      std::ranges::copy_if(cube, std::back_inserter(shared), [&](Lit lit) { return frames_.last().value(lit); });
      if (blocks_obstacles && level > 1 && obstacles++ < most_obstacles) {
        const Cube obstacle = predecessors(cube);
        if (!has_initial_state(obstacle) && !frames_.enters(obstacle, level - 2)) {
          learn(frames_.core(obstacle), level - 1, false);
          continue;
        }
      }
      if (!std::ranges::all_of(kept, [&](Lit lit) {
            return std::ranges::binary_search(shared, lit) || !std::ranges::binary_search(cube, lit);
          }))
        return false;
      cube = std::move(shared);
      obstacles = 0;
    }
    return false;
  }

  /// Moves each cube up if it can. Returns a level whose frame is inductive, if there is one.
  std::optional<std::size_t> propagate() {
    for (std::size_t level = 1; level < frames_.top(); ++level) {
      for (const Frames::Blocked& each : std::vector(frames_.at(level))) {
        if (frames_.covering_level(each.cube, level + 1)) {
          frames_.forget(each, level);
        } else if (!frames_.enters(each.cube, level, true)) {
          const Cube core = frames_.core(each.cube);
          frames_.block(core, level + 1, core == each.cube ? level : 0);
        }
      }
      if (frames_.at(level).empty()) return level;
    }
    task_.seat.holds(frames_.bytes());
    return std::nullopt;
  }

  const Task& task_;
  const Netlist& netlist_;
  Frames frames_;
  Lifter lifter_;
  std::vector<float> activity_;  // by gate
  float bump_ = 1;
  std::size_t learnt_ = 0;
};

}  // namespace

void ic3(Task& task) {
  Ic3 prover(task, task.netlist);
  for (const std::size_t goal : task.board.open_goals()) {
    if (!task.board.is_open(goal)) continue;
    auto [proved, witness] = prover.decide(task.netlist.bad[goal], goal);
    if (proved) task.prove(goal);
    if (witness) task.reach(goal, std::move(*witness));
  }
}

void k_liveness(Task& task) {
  for (std::size_t first = 0, goals = 32;; first = std::exchange(goals, 4 * goals)) {
    const Netlist counted = with_counted_rounds(task.netlist, goals);
    Ic3 prover(task, counted);
    for (const Lit goal : std::span(counted.bad).subspan(first)) {
      auto [proved, witness] = prover.decide(goal, 0);
      if (proved) task.prove(0);
      if (!witness) return;
      if (std::optional<Witness> lasso = lasso_in(task.netlist, std::move(*witness), task.budget))
        return task.reach(0, std::move(*lasso));
    }
  }
}

}  // namespace quia::sat
