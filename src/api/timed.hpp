#pragma once

#include "api/state.hpp"

/// The public calls, for a timed model.
namespace quia::timed {

void check(Model::State& state, const std::vector<Property>& asked, bool wants_witness, CheckReport& report);
void count(Model::State& state, const Questions& questions, const SetOptions& options, StatesReport& report);
void explain(Model::State& state, const Questions& questions, const WhyOptions& options, WhyReport& report);
/// A formula with no temporal operator. Throws InputError.
TermId condition(Model::State& state, const std::string& text, const std::string& origin);

}  // namespace quia::timed
