#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/hash_map.hpp"

namespace quia {

/// A gate's output or its complement.
struct Lit {
  std::uint32_t code = 0;

  static constexpr Lit of(bool value) { return {value ? 1U : 0U}; }
  static constexpr Lit at(std::size_t gate) { return {static_cast<std::uint32_t>(gate) << 1}; }
  [[nodiscard]] std::uint32_t gate() const { return code >> 1; }
  [[nodiscard]] bool negated() const { return (code & 1) != 0; }
  [[nodiscard]] bool is_constant() const { return code < 2; }
  [[nodiscard]] Lit positive() const { return {code & ~1U}; }
  Lit operator~() const { return {code ^ 1}; }
  Lit operator^(bool flip) const { return {code ^ (flip ? 1U : 0U)}; }
  auto operator<=>(const Lit&) const = default;
  friend std::size_t hash_value(Lit lit) { return lit.code; }
};

constexpr Lit false_lit = Lit::of(false);
constexpr Lit true_lit = Lit::of(true);

/// A hashed and-inverter graph that also has multiplexers, since decision diagrams and clauses are both better made
/// from one multiplexer than from its three conjunctions. A gate's operands always precede it.
class Circuit {
 public:
  enum class Kind : std::uint8_t { False, Leaf, And, Mux };
  struct Gate {
    Kind kind = Kind::False;
    std::uint8_t readers = 0;  // the gates that have it as an operand, counted up to two
    std::uint32_t label = 0;   // of a leaf; its meaning is the caller's
    std::array<Lit, 3> in{};   // condition, then, else; a conjunction's last is false

    [[nodiscard]] std::span<const Lit> operands() const {
      return {in.data(), kind == Kind::Mux ? 3U : kind == Kind::And ? 2U : 0U};
    }
    [[nodiscard]] bool is_xor() const { return kind == Kind::Mux && in[1] == ~in[2]; }
  };

  Lit leaf(std::uint32_t label);
  Lit both(Lit a, Lit b);
  Lit mux(Lit condition, Lit then, Lit otherwise);
  Lit either(Lit a, Lit b) { return ~both(~a, ~b); }
  Lit implies(Lit a, Lit b) { return either(~a, b); }
  Lit differ(Lit a, Lit b) { return mux(a, ~b, b); }
  Lit same(Lit a, Lit b) { return ~differ(a, b); }
  Lit all(std::span<const Lit> lits);
  Lit any(std::span<const Lit> lits);

  [[nodiscard]] const Gate& gate(Lit lit) const { return gates_[lit.gate()]; }
  [[nodiscard]] bool is_leaf(Lit lit) const { return gate(lit).kind == Kind::Leaf; }
  [[nodiscard]] std::size_t size() const { return gates_.size(); }

  /// The gates that the roots depend on, each after its operands, in depth-first order.
  std::vector<Lit> cone(std::span<const Lit> roots) const;
  /// The labels of the leaves under a root, in depth-first order.
  std::vector<std::uint32_t> support(Lit root) const;
  /// Literals whose conjunction is the root, none of them a conjunction itself or true.
  std::vector<Lit> conjuncts(Lit root) const;

 private:
  Lit intern(Kind kind, Lit a, Lit b, Lit c);

  std::vector<Gate> gates_{1};
  HashMap<std::array<Lit, 3>, Lit> known_;
  mutable std::vector<std::uint32_t> visited_in_;
  mutable std::uint32_t walk_ = 0;
};

/// Evaluates a fixed set of literals again and again.
class Simulation {
 public:
  Simulation(const Circuit& circuit, std::span<const Lit> roots)
      : circuit_(circuit), gates_(circuit.cone(roots)), values_(circuit.size()) {}

  /// `leaf_value` maps a label to its value.
  template <class LeafValue>
  void run(const LeafValue& leaf_value) {
    for (const Lit lit : gates_) {
      const auto& [kind, readers, label, in] = circuit_.gate(lit);
      values_[lit.gate()] = kind == Circuit::Kind::Leaf ? leaf_value(label) : value(in[value(in[0]) ? 1 : 2]);
    }
  }
  [[nodiscard]] bool value(Lit lit) const { return (values_[lit.gate()] != 0) != lit.negated(); }

 private:
  const Circuit& circuit_;
  std::vector<Lit> gates_;
  std::vector<std::uint8_t> values_;
};

/// Rewrites functions with some leaves replaced, remembering what it has done.
class Substitution {
 public:
  explicit Substitution(Circuit& circuit) : circuit_(circuit) {}
  /// The image is taken as it is. Bind a leaf before rewriting anything that depends on it.
  void bind(Lit leaf, Lit image) { images_[leaf.gate()] = image ^ leaf.negated(); }
  /// The definition is rewritten in its turn, so definitions may use each other, in any order but without a cycle.
  void define(Lit leaf, Lit definition) { definitions_[leaf.gate()] = definition ^ leaf.negated(); }
  Lit operator()(Lit lit);

 private:
  Circuit& circuit_;
  HashMap<std::uint32_t, Lit> images_;
  HashMap<std::uint32_t, Lit> definitions_;
};

}  // namespace quia
