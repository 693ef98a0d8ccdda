#pragma once

#include <optional>
#include <vector>

#include "logic/type.hpp"

namespace quia {

/// The values that a variable may take. Each has a code, counted from zero in increasing order; a word's code is its
/// bit pattern.
class Domain {
 public:
  /// All values of a Boolean or word type.
  static Domain of(Type type);
  static Domain range(std::int64_t low, std::int64_t high);
  static Domain listed(std::vector<std::int64_t> values);

  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] const Integer& size() const { return size_; }
  /// The bits that a code takes.
  [[nodiscard]] std::uint32_t width() const;
  [[nodiscard]] bool fills_its_bits() const { return size_ == Integer::power_of_two(width()); }
  /// Empty for a range, a Boolean or a word.
  [[nodiscard]] const std::vector<std::int64_t>& list() const { return list_; }
  [[nodiscard]] Integer value_at(const Integer& code) const;
  [[nodiscard]] std::optional<Integer> code_of(const Integer& value) const;
  auto operator<=>(const Domain&) const = default;

 private:
  Type type_;
  std::int64_t low_ = 0;
  Integer size_;
  std::vector<std::int64_t> list_;
};

}  // namespace quia
