#pragma once

#include "logic/patterns/observer.hpp"
#include "model/property.hpp"
#include "model/run.hpp"
#include "model/system.hpp"
#include "quia/results.hpp"

/// A violation, in the words of its sentence.
namespace quia {

/// A glimpse for each state of the trace. Adds notes to the steps and shades the trace, and returns the story; or
/// nothing, if the observer sees no violation. The `suspect` is as for accepting_phases.
std::optional<std::string> tell_violation(const patterns::Requirement& requirement, std::vector<patterns::Glimpse> run,
                                          bool dense, Trace& trace, std::optional<std::size_t> suspect = {});

std::vector<patterns::Glimpse> glimpses_of(const Property& property, const System& system, const Run& run);

/// Sentences that hold only if the requirement says nothing, each with what to tell then. The first that holds counts.
std::vector<std::pair<patterns::Requirement, std::string>> ways_to_be_vacuous(const patterns::Requirement& requirement);

}  // namespace quia
