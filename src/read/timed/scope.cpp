#include "read/timed/scope.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/spelling.hpp"

namespace quia::timed {

bool Shape::matches(const Shape& other) const {
  if (kind != other.kind || size != other.size) return is_number() && other.is_number();
  if (kind == Kind::Array) return element->matches(*other.element);
  return std::ranges::equal(fields, other.fields,
                            [](const Field& a, const Field& b) { return a.shape->matches(*b.shape); });
}

bool Shape::has(Kind wanted) const {
  return kind == wanted || (element != nullptr && element->has(wanted)) ||
         std::ranges::any_of(fields, [&](const Field& field) { return field.shape->has(wanted); });
}

const Meaning* Scope::find(std::string_view name) const {
  const auto found = names.find(name);
  return found != names.end() ? &found->second : outer != nullptr ? outer->find(name) : nullptr;
}

const Meaning& Scope::at(std::string_view name, Span span) const {
  if (const Meaning* meaning = find(name)) return *meaning;
  std::vector<std::string_view> known;
  for (const Scope* scope = this; scope != nullptr; scope = scope->outer) {
    for (const auto& [each, meaning] : scope->names) known.push_back(each);
  }
  std::ranges::sort(known);
  throw InputError(span, fmt::format("`{}` is not declared", name), suggest_spelling(name, known));
}

void Scope::define(const Token& name, const Meaning& meaning) {
  if (!names.try_emplace(name.text, meaning).second)
    throw InputError(name.span, fmt::format("`{}` is declared twice", name.text));
}

}  // namespace quia::timed
