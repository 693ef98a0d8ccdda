#include "engine/sat/frames.hpp"

namespace quia::sat {
namespace {

/// A solver is made anew after so many queries, which frees it of the cones and the cubes that no longer matter.
constexpr std::size_t most_queries = 1000;
constexpr std::size_t most_bytes = 24 << 20;

}  // namespace

Frames::Blocked::Blocked(Cube literals) : cube(std::move(literals)) {
  for (const Lit lit : cube) signature |= std::uint64_t{1} << lit.code % 64;
}

Frames::Frames(const Netlist& netlist, Budget& budget)
    : netlist_(netlist),
      budget_(budget),
      nexts_(netlist.circuit.size()),
      step_(netlist.circuit.conjuncts(netlist.step)),
      levels_(1) {
  for (const auto& [now, next] : netlist.latches) nexts_[now.gate()] = next;
}

void Frames::add_level() {
  levels_.emplace_back();
  goal_solver_.reset();
}

void Frames::exclude(Solver& solver, const Cube& cube) {
  clause_.clear();
  for (const Lit lit : cube) clause_.push_back(~lit);
  budget_.spend(8 + 2 * cube.size());
  solver.require_any(clause_);
}

std::unique_ptr<Solver> Frames::solver_for(std::size_t level) {
  budget_.spend(1 << 13);
  auto solver = std::make_unique<Solver>(netlist_.circuit, budget_, Solver::Queries::Easy);
  if (level == 0) {
    for (const Netlist::Latch& latch : netlist_.latches) solver->require(~latch.now);
    return solver;
  }
  for (const Lit fact : netlist_.known) solver->require(fact);
  for (const Cube& cube : unreachable_) exclude(*solver, cube);
  for (; level <= top(); ++level) {
    for (const Blocked& each : at(level)) exclude(*solver, each.cube);
  }
  return solver;
}

Solver& Frames::stepping_solver(std::size_t level) {
  Level& own = levels_[level];
  own.last_use = ++queries_;
  if (own.solver && ++own.queries < most_queries) return *own.solver;
  own.solver.reset();
  own.queries = 0;
  for (std::size_t kept = 2; bytes() > most_bytes && kept < levels_.size(); ++kept) {
    const auto age = [](const Level& each) { return each.solver ? each.last_use : SIZE_MAX; };
    if (std::ranges::count_if(levels_, [](const Level& each) { return each.solver != nullptr; }) <= 3) break;
    std::ranges::min_element(levels_, {}, age)->solver.reset();
  }
  std::unique_ptr<Solver> solver = solver_for(level);
  for (const Lit conjunct : step_) solver->require(conjunct);
  return *(own.solver = std::move(solver));
}

void Frames::forget(const Blocked& blocked, std::size_t level) {
  budget_.spend(at(level).size() / 4);
  std::erase_if(levels_[level].blocked, [&](const Blocked& other) { return blocked.covers(other); });
}

void Frames::block(Cube cube, std::size_t level, std::size_t from) {
  Blocked blocked(std::move(cube));
  for (std::size_t each = std::max<std::size_t>(from, 1); each <= level; ++each) {
    forget(blocked, each);
    if (each > from && levels_[each].solver) exclude(*levels_[each].solver, blocked.cube);
  }
  if (level == top() && goal_solver_) exclude(*goal_solver_, blocked.cube);
  levels_[level].blocked.push_back(std::move(blocked));
}

std::optional<std::size_t> Frames::covering_level(const Cube& cube, std::size_t level) const {
  const Blocked sought(cube);
  for (std::size_t each = top(); each >= level; --each) {
    budget_.spend(1 + at(each).size() / 4);
    if (std::ranges::any_of(at(each), [&](const Blocked& other) { return other.covers(sought); })) return each;
  }
  return std::nullopt;
}

void Frames::conclude(std::size_t level, Lit goal) {
  const std::unique_ptr<Solver> solver = solver_for(level);
  bool holds = !solver->solve(goal);
  solver->require(netlist_.step);
  for (; level <= top(); ++level) {
    for (const Blocked& each : at(level)) {
      assumptions_.clear();
      for (const Lit lit : each.cube) assumptions_.push_back(next(lit));
      holds = holds && !has_initial_state(each.cube) && !solver->solve(assumptions_);
      unreachable_.push_back(each.cube);
    }
  }
  if (!holds) throw std::logic_error("an invariant does not hold when rechecked");
  levels_.resize(1);
  goal_solver_.reset();
}

bool Frames::meets(Lit goal) {
  if (!goal_solver_) goal_solver_ = solver_for(top());
  return (last_ = goal_solver_.get())->solve(goal);
}

bool Frames::enters(const Cube& cube, std::size_t level, bool from_anywhere) {
  last_ = &stepping_solver(level);
  assumptions_.clear();
  clause_.clear();
  for (const Lit lit : cube) {
    assumptions_.push_back(next(lit));
    if (!from_anywhere && level > 0) clause_.push_back(~lit);
  }
  return last_->solve(assumptions_, clause_);
}

Cube Frames::core(const Cube& cube) const {
  Cube needed;
  std::ranges::copy_if(cube, std::back_inserter(needed), [&](Lit lit) { return last_->blames(next(lit)); });
  if (has_initial_state(needed)) {
    const Lit set = *std::ranges::find_if_not(cube, &Lit::negated);
    needed.insert(std::ranges::lower_bound(needed, set), set);
  }
  return needed;
}

std::size_t Frames::bytes() const {
  constexpr std::size_t per_cube = 96;
  std::size_t sum = per_cube * unreachable_.size();
  for (const Level& level : levels_)
    sum += per_cube * level.blocked.size() + (level.solver ? level.solver->bytes() : 0);
  return sum;
}

}  // namespace quia::sat
