#pragma once

#include <cstddef>

namespace quia {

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

  /// Asks for huge pages, which spare random access most of its TLB misses but are slower to touch first.
  void prefer_huge() const;

 private:
  std::size_t bytes_;
  void* mapping_;
  void* start_;
};

}  // namespace quia
