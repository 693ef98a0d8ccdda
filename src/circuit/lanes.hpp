#pragma once

#include <bit>

#include "base/budget.hpp"
#include "circuit/netlist.hpp"

namespace quia {

/// A netlist compiled to run 64 times at once, a lane to each bit of a word. A value may be unknown, as in Kleene's
/// logic. It starts in the initial state, with unknown inputs.
class Lanes {
 public:
  using Word = std::uint64_t;
  static constexpr std::size_t width = 64;
  static constexpr Word all = ~Word{0};

  Lanes(const Netlist& netlist, Budget& budget);

  /// The lanes in which the literal is known to be true.
  Word operator[](Lit lit) const { return truths_[lit.code]; }
  [[nodiscard]] Word unknown(Lit lit) const { return ~((*this)[lit] | (*this)[~lit]); }
  /// Changes the lanes in which a leaf, or its complement, is known to be true.
  Word& truth(Lit leaf) { return truths_[leaf.code]; }
  void set(Lit leaf, Word value) {
    truth(leaf) = value;
    truth(~leaf) = ~value;
  }
  /// The same in every lane.
  void set_inputs(const std::vector<bool>& row);
  /// Of one lane, with false for unknown.
  [[nodiscard]] std::vector<bool> inputs(std::size_t lane) const;
  [[nodiscard]] std::vector<bool> state(std::size_t lane) const;

  void restart();
  void evaluate();
  /// Moves the latches on, in some lanes. Their values are known.
  void advance(Word lanes = all);

  /// Asks why the literal is unknown in these lanes. Each lane asks once before the answers are traced.
  void suspect(Lit lit, Word lanes) { suspects_[lit.gate()] |= lanes; }
  /// Finds an unknown leaf to blame in each lane that asked.
  void trace_suspects();
  /// The lanes that blame the leaf. They are told once.
  Word take_blame(Lit leaf) { return std::exchange(suspects_[leaf.gate()], 0); }

 private:
  struct Operation {
    Lit out;
    std::array<Lit, 3> in;
  };

  const Netlist& netlist_;
  Budget& budget_;
  /// Conjunctions and multiplexers take turns, in stretches that are as long as can be, for the branch predictor.
  std::vector<Operation> operations_;
  std::vector<std::uint32_t> stretch_ends_;
  std::vector<Word> truths_;  // by literal
  std::vector<Word> suspects_;
  std::vector<Word> nexts_;
};

template <class Visit>
void for_each_lane(Lanes::Word lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<std::size_t>(std::countr_zero(lanes)));
}

/// Quick seeded words (Steele, Lea and Flood's SplitMix64).
class RandomWords {
 public:
  explicit RandomWords(std::uint64_t seed) : state_(mixed(seed)) {}

  Lanes::Word operator()() { return mixed(state_ += 0x9E3779B97F4A7C15); }
  static Lanes::Word mixed(Lanes::Word word) {
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9;
    word = (word ^ word >> 27) * 0x94D049BB133111EB;
    return word ^ word >> 31;
  }

 private:
  std::uint64_t state_;
};

/// Random inputs for a run. In each lane some inputs are seldom true and some seldom false, since a reset that comes
/// every other step lets nothing happen (Groce et al., Swarm testing, ISSTA 2012).
class Stimulus {
 public:
  Stimulus(const Netlist& netlist, std::uint64_t seed);
  void apply(Lanes& lanes);

 private:
  struct Bias {
    Lit input;
    Lanes::Word lanes;
    Lanes::Word usual;
  };

  RandomWords random_;
  std::vector<Bias> biases_;
};

}  // namespace quia
