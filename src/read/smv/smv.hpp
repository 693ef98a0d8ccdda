#pragma once

#include "read/reader.hpp"

namespace quia::smv {

/// Reads the language of NuSMV 2.7, and the dialect before 2.5. Throws InputError.
std::unique_ptr<Reading> read(Sources& sources, Span file, const Definitions& definitions, Budget& budget);

}  // namespace quia::smv
