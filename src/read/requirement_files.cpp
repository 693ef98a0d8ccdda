#include "read/requirement_files.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "read/requirement_sheets.hpp"

namespace quia {
namespace {

/// A `#` that touches a name is part of it, and what stands in braces is in the model's language.
std::string_view without_comment(std::string_view line) {
  int depth = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    depth = std::max(0, depth + (line[at] == '{' ? 1 : line[at] == '}' ? -1 : 0));
    const std::string_view mark = line.substr(at, 2);
    if (depth == 0 && (mark == "//" || mark == " #" || mark == "\t#")) return line.substr(0, at);
  }
  return line;
}

/// What stands before the first colon, unless that colon belongs to the property.
std::string_view name_in(std::string_view line) {
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos) return {};
  const std::string_view name = without_blanks(line.substr(0, colon));
  const std::string_view rest = line.substr(colon);
  const bool is_case = name.find("case ") != std::string_view::npos && rest.find("esac") != std::string_view::npos;
  const bool is_query = name == "sup" || name == "inf" || name == "bounds";
  return can_be_name(name) && !is_case && !is_query && !rest.starts_with("::") && !rest.starts_with(":=") ? name : "";
}

}  // namespace

std::vector<ListedRequirement> split_requirement_file(Sources& sources, Span file) {
  const std::string_view text = sources.text(file);
  const std::string extension = extension_of(sources.name(file));
  if (text.find('\0') != std::string_view::npos)
    throw InputError({}, sources.name(file) + " is not UTF-8 text", "save it as UTF-8 text, or as CSV UTF-8");
  // mCRL2 keeps one formula in a file.
  if (extension == "mcf") return {{"", file}};
  if (extension == "csv" || extension == "tsv") return split_requirement_sheet(sources, file);
  std::vector<ListedRequirement> listed;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    std::string_view line = without_blanks(without_comment(text.substr(start, end - start)));
    if (line.empty() || line.starts_with('#') || line.starts_with("--")) continue;
    const std::string_view name = name_in(line);
    if (!name.empty()) line = without_blanks(line.substr(line.find(':') + 1));
    listed.push_back({std::string(name), span_of(line, sources, file)});
  }
  return listed;
}

}  // namespace quia
