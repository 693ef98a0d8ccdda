#include "engine/symbolic/checker.hpp"

#include "engine/fixpoint/delays.hpp"
#include "engine/fixpoint/forward_proof.hpp"
#include "engine/symbolic/description.hpp"
#include "engine/symbolic/modal.hpp"
#include "engine/symbolic/steering.hpp"
#include "logic/fragments.hpp"
#include "model/run_truth.hpp"

namespace quia::symbolic {
namespace {

using Question = Property::Question;
using Path = fixpoint::Path<Bdd>;

/// The work that is granted to what only improves an answer.
constexpr Budget::Work polishing = 1 << 21;
constexpr Budget::Work first_allowance = 1 << 17;
/// Exploring gets more than a property does, since it resumes where it stopped and serves all properties.
constexpr Budget::Work exploring_share = 8;

}  // namespace

Checker::Checker(Encoding& encoding, Stepper& stepper, const Machine& machine, const std::vector<Lit>& roots,
                 const VariableOrder& order)
    : encoding_(encoding),
      stepper_(stepper),
      budget_(encoding.budget()),
      diagrams_(encoding, order, roots),
      space_(diagrams_, machine),
      wave_(space_, fixpoint::Direction::Forward, space_.initial(), space_.universe()),
      reached_(space_.initial()),
      ctl_(space_) {}

std::unique_ptr<Checker> Checker::make(Encoding& encoding, Stepper& stepper, Machine machine,
                                       const std::vector<Lit>& roots) {
  const std::vector<VariableOrder> orders = structural_orders(encoding, machine, roots);
  std::unique_ptr<Checker> checker;
  for (Budget::Work allowance = 4 * first_allowance + 20 * encoding.circuit().size();; allowance *= 4) {
    for (const VariableOrder& order : orders) {
      const auto build = [&] { checker = std::make_unique<Checker>(encoding, stepper, machine, roots, order); };
      if (!encoding.budget().attempt(orders.size() == 1 ? Budget::unlimited : allowance, build)) continue;
      checker->machine_ = std::move(machine);
      return checker;
    }
  }
}

void Checker::explore() {
  if (explored_) return;
  if (reached_.full()) {
    explored_ = true;
    return;
  }
  if (space_.is_interleaved() && !wave_.closed()) {
    space_.close(reached_, space_.universe(), true);
  } else {
    while (!wave_.closed()) {
      wave_.advance();
    }
    reached_ = wave_.seen();
  }
  ctl_.emplace(space_);
  space_.confine(reached_);
  explored_ = true;
}

Space& Checker::explored() {
  explore();
  return space_;
}

template <class Job>
auto Checker::solve(const Job& job) {
  std::optional<decltype(job())> result;
  for (Budget::Work allowance = first_allowance; !result; allowance *= 2) {
    const Budget::Work start = budget_.work();
    const Budget::Work due = exploring_share * allowance;
    if (exploring_ < due) budget_.attempt(due - exploring_, [&] { explore(); });
    exploring_ += budget_.work() - start;
    budget_.attempt(explored_ ? Budget::unlimited : allowance, [&] { result = job(); });
  }
  return std::move(*result);
}

Answer Checker::check(const Property& property, bool wants_witness) {
  const Formula& formula = *property.formula;
  ctl_->forget_heavy_sets();
  Answer answer;
  switch (property.question) {
    case Question::Invariant: answer.argument = refute_invariant(formula, property.on_steps); break;
    case Question::Linear: answer.argument = refute_linear(formula); break;
    case Question::Branching:
      answer.argument = formula.modal != nullptr ? refute_modal(formula) : realized(argue(formula, false), space_);
      break;
    default: {
      explore();
      const Bdd start = ctl_->where(formula);
      const Bdd goal = ctl_->where(*property.goal);
      const bool least = property.question == Question::Least;
      answer.value = least ? fixpoint::least_delay(space_, *ctl_, start, goal)
                           : fixpoint::greatest_delay(space_, *ctl_, start, goal);
    }
  }
  answer.holds = !answer.argument;
  if (answer.holds && wants_witness && property.question == Question::Branching && formula.modal == nullptr)
    answer.argument = realized(argue(formula, true), space_);
  return answer;
}

std::optional<Checker::Reasons> Checker::argue(const Formula& ctl, bool wanted) {
  return solve([&] {
    std::optional<Reasons> reasons;
    const auto backward = [&] { reasons = fixpoint::Arguing(*ctl_, wave_).argue(space_.initial(), ctl, wanted); };
    // What is costly backwards is worth a try in the other direction: a brief one, and one like exploring in length.
    for (const Budget::Work allowance : {polishing / 4, polishing + exploring_ / exploring_share}) {
      if (!explored_) break;
      if (budget_.attempt(allowance, backward)) return reasons;
      // The order was tuned to the sets on the way to the reachable ones, which are gone now.
      if (allowance >= polishing) diagrams_.manager().reorder();
      bool proved = false;
      const bool settled =
          budget_.attempt(exploring_share * allowance, [&] { proved = proves_forwards(ctl, !wanted, 4 * allowance); });
      if (proved) return reasons;
      if (settled) break;
    }
    backward();
    return reasons;
  });
}

bool Checker::proves_forwards(const Formula& ctl, bool wanted, Budget::Work steering) {
  const auto steer = [&](const Bdd& states, const Bdd& way, const Bdd& goal) {
    bool arrives = false;
    budget_.attempt(steering, [&] { arrives = can_be_steered(space_, machine_, states, way, goal); });
    return arrives;
  };
  return fixpoint::ForwardProof<Space>(*ctl_, steer).shows(space_.initial(), ctl, wanted);
}

std::optional<Argument> Checker::refute_invariant(const Formula& atom, bool of_steps) {
  const Lit violated = ~encoding_.predicate(atom.atom);
  std::optional<Space> steps;
  Path path = solve([&] {
    if (of_steps) steps = space_.with_justice({violated});
    const Bdd bad = !of_steps ? space_.universe() & diagrams_.build(encoding_.under(SIZE_MAX, violated))
                    : steps->justice_count() == 0 ? space_.predecessors(space_.universe())
                                                  : steps->just_predecessors(0, space_.universe());
    return fixpoint::shortest_path(space_, wave_, bad, space_.universe());
  });
  if (path.states.empty()) return std::nullopt;
  const std::size_t last = path.states.size() - 1;
  if (of_steps) {
    const Bdd state = path.states.back();
    const bool any_step = steps->justice_count() == 0;
    const Bdd after = any_step ? space_.successors(state) : steps->just_successors(0, state);
    path.append({{state, space_.pick(after, state)}, {violated.code}});
  }
  return realized(Reasons{.run = std::move(path), .claims = {{&atom, false, last, last}}, .shortest = true}, space_);
}

/// Modalities are the standard ones, so an initial state counts even if no fair run starts there.
std::optional<Argument> Checker::refute_modal(const Formula& modal) {
  Path path = solve([&] {
    ModalSolver solver(space_, modal, [&](const Formula& leaf) { return ctl_->where(leaf); });
    const Bdd failing = space_.initial() - solver.holds();
    return failing.empty() ? Path{} : solver.refutation(failing);
  });
  return path.states.empty() ? std::nullopt : realized(Reasons{std::move(path)}, space_);
}

std::optional<Argument> Checker::refute_linear(const Formula& ltl) {
  System& system = encoding_.system();
  const auto of_steps = [&](Expr atom) {
    return system.expressions[atom].uses_input || system.expressions[atom].uses_next;
  };
  const bool plain = system.compassion.empty() && std::ranges::none_of(atoms_of(ltl), of_steps);
  const Formula* ctl = plain ? as_ctl(system.formulas, ltl) : nullptr;
  if (ctl == nullptr) return refute_by_tableau(ltl);
  const std::optional<Reasons> reasons = argue(*ctl, false);
  std::optional<Argument> shortest;
  if (reasons && !reasons->shortest && is_safety(ltl))
    budget_.attempt(polishing, [&] { shortest = refute_by_tableau(ltl); });
  return shortest ? shortest : realized(reasons, space_);
}

std::optional<Argument> Checker::refute_by_tableau(const Formula& ltl) {
  const Monitor monitor = violations_of(ltl, encoding_);
  const bool finite = is_safety(ltl) && monitor.done != false_lit;
  std::optional<Space> product;
  Path path = solve([&] {
    product = space_.beside(monitor);
    if (finite) {
      const Bdd done = diagrams_.build(monitor.done) & space_.universe();
      Path found = fixpoint::shortest_path(*product, product->initial(), done, product->universe());
      if (found.states.empty() || ctl_->fair().intersects(found.states.back())) return found;
      return fixpoint::shortest_path(*product, product->initial(), done & ctl_->fair(), product->universe());
    }
    if (explored_) product->confine(product->descendants(product->initial(), product->universe()));
    const Bdd region = fixpoint::fairly_lasting(*product, product->universe());
    return region.intersects(product->initial()) ? fixpoint::LassoSearch(*product, region).from(product->initial())
                                                 : Path{};
  });
  if (path.states.empty()) return std::nullopt;
  std::optional<Argument> argument =
      realized(Reasons{.run = std::move(path), .shortest = finite}, *product, encoding_.circuit().all(monitor.rules));
  shorten_violation(encoding_.system(), argument->run, ltl);
  return argument;
}

bool Checker::has_fair_run(bool compassion) {
  if (compassion) return refute_by_tableau(*encoding_.system().formulas.atom(false_expr)).has_value();
  return solve([&] { return !ctl_->some_fair(space_.initial()).empty(); });
}

std::optional<Run> Checker::dead_end() {
  Path path = solve([&] { return fixpoint::shortest_path(space_, wave_, space_.dead_ends(), space_.universe()); });
  if (path.states.empty()) return std::nullopt;
  return realized(Reasons{std::move(path)}, space_)->run;
}

std::optional<Argument> Checker::realized(const std::optional<Reasons>& reasons, Space& base, Lit always,
                                          const Frame* first) {
  if (!reasons) return std::nullopt;
  const Path& path = reasons->run;
  Space& space = reasons->mode != nullptr ? ctl_->under(reasons->mode).space() : base;
  const fixpoint::Duty usual = space.duty(std::nullopt, space.none());
  Sketch sketch{.loop = path.loop, .always = always};
  for (const dd::Variable variable : space.variables()) sketch.bits.push_back(diagrams_.bit(variable));
  for (std::size_t step = 0; step < path.states.size(); ++step) {
    Sketch::Point& point = sketch.points.emplace_back();
    const std::vector<bool> values = space.values(path.states[step]);
    for (const dd::Variable variable : space.variables()) point.values.push_back(values[variable]);
    point.duty = {step < path.duties.size() ? path.duties[step].value_or(usual) : usual};
    point.stuck = space.repeats(path.states[step]);
  }
  auto [run, frames] = complete(sketch, encoding_, stepper_, first);
  Argument argument{
      .run = std::move(run), .claims = reasons->claims, .shortest = reasons->shortest, .mode = reasons->mode};
  for (const auto& [claim, branch] : reasons->branches) {
    argument.branches.push_back({claim, *realized(branch, base, always, &frames[claim.first])});
  }
  for (const auto& [claim, until, states] : reasons->closures) {
    std::optional<Description> description;
    if (const std::optional<Bdd>& set = states)
      budget_.attempt(polishing, [&] { description = describe(space, *set); });
    argument.closures.push_back({claim, until, std::move(description)});
  }
  return argument;
}

}  // namespace quia::symbolic
