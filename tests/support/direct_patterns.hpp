#pragma once

#include "logic/patterns/catalogue.hpp"
#include "support/support.hpp"

/// The linear patterns on a single run, evaluated from the words of docs/patterns.md with no formula and no observer.
namespace quia::test {

struct SingleRun {
  struct State {
    /// By slot.
    std::vector<bool> values;
    std::int64_t begin = 0;
  };

  /// In dense time the last state lasts for ever. In steps it is followed by the one at `loop`, and `begin` is unused.
  std::vector<State> states;
  bool dense = false;
  std::size_t loop = 0;

  /// In steps, the index may lie in any turn of the loop.
  [[nodiscard]] const std::vector<bool>& values(std::size_t index) const;
};

bool holds_directly(const patterns::Requirement& requirement, const SingleRun& run);

/// A pattern in a scope, timed or not.
struct Combination {
  const patterns::Pattern* pattern;
  patterns::Scope scope;
  bool is_timed;
  bool is_constrained;
  /// Whether the catalogue of Vogel, Carwehl, Rodrigues and Grunske has it.
  bool is_published;
};

std::vector<Combination> all_combinations();
/// Slot i is the variable `vi`.
patterns::Requirement random_requirement(const Combination& combination, Dice& dice);
SingleRun random_run(std::size_t slots, bool dense, Dice& dice);

/// A network, or in steps an SMV model, that has just these runs. Dense ones share their first state and its end.
std::string text_of_runs(const std::vector<SingleRun>& runs);
Model model_of_runs(const std::vector<SingleRun>& runs);

}  // namespace quia::test
