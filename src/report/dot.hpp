#pragma once

#include <string>
#include <vector>

/// What all pictures share.
namespace quia::dot {

constexpr const char* accent = "#c0392b";
constexpr const char* accent_fill = "#fdecea";
constexpr const char* ink = "#2c3e50";
constexpr const char* fill = "#eaf2fb";
constexpr const char* faint = "#9aa0a6";
constexpr const char* faint_fill = "#f5f5f5";

constexpr std::size_t longest_line = 200;

/// One line, cut short, in characters that Graphviz can put into an SVG file.
std::string legible(const std::string& line);
/// One line of a quoted label.
std::string escaped_line(const std::string& line);
/// A quoted label that shows these lines exactly as they are.
std::string label(const std::vector<std::string>& lines);
/// An arrow from a dot, which marks an initial state.
std::string entry_arrow(const std::string& node);
/// Opens a digraph, with quia's look.
std::string header(const std::string& title);

}  // namespace quia::dot
