#include "read/smv/assignments.hpp"

#include <fmt/core.h>

namespace quia::smv {
namespace {

/// Assignments that apply together: those of the initial states or of one event, and those that always hold.
class Phase {
 public:
  Phase(System& system, const HashMap<VariableId, const Assignment*>& always, bool is_step)
      : system_(system), always_(always), is_step_(is_step) {}

  void check(const std::vector<Assignment>& assignments) {
    for (const Assignment& assignment : assignments) {
      const std::string& name = system_.variables[assignment.variable].name;
      if (always_.contains(assignment.variable)) {
        throw InputError(assignment.span,
                         fmt::format("`{0}` is also assigned by `{0} := ...`, which fixes it in every state", name));
      }
      if (!own_.emplace(assignment.variable, &assignment).second) {
        throw InputError(assignment.span, fmt::format("`{}` is assigned twice", name),
                         is_step_ ? "only different processes may give one variable its next value" : "");
      }
    }
    for (const Assignment& assignment : assignments) visit_variable(assignment.variable);
  }

  void visit_variable(VariableId variable) {
    const auto own = own_.find(variable);
    const auto always = always_.find(variable);
    if (own == own_.end() && always == always_.end()) return;
    const Assignment& assignment = own != own_.end() ? *own->second : *always->second;
    if (const auto [mark, fresh] = finished_.emplace(variable, false); !fresh) {
      if (!mark->second) refuse_cycle(assignment);
      return;
    }
    path_.push_back(variable);
    visit(is_step_ && own == own_.end() ? system_.expressions.primed(assignment.value) : assignment.value);
    path_.pop_back();
    finished_[variable] = true;
  }

 private:
  void visit(Expr expr) {
    const Expressions::Node& node = system_.expressions[expr];
    if ((is_step_ && !node.uses_next) || seen_.contains(expr)) return;
    if (node.op == Op::Variable || node.op == Op::Next) visit_variable(node.index);
    for (std::size_t i = 0; i < node.arity(); ++i) visit(node.in[i]);
    seen_.insert(expr);
  }

  [[noreturn]] void refuse_cycle(const Assignment& assignment) const {
    const std::string& name = system_.variables[assignment.variable].name;
    std::string cycle;
    for (auto each = std::ranges::find(path_, assignment.variable); each != path_.end(); ++each)
      cycle += system_.variables[*each].name + " needs ";
    throw InputError(assignment.span, fmt::format("the value of `{}` depends on itself: {}{}", name, cycle, name));
  }

  System& system_;
  const HashMap<VariableId, const Assignment*>& always_;
  bool is_step_;
  HashMap<VariableId, const Assignment*> own_;
  HashMap<VariableId, bool> finished_;
  HashSet<Expr> seen_;
  std::vector<VariableId> path_;
};

}  // namespace

void check_assignments(System& system) {
  HashMap<VariableId, const Assignment*> always;
  Phase(system, always, false).check(system.always.assignments);
  for (const Assignment& assignment : system.always.assignments) always.emplace(assignment.variable, &assignment);
  Phase(system, always, false).check(system.initially.assignments);
  for (const Event& event : system.events) Phase(system, always, true).check(event.step.assignments);
}

}  // namespace quia::smv
