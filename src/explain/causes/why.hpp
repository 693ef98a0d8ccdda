#pragma once

#include "engine/engine.hpp"
#include "quia/model.hpp"

namespace quia::causes {

/// Each of these fills in an explanation. It may throw what the budget throws, and what was found by then stays.
/// They throw InputError for a fault that no event answers to.
void explain_effect(Engine& engine, const Formula& effect, const WhyOptions& options, Explanation& told);
void explain_failure(Engine& engine, const Property& property, const Argument& counterexample,
                     const WhyOptions& options, Explanation& told);

/// The subformulas on which a property that holds does not depend.
std::vector<Span> vacuous_parts(Engine& engine, const Property& property);

}  // namespace quia::causes
