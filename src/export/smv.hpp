#pragma once

#include "model/property.hpp"
#include "model/system.hpp"

namespace quia {

/// A system of guarded events as an SMV file on which NuSMV gives the same verdicts. An input chooses the event, and
/// a dead end repeats. Throws InputError at what SMV cannot say.
std::string export_smv(System& system, const std::vector<Property>& properties, const Sources& sources);

/// A condition as the model's language strictly spells it, if it can be had.
using Spelling = std::function<std::optional<std::string>(std::string_view)>;
/// Properties of an SMV model, as sections for its main module.
std::string smv_specifications(System& system, const std::vector<Property>& properties, const Sources& sources,
                               const Spelling& spelling);

}  // namespace quia
