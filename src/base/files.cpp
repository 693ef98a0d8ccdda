#include "base/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <utility>

#include "base/given_files.hpp"

namespace quia {

namespace fs = std::filesystem;

namespace {

thread_local const GivenFiles::Texts* given = nullptr;

}  // namespace

GivenFiles::GivenFiles(const Texts& texts) : before_(std::exchange(given, &texts)) {}
GivenFiles::~GivenFiles() { given = before_; }

std::unique_ptr<std::istream> open_file(const std::string& path, Span named_at) {
  if (given != nullptr) {
    const auto found = given->find(fs::path(path).filename());
    if (found == given->end())
      throw InputError(named_at, fmt::format("the file {} is not open", path), "open it beside the model");
    return std::make_unique<std::istringstream>(found->second);
  }
  if (fs::is_directory(path)) throw InputError(named_at, fmt::format("cannot read {}: it is a folder", path));
  auto file = std::make_unique<std::ifstream>(path, std::ios::binary);
  if (!*file) throw InputError(named_at, fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  return file;
}

std::string read_all(std::istream& input) {
  std::ostringstream bytes;
  bytes << input.rdbuf();
  return std::move(bytes).str();
}

std::string read_file(const std::string& path, Span named_at) { return read_all(*open_file(path, named_at)); }

void write_file(const std::string& path, std::string_view bytes) {
  // A device or a pipe cannot be replaced, only written to. A link stays a link.
  const bool in_place = fs::exists(path) && !fs::is_regular_file(path);
  const fs::path target = in_place ? fs::path(path) : fs::weakly_canonical(path);
  const std::string draft = in_place ? path : fmt::format("{}.{}.tmp", target.string(), getpid());
  std::ofstream file(draft, std::ios::binary);
  file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  file.close();
  if (file && (in_place || std::rename(draft.c_str(), target.c_str()) == 0)) return;
  const std::string reason = std::strerror(errno);
  if (!in_place) unlink(draft.c_str());
  throw InputError({}, fmt::format("cannot write {}: {}", path, reason));
}

std::string extension_of(const std::string& path) {
  std::string extension = fs::path(path).extension().string();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension.empty() ? extension : extension.substr(1);
}

}  // namespace quia
