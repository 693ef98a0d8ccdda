#include "api/states.hpp"

#include "api/timed.hpp"
#include "engine/symbolic/checker.hpp"
#include "explain/sets.hpp"

namespace quia {
namespace {

ComponentGraph components_after(const SetOptions& options, Model::State& state) {
  Engine& engine = state.engine();
  fixpoint::Ctl<symbolic::Space>& ctl = engine.explored().ctl();
  Partition partition(ctl.space());
  for (const Cut& cut : options.cuts) partition.apply(cut, ctl, set_reader(state, "<split>"));
  return component_graph(partition, ctl.space(), variables_named(options.over, engine.encoding()));
}

}  // namespace

ReadSet set_reader(Model::State& state, const char* origin) {
  return [&state, origin](const std::string& text) {
    Property property = state.sound_property(text, origin);
    require_set(property);
    if (property.error) throw InputError(*property.error);
    return property.formula;
  };
}

StatesReport Model::states(const Questions& questions, const SetOptions& options) {
  StatesReport report{{{}, warnings()}};
  report.over = options.over;
  state_->guarded([&] {
    if (state_->is_timed()) return timed::count(*state_, questions, options, report);
    std::vector<Property> formulas = state_->properties(questions, false);
    for (Property& formula : formulas) {
      require_set(formula);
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
    state_->add_new_warnings(report);
    if (!options.cuts.empty())
      attempt("splitting components", [&] { report.components = components_after(options, *state_); });
  });
  return report;
}

}  // namespace quia
