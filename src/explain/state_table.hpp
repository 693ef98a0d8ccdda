#pragma once

#include "engine/engine.hpp"
#include "engine/symbolic/space.hpp"
#include "quia/results.hpp"

/// Sets of states as tables. A table resumes after the row that the bookmark stands for, unless that is empty, and
/// leaves its own last row there.
namespace quia {

/// In the order of the variables' declarations and values. `over` is empty for all variables.
StateTable table_of(Engine& engine, const symbolic::Space& space, const dd::Bdd& states,
                    const std::vector<VariableId>& over, std::size_t most, std::vector<std::uint32_t>& bookmark);

/// In the order in which a graph's states were listed.
StateTable table_of(const enumerated::Listing& listing, const BitSet& states, std::size_t most,
                    std::vector<std::uint32_t>& bookmark);

}  // namespace quia
