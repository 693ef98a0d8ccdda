#pragma once

#include "base/sequences.hpp"
#include "circuit/lanes.hpp"

namespace quia::enumerated {

/// Finds the steps from the states of a netlist, 64 cases at a time. A case is a state with some of the inputs chosen.
/// One whose outcome is still unknown is split on an input that is to blame, so inputs that do not matter cost nothing.
class Expander {
 public:
  static constexpr std::size_t most_conditions = 32;

  Expander(const Netlist& netlist, Budget& budget);

  /// The tag comes back with each of the state's cases.
  void add(std::uint32_t tag, Sequences::Words state);
  [[nodiscard]] std::size_t state_words() const { return state_words_; }
  [[nodiscard]] std::size_t pending() const { return tags_.size(); }
  /// Takes a case into each lane, and returns those that are steps. The others lead nowhere, or are split; so is any in
  /// which one of the goals is unknown.
  Lanes::Word advance(std::span<const Lit> goals);

  /// These are about the lanes of the last advance.
  [[nodiscard]] Lanes::Word meeting(Lit goal) const { return lanes_[goal] & filled_; }
  [[nodiscard]] std::uint32_t tag(std::size_t lane) const { return lane_tags_[lane]; }
  [[nodiscard]] std::vector<bool> inputs(std::size_t lane) const { return lanes_.inputs(lane); }
  [[nodiscard]] Sequences::Words successor(std::size_t lane) const {
    return {&results_[lane * result_words_], state_words_};
  }
  /// A bit for each justice condition that the step meets.
  [[nodiscard]] std::uint32_t justice(std::size_t lane) const;

 private:
  void load();
  void split();
  void store(Lanes::Word steps);

  const Netlist& netlist_;
  Budget& budget_;
  Lanes lanes_;
  std::size_t state_words_;
  std::vector<Lit> inputs_;  // that matter
  /// A case is a row of bits: the state in whole words, then two for each input, which say that it is true or false.
  std::size_t case_words_;
  std::vector<std::uint32_t> cases_;
  std::vector<std::uint32_t> tags_;
  std::vector<std::uint32_t> lane_cases_;
  std::array<std::uint32_t, Lanes::width> lane_tags_{};
  Lanes::Word filled_ = 0;
  /// The latches' next values.
  std::size_t result_words_;
  std::vector<std::uint32_t> results_;
  std::vector<Lanes::Word> planes_;
};

}  // namespace quia::enumerated
