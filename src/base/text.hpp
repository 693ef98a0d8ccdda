#pragma once

#include <string>
#include <string_view>

namespace quia {

/// The number of characters in UTF-8 text.
std::size_t length_of(std::string_view text);
std::string_view trimmed(std::string_view text);
/// Each run of white space becomes one space, and other control characters become `?`, so that it is safe to print.
std::string on_one_line(std::string_view text);
/// At most `length` characters, with "..." in place of the end.
std::string shortened(std::string_view text, std::size_t length);
std::string_view without_outer_parentheses(std::string_view text);
/// For a quoted label, in which Graphviz reads backslash escapes and HTML entities.
std::string escaped_for_dot(std::string_view text);
/// "1 state", "2 states".
std::string counted(std::string_view count, std::string_view noun);
std::string counted(std::size_t count, std::string_view noun);

}  // namespace quia
