#pragma once

#include "logic/patterns/catalogue.hpp"
#include "quia/automata.hpp"

namespace quia {

/// The observer of a sentence that is not a branching one, labelled to be read. A time bound is in dense time.
TimedAutomaton drawn_observer(const patterns::Requirement& requirement);

}  // namespace quia
