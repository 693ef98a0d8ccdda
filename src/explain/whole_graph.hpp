#pragma once

#include "engine/engine.hpp"
#include "quia/results.hpp"

namespace quia {

/// The reachable graph of a model with variables, as `explore_graph` gives it. This one simulates the circuit and does
/// not call the solver for each step, so it suits thousands of states. It gives nothing if the graph is too large.
std::optional<StateGraph> whole_graph(Engine& engine, StateId most_states, std::size_t most_edges);

}  // namespace quia
