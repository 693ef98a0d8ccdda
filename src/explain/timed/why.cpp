#include "explain/timed/why.hpp"

#include <fmt/core.h>

#include <map>

#include "base/text.hpp"
#include "explain/causes/inquiry.hpp"
#include "model/timed/watching.hpp"

namespace quia::timed {
namespace {

constexpr Budget::Work for_listing = 1 << 27;

/// The effect is to be in a state of `goal` while something is owed: from a state of `trigger`, or else from the start,
/// for as long as `lasting` holds.
struct Effect {
  TermId goal;
  std::optional<TermId> trigger;
  TermId lasting = one;
};

causes::Arena arena_of(const Unfolding& zones, const Effect& effect) {
  causes::Arena arena{.is_about_liveness = effect.lasting != one};
  HashMap<std::pair<StateId, bool>, StateId> numbers;
  const auto number = [&](StateId node, bool owed) {
    owed = (owed || (effect.trigger && zones.truths[1].has(node))) && zones.truths[2].has(node);
    const auto [known, fresh] = numbers.try_emplace({node, owed}, numbers.size());
    if (fresh) arena.origins.push_back(node);
    if (fresh) arena.memories.push_back(owed ? 1 : 0);
    return known->second;
  };
  arena.initial = {number(zones.initial.front(), !effect.trigger)};
  Graph graph;
  for (; graph.size() < arena.origins.size(); graph.end_state()) {
    const StateId node = arena.origins[graph.size()];
    const bool owed = arena.memories[graph.size()] != 0;
    arena.effect.bits.push_back(owed && zones.truths[0].has(node));
    for (const Arc arc : zones.graph.out(node)) graph.add({arc.label, number(arc.state, owed)});
  }
  arena.graph = std::make_shared<Graph>(std::move(graph));
  return arena;
}

/// An event answers to each of its edges, and to its channel as that is written.
System system_of(const Unfolding& zones, const Narrator& narrator) {
  System system{.runs_may_end = true};
  auto stored = std::make_shared<StoredGraph>();
  std::tie(stored->graph, stored->initial) = std::pair(zones.graph, zones.initial.front());
  system.transitions = std::move(stored);
  system.variables.push_back({"zone", Domain::range(0, INT32_MAX)});
  std::map<std::string, int> uses;
  for (const Move& move : zones.moves) {
    const Step step = narrator.step_by(move);
    Event event{.name = step.event, .family = step.event};
    for (const Step::Edge& edge : step.edges) {
      if (!edge.select.empty()) event.name += " [" + edge.select + "]";
      event.tags.push_back(fmt::format("{}: {} -> {}", edge.process, edge.from, edge.to));
      if (!edge.sync.empty()) event.tags.emplace_back(trimmed(edge.sync.substr(0, edge.sync.find_last_of("!?"))));
    }
    if (const int use = ++uses[event.name]; use > 1) event.name += fmt::format(" #{}", use);
    system.events.push_back(std::move(event));
  }
  return system;
}

/// `checker` may be that of a watched copy of the judge's network.
void inquire(Judge& judge, Checker& checker, const Effect& effect, const WhyOptions& options, Explanation& told) {
  const std::vector conditions{effect.goal, effect.trigger.value_or(one), effect.lasting};
  judge.budget.announce("listing zones");
  if (!checker.unfold(conditions, for_listing, [&](const Unfolding& zones) {
        if (zones.initial.size() != 1) throw LimitReached("causes are sought only in a network with one initial state");
        judge.budget.announce("looking for causes");
        System system = system_of(zones, judge.narrator);
        causes::Request request(options, system, {});
        request.tell = [&](const Route& route) { return judge.narrator.trace_of(zones.run_along(route)); };
        causes::Findings found{told};
        const std::shared_ptr<void> delivery(nullptr, [&](void*) { told = std::move(found.explanation); });
        causes::inquire({enumerated::list_graph(system, {}, judge.budget)}, arena_of(zones, effect), request,
                        causes::Extent::Whole, found);
      })) {
    told.incomplete = "the model has too many zones for its causes to be found";
  }
}

/// The effect is that the observer has seen the violation, or can go on seeing it for ever.
void explain_watched(Judge& judge, const Property& property, const WhyOptions& options, Explanation& told) {
  Watched watched(judge.network, *property.requirement, judge.slots_of(property));
  Checker checker(watched.network, judge.budget);
  const bool is_safety = told.verdict->trace->end == Trace::End::Open;
  told.effect = is_safety ? "its violation" : "coming to owe what the counterexample never delivers";
  inquire(judge, checker, {*(is_safety ? watched.queries.front() : watched.queries.back()).goal}, options, told);
}

/// That locations and variables are as in this state.
TermId being_in(const Configuration& state, Network& network) {
  Terms& terms = network.terms;
  TermId all = one;
  for (Address address = 0; std::cmp_less(address, network.cells.size()); ++address) {
    if (!network.cells[address].is_state() || network.cells[address].kind == Cell::Kind::Meta) continue;
    all = terms.make(
        Code::And, all,
        terms.make(Code::Equal, terms.make(Code::Load, terms.constant(address)), terms.constant(state.cells[address])));
  }
  return all;
}

}  // namespace

void explain_effect(Judge& judge, TermId effect, const WhyOptions& options, Explanation& told) {
  // A search is far cheaper than a listing, and its run is worth having if that fails.
  const std::optional<Run> run = judge.checker.find({.goal = effect});
  if (!run && options.faults.empty()) {
    if (options.words) told.words.emplace();
    told.notes.emplace_back("No run reaches it, so there is nothing to explain.");
    return;
  }
  if (run && !told.verdict) told.run = judge.narrator.trace_of(*run);
  inquire(judge, judge.checker, {effect}, options, told);
  if (!told.causes.empty()) told.run.reset();
  if (run && run->steps.size() == 1 && run->steps.front().move.empty())
    told.notes = {"Waiting is enough to bring it about, so no event causes it."};
}

void explain_verdict(Judge& judge, const Property& property, const Sources& sources, const WhyOptions& options,
                     Explanation& told) {
  const Verdict& verdict = *told.verdict;
  if (verdict.result == Result::Holds && property.strengthen && property.slots.empty()) {
    judge.budget.announce("looking for subformulas that do not matter");
    property.strengthen([&](Span part, const Formula* strengthened) {
      Property variant = property;
      variant.formula = strengthened;
      Verdict result;
      if (!strengthened->has_quantifier || query_of(*strengthened, judge.system, judge.network))
        judge.decide(variant, false, result);
      if (result.result == Result::Holds) told.vacuous.emplace_back(without_outer_parentheses(sources.text(part)));
      return result.result == Result::Holds;
    });
  }
  if (verdict.result != Result::Fails) return;
  if (property.formula == nullptr) return explain_watched(judge, property, options, told);
  const Query query = query_of(*property.formula, judge.system, judge.network).value_or(Query{.seeks = false});
  if (query.seeks || !property.formula->is_temporal()) {
    told.notes.emplace_back("The failure is not of a kind that events on one run bring about.");
    return;
  }
  if (query.goal && !query.lasting) {
    told.effect = "its violation";
    return explain_effect(judge, *query.goal, options, told);
  }
  judge.narrator.check(*verdict.trace);
  const Configuration last = judge.narrator.states.back();
  const Trace::End end = verdict.trace->end;
  told.effect =
      fmt::format("reaching the state in which the counterexample {}", end == Trace::End::Waits   ? "waits for ever"
                                                                       : end == Trace::End::Stuck ? "is stuck"
                                                                       : end == Trace::End::Open  ? "ends"
                                                                                                  : "enters its loop");
  inquire(judge, judge.checker, {being_in(last, judge.network), query.goal, query.lasting.value_or(one)}, options,
          told);
}

}  // namespace quia::timed
