#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace quia {

/// An integer of any size, for state counts and wide words. Values that fit 64 bits take no allocation, and the
/// multiprecision header, which is slow to compile, stays out of every file but one.
class Integer {
 public:
  Integer(std::int64_t value = 0) : small_(value) {}  // NOLINT(google-explicit-constructor)
  Integer(const Integer& other) : small_(other.small_), big_(other.big_ ? clone(*other.big_) : nullptr) {}
  Integer(Integer&& other) noexcept = default;
  Integer& operator=(const Integer& other) { return *this = Integer(other); }
  Integer& operator=(Integer&& other) noexcept = default;
  ~Integer() = default;

  /// `digits` must all be valid in `base`, which is at most 16.
  static Integer parse(std::string_view digits, int base);
  static Integer power_of_two(unsigned exponent) { return Integer(1) << exponent; }

  [[nodiscard]] bool is_small() const { return big_ == nullptr; }
  /// The value, if is_small().
  [[nodiscard]] std::int64_t small() const { return small_; }
  /// A bit of the two's complement.
  [[nodiscard]] bool bit(unsigned index) const;
  /// The value of the low `width` bits of the two's complement.
  [[nodiscard]] Integer wrapped(unsigned width, bool is_signed) const;
  [[nodiscard]] std::string to_string() const;

  friend Integer operator+(const Integer& a, const Integer& b);
  friend Integer operator-(const Integer& a, const Integer& b);
  friend Integer operator*(const Integer& a, const Integer& b);
  /// Division truncates toward zero, and the remainder has the dividend's sign.
  friend Integer operator/(const Integer& a, const Integer& b);
  friend Integer operator%(const Integer& a, const Integer& b);
  friend Integer operator&(const Integer& a, const Integer& b);
  friend Integer operator|(const Integer& a, const Integer& b);
  friend Integer operator^(const Integer& a, const Integer& b);
  friend Integer operator<<(const Integer& a, unsigned count);
  /// Rounds toward minus infinity.
  friend Integer operator>>(const Integer& a, unsigned count);
  friend bool operator==(const Integer& a, const Integer& b) { return (a <=> b) == std::strong_ordering::equal; }
  friend std::strong_ordering operator<=>(const Integer& a, const Integer& b) {
    return a.is_small() && b.is_small() ? a.small_ <=> b.small_ : compare(a, b) <=> 0;
  }
  friend std::size_t hash_value(const Integer& a) { return static_cast<std::size_t>(a.small_); }

 private:
  struct Big;
  struct Delete {
    void operator()(Big* big) const;
  };
  using Owned = std::unique_ptr<Big, Delete>;
  static Owned clone(const Big& big);
  static int compare(const Integer& a, const Integer& b);

  std::int64_t small_;  // the low bits, when big_ is set
  Owned big_;           // set exactly when the value does not fit small_
};

}  // namespace quia
