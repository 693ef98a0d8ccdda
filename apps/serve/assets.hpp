#pragma once

#include <span>
#include <string_view>

namespace quia::serve {

struct Asset {
  std::string_view name;
  std::string_view type;
  std::string_view bytes;
};

/// The files of the page. web/build.js writes the definition.
std::span<const Asset> assets();

}  // namespace quia::serve
