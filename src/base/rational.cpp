#include "base/rational.hpp"

#include <algorithm>
#include <utility>

namespace quia {

Rational::Rational(Integer top, Integer bottom) : top_(std::move(top)), bottom_(std::move(bottom)) {
  if (is_whole()) return;
  Integer divisor = top_;
  for (Integer rest = bottom_; rest != 0;) divisor = std::exchange(rest, divisor % rest);
  if ((divisor < 0) != (bottom_ < 0)) divisor = 0 - divisor;
  top_ = top_ / divisor;
  bottom_ = bottom_ / divisor;
}

std::optional<Rational> Rational::parse(std::string_view text) {
  const auto is_number = [](std::string_view digits) {
    return !digits.empty() && digits.find_first_not_of("0123456789") == std::string_view::npos;
  };
  const std::size_t mark = std::min(text.find_first_of("/."), text.size());
  const std::string_view rest = mark < text.size() ? text.substr(mark + 1) : "1";
  if (!is_number(text.substr(0, mark)) || !is_number(rest)) return std::nullopt;
  const Integer first = Integer::parse(text.substr(0, mark), 10);
  const Integer second = Integer::parse(rest, 10);
  if (mark == text.size() || text[mark] == '/')
    return second == 0 ? std::nullopt : std::optional(Rational(first, second));
  const Integer scale = Integer::parse("1" + std::string(rest.size(), '0'), 10);
  return Rational(first * scale + second, scale);
}

/// By continued fractions.
Rational Rational::simplest_between(const Rational& low, const Rational& high) {
  const Rational floor(low.whole_part(), 1);
  if (floor + 1 < high) return floor + 1;
  const Rational least = 1 / (high - floor);
  return floor + 1 / (low == floor ? Rational(least.whole_part() + 1, 1) : simplest_between(least, 1 / (low - floor)));
}

std::string Rational::to_string() const { return top_.to_string() + (is_whole() ? "" : "/" + bottom_.to_string()); }

}  // namespace quia
