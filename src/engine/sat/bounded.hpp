#pragma once

#include "engine/portfolio/board.hpp"

namespace quia::sat {

/// Bounded model checking, a step deeper at a time, so that its witnesses are the shortest (Biere, Cimatti, Clarke and
/// Zhu, TACAS 1999).
void bmc(portfolio::Task& task);

/// Proves goals out of reach together, each assuming the others. States are told apart only where a solution repeats
/// one (Eén and Sörensson, BMC 2003).
void k_induction(portfolio::Task& task);

}  // namespace quia::sat
