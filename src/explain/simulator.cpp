#include "explain/simulator.hpp"

#include <numeric>

#include "model/evaluator.hpp"

namespace quia {

std::vector<Move> moves_from(const Frame* state, Lit condition, std::size_t most, Encoding& encoding,
                             Stepper& stepper) {
  std::vector<Move> moves;
  const std::size_t events = state != nullptr ? encoding.machine().actions.size() : 1;
  for (std::size_t event = 0; event < events; ++event) {
    std::vector<Lit> required{condition, state != nullptr ? encoding.fires(event) : true_lit};
    while (moves.size() < most) {
      Frame from = state != nullptr ? *state : Frame{};
      const std::optional<Frame> to = state != nullptr ? stepper.step(from, required) : stepper.start(required);
      if (!to) break;
      required.push_back(~stepper.is_state(*to, state != nullptr ? &Bit::next : &Bit::now));
      moves.push_back({std::move(from), *to});
    }
  }
  return moves;
}

namespace {

Lit condition_for(Expr constraint, bool initial, Encoding& encoding) {
  const Expressions::Node& node = encoding.system().expressions[constraint];
  const Lit condition = encoding.predicate(constraint);
  if (initial) return node.uses_input || node.uses_next ? true_lit : condition;
  if (node.uses_next) return condition;
  Substitution entered(encoding.circuit());
  for (const BitId id : encoding.machine().state) entered.bind(encoding.bits()[id].now, encoding.bits()[id].next);
  return entered(condition);
}

Transition decoded(const Move& move, Stepper& stepper) {
  return {move.from.empty() ? std::nullopt : std::optional(stepper.decode(move.from)), stepper.decode(move.to)};
}

std::vector<Transition> graph_transitions(const Moment* state, Expr constraint, std::size_t most,
                                          const System& system) {
  std::vector<Arc> arcs{{0, system.initial_state()}};
  if (state != nullptr) {
    const std::span<const Arc> moves = system.transitions->moves(static_cast<StateId>(state->values.front().small()));
    arcs.assign(moves.begin(), moves.end());
  }
  std::vector<Transition> found;
  Evaluator evaluator(system.expressions);
  for (const Arc arc : arcs) {
    const Moment to{system.values_at(arc.state)};
    evaluator.at(to, to.values);
    if (found.size() < most && evaluator.holds(constraint))
      found.push_back({state != nullptr ? std::optional(Moment{state->values, arc.label}) : std::nullopt, to});
  }
  return found;
}

}  // namespace

std::vector<Transition> transitions_from(const Moment* state, Expr constraint, std::size_t most, Engine& engine) {
  if (engine.system().transitions) return graph_transitions(state, constraint, most, engine.system());
  const Frame frame = state != nullptr ? engine.stepper().encode(*state) : Frame{};
  const Lit condition = condition_for(constraint, state == nullptr, engine.encoding());
  std::vector<Transition> found;
  for (const Move& move :
       moves_from(state != nullptr ? &frame : nullptr, condition, most, engine.encoding(), engine.stepper()))
    found.push_back(decoded(move, engine.stepper()));
  return found;
}

std::vector<Transition> Simulator::moves(Expr constraint, std::size_t most) {
  return transitions_from(run_.moments.empty() ? nullptr : &run_.moments.back(), constraint, most, engine_);
}

std::optional<Transition> Simulator::random_move(Expr constraint) {
  if (engine_.system().transitions) {
    const std::vector<Transition> all = moves(constraint, SIZE_MAX);
    return all.empty() ? std::nullopt : std::optional(all[random_() % all.size()]);
  }
  const std::optional<Move> move = random_solution(constraint);
  return move ? std::optional(decoded(*move, engine_.stepper())) : std::nullopt;
}

std::optional<Move> Simulator::random_solution(Expr constraint) {
  Encoding& encoding = engine_.encoding();
  Stepper& stepper = engine_.stepper();
  const Lit condition = condition_for(constraint, run_.moments.empty(), encoding);
  const std::vector<Bit>& bits = encoding.bits();
  std::vector<Lit> wishes;
  const auto wish = [&](Lit lit) {
    wishes.push_back(lit ^ (random_() % 2 == 0));
    std::swap(wishes.back(), wishes[random_() % wishes.size()]);
  };
  if (run_.moments.empty()) {
    for (const BitId id : encoding.machine().state) wish(bits[id].now);
    const std::optional<Frame> first = stepper.start({condition}, wishes);
    return first ? std::optional(Move{{}, *first}) : std::nullopt;
  }
  for (const BitId id : stepper.open_bits()) wish(bits[id].next);
  for (const Bit& bit : bits) {
    if (bit.is_input && bit.variable != Bit::no_variable) wish(bit.now);
  }
  // Every event that can fire is as likely as every other.
  std::vector<std::size_t> events(encoding.machine().actions.size());
  std::iota(events.begin(), events.end(), 0);
  for (Frame from = stepper.encode(run_.moments.back()); !events.empty(); events.pop_back()) {
    std::swap(events.back(), events[random_() % events.size()]);
    if (const std::optional<Frame> to = stepper.step(from, {condition, encoding.fires(events.back())}, wishes))
      return Move{from, *to};
  }
  return std::nullopt;
}

void Simulator::take(const Transition& move) {
  if (move.from) run_.moments.back() = *move.from;
  run_.moments.push_back(move.to);
}

bool Simulator::undo() {
  if (run_.moments.empty()) return false;
  run_.moments.pop_back();
  return true;
}

}  // namespace quia
