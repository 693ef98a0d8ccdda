#include "read/requirement_files.hpp"

#include <algorithm>

#include "base/files.hpp"

namespace quia {

std::vector<ListedRequirement> split_requirement_file(Sources& sources, Span file) {
  constexpr std::string_view blanks = " \t\r";
  const std::string_view text = sources.text(file);
  std::vector<ListedRequirement> listed;
  // mCRL2 keeps one formula in a file.
  if (extension_of(sources.name(file)) == "mcf") return {{"", file}};
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    std::string_view line = text.substr(start, end - start);
    // A `#` that touches a name is part of it.
    for (const std::string_view mark : {"//", " #", "\t#"}) line = line.substr(0, line.find(mark));
    line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
    line = line.substr(0, line.find_last_not_of(blanks) + 1);
    if (line.empty() || line.starts_with('#') || line.starts_with("--")) continue;

    std::string_view name = line.substr(0, line.find_first_of(" \t:(?[{\""));
    const std::string_view rest = line.substr(std::min(line.find_first_not_of(blanks, name.size()), line.size()));
    if (rest.starts_with(':') && !rest.starts_with("::") && name != "sup" && name != "inf" && name != "bounds") {
      line = rest.substr(std::min(rest.find_first_not_of(blanks, 1), rest.size()));
    } else {
      name = {};
    }
    const auto begin = static_cast<std::uint32_t>(file.begin + (line.data() - text.data()));
    listed.push_back({std::string(name), {file.source, begin, begin + static_cast<std::uint32_t>(line.size())}});
  }
  return listed;
}

}  // namespace quia
