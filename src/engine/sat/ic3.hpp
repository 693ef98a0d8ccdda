#pragma once

#include "engine/portfolio/board.hpp"

namespace quia::sat {

/// IC3 (Bradley, VMCAI 2011) on one goal after another. What it has proved for one it assumes for the rest.
void ic3(portfolio::Task& task);

/// IC3 on ever more rounds of the justice conditions, until they cannot be had or a run closes a loop.
void k_liveness(portfolio::Task& task);

}  // namespace quia::sat
