#pragma once

#include <optional>

#include "base/integer.hpp"

namespace quia {

/// An exact fraction, in lowest terms.
class Rational {
 public:
  Rational(std::int64_t whole = 0) : top_(whole) {}  // NOLINT(google-explicit-constructor)
  /// `bottom` is not zero.
  Rational(Integer top, Integer bottom);

  /// Reads "3", "3/2" or "1.5".
  static std::optional<Rational> parse(std::string_view text);
  /// The fraction with the least denominator strictly between two that are not negative.
  static Rational simplest_between(const Rational& low, const Rational& high);

  [[nodiscard]] bool is_whole() const { return bottom_ == 1; }
  [[nodiscard]] const Integer& denominator() const { return bottom_; }
  /// Rounds toward zero.
  [[nodiscard]] Integer whole_part() const { return top_ / bottom_; }
  [[nodiscard]] std::string to_string() const;

  friend Rational operator+(const Rational& a, const Rational& b) {
    return {a.top_ * b.bottom_ + b.top_ * a.bottom_, a.bottom_ * b.bottom_};
  }
  friend Rational operator-(const Rational& a, const Rational& b) {
    return {a.top_ * b.bottom_ - b.top_ * a.bottom_, a.bottom_ * b.bottom_};
  }
  friend Rational operator*(const Rational& a, const Rational& b) { return {a.top_ * b.top_, a.bottom_ * b.bottom_}; }
  friend Rational operator/(const Rational& a, const Rational& b) { return {a.top_ * b.bottom_, a.bottom_ * b.top_}; }
  friend bool operator==(const Rational& a, const Rational& b) = default;
  friend std::strong_ordering operator<=>(const Rational& a, const Rational& b) {
    return a.bottom_ == b.bottom_ ? a.top_ <=> b.top_ : a.top_ * b.bottom_ <=> b.top_ * a.bottom_;
  }

 private:
  Integer top_;
  Integer bottom_ = 1;
};

}  // namespace quia
