#include "base/sequences.hpp"

#include "base/budget.hpp"

namespace quia {

void Sequences::append(Words words) {
  if (size_ == vacant / 2) throw LimitReached("there are too many states to list");
  if (size_ == 0) width_ = words.size();
  if (starts_.empty() && words.size() != width_) {
    for (std::size_t number = 0; number <= size_; ++number) starts_.push_back(number * width_);
  }
  words_.reserve(words_.size() + words.size() + slack);
  words_.append(words);
  if (!starts_.empty()) starts_.push_back(words_.size());
  ++size_;
}

void Sequences::settle(Slot slot) {
  std::size_t place = slot.hash;
  while (slots_[place &= slots_.size() - 1].number != vacant) ++place;
  slots_[place] = slot;
}

void Sequences::grow() {
  for (const Slot slot : std::exchange(slots_, LargeVector<Slot>(slots_.size() * 2))) {
    if (slot.number != vacant) settle(slot);
  }
}

void Sequences::truncate(std::uint32_t count) {
  for (; size_ > count; --size_) {
    const Words last = (*this)[size_ - 1];
    std::size_t place = place_of(last, hash_of(last));
    slots_[place] = {};
    // Those that had to pass this slot are placed again.
    while (slots_[++place &= slots_.size() - 1].number != vacant) settle(std::exchange(slots_[place], {}));
    words_.truncate(words_.size() - last.size());
    if (!starts_.empty()) starts_.truncate(size_);
  }
}

}  // namespace quia
