#pragma once

#include "engine/engine.hpp"
#include "quia/results.hpp"

namespace quia {

/// For each node of a graph of reachable states, whether it satisfies a formula of CTL or the mu-calculus.
/// Throws LimitReached if the model's states are too many to list.
std::vector<bool> satisfying_nodes(const StateGraph& graph, const Formula& formula, Engine& engine);

}  // namespace quia
