#pragma once

#include "engine/engine.hpp"
#include "explain/causes/request.hpp"

namespace quia::causes {

/// Each of these fills in an explanation. It may throw what the budget throws, and what was found by then stays.

void explain_effect(Engine& engine, const Formula& effect, const Request& options, Explanation& told);
void explain_failure(Engine& engine, const Property& property, const Argument& counterexample, const Request& options,
                     Explanation& told);

/// The subformulas on which a property that holds does not depend.
std::vector<Span> vacuous_parts(Engine& engine, const Property& property);

}  // namespace quia::causes
