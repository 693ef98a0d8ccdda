#include "engine/explicit/product.hpp"

#include "base/room.hpp"

namespace quia::enumerated {
namespace {

/// The states that have been found but not explored become dead ends.
void close_off(Graph& graph, std::size_t found) {
  while (graph.size() < found) graph.end_state();
}

}  // namespace

Product::Product(const Listing& listing, const Formula& ltl)
    : listing_(listing), automaton_(listing.system, ltl, listing.budget) {
  listing.require_whole();
  std::vector<std::uint32_t> kinds_of_events(listing.system.events.size());
  for (const Expr atom : automaton_.atoms()) {
    const Expressions::Node& node = listing.system.expressions[atom];
    if (node.op != Op::Fires && (node.uses_input || node.uses_next))
      throw LimitReached("the property reads an input or a next value");
    truths_.push_back(node.op == Op::Fires ? listing.graph->none() : listing.satisfying(atom));
    if (node.op == Op::Fires) kinds_of_events[node.index] = static_cast<std::uint32_t>(truths_.size());
  }
  for (const Label& label : listing.labels) kinds_.push_back(kinds_of_events[label.event]);
  for (const StateId state : listing.initial) initial_.push_back(add({0, state}));
  if (std::ranges::all_of(truths_, &BitSet::empty)) return;
  Sequences letters;
  std::vector<std::uint32_t> letter(words_for(truths_.size()));
  classes_.reserve(listing.graph->size());
  for (StateId state = 0; state < listing.graph->size(); ++state) {
    listing.budget.spend(1);
    for (std::size_t atom = 0; atom < truths_.size(); ++atom) set_bit(letter, atom, truths_[atom].has(state));
    classes_.push_back(letters.add(letter).first);
  }
}

Product::Row& Product::row_of(Pair pair) {
  const std::uint64_t key = Pair{pair.memory, classes_.empty() ? 0 : classes_[pair.state]}.key();
  ask_room_to_add(rows_, key, listing_.budget);
  return rows_[key];
}

std::unique_ptr<Product::Moves> Product::new_moves(Pair pair, LabelId label) {
  std::vector<bool> letter;
  for (const BitSet& truth : truths_) letter.push_back(truth.has(pair.state));
  if (label != Moment::stutter && kinds_[label] != 0) letter[kinds_[label] - 1] = true;
  auto made = std::make_unique<Moves>(Moves{automaton_.transitions(pair.memory, letter)});
  for (const auto& [target, justice] : made->transitions) {
    const auto [known, fresh] = justice_numbers_.try_emplace(justice, justices_.size());
    if (fresh) justices_.push_back(justice);
    made->arcs.push_back({known->second, target});
  }
  return made;
}

inline const Product::Moves& Product::moves(Row& row, Pair pair, LabelId label) {
  const std::size_t kind = label == Moment::stutter ? 0 : kinds_[label];
  if (kind >= row.size()) row.resize(kind + 1);
  if (!row[kind]) row[kind] = new_moves(pair, label);
  return *row[kind];
}

const std::vector<Automaton::Transition>& Product::transitions(std::uint32_t memory, StateId state, LabelId label) {
  return moves(row_of({memory, state}), {memory, state}, label).transitions;
}

StateId& Product::number_of(Pair pair) {
  if (pair.memory >= near_numbers_.size()) {
    ask_room_to_add(far_numbers_, pair.key(), listing_.budget);
    return far_numbers_.try_emplace(pair.key(), no_state).first->second;
  }
  LargeVector<StateId>& numbers = near_numbers_[pair.memory];
  if (numbers.empty()) {
    ask_room(listing_.graph->size() * sizeof(StateId), listing_.budget);
    numbers.assign(listing_.graph->size(), no_state);
  }
  return numbers[pair.state];
}

inline StateId Product::add(Pair pair) {
  StateId& number = number_of(pair);
  if (number != no_state) return number;
  ask_room_to_add(pairs_, listing_.budget);
  pairs_.push_back(pair);
  return number = static_cast<StateId>(pairs_.size() - 1);
}

template <class Visit>
void Product::for_steps(Pair from, const Visit& visit) {
  const Arc repeat{Moment::stutter, from.state};
  const std::span<const Arc> steps = listing_.graph->out(from.state);
  listing_.budget.spend(8 + 4 * steps.size());
  Row& row = row_of(from);
  for (const Arc step : steps.empty() && listing_.system.runs_may_end ? std::span(&repeat, 1) : steps) {
    for (const Arc move : moves(row, from, step.label).arcs) visit(step, move);
  }
}

void Product::explore(std::size_t most, bool until_done) {
  for (; graph_.size() < std::min(most, pairs_.size()); graph_.end_state()) {
    const Pair from = pairs_[graph_.size()];
    if (until_done && is_done(from.memory)) break;
    for_steps(from, [&](Arc step, Arc move) {
      ask_room_to_add(graph_, listing_.budget);
      graph_.add({move.label, add({move.state, step.state})});
    });
  }
}

FairComponents Product::cycles_of(const Graph& graph) const {
  return {graph, automaton_.justice_count(), listing_.budget,
          [this](LabelId label, std::size_t condition) -> bool { return justices_[label][condition]; }};
}

bool Product::can_accept(std::uint32_t memory, StateId state) {
  if (live_.bits.empty()) {
    explore(SIZE_MAX, false);
    live_ = graph_.closure(cycles_of(graph_).states(), false, listing_.budget);
  }
  return live_.has(number_of({memory, state}));
}

std::optional<Route> Product::lasso_in(const Graph& graph) const {
  const FairComponents cycles = cycles_of(graph);
  if (cycles.states().empty()) return std::nullopt;
  return cycles.loop_from(graph.shortest_route(initial_, cycles.states(), listing_.budget).value(), listing_.budget);
}

/// A violation often lies near the start, so parts that are small beside the listing are searched first.
std::optional<Route> Product::lasso() {
  constexpr std::size_t growth = 8;
  for (std::size_t most = growth * growth; most * growth <= listing_.graph->size(); most *= growth) {
    explore(most, false);
    if (graph_.size() == pairs_.size()) break;
    ask_room(graph_.arc_count() * sizeof(Arc), listing_.budget);
    Graph part = graph_;
    close_off(part, pairs_.size());
    if (std::optional<Route> found = lasso_in(part)) return found;
  }
  explore(SIZE_MAX, false);
  return lasso_in(graph_);
}

std::optional<Route> Product::bad_prefix() {
  explore(SIZE_MAX, true);
  const StateId done = graph_.size();
  if (done == pairs_.size()) return std::nullopt;
  close_off(graph_, pairs_.size());
  return graph_.shortest_route(initial_, graph_.set_of({&done, 1}), listing_.budget);
}

std::optional<Route> Product::violation(bool safety) && {
  const std::optional<Route> found = safety ? bad_prefix() : lasso();
  return found ? std::optional(projected(*found)) : found;
}

/// The product keeps no label of the listing, so each step is found again.
Route Product::projected(Route route) {
  Pair from = pairs_[route.start];
  route.start = from.state;
  for (Arc& arc : route.arcs) {
    const Pair to = pairs_[arc.state];
    std::optional<Arc> taken;
    for_steps(from, [&](Arc step, Arc move) {
      if (!taken && step.state == to.state && move == Arc{arc.label, to.memory}) taken = step;
    });
    arc = taken.value();
    from = to;
  }
  return route;
}

}  // namespace quia::enumerated
