#pragma once

#include "engine/symbolic/relation.hpp"

namespace quia::symbolic {

/// The strongly connected components of "a writes what b reads or writes" on the chosen relations, each before those
/// that it affects. Relations that write variables of `coupled` all affect each other.
std::vector<std::vector<std::size_t>> feedback_groups(const std::vector<Relation>& relations,
                                                      const std::vector<std::size_t>& chosen,
                                                      const std::vector<dd::Copy>& coupled,
                                                      dd::Variable variable_count);

/// The relations that write one of the variables, or what another such relation reads.
std::vector<std::size_t> influences(const std::vector<Relation>& relations, const std::vector<dd::Copy>& variables,
                                    dd::Variable variable_count);

/// A feedback group, for the sake of those of its loops that pass through one member.
struct Loops {
  std::size_t pivot;
  std::vector<std::size_t> others;
};

/// The feedback groups, then those that are left of each without its pivot, and so on. So every strongly connected set
/// of the chosen relations lies in one of them, and holds its pivot.
std::vector<Loops> nested_loops(const std::vector<Relation>& relations, const std::vector<std::size_t>& chosen,
                                const std::vector<dd::Copy>& coupled, dd::Variable variable_count, Budget& budget);

}  // namespace quia::symbolic
