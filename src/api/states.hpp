#pragma once

#include "api/state.hpp"
#include "explain/component_graph.hpp"

namespace quia {

/// Diagnostics call its texts `origin`.
ReadSet set_reader(Model::State& state, const char* origin);

}  // namespace quia
