#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/pages.hpp"

namespace quia {

/// Numbers sequences of words in the order in which they are first seen: the visited set of every explicit search.
/// Several threads may read it while none writes.
class Sequences {
 public:
  using Words = std::span<const std::uint32_t>;
  /// This many words past the end of any sequence can be read, as vector instructions do.
  static constexpr std::size_t slack = 8;

  static std::uint32_t hash_of(Words words) {
    constexpr std::uint64_t odd = 0x9E3779B97F4A7C15;
    std::uint64_t hash = words.size() % 2 == 0 ? words.size() : std::uint64_t{words.back()} << 16 ^ words.size();
    for (std::size_t index = 0; index + 1 < words.size(); index += 2) {
      std::uint64_t pair = 0;
      std::memcpy(&pair, &words[index], sizeof pair);
      hash = std::rotl(hash * odd, 29) ^ pair;
    }
    hash *= odd;
    return static_cast<std::uint32_t>((hash ^ hash >> 32) * odd >> 32);
  }

  /// The number, and whether it is new. `words` must not point into this table.
  std::pair<std::uint32_t, bool> add(Words words) { return add(words, hash_of(words)); }
  std::pair<std::uint32_t, bool> add(Words words, std::uint32_t hash) {
    Slot& slot = slots_[place_of(words, hash)];
    if (slot.number != vacant) return {slot.number, false};
    slot = {size(), hash};
    append(words);
    if (is_crowded_by(size())) grow();
    return {size() - 1, true};
  }

  [[nodiscard]] std::optional<std::uint32_t> find(Words words) const { return find(words, hash_of(words)); }
  [[nodiscard]] std::optional<std::uint32_t> find(Words words, std::uint32_t hash) const {
    const std::uint32_t number = slots_[place_of(words, hash)].number;
    return number == vacant ? std::nullopt : std::optional(number);
  }
  /// Starts to fetch what a look-up will need first.
  void expect(std::uint32_t hash) const { __builtin_prefetch(&slots_[hash & (slots_.size() - 1)]); }

  /// Forgets all but the first `count`.
  void truncate(std::uint32_t count);

  /// Valid until the next addition.
  [[nodiscard]] Words operator[](std::uint32_t number) const {
    if (starts_.empty()) return {words_.data() + number * width_, width_};
    return {words_.data() + starts_[number], starts_[number + 1] - starts_[number]};
  }
  [[nodiscard]] std::vector<std::uint32_t> copy(std::uint32_t number) const {
    return {(*this)[number].begin(), (*this)[number].end()};
  }
  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] std::size_t word_count() const { return words_.size(); }
  /// What one more sequence would take at once, if the table must grow for it.
  [[nodiscard]] std::size_t bytes_to_add() const {
    return is_crowded_by(size_ + 1) ? 2 * slots_.size() * sizeof(Slot) : 0;
  }

 private:
  static constexpr std::uint32_t vacant = UINT32_MAX;

  /// The hash is kept, so that the table grows without reading the words.
  struct Slot {
    std::uint32_t number = vacant;
    std::uint32_t hash = 0;
  };

  [[nodiscard]] std::size_t place_of(Words words, std::uint32_t hash) const {
    for (std::size_t place = hash;; ++place) {
      const Slot slot = slots_[place &= slots_.size() - 1];
      if (slot.number == vacant || (slot.hash == hash && std::ranges::equal((*this)[slot.number], words))) return place;
    }
  }
  [[nodiscard]] bool is_crowded_by(std::size_t count) const { return count * 4 > slots_.size() * 3; }
  void append(Words words);
  void settle(Slot slot);
  void grow();

  LargeVector<Slot> slots_ = LargeVector<Slot>(8);
  Growing<std::uint32_t> words_;
  /// Empty while all sequences have one width.
  Growing<std::size_t> starts_;
  std::size_t width_ = 0;
  std::uint32_t size_ = 0;
};

/// Bits packed into words, as a part of a sequence.
constexpr std::size_t words_for(std::size_t bits) { return (bits + 31) / 32; }
inline bool has_bit(Sequences::Words words, std::size_t bit) { return (words[bit / 32] >> bit % 32 & 1) != 0; }
inline void set_bit(std::span<std::uint32_t> words, std::size_t bit, bool value = true) {
  words[bit / 32] = (words[bit / 32] & ~(1U << bit % 32)) | (value ? 1U : 0U) << bit % 32;
}

template <class T>
void sort_unique(std::vector<T>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace quia
