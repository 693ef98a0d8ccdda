#include "base/integer.hpp"

#include <boost/multiprecision/cpp_int.hpp>
#include <limits>

namespace quia {

using Wide = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

struct Integer::Big {
  Wide value;

  static Wide of(const Integer& a) { return a.is_small() ? Wide(a.small_) : a.big_->value; }

  static Integer narrowed(Wide value) {
    using Limits = std::numeric_limits<std::int64_t>;
    if (value >= Limits::min() && value <= Limits::max()) return value.convert_to<std::int64_t>();
    Integer result((value & Limits::max()).convert_to<std::int64_t>());
    result.big_.reset(new Big{std::move(value)});
    return result;
  }
};

Integer::Owned Integer::clone(const Big& big) { return Owned(new Big(big)); }
void Integer::Delete::operator()(Big* big) const { delete big; }
int Integer::compare(const Integer& a, const Integer& b) { return Big::of(a).compare(Big::of(b)); }

Integer Integer::parse(std::string_view digits, int base) {
  Integer value;
  for (const char digit : digits) value = value * base + (digit <= '9' ? digit - '0' : (digit | ' ') - 'a' + 10);
  return value;
}

bool Integer::bit(unsigned index) const { return ((*this >> index).small_ & 1) != 0; }

Integer Integer::wrapped(unsigned width, bool is_signed) const {
  const Integer modulus = power_of_two(width);
  Integer low = *this & (modulus - 1);
  if (is_signed && low.bit(width - 1)) return low - modulus;
  return low;
}

std::string Integer::to_string() const { return is_small() ? std::to_string(small_) : big_->value.str(); }

Integer operator+(const Integer& a, const Integer& b) {
  std::int64_t sum = 0;
  if (a.is_small() && b.is_small() && !__builtin_add_overflow(a.small_, b.small_, &sum)) return sum;
  return Integer::Big::narrowed(Integer::Big::of(a) + Integer::Big::of(b));
}

Integer operator-(const Integer& a, const Integer& b) {
  std::int64_t difference = 0;
  if (a.is_small() && b.is_small() && !__builtin_sub_overflow(a.small_, b.small_, &difference)) return difference;
  return Integer::Big::narrowed(Integer::Big::of(a) - Integer::Big::of(b));
}

Integer operator*(const Integer& a, const Integer& b) {
  std::int64_t product = 0;
  if (a.is_small() && b.is_small() && !__builtin_mul_overflow(a.small_, b.small_, &product)) return product;
  return Integer::Big::narrowed(Integer::Big::of(a) * Integer::Big::of(b));
}

Integer operator/(const Integer& a, const Integer& b) {
  if (a.is_small() && b.is_small() && b.small_ > 0) return a.small_ / b.small_;
  return Integer::Big::narrowed(Integer::Big::of(a) / Integer::Big::of(b));
}

Integer operator%(const Integer& a, const Integer& b) { return a - a / b * b; }

Integer operator&(const Integer& a, const Integer& b) {
  if (a.is_small() && b.is_small()) return a.small_ & b.small_;
  return Integer::Big::narrowed(Integer::Big::of(a) & Integer::Big::of(b));
}

Integer operator|(const Integer& a, const Integer& b) { return a + b - (a & b); }
Integer operator^(const Integer& a, const Integer& b) { return (a | b) - (a & b); }

Integer operator<<(const Integer& a, unsigned count) {
  if (count < 63) return a * (std::int64_t{1} << count);
  return Integer::Big::narrowed(Integer::Big::of(a) * (Wide(1) << count));
}

Integer operator>>(const Integer& a, unsigned count) {
  if (a.is_small()) return a.small_ >> std::min(count, 63U);
  const Wide& value = a.big_->value;
  return Integer::Big::narrowed(value >= 0 ? value >> count : -1 - ((-1 - value) >> count));
}

}  // namespace quia
