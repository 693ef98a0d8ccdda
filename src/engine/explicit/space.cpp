#include "engine/explicit/space.hpp"

#include <numeric>

namespace quia::enumerated {
namespace {

template <class Visit>
void for_each_state(const BitSet& set, const Visit& visit) {
  for (std::size_t state = set.bits.find_first(); state < set.bits.size(); state = set.bits.find_next(state))
    visit(state);
}

/// Evaluates literals over packed states.
class Reader {
 public:
  Reader(Encoding& encoding, const std::vector<Lit>& roots)
      : simulation_(encoding.circuit(), roots), places_(encoding.bits().size()) {
    for (std::size_t place = 0; const BitId id : encoding.machine().state) places_[id] = place++;
  }
  void at(std::uint64_t state) {
    simulation_.run([&](std::uint32_t label) { return (state >> places_[bit_of(label)] & 1) != 0; });
  }
  [[nodiscard]] bool holds(Lit lit) const { return simulation_.value(lit); }
  [[nodiscard]] std::uint64_t mask(BitId id) const { return std::uint64_t{1} << places_[id]; }

 private:
  Simulation simulation_;
  std::vector<std::size_t> places_;
};

}  // namespace

class Space::Explorer {
 public:
  explicit Explorer(Encoding& encoding) : encoding_(encoding), machine_(encoding.machine()) {}

  Graph run() {
    std::vector<Lit> roots;
    bool suitable = encoding_.system().runs_may_end && machine_.state.size() <= 64;
    for (const Action& action : machine_.actions) {
      for (const Rule& rule : action.rules) {
        roots.push_back(rule.function.value_or(rule.holds));
        suitable &= std::ranges::none_of(encoding_.circuit().support(roots.back()), is_next);
      }
    }
    if (!suitable)
      throw InputError({},
                       "the explicit engine takes only rules and networks of at most 64 bits, and not with --compact");
    add_initial(encoding_.circuit().all(machine_.initial), 0, 0);
    graph_.initial_count = graph_.states.size();
    Reader reader(encoding_, roots);
    for (std::size_t done = 0; done < graph_.states.size(); ++done)
      expand(graph_.states[done], reader);  // NOLINT(modernize-loop-convert): it grows
    reverse();
    return std::move(graph_);
  }

 private:
  std::uint32_t number(std::uint64_t state) {
    const auto [place, fresh] = numbers_.try_emplace(state, graph_.states.size());
    if (fresh) graph_.states.push_back(state);
    if (graph_.states.size() == UINT32_MAX) throw LimitReached("there are too many states to list");
    return place->second;
  }

  void add_initial(Lit condition, std::size_t place, std::uint64_t state) {
    encoding_.budget().spend(8);
    if (condition == false_lit) return;
    if (place == machine_.state.size()) return void(number(state));
    for (const std::uint64_t value : {0, 1}) {
      Substitution fixed(encoding_.circuit());
      if (condition != true_lit) fixed.bind(encoding_.bits()[machine_.state[place]].now, Lit::of(value == 1));
      add_initial(fixed(condition), place + 1, state | value << place);
    }
  }

  void expand(std::uint64_t state, Reader& reader) {
    encoding_.budget().spend(4 * machine_.actions.size() + 1);
    reader.at(state);
    for (std::uint32_t event = 0; event < machine_.actions.size(); ++event) {
      const std::vector<Rule>& rules = machine_.actions[event].rules;
      if (!std::ranges::all_of(rules, [&](const Rule& rule) { return rule.function || reader.holds(rule.holds); }))
        continue;
      std::uint64_t next = state;
      for (const Rule& rule : rules) {
        if (rule.function)
          next = reader.holds(*rule.function) ? next | reader.mask(rule.sets[0]) : next & ~reader.mask(rule.sets[0]);
      }
      graph_.out.arcs.push_back({number(next), event});
    }
    graph_.out.starts.push_back(graph_.out.arcs.size());
  }

  void reverse() {
    Adjacency& in = graph_.in;
    encoding_.budget().require_room(graph_.out.arcs.size() * sizeof(Arc));
    in.starts.assign(graph_.states.size() + 1, 0);
    for (const Arc arc : graph_.out.arcs) ++in.starts[arc.state];
    std::partial_sum(in.starts.begin(), in.starts.end(), in.starts.begin());
    in.arcs.resize(graph_.out.arcs.size());
    for (std::uint32_t state = 0; state < graph_.states.size(); ++state) {
      for (const Arc arc : graph_.out.of(state)) in.arcs[--in.starts[arc.state]] = {state, arc.event};
    }
  }

  Encoding& encoding_;
  const Machine& machine_;
  Graph graph_;
  HashMap<std::uint64_t, std::uint32_t> numbers_;
};

Space::Space(Encoding& encoding)
    : encoding_(&encoding),
      graph_(std::make_shared<Graph>(Explorer(encoding).run())),
      allowed_(encoding.machine().actions.size() + 1, true),
      stuck_(none()) {
  stuck_ = universe() - predecessors(universe());
}

BitSet Space::initial() const {
  Set states = none();
  for (std::size_t state = 0; state < graph_->initial_count; ++state) states.bits.set(state);
  return states;
}

BitSet Space::where(Lit condition) const {
  Reader reader(*encoding_, {condition});
  Set states = none();
  budget().spend(graph_->states.size());
  for (std::size_t state = 0; state < graph_->states.size(); ++state) {
    reader.at(graph_->states[state]);
    states.bits[state] = reader.holds(condition);
  }
  return states;
}

std::vector<BitSet> Space::bit_sets() const {
  std::vector<Set> sets;
  for (const BitId id : encoding_->machine().state) sets.push_back(where(encoding_->bits()[id].now));
  return sets;
}

BitSet Space::step(const Set& states, bool forward, const EventSet& events) const {
  Set found = events.back() ? states & stuck_ : none();
  for_each_state(states, [&](std::size_t state) {
    budget().spend(1);
    for (const Arc arc : (forward ? graph_->out : graph_->in).of(state)) {
      if (events[arc.event]) found.bits.set(arc.state);
    }
  });
  return found;
}

BitSet Space::close(Set reached, const Set& within, bool forward) const {
  std::vector<std::size_t> pending;
  for_each_state(reached, [&](std::size_t state) { pending.push_back(state); });
  while (!pending.empty()) {
    budget().spend(1);
    const std::size_t state = pending.back();
    pending.pop_back();
    for (const Arc arc : (forward ? graph_->out : graph_->in).of(state)) {
      if (allowed_[arc.event] && within.bits[arc.state] && !reached.bits.test_set(arc.state))
        pending.push_back(arc.state);
    }
  }
  return reached;
}

BitSet Space::lasting(Set states) const {
  std::vector<std::uint32_t> ways_on(graph_->states.size());
  std::vector<std::size_t> doomed;
  for_each_state(states, [&](std::size_t state) {
    ways_on[state] = allowed_.back() && stuck_.bits[state] ? 1 : 0;
    for (const Arc arc : graph_->out.of(state)) ways_on[state] += allowed_[arc.event] && states.bits[arc.state] ? 1 : 0;
    if (ways_on[state] == 0) doomed.push_back(state);
  });
  while (!doomed.empty()) {
    budget().spend(1);
    const std::size_t state = doomed.back();
    doomed.pop_back();
    states.bits.reset(state);
    for (const Arc arc : graph_->in.of(state)) {
      if (allowed_[arc.event] && ways_on[arc.state] > 0 && --ways_on[arc.state] == 0) doomed.push_back(arc.state);
    }
  }
  return states;
}

EventSet Space::allowed_among(EventSet events) const {
  for (std::size_t event = 0; event < events.size(); ++event) events[event] = events[event] && allowed_[event];
  return events;
}

BitSet Space::just_successors(std::size_t justice, const Set& states) const {
  return successors(states & justice_[justice].states) | step(states, true, allowed_among(justice_[justice].events));
}

BitSet Space::just_predecessors(std::size_t justice, const Set& states) const {
  return (predecessors(states) & justice_[justice].states) |
         step(states, false, allowed_among(justice_[justice].events));
}

Space Space::restricted(const EventSet& events, Expr can_move) const {
  Space other = *this;
  other.allowed_ = allowed_among(events);
  other.allowed_.back() = true;
  other.stuck_ = universe() - satisfying(can_move);
  return other;
}

Space Space::without(const EventSet& events) const {
  Space other = *this;
  EventSet others = events;
  others.flip();
  other.allowed_ = allowed_among(others);
  other.total_ = false;
  return other;
}

BitSet Space::pick(const Set& states, const Set& near) const {
  if (states.intersects(near)) return near;
  Set one = none();
  one.bits.set(states.bits.find_first());
  return one;
}

}  // namespace quia::enumerated
