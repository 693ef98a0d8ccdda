#pragma once

#include "engine/engine.hpp"
#include "quia/results.hpp"

namespace quia {

/// Unfolds the model from each initial state. A branch is marked if it satisfies `marking`, which may be null: an LTL
/// formula, or the outermost path operator of a CTL formula. Throws InputError if the tree is too large to read.
StateGraph computation_tree(Engine& engine, std::size_t depth, const Formula* marking, std::size_t most_states);

}  // namespace quia
