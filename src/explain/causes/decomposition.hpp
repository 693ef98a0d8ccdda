#pragma once

#include "explain/causes/inquiry.hpp"

namespace quia::causes {

/// Explains an effect part by part, where the model falls into parts that never affect each other. The causes of a
/// disjunction are then those of either side, and those of a conjunction interleave one of each (Caltais, Leue and
/// Mousavi, OPCT 2017). That needs determinism, so it gives nothing without.
std::optional<Findings> by_parts(Engine& engine, const Formula& effect, const Request& options);

}  // namespace quia::causes
