#pragma once

#include "dd/store.hpp"

namespace quia::dd {

/// Kept in the three spare top bits of a cache key. A pair operation is told apart by a constant third edge.
/// For the last two, the third part of the key is a number and not an edge.
enum class Tag : std::uint32_t { Ite, Product, Image, Preimage, Set, Rename, Step, Saturate };

/// One lookup in the cache, and the means to store the result if it was not there.
class Memo {
 public:
  Memo(const Store& store, Tag tag, Edge a, Edge b, Edge c)
      : a_(a | bit(tag, 0)), b_(b | bit(tag, 1)), c_(c | bit(tag, 2)), entry_(store.entry(a_, b_, c_)) {}

  void prefetch() const { __builtin_prefetch(&entry_); }
  [[nodiscard]] bool hit() const { return entry_.a == a_ && entry_.b == b_ && entry_.c == c_; }
  [[nodiscard]] Edge result() const { return entry_.result; }
  Edge keep(Edge result) {
    entry_ = {a_, b_, c_, result};
    return result;
  }

 private:
  static constexpr Edge bit(Tag tag, unsigned index) { return (static_cast<Edge>(tag) >> index & 1) << 31; }
  Edge a_, b_, c_;
  Store::Entry& entry_;
};

}  // namespace quia::dd
