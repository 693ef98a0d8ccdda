#pragma once

#include "explain/timed/verdicts.hpp"
#include "quia/model.hpp"

/// Causes in a network. Its zone graph has the same words as its runs, so causes are sought in that as in any graph.
/// These may throw what the budget throws, and what was found by then stays.
namespace quia::timed {

void explain_effect(Judge& judge, TermId effect, const WhyOptions& options, Explanation& told);
/// `told` holds the verdict.
void explain_verdict(Judge& judge, const Property& property, const Sources& sources, const WhyOptions& options,
                     Explanation& told);

}  // namespace quia::timed
