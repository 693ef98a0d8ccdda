#include "engine/timed/liveness.hpp"

#include "base/fair_components.hpp"
#include "base/room.hpp"

namespace quia::timed {
namespace {

/// A key ends with the automaton's state and the slab. In place of a slab, the run has ended and repeats its last
/// state; or the automaton accepts whatever follows.
constexpr std::uint32_t ended = UINT32_MAX;
constexpr std::uint32_t decided = UINT32_MAX - 1;
/// So many nodes are expanded breadth first, to give short runs where there are any.
constexpr StateId widely_searched = 4096;

const Program::Condition deadlock{Program::Condition::Kind::Deadlock};

std::vector<Program::Entry> compiled(Program& program, const std::vector<TermId>& terms) {
  std::vector<Program::Entry> entries;
  for (const TermId term : terms) entries.push_back(program.value(term));
  return entries;
}

ZoneGraph::Marks marks_of(const std::vector<bool>& justice) {
  ZoneGraph::Marks marks = 0;
  for (std::size_t index = 0; index < justice.size(); ++index)
    marks |= ZoneGraph::Marks{justice[index] ? 1U : 0U} << index;
  return marks;
}

}  // namespace

Liveness::Liveness(Machine& machine, zone::Width width, Budget& budget, TermId lasting, Automaton* automaton,
                   const std::vector<TermId>& atoms)
    : machine_(machine),
      budget_(budget),
      is_timed_(machine.network.terms[lasting].is_timed),
      lasting_(machine.program.condition(lasting)),
      automaton_(automaton),
      atoms_(compiled(machine.program, atoms)),
      stepper_(machine, width),
      scout_(machine, zone::Width::Wide),
      graph_(stepper_, width, budget,
             [this](const Symbolic& state, const ZoneGraph::Emit& emit) { successors(state, emit); }) {
  const std::size_t conditions = automaton != nullptr ? automaton->justice_count() : 0;
  if (conditions > 64) throw LimitReached("the formula has more than 64 eventualities");
  all_marks_ = marks_of(std::vector(conditions, true));
}

const std::vector<Region>& Liveness::slabs() {
  static const std::vector<Region> none;
  static const std::vector<Region> whole(1);
  if (!is_timed_) return stepper_.is_possible(lasting_) ? whole : none;
  const Symbolic state = stepper_.target();
  if (const std::optional<std::uint32_t> known = surveyed_.find(state.key)) return slabs_[*known];
  scout_.load_freely(state);
  slabs_.push_back(scout_.where(lasting_));
  surveyed_.add(state.key);
  return slabs_.back();
}

/// A zone holds the points at which waiting leaves its slab too, since the next slab may begin there.
void Liveness::arrive(std::uint32_t slab, const Region& entry, const Region& region,
                      std::span<const Automaton::Transition> guesses, const ZoneGraph::Emit& emit) {
  const Region exit = stepper_.target_stay().closed(region, 1);
  for (Symbolic next : stepper_.arrive(entry, exit)) {
    key_.assign(next.key.begin(), next.key.end());
    key_.insert(key_.end(), {0, slab});
    next.key = key_;
    for (const Automaton::Transition& guess : guesses) {
      key_[key_.size() - 2] = guess.target;
      emit(next, marks_of(guess.justice), true);
    }
  }
}

const std::vector<Automaton::Transition>& Liveness::guesses(std::uint32_t memory) {
  std::vector<bool> letter;
  for (const Program::Entry atom : atoms_) letter.push_back(stepper_.value(atom) != 0);
  const auto [known, fresh] = guesses_.try_emplace({memory, letter}, 1);
  if (fresh && automaton_ != nullptr) known->second = automaton_->transitions(memory, letter);
  return known->second;
}

std::pair<Run::End, std::vector<Region>> Liveness::ending(const Symbolic& state, const Region& slab) {
  if (stepper_.stay().is_endless(slab)) return {Run::End::Waits, {slab}};
  if (!machine_.abstraction.everywhere.exact) {
    // It is enough that no valuation at all is stuck.
    const Sequences::Words discrete = state.key.first(machine_.key_size);
    if (surveyed_.find(discrete)) return {};
    if (scout_.may_ever_hold(state, deadlock)) throw NeedsExactness();
    surveyed_.add(discrete);
    return {};
  }
  std::vector<Region> stuck;
  for (const Region& part : stepper_.stay().trapped(slab))
    std::ranges::move(stepper_.where(deadlock, part), std::back_inserter(stuck));
  return {stuck.empty() ? Run::End::Open : Run::End::Stuck, stuck};
}

void Liveness::successors(const Symbolic& state, const ZoneGraph::Emit& emit) {
  const std::uint32_t memory = state.key[state.key.size() - 2];
  const std::uint32_t slab = state.key.back();
  const auto halt = [&](std::uint32_t target, std::uint32_t how, Marks marks) {
    key_.assign(state.key.begin(), state.key.end() - 2);
    key_.insert(key_.end(), {target, how});
    emit({key_, state.meta, state.zone, stepper_.limits()}, marks, false);
  };
  if (slab == decided) return halt(memory, decided, all_marks_);
  const std::vector<Automaton::Transition>& next = guesses(memory);
  if (slab != ended && automaton_ != nullptr &&
      std::ranges::any_of(next, [&](const auto& each) { return automaton_->is_done(each.target); }))
    return halt(0, decided, 0);
  if (next.empty()) return;
  const std::vector<Region>& parts = slabs();
  if (slab == ended || ending(state, parts[slab]).first != Run::End::Open) {
    for (const Automaton::Transition& guess : next) halt(guess.target, ended, marks_of(guess.justice));
    if (slab == ended) return;
  }
  const Region& here = parts[slab];
  for (const Stepper::Option& option : stepper_.options()) {
    if (!stepper_.fire(option, here)) continue;
    for (std::uint32_t index = 0; const Region& region : slabs()) arrive(index++, region, region, next, emit);
  }
  // Waiting crosses into another slab at a point of the one or of the other.
  for (std::uint32_t index = 0; index < parts.size() && stepper_.stay().waits; ++index) {
    if (index == slab) continue;
    const Region threshold = stepper_.stay().closed(parts[index], -1);
    if (stepper_.stand(here)) arrive(index, threshold, parts[index], next, emit);
    if (stepper_.stand({})) arrive(index, parts[index], parts[index], next, emit);
  }
}

void Liveness::enter_loaded(const Region& region, const std::function<Path()>& lead) {
  if (!stepper_.stand(region)) return;
  for (std::uint32_t index = 0; const Region& slab : slabs()) {
    arrive(index++, slab, slab, std::array{Automaton::Transition{}}, [&](const Symbolic& state, Marks, bool) {
      if (const StateId node = graph_.add(state); node != no_state) roots_.push_back({node, stepper_.leg(state), lead});
    });
  }
}

void Liveness::enter(const Symbolic& state, const Region& region, const std::function<Path()>& lead) {
  stepper_.load(entered_.hold(state));
  enter_loaded(region, lead);
}

void Liveness::enter_at_start(const std::vector<std::int32_t>& locations) {
  stepper_.load_start(locations);
  enter_loaded({}, [locations] { return Path{locations}; });
}

bool Liveness::finds_cycle(StateId root) {
  struct Frame {
    StateId node;
    ZoneGraph::Arcs arcs;
  };
  /// The first node of a component that is still open, the marks inside it, and those of the arc that entered it.
  struct Component {
    StateId order;
    Marks inside;
    Marks entering;
  };
  std::vector<Frame> frames;
  std::vector<Component> components;
  std::vector<StateId> open;
  const auto push = [&](StateId node, Marks marks) {
    ask_room_to_add(frames, budget_);
    frames.push_back({node, graph_.expand(node)});
    if (graph_.size() > order_.capacity()) ask_room(order_.size() * sizeof(StateId), budget_);
    order_.resize(graph_.size());
    ask_room_to_add(components, budget_);
    components.push_back({order_[node] = ++visited_, 0, marks});
    open.push_back(node);
  };
  if (!graph_.is_settled(root)) push(root, 0);
  while (!frames.empty()) {
    auto& [node, arcs] = frames.back();
    if (arcs.first == arcs.end) {
      if (components.back().order == order_[node]) {
        for (; !open.empty() && order_[open.back()] >= order_[node]; open.pop_back()) graph_.settle(open.back());
        components.pop_back();
      }
      frames.pop_back();
      continue;
    }
    const Arc arc = graph_.arc(arcs.first++);
    Marks marks = graph_.marks(arc.label);
    if (order_[arc.state] == 0) {
      push(arc.state, marks);
    } else if (!graph_.is_settled(arc.state)) {
      for (; components.back().order > order_[arc.state]; components.pop_back())
        marks |= components.back().inside | components.back().entering;
      components.back().inside |= marks;
      if (components.back().inside == all_marks_) return true;
    }
  }
  return false;
}

Path Liveness::path_along(const Route& route) {
  const Root& root = *std::ranges::find(roots_, route.start, &Root::node);
  Path path = root.lead();
  path.trigger = path.legs.size();
  path.legs.push_back(root.leg);
  const std::optional<std::size_t> halted = graph_.extend(path, route);
  if (!halted) return path;
  path.loop.reset();
  if (graph_.load(route.at(*halted + 1)).key.back() == decided) return path;
  const Symbolic& last = graph_.load(route.at(*halted));
  std::tie(path.end, path.ends) = ending(last, slabs()[last.key.back()]);
  return path;
}

std::optional<Path> Liveness::search(std::optional<Remark>& fault) {
  const auto route_to = [&](const Graph& graph, const BitSet& goal) {
    std::vector<StateId> starts;
    for (const Root& root : roots_) starts.push_back(root.node);
    return graph.shortest_route(starts, goal, budget_).value();
  };
  try {
    while (searched_ < roots_.size() && !finds_cycle(roots_[searched_].node)) ++searched_;
  } catch (const ZoneGraph::Mishap& mishap) {
    const Graph graph = graph_.graph();
    Path path = path_along(route_to(graph, graph.set_of({&mishap.node, 1})));
    path.ends = {mishap.region};
    fault = mishap.remark;
    return path;
  }
  if (searched_ == roots_.size()) {
    roots_.clear();
    searched_ = 0;
    return std::nullopt;
  }
  // Depth first finds long runs, so the neighbourhood of the start is filled in before one is chosen.
  std::vector<StateId> near;
  HashSet<StateId> seen;
  for (const Root& root : roots_) near.push_back(root.node);
  try {
    for (std::size_t next = 0; next < near.size() && next < widely_searched; ++next) {
      for (auto [index, end] = graph_.expand(near[next]); index < end; ++index) {
        if (seen.insert(graph_.arc(index).state).second) near.push_back(graph_.arc(index).state);
      }
    }
  } catch (const ZoneGraph::Mishap&) {  // NOLINT(bugprone-empty-catch): the run that was found does not pass there
  } catch (const NeedsExactness&) {     // NOLINT(bugprone-empty-catch): likewise
  }
  const Graph graph = graph_.graph();
  const FairComponents cycles(graph, std::popcount(all_marks_), budget_, [&](LabelId label, std::size_t condition) {
    return (graph_.marks(label) >> condition & 1) != 0;
  });
  return path_along(cycles.loop_from(route_to(graph, cycles.states()), budget_));
}

}  // namespace quia::timed
