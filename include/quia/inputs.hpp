#pragma once

#include <functional>
#include <string>
#include <vector>

namespace quia {

/// Runs the job, and gives the paths that quia opened or tried to open in this thread meanwhile, in order.
std::vector<std::string> files_read_by(const std::function<void()>& job);

}  // namespace quia
