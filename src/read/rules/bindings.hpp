#pragma once

#include <map>
#include <set>

#include "base/budget.hpp"
#include "read/rules/parser.hpp"

namespace quia::rules {

using Binding = std::map<std::string_view, std::int64_t>;

/// An index of a rule, and the size of what it indexes.
struct Subscript {
  const Syntax* index;
  std::int64_t size;
};

/// One action that a rule stands for: a value for each index under `for any`, and all the values of each under `for
/// all`.
struct Expansion {
  Binding any;
  std::map<std::string_view, std::set<std::int64_t>> all;
};

/// A quantified index takes the values that keep every subscript in range and pass the filter. `fixed` binds `self`.
std::vector<Expansion> expansions(const Rule& rule, const std::vector<Subscript>& subscripts, const Binding& fixed,
                                  Budget& budget);

/// Throws InputError at a name that is not bound.
std::int64_t value_under(const Syntax& index, const Binding& binding);
bool mentions(const Syntax* index, std::string_view name);

}  // namespace quia::rules
