#include "explain/simulator.hpp"

#include <numeric>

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

Lit Simulator::condition_for(Expr constraint) {
  const Expressions::Node& node = encoding_.system().expressions[constraint];
  const Lit condition = encoding_.predicate(constraint);
  if (frames_.empty()) return node.uses_input || node.uses_next ? true_lit : condition;
  if (node.uses_next) return condition;
  Substitution entered(encoding_.circuit());
  for (const BitId id : encoding_.machine().state) entered.bind(encoding_.bits()[id].now, encoding_.bits()[id].next);
  return entered(condition);
}

std::vector<Move> Simulator::moves(Expr constraint, std::size_t most) {
  return moves_from(frames_.empty() ? nullptr : &frames_.back(), condition_for(constraint), most, encoding_, stepper_);
}

std::optional<Move> Simulator::random_move(Expr constraint) {
  const std::vector<Bit>& bits = encoding_.bits();
  std::vector<Lit> wishes;
  const auto wish = [&](Lit lit) {
    wishes.push_back(lit ^ (random_() % 2 == 0));
    std::swap(wishes.back(), wishes[random_() % wishes.size()]);
  };
  if (frames_.empty()) {
    for (const BitId id : encoding_.machine().state) wish(bits[id].now);
    const std::optional<Frame> first = stepper_.start({condition_for(constraint)}, wishes);
    return first ? std::optional(Move{{}, *first}) : std::nullopt;
  }
  for (const BitId id : stepper_.open_bits()) wish(bits[id].next);
  for (const Bit& bit : bits) {
    if (bit.is_input && bit.variable != Bit::no_variable) wish(bit.now);
  }
  // Every event that can fire is as likely as every other.
  std::vector<std::size_t> events(encoding_.machine().actions.size());
  std::iota(events.begin(), events.end(), 0);
  const Lit condition = condition_for(constraint);
  for (Frame from = frames_.back(); !events.empty(); events.pop_back()) {
    std::swap(events.back(), events[random_() % events.size()]);
    if (const std::optional<Frame> to = stepper_.step(from, {condition, encoding_.fires(events.back())}, wishes))
      return Move{from, *to};
  }
  return std::nullopt;
}

void Simulator::take(const Move& move) {
  if (!frames_.empty()) frames_.back() = move.from;
  frames_.push_back(move.to);
}

bool Simulator::undo() {
  if (frames_.empty()) return false;
  frames_.pop_back();
  return true;
}

Run Simulator::run() const {
  Run run;
  for (const Frame& frame : frames_) run.moments.push_back(stepper_.decode(frame));
  return run;
}

}  // namespace quia
