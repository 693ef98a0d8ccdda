#pragma once

#include "engine/engine.hpp"
#include "quia/model.hpp"

namespace quia {

/// Lists states and steps one by one, and so only as far as it must. `highlighted` stands for the options' trace.
/// Throws InputError if the graph is too large to read.
StateGraph explore_graph(const GraphOptions& options, const Run* highlighted, Engine& engine);

}  // namespace quia
