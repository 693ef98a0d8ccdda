#pragma once

#include <mutex>

#include "batch/records.hpp"

namespace quia::batch {

/// The folder of results. A result is one file under its task's key, so a check that ran twice still counts once.
/// Any thread may call it.
class Store {
 public:
  explicit Store(std::string folder) : folder_(std::move(folder)) {}

  /// Fills the check from its saved result, if there is one that running it again could not better.
  bool load(const Task& task, Check& check, Check::Stage stage);
  void save(const Record& record) const;
  void drop(const Task& task) const;
  /// What the file held when this was first asked.
  std::string digest(const std::string& path);

 private:
  [[nodiscard]] std::string path_of(const Task& task, const char* ending) const;

  std::string folder_;
  std::mutex mutex_;
  std::map<std::string, std::string> digests_;
};

/// Reading and writing whole files, with public errors.
std::string text_in(const std::string& path);
void make_folder(const std::string& path);

}  // namespace quia::batch
