#pragma once

#include "engine/engine.hpp"
#include "quia/model.hpp"

namespace quia {

/// A graph may have this many edges for each state that it may have.
constexpr std::size_t edges_for_a_state = 12;

/// The graph has too many states or edges to read. Its hint speaks of the command line.
class GraphTooLarge : public InputError {
 public:
  using InputError::InputError;
};

/// Lists states and steps only as far as it must. `highlighted` stands for the options' trace.
StateGraph explore_graph(const GraphOptions& options, const Run* highlighted, Engine& engine);

}  // namespace quia
