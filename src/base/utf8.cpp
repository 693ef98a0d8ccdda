#include "base/utf8.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

namespace quia {

// The JSON writer is the one decoder among the libraries that are linked.
std::string as_utf8(std::string bytes) {
  using Json = nlohmann::json;
  if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; })) return bytes;
  return Json::parse(Json(std::move(bytes)).dump(-1, ' ', false, Json::error_handler_t::replace));
}

std::string with_latin_mended(const std::string& bytes) {
  const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
  std::string text;
  for (auto start = bytes.begin(); start != bytes.end();) {
    const auto end =
        std::find_if(start + 1, bytes.end(), [&](char byte) { return is_ascii(byte) != is_ascii(*start); });
    const std::string run(std::exchange(start, end), end);
    if (as_utf8(run) == run) {
      text += run;
      continue;
    }
    for (const unsigned char byte : run)
      text += {static_cast<char>(0xC0 | byte >> 6), static_cast<char>(0x80 | (byte & 0x3F))};
  }
  return text;
}

std::string in_xml_characters(const std::string& bytes) {
  std::string text;
  for (const char byte : as_utf8(bytes)) {
    if (byte == '\r') continue;
    text += static_cast<unsigned char>(byte) >= ' ' || byte == '\n' || byte == '\t' ? byte : '?';
    if (text.ends_with("\uFFFE") || text.ends_with("\uFFFF")) text.replace(text.size() - 3, 3, 1, '?');
  }
  return text;
}

std::string escaped_for_xml(const std::string& bytes) {
  std::string text;
  for (const char byte : in_xml_characters(bytes)) {
    text += byte == '&'   ? "&amp;"
            : byte == '<' ? "&lt;"
            : byte == '>' ? "&gt;"
            : byte == '"' ? "&quot;"
                          : std::string(1, byte);
  }
  return text;
}

}  // namespace quia
