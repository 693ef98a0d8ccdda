#include <fmt/core.h>

#include "api/timed.hpp"
#include "explain/compare/difference.hpp"
#include "explain/narration.hpp"
#include "explain/requirements.hpp"
#include "explain/traces.hpp"
#include "explain/verification.hpp"

namespace quia {
namespace {

using Question = Property::Question;

class Check {
 public:
  Check(Model::State& state, std::vector<Property>& properties, const Questions& questions, CheckReport& report,
        const Model::State::Keep& keep)
      : state_(state),
        keep_(keep),
        report_(report),
        properties_(properties),
        wants_witness_(questions.witness),
        method_(method_named(questions.engine)) {}
  Check(const Check&) = delete;
  Check& operator=(const Check&) = delete;
  ~Check() {
    if (engine_ != nullptr) engine_->rest();
  }

  /// Returns false if a limit came before any property was tried.
  bool run() {
    std::vector<const Property*> sound;
    std::vector<std::size_t> order;
    const auto unplanned = state_.stopped_by([&] {
      engine_ = &state_.engine();
      for (Property& property : properties_) {
        state_.require_defined(property);
        if (!property.error) sound.push_back(&property);
      }
      order = engine_->plan(sound, method_);
    });
    for (const Property& property : properties_) {
      Verdict& verdict = state_.list(property, report_);
      if (!property.error) verdict.reason = unplanned.value_or("");
    }
    if (unplanned) {
      report_.has_run = false;
      return false;
    }
    for (std::size_t done = 0; const std::size_t index : order) {
      state_.budget.announce(fmt::format("checking property {} of {}", ++done, order.size()));
      Verdict& verdict = verdict_of(*sound[index]);
      verdict.reason = state_.stopped_by([&] { decide(*sound[index], verdict); }).value_or("");
    }
    if (state_.budget.expired()) collect_ready(sound);
    return true;
  }

  void look_at_model() {
    look_for_runs();
    look_for_dead_end();
  }

 private:
  Verdict& verdict_of(const Property& property) { return report_.properties[&property - properties_.data()]; }

  /// Time is up, but what other threads had found by then is given a moment to be replayed.
  void collect_ready(const std::vector<const Property*>& properties) {
    constexpr double grace = 0.2;
    Budget spent = std::exchange(state_.budget, Budget(grace, state_.budget.memory_limit()));
    for (const Property* property : properties) {
      Verdict& verdict = verdict_of(*property);
      if (verdict.result != Result::Unknown || !engine_->is_ready(*property)) continue;
      if (!state_.stopped_by([&] { decide(*property, verdict); })) verdict.reason.clear();
    }
    state_.budget = std::move(spent);
  }

  void decide(const Property& property, Verdict& verdict) {
    const auto chosen = state_.starting_from(property.process);
    Answer answer = property.question == Question::Alike ? compare(property, verdict)
                                                         : state_.engine().check(property, wants_witness_);
    if (answer.argument) {
      verify(state_.system(), property, answer, state_.budget);
      narrate(state_.system(), state_.sources, property, answer, verdict);
      if (!answer.holds && !property.slots.empty()) {
        const std::vector<patterns::Glimpse> run = glimpses_of(property, state_.system(), answer.argument->run);
        Trace plain = trace_of(state_.system(), answer.argument->run);
        plain.shortest = verdict.trace->shortest;
        if (const std::optional<std::string> story = tell_violation(*property.requirement, run, false, plain))
          std::tie(verdict.story, verdict.trace, verdict.evidence) =
              std::tuple(*story, std::move(plain), std::vector<Evidence>{});
      }
      seen_fair_run_ |= property.question == Question::Linear ||
                        (property.question == Question::Branching && property.formula->modal == nullptr &&
                         state_.system().compassion.empty());
    }
    verdict.engine = answer.engine;
    verdict.value = answer.value.value_or("");
    verdict.result = answer.value ? Result::Computed : answer.holds ? Result::Holds : Result::Fails;
    if (keep_) keep_(&verdict - report_.properties.data(), std::move(answer));
  }

  Answer compare(const Property& property, Verdict& verdict) {
    const Lts first = state_.behaviour();
    const Trace start = trace_of(state_.system(), {{{state_.system().values_at(state_.system().initial_state())}}});
    const auto other = state_.starting_from(property.other_process);
    const std::optional<Difference> found = difference(first, state_.behaviour(), property.likeness, state_.budget);
    if (!found) return {};
    verdict.trace = start;
    verdict.evidence.push_back(
        {.claim = "they differ",
         .explanation = fmt::format("only {} satisfies {}", found->of_first ? property.process : property.other_process,
                                    found->formula)});
    return {.holds = false};
  }

  void warn(std::string message, std::string hint = {}, Span span = {}) {
    report_.warnings.push_back(state_.located({span, std::move(message), std::move(hint)}));
  }

  void look_for_runs() {
    const System& system = state_.system();
    const auto ignores_compassion = [](const Property& each) {
      return each.question != Question::Linear && each.question != Question::Invariant;
    };
    if (!system.compassion.empty() && std::ranges::any_of(properties_, ignores_compassion)) {
      warn("CTL and COMPUTE ignore COMPASSION, as in NuSMV", "state the property in LTL",
           system.compassion.front().trigger.span);
    }
    const bool has_inputs = system.events.size() > 1 || std::ranges::any_of(system.variables, &Variable::is_input);
    if (!system.compassion.empty() && has_inputs) {
      warn("NuSMV does not support COMPASSION beside processes or inputs, and may give other verdicts",
           "quia honours it", system.compassion.front().trigger.span);
    }
    if (seen_fair_run_ || system.transitions) return;
    state_.budget.announce("looking for a fair run");
    report_.has_run = false;
    const auto reason = state_.stopped_by([&] {
      Engine& engine = state_.engine();
      if (!engine.has_initial_state())
        return warn("the model has no initial state, so every property holds",
                    "INIT, INVAR and the assignments contradict each other");
      report_.has_run = engine.has_fair_run(true);
      if (report_.has_run) return;
      warn(fmt::format("the model has no fair run, so every {} property holds",
                       engine.has_fair_run(false) ? "LTL" : "CTL and LTL"),
           "every run comes to a dead end, or breaks a fairness constraint");
    });
    const auto holds = [](const Verdict& verdict) { return verdict.result == Result::Holds; };
    if (reason && std::ranges::any_of(report_.properties, holds))
      warn("it is not known whether the model has a fair run: " + *reason);
  }

  /// CTL and LTL pass over dead ends in silence, so a part of the time goes to finding one.
  void look_for_dead_end() {
    constexpr double least_seconds = 0.05;
    if (!state_.engine().may_hide_dead_ends()) return;
    state_.budget.announce("looking for a dead end");
    bool settled = false;
    state_.stopped_by([&] {
      std::optional<Run> run;
      const double seconds = std::max(least_seconds, (state_.budget.elapsed() - start_) / 10);
      if (!state_.budget.attempt(
              Budget::unlimited, [&] { run = state_.engine().dead_end(); }, seconds))
        return;
      if (run) {
        verify(state_.system(), *run, state_.budget);
        report_.dead_end = trace_of(state_.system(), *run);
        report_.dead_end->shortest = true;
      }
      settled = true;
    });
    if (report_.dead_end)
      warn("the model can reach a dead end, a state with no successor",
           "CTL, LTL and COMPUTE ignore the runs that end there");
    if (!settled)
      warn("a dead end was not ruled out; CTL and LTL ignore runs that end in one", "`quia states` counts them");
  }

  Model::State& state_;
  const Model::State::Keep& keep_;
  CheckReport& report_;
  std::vector<Property>& properties_;
  bool wants_witness_;
  Method method_;
  Engine* engine_ = nullptr;
  bool seen_fair_run_ = false;
  double start_ = state_.budget.elapsed();
};

/// What can be said of the questions without reading them. A file counts as one property.
std::vector<Property> unread(Model::State& state, const Questions& questions) {
  std::vector<Property> all = state.properties({.stored = questions.stored}, false);
  for (const std::string& path : questions.files) all.emplace_back().text = path;
  for (const std::string& text : questions.texts) all.emplace_back().text = text;
  return all;
}

}  // namespace

void Model::State::decide(std::vector<Property>& asked, CheckReport& report) {
  Check(*this, asked, {}, report, {}).run();
}

CheckReport Model::State::check(const Questions& questions, std::vector<Property>& asked,
                                std::vector<std::optional<Answer>>* answers) {
  CheckReport report{{{}, warnings}};
  std::vector<Property> all;
  try {
    all = properties(questions, true);
  } catch (const LimitReached& limit) {
    asked = unread(*this, questions);
    for (const Property& property : asked) list(property, report).reason = limit.what();
    if (answers != nullptr) answers->resize(asked.size());
    report.has_run = false;
    return report;
  }
  std::vector<std::optional<Answer>> found(all.size());
  const Keep keep = [&](std::size_t place, Answer answer) {
    if (answers != nullptr) found[place] = std::move(answer);
  };
  if (is_timed()) {
    timed::check(*this, all, questions.witness, report);
  } else if (Check check(*this, all, questions, report, keep); check.run()) {
    check.look_at_model();
  }
  if (report.has_run) note_vacuity(all, report);
  for (const std::size_t index : telling_instances(all, report.properties)) {
    asked.push_back(std::move(all[index]));
    if (answers != nullptr) answers->push_back(std::move(found[index]));
  }
  add_new_warnings(report);
  return report;
}

CheckReport Model::check(const Questions& questions) {
  CheckReport report;
  std::vector<Property> asked;
  state_->guarded([&] { report = state_->check(questions, asked); });
  return report;
}

}  // namespace quia
