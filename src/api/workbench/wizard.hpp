#pragma once

#include "report/request.hpp"

/// Sentences made by filling in the rows of the catalogue.
namespace quia::workbench {

/// What a pattern or a scope asks to be filled with.
struct Form {
  struct Slot {
    char letter;
    /// How many conditions it takes at least, and whether it takes one more or any number more.
    std::size_t least = 0;
    bool is_optional = false;
    bool repeats = false;
  };

  std::string name;
  /// With each slot's letter in braces.
  std::string words;
  /// Only a branching pattern nests, and only the others take a scope.
  bool is_branching = false;
  std::vector<Slot> slots;
  /// One of window, period, duration and count; or empty.
  std::string bound;
};

std::vector<Form> pattern_forms();
std::vector<Form> scope_forms();

struct Composition {
  /// An empty slot shows its letter.
  std::string sentence;
  std::string formula;
  /// For dense time, if the sentence has a time bound.
  std::string dense_formula;
  bool is_complete = true;
};

/// Throws Error.
Composition compose(const Draft& draft);

}  // namespace quia::workbench
