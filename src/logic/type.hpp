#pragma once

#include <cstdint>
#include <string>

#include "base/integer.hpp"

namespace quia {

/// Every value is an Integer: false and true are 0 and 1, a word is the number it stands for, and symbols are
/// numbered from first_symbol, above all 32-bit integers.
constexpr std::int64_t first_symbol = std::int64_t{1} << 40;
constexpr std::uint32_t integer_width = 32;

/// Mixed values are integers or symbols.
enum class Sort : std::uint8_t { Boolean, Integer, Symbol, Mixed, Word };

struct Type {
  Sort sort = Sort::Boolean;
  bool is_signed = false;
  bool is_set = false;
  std::uint32_t width = 1;

  static constexpr Type boolean() { return {}; }
  static constexpr Type integer() { return {Sort::Integer, true, false, integer_width}; }
  static constexpr Type of(Sort sort) {
    return sort == Sort::Boolean ? boolean() : Type{sort, true, false, integer_width};
  }
  static constexpr Type word(std::uint32_t width, bool is_signed) { return {Sort::Word, is_signed, false, width}; }

  [[nodiscard]] Type as_set(bool set = true) const { return {sort, is_signed, set, width}; }
  [[nodiscard]] bool has_symbols() const { return sort == Sort::Symbol || sort == Sort::Mixed; }
  [[nodiscard]] Integer wrap(const Integer& value) const { return value.wrapped(width, is_signed); }
  [[nodiscard]] std::string name() const;
  auto operator<=>(const Type&) const = default;  // NOLINT(readability-implicit-bool-conversion): in generated code
};

}  // namespace quia
