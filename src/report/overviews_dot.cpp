#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/dot.hpp"
#include "report/layout.hpp"

namespace quia {
namespace {

constexpr std::size_t summary_width = 34;
constexpr std::size_t most_edge_lines = 4;

std::vector<std::string> node_lines(const ComponentGraph& graph, const ComponentGraph::Node& node) {
  std::vector<std::string> lines{fmt::format("#{}: {}", node.number, counted(node.states.count, "state"))};
  for (std::size_t i = 0; i < graph.formulas.size(); ++i) {
    if (node.satisfies[i] == ComponentGraph::Extent::Some) continue;
    lines.push_back((node.satisfies[i] == ComponentGraph::Extent::All ? "yes: " : "no: ") +
                    shortened(graph.formulas[i], summary_width));
  }
  if (!node.constants.empty())
    std::ranges::copy(layout::paragraph(shortened(node.constants, 3 * summary_width), summary_width),
                      std::back_inserter(lines));
  return lines;
}

}  // namespace

std::string to_dot(const ComponentGraph& graph) {
  std::string text = dot::header(
      graph.impossible_paths.empty() ? "" : "A run that takes a dashed edge cannot go on to where its label says.");
  for (const ComponentGraph::Node& node : graph.nodes) {
    const std::string look = node.has_dead ? fmt::format(R"(, style=filled, peripheries=2, color="{}", fillcolor="{}")",
                                                         dot::accent, dot::accent_fill)
                             : node.is_cycle ? R"(, shape=ellipse, fillcolor="#e8f6ec", margin=0)"
                                             : "";
    text += fmt::format("  c{} [label={}{}];\n", node.number, dot::label(node_lines(graph, node)), look);
    if (node.has_initial) text += dot::entry_arrow(fmt::format("c{}", node.number));
  }
  for (const auto& [from, to, events] : graph.edges) {
    std::vector<std::string> names(events.size());
    std::ranges::transform(events, names.begin(), layout::mover_text);
    std::vector<std::string> lines = layout::wrapped(names, ", ", summary_width * 2 / 3);
    if (lines.size() > most_edge_lines) {
      lines.resize(most_edge_lines);
      lines.back() = fmt::format("... {} in all", names.size());
    }
    std::vector<std::size_t> barred;
    for (const auto& [first, second, third] : graph.impossible_paths) {
      if (first == from && second == to) barred.push_back(third);
    }
    if (!barred.empty()) lines.push_back(fmt::format("not on to #{}", fmt::join(barred, ", #")));
    for (std::string& line : lines) line = fmt::format(" {} ", line);
    text += fmt::format("  c{} -> c{} [label={}{}];\n", from, to, dot::label(lines),
                        barred.empty() ? "" : ", style=dashed");
  }
  return text + "}\n";
}

std::string to_dot(const InfluenceGraph& graph) {
  std::string text = dot::header("");
  for (std::size_t id = 0; id < graph.signals.size(); ++id) {
    std::vector<std::string> lines{graph.signals[id].name};
    if (!graph.signals[id].description.empty())
      lines.push_back(shortened(graph.signals[id].description, summary_width * 2 / 3));
    text += fmt::format("  v{} [label={}];\n", id, dot::label(lines));
  }
  for (const auto& [from, to, sign] : graph.edges) {
    const bool negative = sign == InfluenceGraph::Sign::Negative;
    const bool mixed = sign == InfluenceGraph::Sign::Mixed;
    text += fmt::format("  v{} -> v{} [color=\"{}\", arrowhead={}];\n", from, to,
                        mixed      ? dot::faint
                        : negative ? dot::accent
                                   : "#1e8449",
                        mixed      ? "dot"
                        : negative ? "tee"
                                   : "normal");
  }
  return text + "}\n";
}

}  // namespace quia
