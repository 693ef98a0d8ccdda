#pragma once

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/pages.hpp"

namespace quia {

/// Numbers sequences of words in the order in which they are first seen: the visited set of every explicit search.
class Sequences {
 public:
  using Words = std::span<const std::uint32_t>;

  /// The number, and whether it is new. `words` must not point into this table.
  std::pair<std::uint32_t, bool> add(Words words) {
    const std::uint32_t number = size();
    push(words);
    const auto [known, fresh] = table_.insert(key_of(number));
    if (!fresh) pop();
    return {known->number, fresh};
  }

  [[nodiscard]] std::optional<std::uint32_t> find(Words words) const {
    push(words);
    const auto known = table_.find(key_of(size() - 1));
    pop();
    return known == table_.end() ? std::nullopt : std::optional(known->number);
  }

  /// Forgets all but the first `count`.
  void truncate(std::uint32_t count) {
    for (; size() > count; pop()) table_.erase(key_of(size() - 1));
  }

  /// Valid until the next addition.
  [[nodiscard]] Words operator[](std::uint32_t number) const { return pool_->at(number); }
  [[nodiscard]] std::vector<std::uint32_t> copy(std::uint32_t number) const {
    return {(*this)[number].begin(), (*this)[number].end()};
  }
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(pool_->starts.size() - 1); }
  [[nodiscard]] std::size_t word_count() const { return pool_->words.size(); }

 private:
  struct Pool {
    LargeVector<std::uint32_t> words;
    LargeVector<std::size_t> starts{0};

    [[nodiscard]] Words at(std::uint32_t number) const {
      return {words.data() + starts[number], starts[number + 1] - starts[number]};
    }
  };

  /// The hash is kept, so that the table grows without reading the pool.
  struct Key {
    std::uint32_t number;
    std::uint32_t hash;

    friend std::size_t hash_value(Key key) { return key.hash; }
  };

  struct Equal {
    const Pool* pool;

    bool operator()(Key a, Key b) const {
      return a.hash == b.hash && std::ranges::equal(pool->at(a.number), pool->at(b.number));
    }
  };

  [[nodiscard]] Key key_of(std::uint32_t number) const {
    const Words words = (*this)[number];
    const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
    return {number, static_cast<std::uint32_t>(std::hash<std::string_view>()(bytes))};
  }

  /// A sequence is looked up by standing last in the pool.
  void push(Words words) const {
    pool_->words.insert(pool_->words.end(), words.begin(), words.end());
    pool_->starts.push_back(pool_->words.size());
  }

  void pop() const {
    pool_->starts.pop_back();
    pool_->words.resize(pool_->starts.back());
  }

  std::unique_ptr<Pool> pool_ = std::make_unique<Pool>();
  boost::unordered_flat_set<Key, boost::hash<Key>, Equal, HugeAllocator<Key>> table_{0, {}, Equal{pool_.get()}};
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
