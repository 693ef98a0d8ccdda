#pragma once

#include "read/grammar.hpp"

namespace quia::smv {

/// Before NuSMV 2.5, `mod` bound looser than `+`.
enum class Dialect : std::uint8_t { Current, Older };

/// What the grammars of SMV and of its PSL have in common: names and comments.
Grammar lexical_rules();
void add_path_quantifiers(Grammar& grammar, int power);
const Grammar& model_grammar(Dialect dialect);
/// For properties given outside the model.
const Grammar& property_grammar();

}  // namespace quia::smv
