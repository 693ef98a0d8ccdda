#include "explain/timed/verdicts.hpp"

#include <fmt/format.h>

#include "explain/requirements.hpp"
#include "model/run_truth.hpp"
#include "model/timed/watching.hpp"

namespace quia::timed {
namespace {

using Question = Property::Question;

void require(bool condition, const char* fault) {
  if (!condition) throw std::logic_error(fault);
}

}  // namespace

std::int64_t Judge::precision(const Property& property) {
  std::vector<TermId> terms;
  for (const Expr atom : property.atoms()) terms.push_back(term_of(atom, system, network));
  return checker.precision(terms);
}

bool Judge::lasts(TermId term, const Configuration& state, const std::optional<Rational>& until) {
  Semantics& semantics = narrator.semantics;
  if (!network.terms[term].is_timed) return semantics.value(term, state) != 0;
  bool holds = !until || semantics.value(term, semantics.after(state, *until - state.now).value()) != 0;
  semantics.sweep(state, [&](const Configuration& instant) {
    if (until && instant.now > *until) return false;
    return holds = holds && semantics.value(term, instant) != 0;
  });
  return holds;
}

void Judge::require_repeatable(const Run& run) const {
  if (run.is_approximate && run.loop && narrator.states[*run.loop].clocks != narrator.states.back().clocks)
    throw LimitReached(
        "with stopwatches, zones are larger than the truth: they hold such a loop, but no exact one was found");
}

void Judge::decide_query(const Formula& formula, bool wants_witness, Verdict& verdict) {
  const Query query = query_of(formula, system, network).value();
  const std::optional<Run> run = checker.find(query);
  const bool holds = run.has_value() == query.seeks;
  if (run) {
    Trace trace = narrator.trace_of(*run);
    require_repeatable(*run);
    const std::vector<Configuration>& states = narrator.states;
    const Configuration reached =
        query.lasting ? narrator.semantics.after(states[run->trigger], run->trigger_delay).value() : states.back();
    require(narrator.semantics.value(query.goal.value_or(one), reached) != 0, "a trace misses its goal");
    for (std::size_t step = run->trigger; query.lasting && step < states.size(); ++step) {
      const bool is_last = step + 1 == states.size();
      const std::optional<Rational> until = !is_last    ? states[step + 1].now
                                            : run->loop ? std::optional(states[step].now)
                                                        : std::nullopt;
      require(lasts(*query.lasting, step == run->trigger ? reached : states[step], until),
              "a trace leaves its condition");
    }
    if (query.lasting && query.goal && !holds)
      trace.steps[run->trigger].notes.push_back(fmt::format(
          "from {} on, the response never comes", run->trigger_delay > 0 ? "time " + reached.now.to_string() : "here"));
    if (!holds || wants_witness) verdict.trace = std::move(trace);
  } else if (!holds) {
    verdict.trace = narrator.trace_of({narrator.semantics.any_start().value()});
    verdict.evidence.push_back({.claim = "it fails",
                                .explanation = query.lasting ? "no maximal run from there keeps to the condition"
                                                             : "no run from there reaches the condition"});
  }
  verdict.result = holds ? Result::Holds : Result::Fails;
}

void Judge::decide_linear(const Formula& ltl, Verdict& verdict) {
  const std::optional<Run> run = checker.violation(system, ltl);
  if (run) {
    Trace trace = narrator.trace_of(*run);
    require_repeatable(*run);
    quia::Run letters{.loop = run->loop};
    const std::vector<Expr> atoms = atoms_of(ltl);
    for (std::size_t step = 0; step < narrator.states.size(); ++step) {
      if (step > 0 && run->steps[step - 1].move.empty()) continue;
      Valuation& values = letters.moments.emplace_back(Moment{Valuation(system.variables.size())}).values;
      for (const Expr atom : atoms) {
        if (!system.expressions.is_constant(atom))
          values[system.expressions[atom].index] =
              narrator.semantics.value(term_of(atom, system, network), narrator.states[step]) != 0 ? 1 : 0;
      }
    }
    if (run->end == Run::End::Waits || run->end == Run::End::Stuck) {
      letters.loop = letters.moments.size() - 1;
      letters.moments.push_back(letters.moments.back());
    }
    // On a finite run the evaluator cannot tell that what must follow is impossible.
    require(truth_on(system, letters, ltl) != std::optional(true), "a counterexample satisfies the formula");
    verdict.trace = std::move(trace);
  }
  verdict.result = run ? Result::Fails : Result::Holds;
}

std::optional<std::string> Judge::story_of(const Property& property, Trace& trace, std::optional<std::size_t> suspect) {
  std::vector<patterns::Glimpse> run;
  const std::vector<Configuration>& states = narrator.states;
  for (std::size_t step = 0; step < states.size(); ++step) {
    // A last delay is part of the state before it, unless it is what makes a condition on clocks true.
    const bool only_waits = step > 0 && trace.steps[step].edges.empty();
    patterns::Glimpse glimpse{{}, states[step].now, states[std::min(step + 1, states.size() - 1)].now};
    for (const Expr slot : property.slots)
      glimpse.values.push_back(narrator.semantics.value(term_of(slot, system, network), states[step]) != 0);
    if (!only_waits || trace.loop || glimpse.values != run.back().values) run.push_back(std::move(glimpse));
  }
  if (trace.end == Trace::End::Waits) run.back().end.reset();
  return tell_violation(*property.requirement, std::move(run), true, trace, suspect);
}

std::vector<TermId> Judge::slots_of(const Property& property) const {
  std::vector<TermId> slots;
  for (const Expr slot : property.slots) slots.push_back(term_of(slot, system, network));
  return slots;
}

void Judge::decide_watched(const Property& property, Verdict& verdict) {
  Watched watched(network, *property.requirement, slots_of(property));
  Checker searcher(watched.network, budget);
  for (const Query& query : watched.queries) {
    std::optional<Run> run;
    try {
      run = searcher.find(query);
    } catch (const Accident& accident) {
      throw Accident{accident.remark, without_observer(watched.network, accident.run)};
    }
    if (!run) continue;
    Trace trace = narrator.trace_of(without_observer(watched.network, *run));
    require_repeatable(*run);
    const std::optional<std::string> story = story_of(property, trace, watched.window_start(*run));
    require(story.has_value(), "a counterexample does not violate its sentence");
    std::tie(verdict.result, verdict.story, verdict.trace) = std::tuple(Result::Fails, *story, std::move(trace));
    return;
  }
  verdict.result = Result::Holds;
}

std::pair<Remark, Trace> Judge::explain(const Accident& accident) {
  Trace trace = narrator.trace_of(accident.run);
  Semantics& semantics = narrator.semantics;
  semantics.fault.reset();
  semantics.steps(narrator.states.back());
  const Remark remark = semantics.fault ? narrator.fault() : accident.remark;
  trace.steps.back().notes.push_back(remark.message);
  return {remark, trace};
}

std::optional<Remark> Judge::decide(const Property& property, bool wants_witness, Verdict& verdict) {
  try {
    if (property.formula == nullptr) {
      decide_watched(property, verdict);
    } else if (property.question == Question::Branching && property.formula->has_quantifier) {
      decide_query(*property.formula, wants_witness, verdict);
      if (verdict.result == Result::Fails && !property.slots.empty())
        verdict.story = story_of(property, *verdict.trace).value();
    } else if (property.question == Question::Linear) {
      decide_linear(*property.formula, verdict);
    } else if (property.question == Question::Branching) {
      const TermId term = term_of(*property.formula, system, network);
      verdict.result = Result::Holds;
      for (const std::vector<std::int32_t>& locations : starts_of(network)) {
        const std::optional<Configuration> state = narrator.semantics.start(locations);
        if (state && narrator.semantics.value(term, *state) == 0)
          std::tie(verdict.result, verdict.trace) = std::pair(Result::Fails, narrator.trace_of({locations}));
      }
    } else {
      std::vector<std::string> values;
      for (const TermId measured : property.measured)
        values.push_back(checker.measure(property.question, term_of(*property.formula, system, network), measured));
      std::tie(verdict.result, verdict.value) = std::pair(Result::Computed, fmt::to_string(fmt::join(values, ", ")));
    }
    return std::nullopt;
  } catch (const Accident& accident) {
    Remark remark;
    std::tie(remark, verdict.trace) = explain(accident);
    verdict.result = Result::Error;
    return remark;
  } catch (const InputError& error) {
    verdict.result = Result::Error;
    return error.remark();
  }
}

}  // namespace quia::timed
