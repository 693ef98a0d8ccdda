#pragma once

#include <string>

namespace quia {

/// Bytes that are not UTF-8 become U+FFFD.
std::string as_utf8(std::string bytes);

}  // namespace quia
