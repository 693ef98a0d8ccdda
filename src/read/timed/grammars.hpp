#pragma once

#include "read/grammar.hpp"

namespace quia::timed {

const Grammar& uppaal_grammar();
const Grammar& tchecker_grammar();
/// UPPAAL's expressions with no assignment, and every usual spelling of the temporal operators.
const Grammar& query_grammar(bool names_have_dots);

}  // namespace quia::timed
