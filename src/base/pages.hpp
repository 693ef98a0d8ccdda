#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace quia {

/// Asks for huge pages, which spare random access most of its TLB misses but are slower to touch first.
void prefer_huge(void* start, std::size_t bytes);

template <class T>
struct HugeAllocator : std::allocator<T> {
  HugeAllocator() = default;
  template <class Other>
  HugeAllocator(const HugeAllocator<Other>& /*other*/) {}  // NOLINT(google-explicit-constructor)

  T* allocate(std::size_t count) {
    T* start = std::allocator<T>::allocate(count);
    prefer_huge(start, count * sizeof(T));
    return start;
  }
};

/// For what has an entry for each state or step of a graph.
template <class T>
using LargeVector = std::vector<T, HugeAllocator<T>>;

/// An array of plain data that grows by `realloc`. That moves the pages of a large one, so it is never held twice.
template <class T>
class Growing {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] T* data() const { return items_.get(); }
  [[nodiscard]] T* begin() const { return data(); }
  [[nodiscard]] T* end() const { return data() + size_; }
  T& operator[](std::size_t index) const { return data()[index]; }

  void reserve(std::size_t count) {
    if (count <= capacity_) return;
    const std::size_t capacity = std::max(count, capacity_ * 2);
    void* moved = std::realloc(data(), capacity * sizeof(T));
    if (moved == nullptr) throw std::bad_alloc();
    static_cast<void>(items_.release());  // NOLINT(bugprone-unused-return-value): realloc has freed it
    items_.reset(static_cast<T*>(moved));
    capacity_ = capacity;
  }
  void push_back(const T& item) {
    reserve(size_ + 1);
    data()[size_++] = item;
  }
  void append(std::span<const T> items) {
    reserve(size_ + items.size());
    std::ranges::copy(items, data() + size_);
    size_ += items.size();
  }
  void truncate(std::size_t count) { size_ = count; }

 private:
  struct Free {
    void operator()(T* items) const { std::free(items); }
  };

  std::unique_ptr<T, Free> items_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// A stretch of address space whose pages are zero, and cost nothing, until they are touched. An array in it grows
/// without moving.
class Pages {
 public:
  /// Throws std::bad_alloc if the address space cannot be had.
  explicit Pages(std::size_t bytes);
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages();

  /// The address space that the process may have in all, as `ulimit -v` sets it.
  static std::size_t address_limit();

  template <class T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(start_);
  }

  void prefer_huge() const { quia::prefer_huge(mapping_, bytes_); }

 private:
  std::size_t bytes_;
  void* mapping_;
  void* start_;
};

}  // namespace quia
