#pragma once

#include "model/answer.hpp"
#include "model/property.hpp"
#include "model/system.hpp"
#include "quia/results.hpp"

namespace quia {

/// Gives a verdict its trace and evidence, in the words of the property.
void narrate(System& system, const Sources& sources, const Property& property, const Answer& answer, Verdict& verdict);

StateSet state_set_of(const System& system, const Description& description);

}  // namespace quia
