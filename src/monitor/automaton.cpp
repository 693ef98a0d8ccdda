#include "monitor/automaton.hpp"

namespace quia {

Automaton::Automaton(const System& system, const Formula& ltl, Budget& budget) : source_(system.expressions) {
  const Formula* formula = copy(ltl);
  letters_.events.emplace_back();
  encoding_ = std::make_unique<Encoding>(letters_, budget);
  monitor_ = violations_of(*formula, *encoding_);
  solver_ = std::make_unique<Solver>(encoding_->circuit(), budget);
  for (const Lit rule : monitor_.rules) solver_->require(rule);
  const std::vector<Lit> unobliged = encoding_->circuit().conjuncts(monitor_.done);
  std::vector<bool> initial;
  for (std::size_t i = 0; i < monitor_.bits.size(); ++i) {
    const Lit now = encoding_->bits()[monitor_.bits[i]].now;
    is_obligation_.push_back(std::ranges::count(unobliged, ~now) > 0);
    initial.push_back(monitor_.initial[i] == now);
  }
  numbers_[states_.emplace_back(initial)] = 0;
}

Expr Automaton::copy(Expr atom) {
  const Expressions::Node& node = source_[atom];
  Expressions& e = letters_.expressions;
  if (node.op == Op::Constant) return atom;
  if (node.uses_input && node.op == Op::Not) return e.negation(copy(node.in[0]));
  if (node.uses_input && node.op >= Op::And && node.op <= Op::Xor) {
    const Expr first = copy(node.in[0]);
    return e.binary(node.op, first, copy(node.in[1]));
  }
  const auto id = static_cast<VariableId>(std::ranges::find(atoms_, atom) - atoms_.begin());
  if (id == atoms_.size()) {
    atoms_.push_back(atom);
    letters_.variables.push_back({.domain = Domain::of(Type::boolean())});
  }
  return letters_.expression_for(id);
}

const Formula* Automaton::copy(const Formula& formula) {
  return memoized(copies_, formula.id, [&] {
    Formulas& f = letters_.formulas;
    if (formula.connective == Connective::Atom) return f.atom(copy(formula.atom));
    const Formula* left = copy(*formula.left);
    if (formula.connective == Connective::Not) return f.negation(left);
    const Formula* right = copy(*formula.right);
    if (formula.connective == Connective::And) return f.both(left, right);
    if (formula.connective == Connective::Or) return f.either(left, right);
    return formula.connective == Connective::Until ? f.until(Quantifier::None, left, right, formula.window)
                                                   : f.since(left, right, formula.window);
  });
}

bool Automaton::is_done(std::uint32_t state) const {
  for (std::size_t i = 0; i < is_obligation_.size(); ++i) {
    if (is_obligation_[i] && states_[state][i]) return false;
  }
  return true;
}

std::vector<Automaton::Transition> Automaton::transitions(std::uint32_t state, const std::vector<bool>& letter) {
  Circuit& circuit = encoding_->circuit();
  const auto bit = [&](std::size_t i) { return encoding_->bits()[monitor_.bits[i]]; };
  std::vector<Lit> assumptions;
  std::vector<Lit> wishes;
  for (VariableId id = 0; id < letter.size(); ++id) assumptions.push_back(encoding_->code(id).front() ^ !letter[id]);
  for (std::size_t i = 0; i < monitor_.bits.size(); ++i) {
    assumptions.push_back(bit(i).now ^ !states_[state][i]);
    if (is_obligation_[i]) wishes.push_back(~bit(i).next);
  }
  std::vector<Transition> found;
  Simulation justice(circuit, monitor_.justice);
  while (solver_->solve_preferring(assumptions, wishes)) {
    // A transition is of no use beside one that remembers the same, promises no more and is as just.
    std::vector<Lit> no_better;
    std::vector<bool> next;
    for (std::size_t i = 0; i < monitor_.bits.size(); ++i) {
      next.push_back(solver_->value(bit(i).next));
      if (next.back() || !is_obligation_[i]) no_better.push_back(bit(i).next ^ !next.back());
    }
    const auto [number, fresh] = numbers_.try_emplace(next, states_.size());
    if (fresh) states_.push_back(next);
    Transition& transition = found.emplace_back(Transition{number->second});
    justice.run([&](std::uint32_t label) {
      const Bit& leaf = encoding_->bits()[bit_of(label)];
      return solver_->value(is_next(label) ? leaf.next : leaf.now);
    });
    for (const Lit condition : monitor_.justice) {
      transition.justice.push_back(justice.value(condition));
      if (!transition.justice.back()) no_better.push_back(~condition);
    }
    assumptions.push_back(~circuit.all(no_better));
  }
  return found;
}

}  // namespace quia
