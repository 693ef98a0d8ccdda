#include "read/timed/scope.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/spelling.hpp"

namespace quia::timed {
namespace {

/// Returns whether the name is new to the innermost nest.
bool hide(Scope& scope, std::string_view name) {
  const auto old = scope.names.find(name);
  return scope.hidden->try_emplace(name, old != scope.names.end() ? std::optional(old->second) : std::nullopt).second;
}

}  // namespace

bool Shape::matches(const Shape& other) const {
  if (this == &other) return true;
  if (kind != other.kind || size != other.size) return is_number() && other.is_number();
  if (kind == Kind::Array) return element->matches(*other.element);
  return std::ranges::equal(fields, other.fields,
                            [](const Field& a, const Field& b) { return a.shape->matches(*b.shape); });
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
  if (hidden != nullptr ? !hide(*this, name.text) : names.contains(name.text))
    throw InputError(name.span, fmt::format("`{}` is declared twice", name.text));
  names[name.text] = meaning;
}

Nest::~Nest() {
  for (const auto& [name, old] : hidden_) {
    if (old) {
      scope_.names.find(name)->second = *old;
    } else {
      scope_.names.erase(name);
    }
  }
}

void Nest::set(std::string_view name, const Meaning& meaning) {
  hide(scope_, name);
  scope_.names[name] = meaning;
}

}  // namespace quia::timed
