#include "base/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <array>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include "base/descriptor.hpp"
#include "base/given_files.hpp"
#include "base/scoped.hpp"

namespace quia {
namespace {

namespace fs = std::filesystem;

thread_local const GivenFiles::Texts* given = nullptr;
thread_local const std::function<void(const std::string&)>* watcher = nullptr;

/// The draft's name is random, since threads share a process number, and so may the nodes of a cluster.
void replace(const fs::path& target, std::string_view bytes, const struct stat* old) {
  if (old != nullptr) checked(access(target.c_str(), W_OK));
  std::random_device random;
  const fs::path draft = target.parent_path() / fmt::format(".quia-{:x}{:x}.tmp", random(), random());
  Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE));
  try {
    if (old != nullptr) fchmod(file.number(), old->st_mode & ACCESSPERMS);
    file.write(bytes);
    checked(fdatasync(file.number()));
    file.close();
    checked(rename(draft.c_str(), target.c_str()));
  } catch (const std::system_error&) {
    unlink(draft.c_str());
    throw;
  }
}

}  // namespace

GivenFiles::GivenFiles(const Texts& texts) : before_(std::exchange(given, &texts)) {}
GivenFiles::~GivenFiles() { given = before_; }

void watch_files(const std::function<void(const std::string&)>& seen, const std::function<void()>& job) {
  const Scoped watching(watcher, &seen);
  job();
}

std::unique_ptr<std::istream> open_file(const std::string& path, Span named_at) {
  if (given != nullptr) {
    const auto found = given->find(fs::path(path).filename());
    if (found == given->end())
      throw InputError(named_at, fmt::format("the file {} is not open", path), "open it beside the model");
    return std::make_unique<std::istringstream>(found->second);
  }
  if (watcher != nullptr) (*watcher)(path);
  if (std::error_code ignored; fs::is_directory(path, ignored))
    throw InputError(named_at, fmt::format("cannot read {}: it is a folder", path));
  auto file = std::make_unique<std::ifstream>(path, std::ios::binary);
  if (!*file) throw InputError(named_at, fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  return file;
}

std::string read_all(std::istream& input, const std::string& name, Budget& budget) {
  constexpr std::size_t small = 1 << 20;
  std::string bytes;
  const auto make_room = [&](std::size_t size) {
    if (size >= UINT32_MAX) throw InputError({}, name + " is larger than 4 GB");
    if (size <= bytes.capacity()) return;
    if (size > small) budget.require_room(size);
    bytes.reserve(size);
  };
  // Of a regular file, this is its size.
  make_room(std::max<std::streamsize>(input.rdbuf()->in_avail(), 0));
  for (std::array<char, 1 << 14> piece{}; input.read(piece.data(), piece.size()).gcount() > 0;) {
    budget.spend(input.gcount() / 16);
    make_room(bytes.size() + input.gcount());
    bytes.append(piece.data(), input.gcount());
  }
  if (input.bad()) throw InputError({}, fmt::format("cannot read {}: {}", name, std::strerror(errno)));
  return bytes;
}

std::string read_file(const std::string& path, Budget& budget, Span named_at) {
  return read_all(*open_file(path, named_at), path, budget);
}

std::string read_file(const std::string& path, Span named_at) {
  Budget whole_machine;
  return read_file(path, whole_machine, named_at);
}

void write_file(const std::string& path, std::string_view bytes) {
  try {
    struct stat old {};
    const bool exists = stat(path.c_str(), &old) == 0;
    // A device or a pipe cannot be replaced, only written to. A link stays a link.
    if (exists && !S_ISREG(old.st_mode)) return Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC)).write(bytes);
    replace(fs::weakly_canonical(path), bytes, exists ? &old : nullptr);
  } catch (const std::system_error& failure) {
    throw InputError({}, fmt::format("cannot write {}: {}", path, failure.code().message()));
  }
}

std::string extension_of(const std::string& path) {
  std::string extension = fs::path(path).extension().string();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension.empty() ? extension : extension.substr(1);
}

}  // namespace quia
