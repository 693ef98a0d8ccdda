#pragma once

#include "encode/encoding.hpp"

namespace quia::symbolic {

/// What most guarded commands require alike of the state, such as yielding to a priority. Together these conditions
/// read much, so each command would seem to be global if they were taken as its own.
std::vector<Lit> common_conditions(const Encoding& encoding, const Machine& machine);

}  // namespace quia::symbolic
