#include "engine/portfolio/method.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/source.hpp"

namespace quia {
namespace {

constexpr std::array<std::string_view, 8> names{"auto", "bdd",        "bmc",      "induction",
                                                "ic3",  "k-liveness", "explicit", "simulation"};

}  // namespace

std::string_view name_of(Method method) { return names[static_cast<std::size_t>(method)]; }

Method method_named(std::string_view name) {
  const auto* found = name.empty() ? names.begin() : std::ranges::find(names, name);
  if (found == names.end())
    throw InputError({}, fmt::format("there is no engine `{}`", name),
                     fmt::format("choose {}", fmt::join(names, ", ")));
  return static_cast<Method>(found - names.begin());
}

}  // namespace quia
