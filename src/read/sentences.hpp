#pragma once

#include <functional>

#include "logic/patterns/catalogue.hpp"

namespace quia {

/// A sentence with its numbers still as text, since they may name the model's constants.
struct Sentence {
  struct Quantifier {
    std::string name;
    Span range;
  };

  std::vector<Quantifier> quantifiers;
  /// The slots of a branching pattern that are sentences themselves have become formulas.
  patterns::Requirement requirement;
  std::optional<Span> low;
  std::optional<Span> high;
  std::optional<Span> count;
  std::vector<Remark> warnings;

  /// Fills the numbers in. Throws InputError.
  void settle(const std::function<std::int64_t(Span)>& signed_value_of);
};

/// If the text is no sentence but starts like one, `complaint` tells where it goes wrong and what could come next.
std::optional<Sentence> parse_sentence(const Sources& sources, Span text, std::optional<Remark>& complaint);

/// Of a text that is neither a sentence nor a formula: whether to complain of it as a sentence.
bool is_better(const std::optional<Remark>& complaint, const Remark& as_formula, std::string_view text);

}  // namespace quia
