#include "quia/inputs.hpp"

#include "base/files.hpp"

namespace quia {

std::vector<std::string> files_read_by(const std::function<void()>& job) {
  std::vector<std::string> paths;
  watch_files([&](const std::string& path) { paths.push_back(path); }, job);
  return paths;
}

}  // namespace quia
