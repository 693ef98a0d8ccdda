#include "explain/simulator.hpp"

#include <numeric>

#include "circuit/choices.hpp"
#include "model/evaluator.hpp"

namespace quia {

namespace {

/// For each event, false if the state alone rules it out. To ask the solver would cost a pass over the circuit for
/// each.
std::vector<bool> may_fire_in(const Frame& state, Encoding& encoding) {
  const std::vector<Action>& actions = encoding.machine().actions;
  if (actions.size() == 1) return {true};
  const Circuit& circuit = encoding.circuit();
  Ternary values(circuit);
  for (const BitId id : encoding.machine().state) values.set(encoding.bits()[id].now, state[id] ? 1 : 0);
  std::vector<Lit> guards;
  for (const Action& action : actions) {
    for (const Rule& rule : action.rules) {
      if (rule.sets.empty()) guards.push_back(rule.holds);
    }
  }
  std::vector<Lit> gates = circuit.cone(guards);
  std::erase_if(gates, [&](Lit lit) { return circuit.is_leaf(lit); });
  encoding.budget().spend(gates.size());
  values.update(gates);
  std::vector<bool> possible;
  for (const Action& action : actions)
    possible.push_back(std::ranges::none_of(action.rules, [&](const Rule& rule) { return values[rule.holds] == 0; }));
  return possible;
}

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
  std::vector<Arc> arcs;
  if (state == nullptr) {
    arcs.push_back({0, system.initial_state()});
  } else {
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

std::vector<Move> initial_moves(Lit condition, std::size_t most, Stepper& stepper) {
  std::vector<Move> moves;
  for (std::vector<Lit> required{condition}; moves.size() < most;) {
    const std::optional<Frame> first = stepper.start(required);
    if (!first) break;
    required.push_back(~stepper.is_state(*first, &Bit::now));
    moves.push_back({{}, *first});
  }
  return moves;
}

}  // namespace

std::vector<Move> moves_from(const Frame* state, Lit condition, std::size_t most, Encoding& encoding,
                             Stepper& stepper) {
  if (state == nullptr) return initial_moves(condition, most, stepper);
  const std::vector<Bit>& bits = encoding.bits();
  const auto is_free = [](const Bit& bit) { return bit.is_input && bit.variable != Bit::no_variable; };
  const bool has_choices = !stepper.open_bits().empty() || std::ranges::any_of(bits, is_free);
  const std::vector<bool> possible = may_fire_in(*state, encoding);
  std::vector<Move> moves;
  for (std::size_t event = 0; event < possible.size(); ++event) {
    for (std::vector<Lit> required{condition, encoding.fires(event)}; possible[event] && moves.size() < most;) {
      Frame from = *state;
      const std::optional<Frame> to = stepper.step(from, required);
      if (!to) break;
      moves.push_back({std::move(from), *to});
      if (!has_choices) break;
      // Each new gate slows all later calls, and there are far fewer of these than of whole states.
      std::vector<Lit> written;
      for (const BitId id : encoding.machine().actions[event].writes) written.push_back(bits[id].next ^ !(*to)[id]);
      required.push_back(~encoding.circuit().all(written));
    }
  }
  return moves;
}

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
  Frame from = stepper.encode(run_.moments.back());
  for (const std::vector<bool> possible = may_fire_in(from, encoding); !events.empty(); events.pop_back()) {
    std::swap(events.back(), events[random_() % events.size()]);
    if (!possible[events.back()]) continue;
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
