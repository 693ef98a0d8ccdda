#include "logic/type.hpp"

#include <fmt/core.h>

namespace quia {

std::string Type::name() const {
  if (is_set) return "set of " + as_set(false).name();
  switch (sort) {
    case Sort::Boolean: return "boolean";
    case Sort::Integer: return "integer";
    case Sort::Symbol: return "symbol";
    case Sort::Mixed: return "integer or symbol";
    case Sort::Word: break;
  }
  return fmt::format("{} word[{}]", is_signed ? "signed" : "unsigned", width);
}

}  // namespace quia
