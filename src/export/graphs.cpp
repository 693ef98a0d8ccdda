#include "export/graphs.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace quia {

std::string export_aut(const Graph& graph, const std::vector<std::string>& labels) {
  std::vector<std::string> lines = labels;
  for (std::string& label : lines)
    std::ranges::replace_if(
        label, [](char byte) { return byte == '\n' || byte == '\r'; }, ' ');
  std::string text = fmt::format("des (0, {}, {})\n", graph.arc_count(), graph.size());
  for (StateId state = 0; state < graph.size(); ++state) {
    for (const Arc arc : graph.out(state))
      fmt::format_to(std::back_inserter(text), "({}, \"{}\", {})\n", state, lines[arc.label], arc.state);
  }
  return text;
}

std::string export_dot(const Graph& graph, const std::vector<std::string>& labels) {
  std::vector<std::string> quoted(labels.size());
  std::ranges::transform(labels, quoted.begin(), escaped_for_dot);
  std::string text = "digraph quia {\n  __start0 [label=\"\", shape=none];\n  __start0 -> s0;\n";
  for (StateId state = 0; state < graph.size(); ++state) {
    for (const Arc arc : graph.out(state))
      fmt::format_to(std::back_inserter(text), "  s{} -> s{} [label=\"{}\"];\n", state, arc.state, quoted[arc.label]);
  }
  return text + "}\n";
}

}  // namespace quia
