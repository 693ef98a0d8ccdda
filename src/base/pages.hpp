#pragma once

#include <cstddef>
#include <memory>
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
