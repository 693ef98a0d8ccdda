#pragma once

#include "engine/symbolic/space.hpp"
#include "model/answer.hpp"

namespace quia::symbolic {

/// Describes a set over the variables whose bits are all in the space. States outside the universe may be included.
/// If variables are chosen, it describes the values that they take in the set.
Description describe(const Space& space, const Bdd& states, const std::vector<VariableId>& over = {},
                     std::size_t most_alternatives = 6);

/// The variables that have one value in all of a set that is not empty.
Description::Conjunction constants_in(const Space& space, const Bdd& states, const std::vector<VariableId>& over = {});

/// Forgets all but the chosen variables, if any are chosen.
Bdd projection(const Space& space, const Bdd& states, const std::vector<VariableId>& over);

}  // namespace quia::symbolic
