#pragma once

#include <string>

namespace quia {

/// Bytes that are not UTF-8 become U+FFFD.
std::string as_utf8(std::string bytes);
/// Bytes that are not UTF-8 are taken for Latin-1, as Graphviz takes them.
std::string with_latin_mended(const std::string& bytes);
/// UTF-8, with `?` for what XML 1.0 cannot hold even escaped: most control characters, U+FFFE and U+FFFF.
std::string in_xml_characters(const std::string& bytes);
/// The same, for an element or a quoted attribute.
std::string escaped_for_xml(const std::string& bytes);

}  // namespace quia
