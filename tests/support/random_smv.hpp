#pragma once

#include "support/naive.hpp"

namespace quia::test {

/// A small SMV model drawn from a seed, as text and as the graph that it means. It may have processes, an input,
/// choices, dead ends, justice and compassion.
class RandomSmv {
 public:
  explicit RandomSmv(int seed);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const naive::Model& model() const { return model_; }
  Dice& dice() { return dice_; }
  naive::Term state_condition() { return condition(1, false, false); }
  naive::Term step_condition() { return condition(1, true, true); }

 private:
  using Term = naive::Term;

  Term variable(int index, bool next) const;
  Term condition(int depth, bool inputs, bool next);
  /// The text of an assignment's right side, and whether the variable, before or after the step, has such a value.
  Term assigned(int target, bool is_step, int readable);
  void declare();
  void assign();
  void constrain();
  void build_graph();

  Dice dice_;
  std::vector<int> sizes_;
  bool has_input_;
  int events_;
  std::vector<bool> inertial_;
  std::vector<Term> initially_;
  std::vector<Term> always_;
  std::vector<Term> steps_;
  std::vector<Term> fairness_;
  std::vector<std::string> processes_;  // the body of each, `main` first
  std::string text_;
  naive::Model model_;
};

}  // namespace quia::test
