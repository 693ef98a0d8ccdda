#pragma once

#include "batch/records.hpp"

namespace quia::batch {

/// A worker keeps its own limits, so as to save the verdicts that it has. One that passes these is killed.
Limits hard_limits(const Limits& limits);

/// A plan with no shares yet, for the present process and working folder.
Plan empty_plan(const BatchOptions& options);

/// Runs the task in a process of its own, which saves the result. Returns what went wrong, or else nothing.
/// Throws Error if the process cannot be started.
std::string run_in_worker(const Task& task, const BatchOptions& options);

/// Moves the process to the plan's working folder.
void enter(const Plan& plan);

}  // namespace quia::batch
