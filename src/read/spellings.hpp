#pragma once

#include "read/grammar.hpp"

namespace quia {

/// Binding powers of the logical layer, loosest first, as in NuSMV. A language's own operators fit among them.
namespace power {
enum : int {
  leads_to = 1,
  implies,
  iff,
  conditional,
  disjunction,
  conjunction,
  bit_or,
  bit_xor,
  bit_and,
  until,
  temporal,
  comparison,
  negation = 30
};
}

/// Adds to a language's grammar every usual spelling of the Boolean and temporal operators, for properties that are
/// given outside a model. What the language already spells keeps its meaning.
Grammar with_usual_spellings(Grammar grammar);

}  // namespace quia
