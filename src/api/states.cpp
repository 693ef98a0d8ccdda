#include "api/timed.hpp"
#include "explain/component_graph.hpp"
#include "explain/sets.hpp"

namespace quia {
namespace {

void require_ctl(Property& property) {
  if (property.error || property.question == Property::Question::Branching) return;
  property.error = {property.span, "only a formula of CTL or the mu-calculus stands for a set of states",
                    "put A or E before each temporal operator"};
}

}  // namespace

StatesReport Model::states(const Questions& questions, const SetOptions& options) {
  StatesReport report{{{}, warnings()}};
  report.over = options.over;
  state_->guarded([&] {
    if (state_->is_timed()) return timed::count(*state_, questions, options, report);
    std::vector<Property> formulas = state_->properties(questions, false);
    for (Property& formula : formulas) {
      require_ctl(formula);
      report.sets.push_back(
          {std::string(state_->sources.text(formula.span)) +
           (formula.requirement && !formula.instance.empty() ? " (for " + formula.instance + ")" : "")});
    }
    std::unique_ptr<Census> census;
    const auto attempt = [&](const char* activity, const std::function<void()>& job) {
      state_->budget.announce(activity);
      if (report.reason.empty() || !report.reachable.empty())
        report.reason = state_->stopped_by(job).value_or(report.reason);
    };
    attempt("counting states", [&] { (census = Census::make(state_->engine(), options))->count(report); });
    for (std::size_t i = 0; i < formulas.size(); ++i) {
      attempt("finding the states that satisfy each formula", [&] {
        state_->require_defined(formulas[i]);
        if (!formulas[i].error) census->select(*formulas[i].formula, report.sets[i]);
      });
      if (formulas[i].error) report.errors.push_back(state_->located(*formulas[i].error));
    }
    if (options.attractors) attempt("finding attractors", [&] { census->find_attractors(report); });
    const auto read = [&](const std::string& text) {
      Property property = state_->sound_property(text, "<split>");
      require_ctl(property);
      if (property.error) throw InputError(*property.error);
      return property.formula;
    };
    state_->add_new_warnings(report);
    if (!options.cuts.empty())
      attempt("splitting components", [&] { report.components = component_graph(state_->engine(), options, read); });
  });
  return report;
}

}  // namespace quia
