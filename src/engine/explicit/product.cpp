#include "engine/explicit/product.hpp"

#include "engine/room.hpp"

namespace quia::enumerated {

Product::Product(const Listing& listing, const Formula& ltl)
    : listing_(listing), automaton_(listing.system, ltl, listing.budget) {
  listing.require_whole();
  for (const Expr atom : automaton_.atoms()) {
    const Expressions::Node& node = listing.system.expressions[atom];
    if (node.op != Op::Fires && (node.uses_input || node.uses_next))
      throw LimitReached("the property reads an input or a next value");
    truths_.push_back(node.op == Op::Fires ? listing.graph->none() : listing.satisfying(atom));
  }
  Sequences letters;
  std::vector<std::uint32_t> letter(words_for(truths_.size()));
  classes_.reserve(listing.graph->size());
  for (StateId state = 0; state < listing.graph->size(); ++state) {
    listing.budget.spend(1);
    for (std::size_t atom = 0; atom < truths_.size(); ++atom) set_bit(letter, atom, truths_[atom].has(state));
    classes_.push_back(letters.add(letter).first);
  }
}

const std::vector<Automaton::Transition>& Product::transitions(std::uint32_t memory, StateId state, LabelId label) {
  const std::array key{memory, classes_[state], label};
  if (const auto known = transitions_.find(key); known != transitions_.end()) return known->second;
  std::vector<bool> letter;
  bool is_mentioned = false;
  for (const Expr atom : automaton_.atoms()) {
    const Expressions::Node& node = listing_.system.expressions[atom];
    const bool fires = node.op == Op::Fires && label != Moment::stutter && listing_.labels[label].event == node.index;
    letter.push_back(fires || truths_[letter.size()].has(state));
    is_mentioned |= fires;
  }
  auto found = is_mentioned || label == Moment::stutter ? automaton_.transitions(memory, letter)
                                                        : transitions(memory, state, Moment::stutter);
  return transitions_[key] = std::move(found);
}

void Product::explore(bool until_done) {
  for (const StateId state : listing_.initial) initial_.push_back(pairs_.add(std::array{0U, state}).first);
  std::map<std::pair<LabelId, std::vector<bool>>, LabelId> labels;
  // Transitions are kept for each label and never move, so an address stands for both.
  HashMap<const Automaton::Transition*, LabelId> known;
  for (; graph_.size() < pairs_.size(); graph_.end_state()) {
    const std::uint32_t memory = pairs_[graph_.size()][0];
    if (until_done && is_done(memory)) break;
    const StateId state = pairs_[graph_.size()][1];
    const Arc repeat{Moment::stutter, state};
    const bool repeats = listing_.graph->out(state).empty() && listing_.system.runs_may_end;
    for (const Arc arc : repeats ? std::span(&repeat, 1) : listing_.graph->out(state)) {
      listing_.budget.spend(16);
      for (const Automaton::Transition& each : transitions(memory, state, arc.label)) {
        const LabelId label = memoized(known, &each, [&] {
          const auto [place, fresh] = labels.try_emplace({arc.label, each.justice}, labels.size());
          if (fresh) steps_.push_back(place->first);
          return place->second;
        });
        ask_room_to_add(graph_, listing_.budget);
        ask_room_to_add(pairs_, listing_.budget);
        graph_.add({label, pairs_.add(std::array{each.target, arc.state}).first});
      }
    }
  }
  while (graph_.size() < pairs_.size()) graph_.end_state();
  if (until_done) return;
  cycling_.emplace(graph_, automaton_.justice_count(), listing_.budget,
                   [this](LabelId label, std::size_t condition) -> bool { return steps_[label].second[condition]; });
}

bool Product::can_accept(std::uint32_t memory, StateId state) {
  if (!cycling_) explore(false);
  if (live_.bits.empty()) live_ = graph_.closure(cycling_->states(), false, listing_.budget);
  return live_.has(pairs_.find(std::array{memory, state}).value());
}

std::optional<Route> Product::violation(bool safety) && {
  explore(safety);
  BitSet done = graph_.none();
  for (StateId state = 0; safety && state < graph_.size(); ++state) done.bits[state] = is_done(pairs_[state][0]);
  const std::optional<Route> stem =
      graph_.shortest_route(initial_, safety ? done : cycling_->states(), listing_.budget);
  return stem ? std::optional(projected(safety ? *stem : cycling_->loop_from(*stem, listing_.budget))) : stem;
}

Route Product::projected(Route route) const {
  route.start = pairs_[route.start][1];
  for (Arc& arc : route.arcs) arc = {steps_[arc.label].first, pairs_[arc.state][1]};
  return route;
}

}  // namespace quia::enumerated
