#include "circuit/solver.hpp"

#include <cadical.hpp>

namespace quia {

struct Solver::Backend : CaDiCaL::Terminator {
  explicit Backend(const Budget& limits) : budget(limits) {
    sat.set("quiet", 1);
    sat.set("lucky", 0);
    sat.set("phase", 0);
    sat.set("profile", 0);
    sat.connect_terminator(this);
  }
  bool terminate() override { return budget.expired(); }

  void clause(std::initializer_list<int> literals) {
    for (const int literal : literals) sat.add(literal);
    sat.add(0);
  }

  const Budget& budget;
  CaDiCaL::Solver sat;
};

Solver::Solver(const Circuit& circuit, Budget& budget)
    : circuit_(circuit), budget_(budget), backend_(std::make_unique<Backend>(budget)) {}

Solver::~Solver() = default;

int Solver::encode(Lit lit) {
  variables_.resize(circuit_.size());
  if (variables_[lit.gate()] == 0) {
    budget_.spend(16);
    const Circuit::Gate& gate = circuit_.gate(lit);
    std::array<int, 3> in{};
    for (std::size_t i = 0; i < gate.operands().size(); ++i) in[i] = encode(gate.in[i]);
    const auto [a, b, c] = in;
    const int out = variables_[lit.gate()] = ++variable_count_;
    switch (gate.kind) {
      case Circuit::Kind::False: backend_->clause({-out}); break;
      case Circuit::Kind::Leaf: backend_->sat.reserve(out); break;
      case Circuit::Kind::And:
        backend_->clause({-out, a});
        backend_->clause({-out, b});
        backend_->clause({out, -a, -b});
        break;
      case Circuit::Kind::Mux:
        for (const int sign : {1, -1}) {
          backend_->clause({-a, sign * b, -sign * out});
          backend_->clause({a, sign * c, -sign * out});
        }
        break;
    }
  }
  return lit.negated() ? -variables_[lit.gate()] : variables_[lit.gate()];
}

void Solver::require(Lit lit) { backend_->clause({encode(lit)}); }

bool Solver::solve(std::span<const Lit> assumptions) {
  constexpr int satisfiable = 10;
  constexpr int interrupted = 0;
  for (const Lit lit : assumptions) encode(lit);
  for (;;) {
    budget_.spend(1 + variable_count_);
    for (const Lit lit : assumptions) backend_->sat.assume(encode(lit));
    if (const int status = backend_->sat.solve(); status != interrupted) return status == satisfiable;
    budget_.check();
  }
}

bool Solver::solve_preferring(std::span<const Lit> assumptions, std::vector<Lit> wishes) {
  for (;;) {
    std::vector<Lit> all(assumptions.begin(), assumptions.end());
    all.insert(all.end(), wishes.begin(), wishes.end());
    if (solve(all)) return true;
    const auto blamed =
        std::find_if(wishes.rbegin(), wishes.rend(), [&](Lit wish) { return backend_->sat.failed(encode(wish)); });
    if (blamed == wishes.rend()) return false;
    wishes.erase(blamed.base() - 1);
  }
}

bool Solver::value(Lit lit) const {
  const int variable = lit.gate() < variables_.size() ? variables_[lit.gate()] : 0;
  return (variable != 0 && backend_->sat.val(variable) > 0) != lit.negated();
}

}  // namespace quia
