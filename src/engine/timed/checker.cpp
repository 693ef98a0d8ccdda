#include "engine/timed/checker.hpp"

#include "engine/timed/horizon.hpp"
#include "engine/timed/liveness.hpp"
#include "engine/timed/probe.hpp"

namespace quia::timed {
namespace {

/// Random walks begin once so many nodes are expanded, and take a step for every few more.
constexpr std::size_t probing_from = 4096;
constexpr std::size_t nodes_for_a_step = 16;
constexpr std::size_t most_kept = 3;
constexpr std::size_t most_spurious = 100;

[[noreturn]] void give_up() {
  throw LimitReached(
      "with stopwatches, zones are larger than the truth: they hold such a run, but no exact one was found");
}

}  // namespace

Checker::Search::Search(const Network& network, const Ranges& ranges, const Needs& asked, zone::Width least,
                        Budget& budget)
    : needs(asked),
      cells(network.cells.size()),
      machine(network, ranges, asked, budget),
      width(std::max(least, zone::width_for(machine.abstraction.largest))),
      exploration(machine, width, budget,
                  budget.threads > 0 ? std::min(budget.threads, available_cores()) : available_cores()) {}

Checker::Checker(Network& network, Budget& budget) : network_(network), budget_(budget), ranges_(network) {
  for (Address address = 0; std::cmp_less(address, network.cells.size()); ++address) {
    if (network.cells[address].kind <= Cell::Kind::Meta) unread_.push_back(address);
  }
  std::vector<TermId> labels;
  for (const Process& process : network.processes) {
    for (const Location& location : process.locations) labels.push_back(location.invariant);
    for (const Edge& edge : process.edges) labels.insert(labels.end(), {edge.guard, edge.channel, edge.update});
  }
  ranges_.drop_read(unread_, labels);
}

Needs Checker::needs_of(const std::vector<TermId>& conditions, bool exact) {
  if (ranges_.update()) searches_.clear();
  Needs needs{
      exact || std::ranges::any_of(conditions, [&](TermId each) { return network_.terms.holds(each, Code::Deadlock); }),
      std::vector<zone::Limits>(network_.clocks.size()),
      {},
      unread_};
  ranges_.drop_read(needs.ignored, conditions);
  for (const TermId condition : conditions) Abstraction::add(needs, network_, ranges_, condition);
  return needs;
}

std::deque<std::unique_ptr<Checker::Search>>::iterator Checker::kept(const Needs& needs) {
  return std::ranges::find_if(searches_, [&](const auto& each) {
    return each->cells == network_.cells.size() &&
           (each->needs == needs || (each->exploration.is_complete() && each->needs.meets(needs)));
  });
}

std::int64_t Checker::precision(const std::vector<TermId>& conditions) {
  std::int64_t sum = 0;
  for (const Needs needs = needs_of(conditions, true); const auto [lower, upper] : needs.limits)
    sum += std::int64_t{lower} + upper + 2;
  return sum;
}

void Checker::with_search(const Needs& needs, const std::function<void(Search&)>& job) {
  for (zone::Width least = zone::Width::Narrow;;) {
    // What is cut short is of no use to the next question.
    std::unique_ptr<Search> search;
    if (const auto known = kept(needs); known != searches_.end()) {
      search = std::move(*known);
      searches_.erase(known);
    }
    // The largest are the dearest to make again, and are kept while memory is plentiful.
    std::ranges::stable_sort(searches_, {}, [](const auto& each) { return each->exploration.expanded(); });
    while (searches_.size() > most_kept) searches_.pop_front();
    if (!searches_.empty() && !budget_.has_room(budget_.memory_limit() / 8 * 7)) searches_.clear();
    try {
      if (!search) search = std::make_unique<Search>(network_, ranges_, needs, least, budget_);
      spurious_ = 0;
      job(*search);
      approximate_ |= search->exploration.has_approximated();
      searches_.push_back(std::move(search));
      return;
    } catch (const zone::Overflow&) {
      least = search ? search->width : least;
      if (least == zone::Width::Wide) throw LimitReached("clock values grow past 61 bits");
      least = least == zone::Width::Narrow ? zone::Width::Middle : zone::Width::Wide;
    }
  }
}

std::optional<Run> Checker::scheduled(const Path& path) {
  std::optional<Run> run = schedule(path, budget_);
  Semantics semantics(network_, budget_);
  if (std::vector<Configuration> states; run && run->loop && replay(semantics, network_, *run, states)) {
    // A variable that was ignored has its final value after one turn.
    Path longer = path;
    longer.legs.insert(longer.legs.end(), path.legs.begin() + static_cast<std::ptrdiff_t>(*path.loop), path.legs.end());
    longer.loop = path.legs.size();
    run = schedule(longer, budget_);
  }
  if (!run && !network_.has_stopwatches) throw std::logic_error("a path has no run");
  if (!run && ++spurious_ == most_spurious) give_up();
  return run;
}

void Checker::report(Search& search, const Exploration::Finding& finding) {
  Path path = search.exploration.follow(search.exploration.trail_to(finding.node));
  path.ends = {finding.stumble->region};
  if (std::optional<Run> run = scheduled(path)) throw Accident{finding.stumble->remark, std::move(*run)};
}

void Checker::survey(Search& search, const std::function<void(Stepper&, StateId)>& visit) {
  Exploration& exploration = search.exploration;
  for (const Exploration::Finding& finding : exploration.review({})) report(search, finding);
  while (!exploration.is_complete()) {
    for (const Exploration::Finding& finding : exploration.advance({})) report(search, finding);
  }
  exploration.stepper().catch_up();
  for (StateId node = 0; visit && node < exploration.store().nodes.size(); ++node) {
    if (!exploration.is_live(node)) continue;
    budget_.spend(16);
    exploration.stepper().load(exploration.store()[node]);
    try {
      visit(exploration.stepper(), node);
    } catch (const Stumble& stumble) {
      report(search, {node, stumble});
    }
  }
  if (spurious_ > 0) give_up();
}

/// A deadlock needs exact zones, which can be far more. But often no valuation at all of a reachable state has one.
bool Checker::may_reach_freely(TermId goal) {
  bool may = false;
  Needs needs = needs_of({});
  ranges_.drop_read(needs.ignored, {goal});
  with_search(needs, [&](Search& search) {
    const Program::Condition condition = search.machine.program.condition(goal);
    Exploration& exploration = search.exploration;
    Stepper& stepper = exploration.stepper();
    stepper.catch_up();
    std::uint32_t tested = 0;
    may = !exploration.review({}).empty();
    for (StateId node = 0; !may && (node < exploration.store().nodes.size() || !exploration.is_complete());) {
      if (node == exploration.store().nodes.size()) {
        may = !exploration.advance({}).empty();
      } else if (exploration.store().nodes[node++].state == tested) {
        ++tested;
        budget_.spend(64);
        may = stepper.may_ever_hold(exploration.store()[node - 1], condition);
      }
    }
  });
  return may;
}

std::optional<Run> Checker::reach(TermId goal) {
  Needs needs = needs_of({goal});
  if (kept(needs) == searches_.end()) needs.horizon = horizon_of(goal, network_, ranges_, budget_);
  if (needs.exact && !network_.terms.holds(goal, Code::Bound) && !may_reach_freely(goal)) return std::nullopt;
  std::optional<Run> run;
  with_search(needs, [&](Search& search) {
    Exploration& exploration = search.exploration;
    const Program::Condition condition = search.machine.program.condition(goal);
    const Exploration::Test test = [&](Stepper& stepper) { return stepper.is_possible(condition); };
    const auto follow = [&](const Trail& trail) {
      Path path = exploration.follow(trail);
      path.ends = exploration.stepper().where(condition);
      run = scheduled(path);
    };
    const auto judge = [&](const std::vector<Exploration::Finding>& findings) {
      for (auto each = findings.begin(); !run && each != findings.end(); ++each)
        each->stumble ? report(search, *each) : follow(exploration.trail_to(each->node));
    };
    exploration.stepper().catch_up();
    std::optional<Probe> probe;
    for (judge(exploration.review(test)); !run && !exploration.is_complete();) {
      judge(exploration.advance(test));
      if (run || exploration.expanded() < probing_from) continue;
      if (!probe) probe.emplace(search.machine, search.width, exploration.starts());
      if (const std::optional<Trail> trail = probe->walk(exploration.batch().size() / nodes_for_a_step + 1, condition))
        follow(*trail);
    }
    if (!run && spurious_ > 0) give_up();
  });
  return run;
}

std::optional<Run> Checker::persist(Search& search, const Query& query, Liveness& liveness) {
  Exploration& exploration = search.exploration;
  std::optional<Remark> fault;
  std::optional<Path> path;
  if (!query.goal) {
    try {
      for (const std::vector<std::int32_t>& start : exploration.starts()) liveness.enter_at_start(start);
    } catch (const Stumble& stumble) {
      throw Accident{stumble.remark, {exploration.starts().front()}};
    }
    path = liveness.search(fault);
  } else {
    const Program::Condition trigger = search.machine.program.condition(*query.goal);
    Stepper& stepper = exploration.stepper();
    stepper.catch_up();
    // The runs from the nodes found so far are tried each time that these have doubled.
    for (StateId node = 0; !path && (node < exploration.store().nodes.size() || !exploration.is_complete());) {
      while (!exploration.is_complete() && exploration.expanded() < std::size_t{node} * 2 + 1) {
        for (const Exploration::Finding& finding : exploration.advance({})) report(search, finding);
      }
      for (; node < exploration.store().nodes.size(); ++node) {
        if (!exploration.is_live(node)) continue;
        stepper.load(exploration.store()[node]);
        try {
          for (const Region& region : stepper.where(trigger))
            liveness.enter(exploration.store()[node], region,
                           [&exploration, node] { return exploration.follow(exploration.trail_to(node)); });
        } catch (const Stumble& stumble) {
          report(search, {node, stumble});
        }
      }
      path = liveness.search(fault);
    }
    if (!path) survey(search, {});
  }
  if (!path) return std::nullopt;
  std::optional<Run> run = scheduled(*path);
  if (!run) give_up();
  if (fault) throw Accident{*fault, std::move(*run)};
  run->is_approximate = liveness.has_approximated();
  return run;
}

std::optional<Run> Checker::persist(const Query& query, Automaton* automaton, const std::vector<TermId>& atoms) {
  const TermId lasting = query.lasting.value_or(one);
  const TermId trigger = query.goal.value_or(one);
  std::vector<TermId> conditions = atoms;
  conditions.insert(conditions.end(), {trigger, lasting});
  std::optional<Run> run;
  const auto attempt = [&](bool exact) {
    Needs needs = needs_of(conditions, exact);
    // Runs start from each of the trigger's disjoint parts, so it is read both ways.
    Abstraction::add(needs, network_, ranges_, network_.terms.negation(trigger));
    with_search(needs, [&](Search& search) {
      Liveness liveness(search.machine, search.width, budget_, lasting, automaton, atoms);
      run = persist(search, query, liveness);
    });
  };
  try {
    attempt(network_.terms[lasting].is_timed);
  } catch (const Liveness::NeedsExactness&) {
    attempt(true);
  }
  return run;
}

std::optional<Run> Checker::find(const Query& query) {
  return query.lasting ? persist(query, nullptr, {}) : reach(*query.goal);
}

std::optional<Run> Checker::violation(const System& system, const Formula& ltl) {
  Automaton automaton(system, ltl, budget_);
  std::vector<TermId> atoms;
  for (const Expr atom : automaton.atoms()) atoms.push_back(term_of(atom, system, network_));
  return persist({}, &automaton, atoms);
}

Checker::Census Checker::count(const std::vector<TermId>& conditions) {
  Census census;
  Needs needs = needs_of(conditions);
  needs.ignored.clear();
  with_search(needs, [&](Search& search) {
    const Store& store = search.exploration.store();
    const bool has_sides = !search.machine.abstraction.everywhere.diagonals.empty();
    std::vector<Program::Condition> compiled;
    for (const TermId condition : conditions) compiled.push_back(search.machine.program.condition(condition));
    Sequences reachable;
    std::vector<Sequences> selected(conditions.size());
    const auto visit = [&](Stepper& stepper, StateId node) {
      const Sequences::Words discrete = store[node].key.first(search.machine.key_size);
      if (has_sides) reachable.add(discrete);
      for (std::size_t index = 0; index < compiled.size(); ++index) {
        if (stepper.is_possible(compiled[index])) selected[index].add(discrete);
      }
    };
    has_sides || !conditions.empty() ? survey(search, visit) : survey(search, {});
    census = {.reachable = has_sides ? reachable.size() : store.states.size(),
              .approximate = search.exploration.has_approximated()};
    for (const Sequences& states : selected) census.selected.emplace_back(states.size(), 0);
    Stepper& stepper = search.exploration.stepper();
    for (const std::vector<std::int32_t>& start : search.exploration.starts()) {
      stepper.load_start(start);
      if (!stepper.stand({}) || stepper.arrive().empty()) continue;
      stepper.rest();
      ++census.initial;
      for (std::size_t index = 0; index < compiled.size(); ++index)
        census.selected[index].second += stepper.is_possible(compiled[index]) ? 1 : 0;
    }
  });
  return census;
}

}  // namespace quia::timed
