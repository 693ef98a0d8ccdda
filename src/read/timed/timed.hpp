#pragma once

#include "read/reader.hpp"

namespace quia::timed {

/// These throw InputError. A definition replaces the value of a global constant.
std::unique_ptr<Reading> read_xml(Sources& sources, Span file, const Definitions& definitions, Budget& budget);
std::unique_ptr<Reading> read_xta(Sources& sources, Span file, const Definitions& definitions, Budget& budget);
std::unique_ptr<Reading> read_tck(Sources& sources, Span file, Budget& budget);

}  // namespace quia::timed
