#pragma once

#include "engine/symbolic/relation.hpp"

namespace quia::symbolic {

/// The strongly connected components of "a writes what b reads or writes" on the chosen relations, each before those
/// that it affects. Relations that write variables of `coupled` all affect each other.
std::vector<std::vector<std::size_t>> feedback_groups(const std::vector<Relation>& relations,
                                                      const std::vector<std::size_t>& chosen,
                                                      const std::vector<dd::Copy>& coupled,
                                                      dd::Variable variable_count);

}  // namespace quia::symbolic
