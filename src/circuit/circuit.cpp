#include "circuit/circuit.hpp"

#include <algorithm>

namespace quia {

Lit Circuit::leaf(std::uint32_t label) {
  gates_.push_back({Kind::Leaf, 0, label, {}});
  return Lit::at(gates_.size() - 1);
}

Lit Circuit::intern(Kind kind, Lit a, Lit b, Lit c) {
  const auto [place, fresh] = known_.try_emplace({a, b, c}, Lit::at(gates_.size()));
  if (!fresh) return place->second;
  for (const Lit operand : {a, b, c}) {
    if (gates_[operand.gate()].readers < 2) ++gates_[operand.gate()].readers;
  }
  gates_.push_back({kind, 0, 0, {a, b, c}});
  return place->second;
}

Lit Circuit::both(Lit a, Lit b) {
  if (b < a) std::swap(a, b);
  if (a == false_lit || a == ~b) return false_lit;
  if (a == true_lit || a == b) return b;
  const Gate x = gate(a);
  const Gate y = gate(b);
  // One level of look-ahead (Brummayer and Biere, MEMICS 2006).
  if (y.kind == Kind::And) {
    if (y.in[0] == ~a || y.in[1] == ~a) return b.negated() ? a : false_lit;
    if (!b.negated() && (y.in[0] == a || y.in[1] == a)) return b;
  }
  // Models that come from hardware tools spell a multiplexer as three conjunctions.
  if (x.kind == Kind::And && y.kind == Kind::And && a.negated() && b.negated()) {
    for (const int i : {0, 1}) {
      for (const int j : {0, 1}) {
        if (x.in[i] == ~y.in[j]) return ~mux(x.in[i], x.in[1 - i], y.in[1 - j]);
      }
    }
  }
  return intern(Kind::And, a, b, false_lit);
}

Lit Circuit::mux(Lit condition, Lit then, Lit otherwise) {
  if (condition.negated()) return mux(~condition, otherwise, then);
  if (condition == false_lit || then == otherwise) return otherwise;
  if (then == true_lit || then == condition) return either(condition, otherwise);
  if (then == false_lit || then == ~condition) return both(~condition, otherwise);
  if (otherwise == false_lit || otherwise == condition) return both(condition, then);
  if (otherwise == true_lit || otherwise == ~condition) return either(~condition, then);
  if (otherwise.negated()) return ~mux(condition, ~then, ~otherwise);
  if (then == ~otherwise && otherwise < condition) return intern(Kind::Mux, otherwise, ~condition, condition);
  return intern(Kind::Mux, condition, then, otherwise);
}

Lit Circuit::all(std::span<const Lit> lits) {
  if (lits.size() <= 1) return lits.empty() ? true_lit : lits.front();
  const Lit front = all(lits.first(lits.size() / 2));
  return both(front, all(lits.subspan(lits.size() / 2)));
}

Lit Circuit::any(std::span<const Lit> lits) {
  std::vector<Lit> negations;
  for (const Lit lit : lits) negations.push_back(~lit);
  return ~all(negations);
}

std::vector<Lit> Circuit::cone(std::span<const Lit> roots) const {
  visited_in_.resize(gates_.size());
  ++walk_;
  std::vector<Lit> gates;
  std::vector<std::pair<Lit, std::uint32_t>> path;
  const auto enter = [&](Lit lit) {
    if (!lit.is_constant() && std::exchange(visited_in_[lit.gate()], walk_) != walk_)
      path.emplace_back(lit.positive(), 0);
  };
  for (const Lit root : roots) {
    for (enter(root); !path.empty();) {
      auto& [lit, done] = path.back();
      if (const auto operands = gate(lit).operands(); done < operands.size()) {
        enter(operands[done++]);
      } else {
        gates.push_back(lit);
        path.pop_back();
      }
    }
  }
  return gates;
}

std::vector<std::uint32_t> Circuit::support(Lit root) const {
  std::vector<std::uint32_t> labels;
  for (const Lit lit : cone({&root, 1})) {
    if (is_leaf(lit)) labels.push_back(gate(lit).label);
  }
  return labels;
}

std::vector<Lit> Circuit::conjuncts(Lit root) const {
  std::vector<Lit> found;
  HashSet<Lit> seen;
  for (std::vector<Lit> pending{root}; !pending.empty();) {
    const Lit lit = pending.back();
    pending.pop_back();
    if (lit == true_lit || !seen.insert(lit).second) continue;
    if (const Gate& top = gate(lit); top.kind == Kind::And && !lit.negated()) {
      pending.insert(pending.end(), {top.in[1], top.in[0]});
    } else {
      found.push_back(lit);
    }
  }
  return found;
}

Lit Substitution::operator()(Lit lit) {
  if (lit.is_constant() || (images_.empty() && definitions_.empty())) return lit;
  if (const auto known = images_.find(lit.gate()); known != images_.end()) return known->second ^ lit.negated();
  const Circuit::Gate gate = circuit_.gate(lit);
  if (gate.kind == Circuit::Kind::Leaf) {
    const auto definition = definitions_.find(lit.gate());
    return definition == definitions_.end() ? lit : (*this)(definition->second) ^ lit.negated();
  }
  const Lit first = (*this)(gate.in[0]);
  const Lit second = first == false_lit ? first : (*this)(gate.in[1]);
  const Lit image = gate.kind == Circuit::Kind::And ? circuit_.both(first, second)
                    : first == true_lit             ? second
                                                    : circuit_.mux(first, second, (*this)(gate.in[2]));
  images_.emplace(lit.gate(), image);
  return image ^ lit.negated();
}

}  // namespace quia
