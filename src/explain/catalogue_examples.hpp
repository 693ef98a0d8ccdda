#pragma once

#include "logic/patterns/catalogue.hpp"
#include "quia/patterns.hpp"

namespace quia {

/// A short run that violates a sentence, and one edit of it that satisfies the sentence, and not vacuously.
/// The pattern is not a branching one. A time bound is in dense time.
std::optional<PatternReport::Examples> examples_of(const patterns::Requirement& requirement);

}  // namespace quia
