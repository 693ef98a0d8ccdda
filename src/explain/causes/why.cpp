#include "explain/causes/why.hpp"

#include <fmt/core.h>

#include "base/sequences.hpp"
#include "explain/causes/decomposition.hpp"
#include "explain/narration.hpp"
#include "explain/simulator.hpp"
#include "explain/traces.hpp"
#include "explain/verification.hpp"

namespace quia::causes {
namespace {

using enumerated::Scope;

constexpr StateId most_listed = 5'000'000;

/// Hands over what was found, however the search ends.
struct Delivery : Findings {
  Explanation& told;

  explicit Delivery(Explanation& target) : Findings{target}, told(target) {}
  Delivery(const Delivery&) = delete;
  Delivery& operator=(const Delivery&) = delete;
  ~Delivery() { told = std::move(explanation); }
};

/// Words, paddings and projections are those of the whole model, so they rule this out.
bool decomposed(Engine& engine, const Formula& effect, const Request& options, Findings& found) {
  std::optional<Findings> joined = options.full || options.projection || options.words || !options.conditions.empty()
                                       ? std::nullopt
                                       : by_parts(engine, effect, options);
  if (!joined) return false;
  std::tie(joined->explanation.effect, joined->explanation.verdict) =
      std::tie(found.explanation.effect, found.explanation.verdict);
  found = std::move(*joined);
  return true;
}

/// Lists the model, or else the part of it that the events of one run to the effect span. `run` gives that run, or
/// nothing if there is none.
void survey_and(Engine& engine, std::vector<Expr> atoms, const Request& request, Explanation& told,
                const std::function<std::optional<Run>()>& run,
                const std::function<void(const Survey&, Extent)>& inquire_in) {
  constexpr Budget::Work for_all = 1 << 30;
  constexpr Budget::Work for_a_sample = 1 << 26;
  Budget& budget = engine.budget();
  atoms.insert(atoms.end(), request.conditions.begin(), request.conditions.end());
  budget.announce("listing states");
  std::optional<Survey> survey;
  if (engine.is_small(atoms, most_listed))
    budget.attempt(engine.system().transitions ? Budget::unlimited : for_all,
                   [&] { survey = engine.survey(atoms, {.observed = request.step_conditions}); });
  budget.announce("looking for causes");
  if (survey) return inquire_in(*survey, Extent::Whole);

  const std::optional<Run> sample = run();
  if (!sample) {
    told.notes.emplace_back("No run reaches it, so there is nothing to explain.");
    return;
  }
  Scope scope{EventSet(engine.system().events.size()), &sample->moments.front()};
  for (std::size_t step = 0; step + 1 < sample->moments.size(); ++step) {
    if (sample->moments[step].event != Moment::stutter) scope.events[sample->moments[step].event] = true;
  }
  budget.attempt(for_a_sample, [&] { inquire_in(engine.survey(atoms, scope), Extent::Sample); });
  told.notes.clear();
  told.incomplete = told.causes.empty() ? "the model has too many states or choices to list"
                                        : "the model is too large to list, so these are only the causes made of the "
                                          "events of one shortest run, from its start";
  if (!told.causes.empty() && transitions_from(nullptr, true_expr, 2, engine).size() > 1) {
    Description start{.count = 1};
    for (VariableId id = 0; id < engine.system().variables.size(); ++id) {
      const Variable& variable = engine.system().variables[id];
      const Integer code = *variable.domain.code_of(sample->moments.front().values[id]);
      if (!variable.is_input()) start.common.push_back({id, {{code, code}}});
    }
    for (Cause& cause : told.causes) cause.from = state_set_of(engine.system(), start);
  }
  if (told.causes.empty() && !told.verdict) told.run = trace_of(engine.system(), *sample);
}

void add_loops(const Argument& argument, const enumerated::Listing& listing, BitSet& states) {
  const Run& run = argument.run;
  for (std::size_t step = run.loop.value_or(run.moments.size()); step < run.moments.size(); ++step) {
    if (const StateId state = listing.find(run.moments[step]); state != no_state) states.bits.set(state);
  }
  for (const auto& [claim, branch] : argument.branches) add_loops(branch, listing, states);
}

/// A step by each label that is enabled on a loop, and leaves it.
std::vector<Step> exits_of(const enumerated::Listing& listing, const BitSet& loop) {
  std::vector<Step> exits;
  HashSet<LabelId> seen;
  loop.for_each([&](StateId state) {
    for (const Arc arc : listing.graph->out(state)) {
      if (loop.has(arc.state) || !seen.insert(arc.label).second) continue;
      const Moment before{listing.values(state), listing.labels[arc.label].event};
      Step& step = exits.emplace_back(step_between(listing.system, &before, {listing.values(arc.state)}));
      step.event = listing.labels[arc.label].name;
      step.inputs.clear();
      std::erase_if(step.changes, [&](const Step::Setting& each) {
        return !std::ranges::binary_search(listing.variables, each.signal);
      });
    }
  });
  return exits;
}

}  // namespace

void explain_effect(Engine& engine, const Formula& effect, const Request& options, Explanation& told) {
  Delivery found(told);
  if (decomposed(engine, effect, options, found)) return;
  const auto run = [&]() -> std::optional<Run> {
    System& system = engine.system();
    Formulas& f = system.formulas;
    // A run that starts in the effect would show no cause, so those that start outside it go first.
    for (const Formula* start : {f.negation(&effect), f.truth()}) {
      const Property never{.formula = f.negation(f.both(start, f.until(Quantifier::Some, f.truth(), &effect)))};
      engine.plan({&never});
      const Answer answer = engine.check(never, false);
      if (!answer.argument) continue;
      verify(system, answer.argument->run, engine.budget());
      return answer.argument->run;
    }
    if (system.runs_may_end || effect.is_temporal()) return std::nullopt;
    // CTL passes over the states from which no fair run goes on.
    const Property invariant{.question = Property::Question::Invariant,
                             .formula = f.atom(system.expressions.negation(effect.atom))};
    engine.plan({&invariant});
    const Answer answer = engine.check(invariant, false);
    return answer.argument ? std::optional(answer.argument->run) : std::nullopt;
  };
  survey_and(engine, atoms_of(effect), options, found.explanation, run, [&](const Survey& survey, Extent extent) {
    inquire(survey, arena_of(survey, effect), options, extent, found);
  });
}

void explain_failure(Engine& engine, const Property& property, const Argument& counterexample, const Request& options,
                     Explanation& told) {
  Delivery found(told);
  System& system = engine.system();
  const auto is_unlisted = [&](Expr leaf) {
    return system.expressions[leaf].op == Op::Next || system.expressions[leaf].uses_input;
  };
  if (std::ranges::any_of(property.atoms(), [&](Expr atom) {
        return std::ranges::any_of(system.expressions.leaves(atom), is_unlisted);
      })) {
    found.explanation.incomplete = "causes are not sought for a property that reads an input or a next value";
    return;
  }
  if (const Formula* effect = violation_of(system, property)) {
    found.explanation.effect = "its violation";
    if (decomposed(engine, *effect, options, found)) return;
  }
  const auto inquire_in = [&](const Survey& survey, Extent extent) {
    Arena arena = arena_of(survey, system, property, nullptr);
    found.explanation.effect =
        arena.is_about_liveness ? "the point of no return, after which the property cannot be met" : "its violation";
    const auto is_reachable = [&] {
      return arena.graph->shortest_route(arena.initial, arena.effect, engine.budget()).has_value();
    };
    if (!is_reachable()) {
      BitSet loop = survey.listing->graph->none();
      add_loops(counterexample, *survey.listing, loop);
      arena = arena_of(survey, system, property, &loop);
      found.explanation.effect = "entering the counterexample's loop, which puts off for ever what is owed";
      if (!is_reachable()) {
        found.explanation.effect.clear();
        found.explanation.notes.emplace_back("The failure is not of a kind that events on one run bring about.");
        return;
      }
      if (extent == Extent::Whole) found.explanation.exits = exits_of(*survey.listing, loop);
    }
    inquire(survey, arena, options, extent, found);
  };
  survey_and(
      engine, property.atoms(), options, found.explanation, [&] { return counterexample.run; }, inquire_in);
}

std::vector<Span> vacuous_parts(Engine& engine, const Property& property) {
  std::vector<Span> parts;
  if (!property.strengthen) return parts;
  property.strengthen([&](Span subformula, const Formula* strengthened) {
    Property variant = property;
    variant.formula = strengthened;
    for (const Expr atom : engine.system().transitions ? std::vector<Expr>{} : variant.atoms())
      engine.encoding().require_defined(atom);
    engine.plan({&variant});
    const bool holds = engine.check(variant, false).holds;
    if (holds) parts.push_back(subformula);
    return holds;
  });
  return parts;
}

}  // namespace quia::causes
