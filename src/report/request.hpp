#pragma once

#include <map>

#include "quia/model.hpp"

/// What the workbench is asked, as plain data. docs/workbench.md gives the JSON.
namespace quia::workbench {

/// A sentence in the making. With no pattern, it is a condition.
struct Draft {
  std::string condition;
  std::string pattern;
  std::size_t scope = 0;
  /// Those with the same letter are in the order of their chain.
  std::vector<Draft> slots;
  /// Of the slot that it fills.
  char letter = 0;
  std::int64_t low = 0;
  std::optional<std::int64_t> high;
  std::int64_t count = 1;
};

/// All that decides what a model is.
struct ModelText {
  std::string name;
  std::string text;
  /// Those that it may include or import, by name.
  std::map<std::string, std::string> files;
  std::vector<std::pair<std::string, std::string>> definitions;
  std::string initial;
  std::vector<std::string> switched_off;
  std::string process;
  bool compact = false;
  bool synchronous = false;

  bool operator==(const ModelText&) const = default;
};

struct Request {
  std::string ask;
  std::optional<ModelText> model;
  /// It names no files.
  Questions questions;
  /// The text of a file of properties.
  std::optional<std::string> requirements;
  Draft draft;
  std::string formula;
  std::string title;
  std::optional<std::size_t> depth;
  std::vector<Cut> cuts;
  std::vector<std::size_t> choices;
  std::optional<Trace> trace;
};

/// Throws Error.
Request parse_request(const std::string& text);

}  // namespace quia::workbench
