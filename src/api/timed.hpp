#pragma once

#include "api/state.hpp"

/// The public calls, for a timed model.
namespace quia::timed {

/// Leaves the properties that it has checked in `asked`.
CheckReport check(Model::State& state, const Questions& questions, std::vector<Property>& asked);
void count(Model::State& state, const Questions& questions, const SetOptions& options, StatesReport& report);
void explain(Model::State& state, const Questions& questions, const WhyOptions& options, WhyReport& report);
/// A formula with no temporal operator. Throws InputError.
TermId condition(Model::State& state, const std::string& text, const std::string& origin);

}  // namespace quia::timed
