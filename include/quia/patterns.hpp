#pragma once

/// The catalogue of sentences, and translation between sentences and formulas. None of it needs a model.

#include "quia/automata.hpp"
#include "quia/results.hpp"

namespace quia {

struct PatternReport : Messages {
  struct Row {
    std::string name;
    /// With `[optional words]`, `[repeated words]*` and `one|other`.
    std::string words;
    /// Only a branching pattern has one. It takes no scope.
    std::string formula;
  };
  struct Catalogue {
    std::vector<std::string> scopes;
    std::vector<std::string> time_bounds;
    std::vector<Row> patterns;
  };
  /// Two runs that differ little. The last state of each lasts for ever.
  struct Examples {
    Trace satisfying;
    Trace violating;
    std::string story;
  };
  struct Sentence {
    /// In normal form.
    std::string text;
    std::string pattern;
    /// Each is empty where it does not apply. LTL counts steps; MTL is for dense time.
    std::string ctl;
    std::string ltl;
    std::string mtl;
    /// It accepts the violations. A branching pattern has none, and no examples.
    std::optional<TimedAutomaton> observer;
    std::optional<Examples> examples;
  };

  std::optional<Catalogue> catalogue;
  /// The text, if it is a formula.
  std::string formula;
  /// The sentence that was given, or one that means the same as the formula.
  std::optional<Sentence> sentence;
  /// A branching sentence that means the same too.
  std::string also;
  /// If no sentence matches: one that differs only in starting its window where a condition becomes true.
  std::string nearest;
  /// Why the search for a match was cut short, if it was.
  std::string reason;

  /// Failed if a formula matches no pattern.
  [[nodiscard]] Status status() const;
};

/// Lists the catalogue if there is no text, explains a sentence, or reads a formula back. Bad input is in `errors`.
PatternReport describe_pattern(const std::string& text = {});

}  // namespace quia
