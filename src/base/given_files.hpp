#pragma once

#include <map>
#include <string>

namespace quia {

/// While one lives, its thread reads these texts, by name, and nothing from the disk.
class GivenFiles {
 public:
  using Texts = std::map<std::string, std::string>;

  explicit GivenFiles(const Texts& texts);
  GivenFiles(const GivenFiles&) = delete;
  GivenFiles& operator=(const GivenFiles&) = delete;
  ~GivenFiles();

 private:
  const Texts* before_;
};

}  // namespace quia
