#pragma once

#include "model/system.hpp"

namespace quia::smv {

/// Throws InputError if a variable is assigned twice, or if assignments that apply together form a cycle.
void check_assignments(System& system);

}  // namespace quia::smv
