#include "engine/sat/stepper.hpp"

namespace quia {
namespace {

Bits all_codes(const Encoding& encoding) {
  Bits bits;
  for (VariableId id = 0; id < encoding.system().variables.size(); ++id)
    bits.insert(bits.end(), encoding.code(id).begin(), encoding.code(id).end());
  return bits;
}

}  // namespace

Stepper::Stepper(Encoding& encoding) : encoding_(encoding), codes_(encoding.circuit(), all_codes(encoding)) {
  std::vector<bool> open(encoding.bits().size());
  for (const Action& action : encoding.machine().actions) {
    HashSet<BitId> settled;
    for (const Rule& rule : action.rules) {
      if (rule.function) settled.insert(rule.sets.front());
    }
    for (const BitId id : action.writes) open[id] = open[id] || !settled.contains(id);
  }
  std::ranges::copy_if(encoding.machine().state, std::back_inserter(open_), [&](BitId id) { return open[id]; });
}

Lit Stepper::relation() {
  Circuit& circuit = encoding_.circuit();
  const Machine& machine = encoding_.machine();
  std::vector<Lit> conjuncts;
  std::vector<Lit> written(encoding_.bits().size(), false_lit);
  Lit some_fires = false_lit;
  for (std::size_t index = 0; index < machine.actions.size(); ++index) {
    const Lit fires = encoding_.fires(index);
    some_fires = circuit.either(some_fires, fires);
    for (const Rule& rule : machine.actions[index].rules) conjuncts.push_back(circuit.implies(fires, rule.holds));
    for (const BitId id : machine.actions[index].writes) written[id] = circuit.either(written[id], fires);
  }
  conjuncts.push_back(some_fires);
  for (const BitId id : machine.state) {
    conjuncts.push_back(circuit.either(written[id], circuit.same(encoding_.bits()[id].now, encoding_.bits()[id].next)));
  }
  return circuit.all(conjuncts);
}

Solver& Stepper::solver_for(std::unique_ptr<Solver>& solver, const std::vector<Lit>& conjuncts) {
  if (!solver) {
    auto loaded = std::make_unique<Solver>(encoding_.circuit(), encoding_.budget());
    for (const Lit conjunct : conjuncts) loaded->require(conjunct);
    solver = std::move(loaded);
  }
  return *solver;
}

Frame Stepper::state_in(const Solver& solver, Lit Bit::*copy) const {
  Frame frame(encoding_.bits().size());
  for (const BitId id : encoding_.machine().state) frame[id] = solver.value(encoding_.bits()[id].*copy);
  return frame;
}

std::optional<Frame> Stepper::start(const std::vector<Lit>& required, std::vector<Lit> wishes) {
  Solver& solver = solver_for(initial_, encoding_.machine().initial);
  return solver.solve_preferring(required, std::move(wishes)) ? std::optional(state_in(solver, &Bit::now))
                                                              : std::nullopt;
}

std::optional<Frame> Stepper::any_state(const std::vector<Lit>& required) {
  Solver& solver = solver_for(states_, encoding_.machine().invariant);
  return solver.solve(required) ? std::optional(state_in(solver, &Bit::now)) : std::nullopt;
}

std::optional<Frame> Stepper::step(Frame& now, std::vector<Lit> required, std::vector<Lit> wishes) {
  Solver& solver = steps_ ? *steps_ : solver_for(steps_, encoding_.circuit().conjuncts(relation()));
  const std::vector<Bit>& bits = encoding_.bits();
  for (const BitId id : encoding_.machine().state) required.push_back(bits[id].now ^ !now[id]);
  if (!solver.solve_preferring(required, std::move(wishes))) return std::nullopt;
  for (BitId id = 0; id < now.size(); ++id) {
    if (bits[id].is_input) now[id] = solver.value(bits[id].now);
  }
  return state_in(solver, &Bit::next);
}

Lit Stepper::is_state(const Frame& frame, Lit Bit::*copy) {
  std::vector<Lit> lits;
  for (const BitId id : encoding_.machine().state) lits.push_back(encoding_.bits()[id].*copy ^ !frame[id]);
  return encoding_.circuit().all(lits);
}

Frame Stepper::encode(const Moment& moment) const {
  Frame frame;
  for (const Bit& bit : encoding_.bits()) {
    const bool selects = bit.variable == Bit::no_variable;
    const Integer code = selects
                             ? moment.event
                             : *encoding_.system().variables[bit.variable].domain.code_of(moment.values[bit.variable]);
    frame.push_back(code.bit(bit.weight));
  }
  return frame;
}

Moment Stepper::decode(const Frame& frame) {
  codes_.run([&](std::uint32_t label) { return frame[bit_of(label)]; });
  Moment moment;
  for (BitId id = 0; id < encoding_.selector().size(); ++id) moment.event |= (frame[id] ? 1U : 0U) << id;
  moment.values.reserve(encoding_.system().variables.size());
  for (const Variable& variable : encoding_.system().variables) {
    const Bits& bits = encoding_.code(static_cast<VariableId>(moment.values.size()));
    Integer code;
    for (auto bit = bits.rbegin(); bit != bits.rend(); ++bit) code = code + code + (codes_.value(*bit) ? 1 : 0);
    moment.values.push_back(variable.domain.value_at(code));
  }
  return moment;
}

}  // namespace quia
