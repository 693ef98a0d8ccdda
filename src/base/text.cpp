#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace quia {
namespace {

bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }

}  // namespace

std::size_t length_of(std::string_view text) { return std::ranges::count_if(text, starts_character); }

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string on_one_line(std::string_view text) {
  std::string line;
  for (const char byte : text) {
    if (std::isspace(static_cast<unsigned char>(byte)) == 0) {
      line += std::iscntrl(static_cast<unsigned char>(byte)) != 0 ? '?' : byte;
    } else if (!line.ends_with(' ')) {
      line += ' ';
    }
  }
  return line;
}

std::string shortened(std::string_view text, std::size_t length) {
  if (length_of(text) <= length) return std::string(text);
  std::size_t end = 0;
  for (std::size_t kept = 0; kept + 3 < length || !starts_character(text[end]); ++end)
    kept += starts_character(text[end]) ? 1 : 0;
  return std::string(text.substr(0, end)) + "...";
}

std::string_view without_outer_parentheses(std::string_view text) {
  int depth = 0;
  for (std::size_t at = 0; at + 1 < text.size(); ++at) {
    depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
    if (depth == 0) return text;
  }
  return text.starts_with('(') && text.ends_with(')') ? text.substr(1, text.size() - 2) : text;
}

std::string counted(std::string_view count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == "1" ? "" : "s");
}

std::string counted(std::size_t count, std::string_view noun) { return counted(std::to_string(count), noun); }

std::string escaped_for_dot(std::string_view text) {
  std::string escaped;
  for (const char byte : text)
    escaped += byte == '&' ? "&amp;" : byte == '"' ? "\\\"" : byte == '\\' ? "\\\\" : std::string(1, byte);
  return escaped;
}

}  // namespace quia
