#pragma once

#include "engine/sat/stepper.hpp"
#include "model/replay.hpp"
#include "quia/results.hpp"

/// Between the engines' runs and the traces that users see and save.
namespace quia {

std::vector<Signal> signals_of(const System& system);
Value shown_value(const System& system, VariableId variable, const Integer& value);
/// `before` is null for the first step.
Step step_between(const System& system, const Moment* before, const Moment& after);
Trace trace_of(const System& system, const Run& run);

/// The run that a trace stands for, or why there is none. Events and inputs that it leaves out are found.
std::variant<Run, Mismatch> run_of(const Trace& trace, Encoding& encoding, Stepper& stepper);

}  // namespace quia
