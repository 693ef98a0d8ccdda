#include "named_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "quia/output.hpp"

namespace quia::serve {

namespace fs = std::filesystem;

NamedFiles::NamedFiles(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    const File file{fs::path(path).filename(), path};
    read(file);
    if (std::ranges::count(files_, file.name, &File::name) > 0)
      throw Error({.message = fmt::format("two of the files are called {}", file.name)});
    files_.push_back(file);
  }
}

std::string NamedFiles::read(const File& file) {
  std::error_code ignored;
  if (fs::exists(file.path, ignored) && !fs::is_regular_file(file.path, ignored))
    throw Error({.message = fmt::format("cannot read {}: it is not a plain file", file.path)});
  const std::ifstream input(file.path, std::ios::binary);
  if (!input) throw Error({.message = fmt::format("cannot read {}: {}", file.path, std::strerror(errno))});
  std::ostringstream bytes;
  bytes << input.rdbuf();
  return std::move(bytes).str();
}

void NamedFiles::save(const std::string& name, const std::string& text, const std::string& before) {
  const std::scoped_lock guard(saving_);
  const auto file = std::ranges::find(files_, name, &File::name);
  if (file == files_.end()) throw Error({.message = fmt::format("{} was not named on the command line", name)});
  if (read(*file) != before) {
    throw Error({.message = fmt::format("{} has changed on the disk, or is not UTF-8, so it was left alone", name),
                 .hint = "reload the page to see both versions, or download yours"});
  }
  save_text(text, file->path);
}

}  // namespace quia::serve
