#include "explain/verification.hpp"

#include <fmt/core.h>

#include "model/evaluator.hpp"
#include "model/replay.hpp"
#include "model/run_truth.hpp"

namespace quia {
namespace {

void require_none(const std::optional<Mismatch>& mismatch) {
  if (mismatch)
    throw std::logic_error(fmt::format("the trace does not replay at step {}: {}", mismatch->step, mismatch->message));
}

void verify_claim(const System& system, const Run& run, const Claim& claim) {
  if (claim.formula->connective != Connective::Atom) return;
  Evaluator evaluator(system.expressions);
  const std::size_t end = run.moments.size() - 1;
  for (std::size_t step = claim.first; step <= std::min(claim.last, end); ++step) {
    evaluator.at(run.moments[step], run.moments[std::min(step + 1, end)].values);
    if (evaluator.holds(claim.formula->atom) != claim.holds)
      require_none(Mismatch{step, "an atom has not the value claimed"});
  }
}

void verify_tree(const System& system, const Argument& argument, const Moment* root, bool compassion, Budget& budget) {
  const Run& run = argument.run;
  require_none(replay(system, run, budget, root != nullptr, argument.mode));
  for (VariableId id = 0; root != nullptr && id < system.variables.size(); ++id) {
    if (!system.variables[id].is_input() && root->values[id] != run.moments.front().values[id])
      require_none(Mismatch{0, "a branch starts elsewhere"});
  }
  if (run.loop) require_none(check_fairness(system, run, compassion, argument.mode));
  for (const Claim& claim : argument.claims) verify_claim(system, run, claim);
  for (const auto& [claim, branch] : argument.branches)
    verify_tree(system, branch, &run.moments[claim.first], compassion, budget);
}

}  // namespace

void verify(const System& system, const Property& property, const Answer& answer, Budget& budget) {
  const bool linear = property.question == Property::Question::Linear;
  const Argument& argument = *answer.argument;
  verify_tree(system, argument, nullptr, linear, budget);
  const Formula* ltl = linear ? property.formula : answer.as_ltl;
  if (ltl != nullptr && truth_on(system, argument.run, *ltl) != false)
    require_none(Mismatch{0, "the formula is not false on it"});
  if (answer.continuation)
    verify_tree(system, {.run = *answer.continuation}, &argument.run.moments.back(), linear, budget);
}

void verify(const System& system, const Run& run, Budget& budget) { require_none(replay(system, run, budget)); }

}  // namespace quia
