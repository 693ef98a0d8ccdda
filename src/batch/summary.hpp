#pragma once

#include "batch/task.hpp"

namespace quia::batch {

/// Such as "m.smv safety.txt N=3", less the parameter in place `left_out`.
std::string name_of(const Check& check, const StudyReport& report, std::optional<std::size_t> left_out = {});

}  // namespace quia::batch
