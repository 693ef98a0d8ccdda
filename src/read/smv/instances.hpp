#pragma once

#include "read/lowering.hpp"
#include "read/smv/parser.hpp"

namespace quia::smv {

/// An item of a module, in one of the module's instances.
struct Placed {
  const Item* item;
  Entity* scope;
};

/// Instantiates `main` and all below it: declares every name, and gives the system its variables and events.
/// Returns the assignments, constraints and specifications, with an instance's own where the instance is declared.
std::vector<Placed> instantiate(const Program& program, System& system, Names& names, Lowering& lowering);

}  // namespace quia::smv
