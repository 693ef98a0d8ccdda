#include "circuit/solver.hpp"

#include <cadical.hpp>

namespace quia {

struct Solver::Backend : CaDiCaL::Terminator {
  Backend(Budget& limits, Queries queries) : budget(limits) {
    if (queries == Queries::Easy) {
      sat.configure("plain");
      for (const char* option : {"stabilize", "rephase", "walk", "chrono", "shrink"}) sat.set(option, 0);
    }
    for (const char* option : {"lucky", "phase", "profile"}) sat.set(option, 0);
    sat.set("quiet", 1);
    sat.connect_terminator(this);
  }

  /// CaDiCaL asks every few decisions. No exception may pass through it.
  bool terminate() override {
    try {
      budget.spend(pace);
    } catch (...) {
      failure = std::current_exception();
    }
    return failure != nullptr;
  }

  void clause(std::initializer_list<int> literals) {
    for (const int literal : literals) sat.add(literal);
    sat.add(0);
  }

  Budget& budget;
  Budget::Work pace = 0;
  std::exception_ptr failure;
  CaDiCaL::Solver sat;
};

Solver::Solver(const Circuit& circuit, Budget& budget, Queries queries)
    : circuit_(circuit), budget_(budget), backend_(std::make_unique<Backend>(budget, queries)) {}

Solver::~Solver() = default;

/// A tree of conjunctions that nothing else reads is one wide conjunction.
void Solver::gather_operands(Lit lit, std::vector<Lit>& operands) const {
  constexpr std::size_t widest = 32;
  const Circuit::Gate& gate = circuit_.gate(lit);
  operands.assign(gate.operands().begin(), gate.operands().end());
  for (std::size_t i = 0; gate.kind == Circuit::Kind::And && i < operands.size() && operands.size() < widest;) {
    const Circuit::Gate& inner = circuit_.gate(operands[i]);
    if (inner.kind != Circuit::Kind::And || inner.readers > 1 || operands[i].negated() || known(operands[i]) != 0) {
      ++i;
      continue;
    }
    operands[i] = inner.in[0];
    operands.push_back(inner.in[1]);
  }
}

void Solver::define(Lit lit, std::span<const Lit> operands) {
  const int out = variables_[lit.gate()] = ++variable_count_;
  switch (circuit_.gate(lit).kind) {
    case Circuit::Kind::False: backend_->clause({-out}); break;
    case Circuit::Kind::Leaf: backend_->sat.reserve(out); break;
    case Circuit::Kind::And:
      for (const Lit operand : operands) backend_->clause({-out, known(operand)});
      for (const Lit operand : operands) backend_->sat.add(-known(operand));
      backend_->clause({out});
      break;
    case Circuit::Kind::Mux:
      for (const int sign : {1, -1}) {
        backend_->clause({-known(operands[0]), sign * known(operands[1]), -sign * out});
        backend_->clause({known(operands[0]), sign * known(operands[2]), -sign * out});
      }
      break;
  }
}

int Solver::encode(Lit lit) {
  if (known(lit) != 0) return known(lit);
  variables_.resize(circuit_.size());
  std::vector<Lit> operands;
  for (std::vector<Lit> pending{lit}; !pending.empty();) {
    const Lit top = pending.back();
    if (known(top) != 0) {
      pending.pop_back();
      continue;
    }
    budget_.spend(16);
    gather_operands(top, operands);
    std::copy_if(operands.rbegin(), operands.rend(), std::back_inserter(pending),
                 [&](Lit in) { return known(in) == 0; });
    if (pending.back() == top) define(top, operands);
  }
  return known(lit);
}

void Solver::require(Lit lit) { backend_->clause({encode(lit)}); }

void Solver::require_any(std::span<const Lit> clause) {
  for (const Lit lit : clause) encode(lit);
  for (const Lit lit : clause) backend_->sat.add(known(lit));
  backend_->sat.add(0);
}

bool Solver::solve(std::span<const Lit> assumptions, std::span<const Lit> clause) {
  constexpr int satisfiable = 10;
  for (const Lit lit : assumptions) encode(lit);
  for (const Lit lit : clause) encode(lit);
  budget_.spend(256 + variable_count_);
  backend_->pace = 128 + variable_count_ / 32;
  for (const Lit lit : assumptions) backend_->sat.assume(known(lit));
  for (const Lit lit : clause) backend_->sat.constrain(known(lit));
  if (!clause.empty()) backend_->sat.constrain(0);
  const int status = backend_->sat.solve();
  if (status == 0) backend_->sat.reset_constraint();
  if (backend_->failure) std::rethrow_exception(std::exchange(backend_->failure, nullptr));
  // After an interruption, CaDiCaL may break off the next call as well.
  return status == 0 ? solve(assumptions, clause) : status == satisfiable;
}

bool Solver::solve_preferring(std::span<const Lit> assumptions, std::vector<Lit> wishes) {
  for (;;) {
    std::vector<Lit> all(assumptions.begin(), assumptions.end());
    all.insert(all.end(), wishes.begin(), wishes.end());
    if (solve(all)) return true;
    const auto blamed = std::find_if(wishes.rbegin(), wishes.rend(), [&](Lit wish) { return blames(wish); });
    if (blamed == wishes.rend()) return false;
    wishes.erase(blamed.base() - 1);
  }
}

bool Solver::value(Lit lit) const {
  const int variable = known(lit.positive());
  return (variable != 0 && backend_->sat.val(variable) > 0) != lit.negated();
}

bool Solver::blames(Lit assumption) const { return backend_->sat.failed(known(assumption)); }

std::size_t Solver::bytes() const {
  const auto clauses = static_cast<std::size_t>(backend_->sat.irredundant() + 3 * backend_->sat.redundant());
  return 320 * variable_count() + 96 * clauses + sizeof(int) * variables_.size();
}

}  // namespace quia
