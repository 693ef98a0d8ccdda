#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <random>

#include "quia/model.hpp"
#include "quia/output.hpp"

namespace quia::test {

using testing::HasSubstr;
using testing::Not;

/// A model whose text follows `MODULE main`, on line 1.
Model smv(const std::string& body, const LoadOptions& options = {});
/// A letter for each property: T holds, F fails, E is in error, ? is unknown. A computed value stands in brackets.
std::string letters(const CheckReport& report);
std::string verdicts(const std::string& body, const std::vector<std::string>& properties = {});
/// "line:column: message [hint]" of the first error, in the model or in a property.
std::string first_error(const std::function<CheckReport()>& check);
std::string refusal(const std::string& body, const std::vector<std::string>& properties = {});
/// The values that a variable takes along a trace, separated by spaces.
std::string history(const Trace& trace, const std::string& variable);
std::string example(const std::string& name);

/// Draws the same numbers on every platform.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}
  int below(std::size_t bound) { return static_cast<int>(engine_() % bound); }
  bool one_in(std::size_t bound) { return below(bound) == 0; }
  template <class T>
  T any_of(const std::vector<T>& items) {
    return items[below(items.size())];
  }

 private:
  std::mt19937_64 engine_;
};

/// How many seeds a random test tries: `usual`, times the environment's QUIA_TEST_EFFORT.
int seeds(int usual);

/// A folder that is removed with the object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { std::filesystem::remove_all(root_); }

  [[nodiscard]] std::string path(const std::string& name) const { return root_ / name; }
  std::string write(const std::string& name, const std::string& text) const;  // NOLINT(modernize-use-nodiscard)
  [[nodiscard]] std::string read(const std::string& name) const;

 private:
  std::filesystem::path root_;
};

struct Finished {
  int status;
  std::string out;
  std::string err;
};
/// Runs a shell command in the folder, with the built program on the path.
Finished shell(const std::string& command, const Scratch& folder);

}  // namespace quia::test
