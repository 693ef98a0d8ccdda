#pragma once

#include <cstdint>
#include <string_view>

namespace quia {

/// Which engine answers. Diagrams take whatever the one chosen cannot.
enum class Method : std::uint8_t { All, Diagrams, Bmc, Induction, Ic3, KLiveness, Explicit, Simulation };

/// As the user spells it.
std::string_view name_of(Method method);
/// An empty name means all. Throws InputError.
Method method_named(std::string_view name);

}  // namespace quia
