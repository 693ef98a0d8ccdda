#pragma once

#include "model/run.hpp"
#include "model/system.hpp"

namespace quia {

/// The truth of an LTL formula on a run. On a finite one it is nothing if that depends on how the run goes on.
std::optional<bool> truth_on(const System& system, const Run& run, const Formula& ltl);

/// Drops what a violating run does not need: the end of a stem that repeats its loop, or a last step that a monitor
/// took only to learn of the violation.
void shorten_violation(const System& system, Run& run, const Formula& ltl);

/// The variables, each with its step, whose values make the formula false on the run (Beer, Ben-David, Chockler, Orni
/// and Trefler, CAV 2009). An input belongs to the step that it leads to.
std::vector<std::pair<std::size_t, VariableId>> to_blame(const System& system, const Run& run, const Formula& ltl);

}  // namespace quia
