#pragma once

/// What `Model::automata` answers, as plain data: timed automata as their file gives them.

#include <optional>
#include <string>
#include <vector>

namespace quia {

/// A template, or a process of a language that has no templates.
struct TimedAutomaton {
  /// In the editor's pixels, with y growing downwards.
  struct Point {
    int x = 0;
    int y = 0;
  };
  /// Text as it was written, which may be empty or have several lines. Its place is that of its top left corner.
  struct Label {
    std::string text;
    std::optional<Point> at;
  };
  struct Location {
    /// What traces call it. One that the file leaves unnamed has an empty `name`, and goes by its id.
    std::string id;
    Label name;
    Label invariant;
    std::optional<Point> at;
    bool initial = false;
    bool urgent = false;
    bool committed = false;
    bool branch_point = false;
  };
  struct Edge {
    std::size_t from = 0;
    std::size_t to = 0;
    Label select;
    Label guard;
    Label sync;
    Label update;
    /// The corners that it passes through.
    std::vector<Point> nails;
  };

  std::string name;
  std::string parameters;
  /// Its instances.
  std::vector<std::string> processes;
  std::vector<Location> locations;
  std::vector<Edge> edges;
};

}  // namespace quia
