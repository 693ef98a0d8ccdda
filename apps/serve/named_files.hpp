#pragma once

#include <mutex>
#include <string>
#include <vector>

namespace quia::serve {

/// The files on the command line: the only ones that the server reads or writes. The page knows them by name alone.
class NamedFiles {
 public:
  struct File {
    std::string name;
    std::string path;
  };

  /// Throws Error if one cannot be read, or two have the same name.
  explicit NamedFiles(const std::vector<std::string>& paths);

  [[nodiscard]] const std::vector<File>& all() const { return files_; }
  /// Throws Error.
  static std::string read(const File& file);
  /// Throws Error unless the file still holds what it held `before`, so that another editor's work is not lost.
  void save(const std::string& name, const std::string& text, const std::string& before);

 private:
  std::vector<File> files_;
  std::mutex saving_;
};

}  // namespace quia::serve
