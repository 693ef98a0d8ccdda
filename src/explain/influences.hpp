#pragma once

#include "model/system.hpp"
#include "quia/results.hpp"

namespace quia {

/// A variable influences another if a rule that writes the other reads it, as the rule is written. The influence is
/// positive if more of the first can only give more of the second. Throws InputError if the graph is too large to read.
InfluenceGraph influences_in(const System& system);

}  // namespace quia
