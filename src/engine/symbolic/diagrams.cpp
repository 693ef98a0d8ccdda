#include "engine/symbolic/diagrams.hpp"

namespace quia::symbolic {

Diagrams::Diagrams(Encoding& encoding, const VariableOrder& order, const std::vector<Lit>& roots)
    : encoding_(encoding), manager_(encoding.budget()), variables_(encoding.bits().size()) {
  for (const Block& block : order) {
    dd::Variable variable = manager_.add_block(static_cast<std::uint32_t>(block.size()));
    for (const BitId id : block) variables_[id] = variable++;
    bits_.insert(bits_.end(), block.begin(), block.end());
  }
  for (const Lit lit : encoding.circuit().cone(roots)) {
    if (encoding.circuit().is_leaf(lit)) observed_.insert(bit_of(encoding.circuit().gate(lit).label));
  }
}

void Diagrams::add(const std::vector<BitId>& bits) {
  variables_.resize(encoding_.bits().size());
  for (const BitId id : bits) {
    if (variables_[id]) continue;
    variables_[id] = bits_.size();
    bits_.push_back(id);
  }
  if (const auto fresh = static_cast<std::uint32_t>(bits_.size() - manager_.variable_count()); fresh > 0)
    manager_.add_on_top(fresh);
}

std::vector<Bdd> Diagrams::build(const std::vector<Lit>& lits) {
  manager_.budget().require_time();
  const Circuit& circuit = encoding_.circuit();
  std::vector<Lit> roots;
  std::ranges::copy_if(lits, std::back_inserter(roots), [&](Lit lit) { return !built_.contains(lit.gate()); });
  const std::vector<Lit> gates = circuit.cone(roots);

  struct Partial {
    Bdd diagram;
    std::uint32_t readers = 0;
  };
  HashMap<std::uint32_t, Partial> partials;
  partials.reserve(gates.size() + 1);
  partials[0].diagram = manager_.constant(false);
  for (const Lit lit : gates) {
    for (const Lit operand : circuit.gate(lit).operands()) ++partials[operand.gate()].readers;
  }
  for (const Lit root : roots) ++partials[root.gate()].readers;
  const auto take = [&](Lit lit) {
    Partial& partial = partials[lit.gate()];
    const Bdd diagram = --partial.readers == 0 ? std::move(partial.diagram) : partial.diagram;
    return lit.negated() ? ~diagram : diagram;
  };
  for (const Lit lit : gates) {
    const auto& [kind, readers, label, in] = circuit.gate(lit);
    Bdd& diagram = partials[lit.gate()].diagram;
    if (kind == Circuit::Kind::Leaf) {
      diagram = manager_.literal({variable(bit_of(label)), is_next(label)});
    } else {
      diagram =
          kind == Circuit::Kind::And ? take(in[0]) & take(in[1]) : manager_.ite(take(in[0]), take(in[1]), take(in[2]));
    }
  }
  for (const Lit root : roots) built_[root.gate()] = take(root.positive());

  std::vector<Bdd> diagrams;
  for (const Lit lit : lits) diagrams.push_back(lit.negated() ? ~built_[lit.gate()] : built_[lit.gate()]);
  return diagrams;
}

Bdd Diagrams::conjunction(const std::vector<Lit>& lits) {
  // Literals go first: they are cheap, and often decide most of the rest.
  const Circuit& circuit = encoding_.circuit();
  std::vector<Lit> others;
  Substitution known(encoding_.circuit());
  std::vector<dd::Literal> literals;
  for (const Lit lit : lits) {
    if (circuit.is_leaf(lit) && known(lit) == lit) {
      known.bind(lit, true_lit);
      literals.push_back({{variable(bit_of(circuit.gate(lit).label))}, !lit.negated()});
    } else {
      others.push_back(lit);
    }
  }
  for (Lit& lit : others) lit = known(lit);
  std::vector<Bdd> parts = build(others);
  parts.push_back(manager_.conjunction(std::move(literals)));
  for (; parts.size() > 1; parts.resize((parts.size() + 1) / 2)) {
    for (std::size_t i = 0; i < parts.size(); i += 2)
      parts[i / 2] = i + 1 < parts.size() ? parts[i] & parts[i + 1] : parts[i];
  }
  return parts.front();
}

}  // namespace quia::symbolic
