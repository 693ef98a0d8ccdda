#pragma once

#include "quia/model.hpp"
#include "quia/output.hpp"

/// Properties that a model has, found by trying the pattern catalogue on its variables.
namespace quia {

struct SuggestOptions {
  /// How many to list of each kind; with two models, for each of them.
  std::size_t most = 5;
  /// About how many checks may go to each form of sentence.
  std::size_t effort = 150;
  /// What the report calls the two models.
  std::array<std::string, 2> names{"the first model", "the second model"};
};

struct Suggestion {
  /// Reachability says that something stays possible, which no single run can refute.
  enum class Kind : std::uint8_t { Safety, Liveness, Reachability };

  Kind kind = Kind::Safety;
  /// Its name in the catalogue.
  std::string pattern;
  std::string sentence;
  std::string formula;
  /// With two models: which one it holds in, and how it fails in the other.
  std::size_t holds_in = 0;
  std::optional<Verdict> failure;
};

struct SuggestReport : Messages {
  /// By kind, then by model, and then the best first.
  std::vector<Suggestion> suggestions;
  /// Of both models if two were compared; otherwise empty.
  std::vector<std::string> names;
  /// Why there may be more to find. Empty if there is not, or the lists are full.
  std::vector<std::string> incomplete;
  /// Whether a limit, or the lack of a run, left a check undecided.
  bool stopped = false;

  [[nodiscard]] Status status() const;
};

/// Each suggestion has been checked, is not vacuous, and does not follow from the others that hold in the same model.
/// With `other`, each holds in one model and fails in the other. If a limit is reached, what was found stays.
/// Throws Error for a model that cannot be run, or for two that share no variable.
SuggestReport suggest(Model& model, Model* other = nullptr, const SuggestOptions& options = {});

std::string to_text(const SuggestReport& report, const TextStyle& style = {});
std::string to_json(const SuggestReport& report);

}  // namespace quia
