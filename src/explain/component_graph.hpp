#pragma once

#include "engine/engine.hpp"
#include "quia/model.hpp"

namespace quia {

/// Partitions the reachable states step by step, as in ecco (Pommereau, Thomas and Gaucherel, PNSE 2022).
/// `read` gives the CTL formula for a text. Throws InputError.
ComponentGraph component_graph(Engine& engine, const SetOptions& options,
                               const std::function<const Formula*(const std::string&)>& read);

}  // namespace quia
