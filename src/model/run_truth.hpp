#pragma once

#include "model/run.hpp"
#include "model/system.hpp"

namespace quia {

/// The truth of an LTL formula on a run. On a finite one it is nothing if that depends on how the run goes on.
std::optional<bool> truth_on(const System& system, const Run& run, const Formula& ltl);

}  // namespace quia
