#pragma once

#include "engine/engine.hpp"
#include "model/replay.hpp"
#include "quia/results.hpp"

/// Between the engines' runs and the traces that users see and save.
namespace quia {

std::vector<Signal> signals_of(const System& system);
Value shown_value(const System& system, VariableId variable, const Integer& value);
/// A step that says only which event it is by.
Step step_by(const System& system, std::size_t index);
/// An event's name with its tags, for a picture.
std::string caption_of(const System& system, std::size_t event);
/// `before` is null for the first step.
Step step_between(const System& system, const Moment* before, const Moment& after);
/// It ends where a dead end starts to repeat.
Trace trace_of(const System& system, const Run& run);

/// The run that a trace stands for, or why there is none. Events and inputs that it leaves out are found.
std::variant<Run, Mismatch> run_of(const Trace& trace, Engine& engine);

StateGraph graph_of(const System& system, const Excerpt& excerpt);

}  // namespace quia
