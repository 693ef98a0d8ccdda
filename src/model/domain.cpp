#include "model/domain.hpp"

#include <algorithm>
#include <bit>

namespace quia {

Domain Domain::of(Type type) {
  Domain domain;
  domain.type_ = type;
  domain.size_ = Integer::power_of_two(type.width);
  return domain;
}

Domain Domain::range(std::int64_t low, std::int64_t high) {
  Domain domain;
  domain.type_ = Type::integer();
  domain.low_ = low;
  domain.size_ = high - low + 1;
  return domain;
}

Domain Domain::listed(std::vector<std::int64_t> values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  const bool integers = values.back() < first_symbol;
  if (integers && values.back() - values.front() + 1 == std::ssize(values)) return range(values.front(), values.back());
  Domain domain;
  domain.type_ = Type::of(integers ? Sort::Integer : values.front() >= first_symbol ? Sort::Symbol : Sort::Mixed);
  domain.size_ = std::ssize(values);
  domain.list_ = std::move(values);
  return domain;
}

std::uint32_t Domain::width() const {
  return type_.sort == Sort::Word ? type_.width : std::bit_width(static_cast<std::uint64_t>(size_.small() - 1));
}

Integer Domain::value_at(const Integer& code) const {
  if (type_.sort == Sort::Word) return type_.wrap(code);
  return list_.empty() ? code + low_ : list_.at(code.small());
}

std::optional<Integer> Domain::code_of(const Integer& value) const {
  if (type_.sort == Sort::Word) {
    return type_.wrap(value) == value ? std::optional(value.wrapped(type_.width, false)) : std::nullopt;
  }
  if (list_.empty()) return value >= low_ && value - low_ < size_ ? std::optional(value - low_) : std::nullopt;
  const auto place = std::lower_bound(list_.begin(), list_.end(), value.small());
  return place != list_.end() && value == *place ? std::optional<Integer>(place - list_.begin()) : std::nullopt;
}

}  // namespace quia
