#include "base/utf8.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace quia {

// The JSON writer is the one decoder among the libraries that are linked.
std::string as_utf8(std::string bytes) {
  using Json = nlohmann::json;
  if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; })) return bytes;
  return Json::parse(Json(std::move(bytes)).dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace quia
