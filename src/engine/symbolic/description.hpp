#pragma once

#include "engine/symbolic/space.hpp"
#include "model/answer.hpp"

namespace quia::symbolic {

/// Describes a set over the variables whose bits are all in the space. States outside the universe may be included.
Description describe(const Space& space, const Bdd& states);

}  // namespace quia::symbolic
