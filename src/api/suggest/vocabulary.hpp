#pragma once

#include <span>

#include "api/suggest/subject.hpp"

namespace quia::suggesting {

/// An atom, by its number, or its negation.
struct Literal {
  std::size_t atom = 0;
  bool value = true;

  Literal operator!() const { return {atom, !value}; }
  auto operator<=>(const Literal&) const = default;  // NOLINT(readability-implicit-bool-conversion): in generated code
};

/// A run, as the atoms see it.
struct Sample {
  /// By step, then by atom.
  std::vector<std::vector<bool>> states;
  /// The state that follows the last.
  std::optional<std::size_t> loop;
};

/// The conditions that suggestions are made of. Each says that a variable has a value.
struct Vocabulary {
  struct Variable {
    /// Empty for the label of a graph's next step.
    std::string name;
    /// Whether it always has the value of one of its atoms.
    bool is_covered = false;
    /// Whether it has two values, so that one atom and its negation stand for them.
    bool is_binary = false;
  };
  struct Atom {
    std::size_t variable;
    Value value;
    /// It and its negation, in the model's language.
    std::string yes;
    std::string no;
  };

  std::vector<Variable> variables;
  std::vector<Atom> atoms;
  bool is_timed = false;

  [[nodiscard]] std::size_t variable_of(Literal literal) const { return atoms[literal.atom].variable; }
  /// A variable that the trace does not show has the value `unseen`.
  [[nodiscard]] Sample sample_of(const Trace& trace, const Value& unseen = {}) const;
};

/// Of the variables that the models share. What is left out for its size is noted in the report.
Vocabulary vocabulary_of(std::span<Subject> subjects, SuggestReport& report);

}  // namespace quia::suggesting
