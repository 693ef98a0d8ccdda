#pragma once

#include "api/suggest/vocabulary.hpp"
#include "logic/patterns/catalogue.hpp"

namespace quia::suggesting {

/// A pattern with its scope and window, and one or two places for literals. They are tried in this order: what is
/// cheap to check comes first, and Next comes after the liveness properties that it could imply.
enum class Form : std::uint8_t {
  Never,
  Always,
  NeverBoth,
  Either,
  Stays,
  Precedes,
  Recurs,
  Responds,
  Comes,
  Next,
  WithinReach,
  /// Never suggested: it only shows that the trigger of Next does not matter.
  AlwaysLater,
};
constexpr std::size_t suggested_forms = static_cast<std::size_t>(Form::AlwaysLater);

Suggestion::Kind kind_of(Form form);

struct Candidate {
  Form form;
  std::vector<Literal> literals;

  [[nodiscard]] patterns::Requirement requirement(const Vocabulary& vocabulary) const;
  /// The values of the requirement's slots, from those of the atoms.
  [[nodiscard]] std::vector<bool> slots_in(const std::vector<bool>& state) const;
  /// If one of these holds, the candidate holds for a poor reason: a literal does not matter, or no waiting is needed.
  [[nodiscard]] std::vector<Candidate> stronger() const;

  auto operator<=>(const Candidate&) const = default;  // NOLINT(readability-implicit-bool-conversion): generated
};

/// The least likely to hold by chance come first, going by how often each atom is true in the samples.
std::vector<Candidate> candidates_of(Form form, const Vocabulary& vocabulary, std::span<const Sample> samples);

}  // namespace quia::suggesting
