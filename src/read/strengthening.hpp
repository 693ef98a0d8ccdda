#pragma once

#include <functional>

#include "model/property.hpp"
#include "read/syntax.hpp"

namespace quia {

/// Gives a property its formula, and the means to vary it. `lower` is kept, and so must outlive the property.
void lower_property(Property& property, const Syntax& syntax,
                    const std::function<const Formula*(const Syntax&)>& lower);

}  // namespace quia
