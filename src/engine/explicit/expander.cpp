#include "engine/explicit/expander.hpp"

namespace quia::enumerated {
namespace {

using Word = Lanes::Word;
constexpr std::size_t width = Lanes::width;

/// Rows take an even number of halves, so that they are whole words.
std::size_t even(std::size_t halves) { return halves + halves % 2; }

template <std::size_t Side>
void swap_corners(Word* block, Word mask) {
  for (std::size_t first = 0; first < width; first += 2 * Side) {
    for (std::size_t row = first; row < first + Side; ++row) {
      const Word moved = (block[row] >> Side ^ block[row + Side]) & mask;
      block[row] ^= moved << Side;
      block[row + Side] ^= moved;
    }
  }
}

/// Of a square of bits (Warren, Hacker's Delight).
void transpose(Word* block) {
  swap_corners<32>(block, 0x00000000FFFFFFFF);
  swap_corners<16>(block, 0x0000FFFF0000FFFF);
  swap_corners<8>(block, 0x00FF00FF00FF00FF);
  swap_corners<4>(block, 0x0F0F0F0F0F0F0F0F);
  swap_corners<2>(block, 0x3333333333333333);
  swap_corners<1>(block, 0x5555555555555555);
}

/// With so few lanes, as in a counter, it is quicker to move the bits one by one.
constexpr int few_lanes = 4;

}  // namespace

Expander::Expander(const Netlist& netlist, Budget& budget)
    : netlist_(netlist), budget_(budget), lanes_(netlist, budget), state_words_(words_for(netlist.latches.size() + 1)) {
  const std::vector<bool> live = netlist.live_gates();
  std::ranges::copy_if(netlist.inputs, std::back_inserter(inputs_), [&](Lit input) { return live[input.gate()]; });
  case_words_ = even(state_words_ + words_for(2 * inputs_.size()));
  result_words_ = even(state_words_);
  results_.resize(width * result_words_);
  planes_.resize(32 * case_words_);
}

void Expander::add(std::uint32_t tag, Sequences::Words state) {
  tags_.push_back(tag);
  cases_.insert(cases_.end(), state.begin(), state.end());
  cases_.resize(tags_.size() * case_words_);
}

void Expander::load() {
  const std::size_t count = std::min(width, pending());
  const std::size_t first = pending() - count;
  filled_ = Lanes::all >> (width - count);
  lane_cases_.assign(cases_.begin() + static_cast<std::ptrdiff_t>(first * case_words_), cases_.end());
  std::copy(tags_.begin() + static_cast<std::ptrdiff_t>(first), tags_.end(), lane_tags_.begin());
  cases_.resize(first * case_words_);
  tags_.resize(first);
  std::ranges::fill(planes_, 0);
  for (std::size_t word = 0; word < case_words_; word += 2) {
    Word* const block = &planes_[32 * word];
    for (std::size_t lane = 0; lane < count; ++lane) {
      const std::uint32_t* halves = &lane_cases_[lane * case_words_ + word];
      const Word row = Word{halves[1]} << 32 | halves[0];
      if (count > few_lanes) block[lane] = row;
      if (count <= few_lanes) for_each_lane(row, [&](std::size_t bit) { block[bit] |= Word{1} << lane; });
    }
    if (count > few_lanes) transpose(block);
  }
  for (std::size_t bit = 0; const Netlist::Latch& latch : netlist_.latches) lanes_.set(latch.now, planes_[bit++]);
  for (std::size_t bit = 32 * state_words_; const Lit input : inputs_) {
    lanes_.truth(input) = planes_[bit++];
    lanes_.truth(~input) = planes_[bit++];
  }
  budget_.spend(2 * case_words_ + count * case_words_ / 8);
}

Word Expander::advance(std::span<const Lit> goals) {
  load();
  lanes_.evaluate();
  Word settled = filled_;
  Word open = 0;
  const auto require_known = [&](Lit lit) {
    const Word unknown = lanes_.unknown(lit) & settled;
    if (unknown == 0) return;
    lanes_.suspect(lit, unknown);
    settled &= ~unknown;
    open |= unknown;
  };
  std::ranges::for_each(goals, require_known);
  settled &= ~lanes_[~netlist_.step];
  require_known(netlist_.step);
  std::ranges::for_each(netlist_.justice, require_known);
  for (const Netlist::Latch& latch : netlist_.latches) require_known(latch.next);
  if (open != 0) split();
  if (settled != 0) store(settled);
  return settled;
}

void Expander::split() {
  lanes_.trace_suspects();
  for (std::size_t index = 0; index < inputs_.size(); ++index) {
    for_each_lane(lanes_.take_blame(inputs_[index]), [&](std::size_t lane) {
      for (const std::size_t bit : {2 * index, 2 * index + 1}) {
        add(lane_tags_[lane], std::span(lane_cases_).subspan(lane * case_words_, case_words_));
        set_bit(std::span(cases_).last(case_words_), 32 * state_words_ + bit);
      }
    });
  }
}

void Expander::store(Word steps) {
  const std::span<const Netlist::Latch> latches = netlist_.latches;
  const bool few = std::popcount(steps) <= few_lanes;
  for (std::size_t word = 0; word < result_words_; word += 2) {
    std::array<Word, width> block{};
    const std::size_t first = std::min(32 * word, latches.size());
    const std::size_t count = std::min(width, latches.size() - first);
    for (std::size_t bit = 0; bit < count; ++bit) block[bit] = lanes_[latches[first + bit].next];
    if (!few) transpose(block.data());
    for_each_lane(steps, [&](std::size_t lane) {
      Word row = few ? 0 : block[lane];
      for (std::size_t bit = 0; few && bit < count; ++bit) row |= (block[bit] >> lane & 1) << bit;
      results_[lane * result_words_ + word] = static_cast<std::uint32_t>(row);
      results_[lane * result_words_ + word + 1] = static_cast<std::uint32_t>(row >> 32);
    });
  }
}

std::uint32_t Expander::justice(std::size_t lane) const {
  std::uint32_t met = 0;
  for (std::size_t index = 0; index < netlist_.justice.size(); ++index)
    met |= static_cast<std::uint32_t>(lanes_[netlist_.justice[index]] >> lane & 1) << index;
  return met;
}

}  // namespace quia::enumerated
