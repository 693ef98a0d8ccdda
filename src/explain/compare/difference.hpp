#pragma once

#include "explain/compare/lts.hpp"
#include "model/property.hpp"

namespace quia {

/// A formula of Hennessy-Milner logic that one of two systems satisfies, and the other does not.
struct Difference {
  std::string formula;
  bool of_first;
};

/// Nothing if they are alike.
std::optional<Difference> difference(const Lts& first, const Lts& second, Likeness likeness, Budget& budget);

}  // namespace quia
