#pragma once

#include "read/tokenizer.hpp"

namespace quia::smv {

/// Reads one PSL property and rewrites it with the operators of LTL or CTL, as NuSMV does. Throws InputError.
const Syntax* parse_psl(TokenStream& tokens, SyntaxArena& arena);

}  // namespace quia::smv
