#pragma once

#include <optional>

#include "circuit/circuit.hpp"

namespace quia {

/// A sequential circuit with a question, as hardware model checkers take it. Every latch starts false.
struct Netlist {
  struct Latch {
    Lit now;
    Lit next;
  };

  Circuit circuit;
  std::vector<Latch> latches;
  /// No pass drops an input or moves one, so what shows a goal of a simplified netlist shows it of the original.
  std::vector<Lit> inputs;
  /// Where this is false, there is no step.
  Lit step = true_lit;
  /// Conditions on latches that every reachable state meets.
  std::vector<Lit> known;
  /// The goals: can some run make this true?
  std::vector<Lit> bad;
  /// If there are no goals, the one question is whether a run can meet each of these again and again.
  std::vector<Lit> justice;

  [[nodiscard]] bool seeks_cycle() const { return bad.empty(); }
  Lit add_input() { return inputs.emplace_back(circuit.leaf(0)); }
  /// The result is valid until the next latch is added.
  Latch& add_latch() { return latches.emplace_back(Latch{circuit.leaf(0), false_lit}); }
  /// Each gate that an answer depends on, by number.
  [[nodiscard]] std::vector<bool> live_gates() const;
};

/// The inputs of a run, a row for each moment. The goal is met at the last; or else the step from the last moment
/// leads back to the state at `loop`.
struct Witness {
  std::vector<std::vector<bool>> inputs;
  std::optional<std::size_t> loop;
};

/// What the gates of one circuit become in another.
class Images {
 public:
  Images(const Circuit& from, Circuit& to) : from_(from), to_(to), images_(from.size()) {}

  Lit operator[](Lit lit) const { return images_[lit.gate()] ^ lit.negated(); }
  [[nodiscard]] std::vector<Lit> of(std::span<const Lit> lits) const;
  void set(Lit lit, Lit image) { images_[lit.gate()] = image ^ lit.negated(); }
  /// Makes the image of a gate from those of its operands. A leaf keeps the one that it was given.
  Lit copy(Lit gate) {
    const auto& [kind, readers, label, in] = from_.gate(gate);
    if (kind == Circuit::Kind::And) set(gate, to_.both((*this)[in[0]], (*this)[in[1]]));
    if (kind == Circuit::Kind::Mux) set(gate, to_.mux((*this)[in[0]], (*this)[in[1]], (*this)[in[2]]));
    return (*this)[gate];
  }
  void copy_all() {
    for (std::size_t gate = 1; gate < images_.size(); ++gate) copy(Lit::at(gate));
  }

 private:
  const Circuit& from_;
  Circuit& to_;
  std::vector<Lit> images_;
};

/// The cone of influence of the question, with inputs first, then latches, then gates. A cycle keeps every latch, so
/// that it closes on the original too.
Netlist trimmed(const Netlist& netlist);
/// Replaces each gate of a trimmed netlist by its entry: itself, or an earlier literal that is equal in every reachable
/// state.
Netlist merged(const Netlist& netlist, std::span<const Lit> equals);
/// The entries that change nothing.
std::vector<Lit> own_literals(const Circuit& circuit);

}  // namespace quia
