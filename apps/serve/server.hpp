#pragma once

#include "quia/model.hpp"

namespace quia::serve {

/// Prints the address, and serves until the process is ended. With no port it takes the usual one, or else any.
/// Throws Error.
void serve(const std::vector<std::string>& paths, std::optional<int> port, const Limits& limits);

}  // namespace quia::serve
