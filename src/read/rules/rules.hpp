#pragma once

#include "read/reader.hpp"

/// Both throw InputError.
namespace quia::rules {

/// ecco's reaction rules, RR and MRR. RR is read as the part of MRR that it is.
std::unique_ptr<Reading> read_rules(Sources& sources, Span file, const ReadOptions& options, Budget& budget);
/// A Boolean network in the .bnet format.
std::unique_ptr<Reading> read_network(Sources& sources, Span file, const ReadOptions& options, Budget& budget);

}  // namespace quia::rules
