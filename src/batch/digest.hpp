#pragma once

#include <string>
#include <string_view>

namespace quia::batch {

std::string digest_of(std::string_view bytes);
/// Empty if there is no regular file to read.
std::string digest_of_file(const std::string& path);

}  // namespace quia::batch
