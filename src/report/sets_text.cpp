#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/layout.hpp"

namespace quia {
namespace {

using Rows = std::vector<std::vector<std::string>>;
using layout::indented;

std::string known(const std::string& count) { return count.empty() ? "unknown" : count; }

std::string labelled(const std::string& label, const std::string& text, const TextStyle& style) {
  const std::string gap = "\n" + std::string(length_of(label), ' ');
  return fmt::format(
      "{}{}\n", label,
      fmt::join(
          layout::paragraph(text, std::max<std::size_t>(style.width - std::min(style.width, length_of(label) + 4), 40)),
          gap));
}

std::string table_text(const StateTable& table, const TextStyle& style) {
  if (table.rows.empty() || table.signals.empty()) return {};
  Rows rows(1);
  for (const Signal& signal : table.signals) rows[0].push_back(on_one_line(signal.name));
  for (const std::vector<Value>& values : table.rows) {
    std::vector<std::string>& row = rows.emplace_back();
    for (const Value& value : values)
      row.push_back(table.signals[row.size()].kind != Signal::Kind::Switch ? to_text(value)
                    : std::get<bool>(value)                                ? "+"
                                                                           : "-");
  }
  return layout::table(rows, style) + (table.complete ? "" : "... (--full lists more, and --csv saves them)\n");
}

std::string selection_text(const StatesReport::Selection& set, const StatesReport& report, const TextStyle& style) {
  const auto line = [&](const char* kind, const std::string& count, const std::string& total,
                        const std::optional<StateSet>& states) {
    const std::string amount = fmt::format("{} of {} {}", known(count), known(total), kind);
    if (count.empty() || count == "0" || count == total) return amount + "\n";
    if (!states) return amount + "\n";
    return labelled(amount + (report.over.empty() ? ": " : ", with: "),
                    report.over.empty() || states->description != "TRUE" ? layout::states_text(*states) : "any values",
                    style);
  };
  std::string text = line("reachable", set.states, report.reachable, set.description);
  if (report.initial != report.reachable)
    text += line("initial", set.initial_states, report.initial, set.initial_description);
  if (set.table) text += table_text(*set.table, style);
  return fmt::format("\n{}\n{}", layout::inked(on_one_line(set.text), layout::Ink::Bold, style), indented(text, 2));
}

std::string attractors_text(const StatesReport& report, const TextStyle& style) {
  std::string text;
  for (std::size_t number = 0; const auto& [states, basin, exclusive_basin] : report.first_attractors) {
    text += labelled(fmt::format("Attractor {}, {}: ", ++number, counted(states.count, "state")),
                     layout::states_text(states), style);
    if (!exclusive_basin.empty())
      text +=
          fmt::format("  basin: {} can reach it, and {} of them no other\n", counted(basin, "state"), exclusive_basin);
  }
  return text.empty() ? text : "\n" + text;
}

std::string components_text(const ComponentGraph& graph, const TextStyle& style) {
  Rows nodes{{"component", "states", "kind"}};
  for (const std::string& formula : graph.formulas) nodes[0].push_back(on_one_line(formula));
  nodes[0].emplace_back("constant");
  for (const ComponentGraph::Node& node : graph.nodes) {
    std::vector<const char*> kinds;
    for (const auto& [has, name] :
         {std::pair(node.has_initial, "initial"), {node.has_dead, "dead"}, {node.is_cycle, "SCC"}}) {
      if (has) kinds.push_back(name);
    }
    nodes.push_back({std::to_string(node.number), node.states.count, fmt::to_string(fmt::join(kinds, ", "))});
    for (const auto extent : node.satisfies) nodes.back().emplace_back(layout::extent_name(extent));
    nodes.back().push_back(style.full ? node.constants : shortened(node.constants, style.width / 2));
  }
  std::string text = graph.nodes.empty() ? "" : "\n" + layout::table(nodes, style);
  Rows edges{{"from", "to", "by"}};
  for (const auto& [from, to, events] : graph.edges) {
    std::vector<std::string> names(events.size());
    std::ranges::transform(events, names.begin(), layout::mover_text);
    for (bool first = true; const std::string& line : layout::wrapped(names, ", ", style.width * 3 / 4)) {
      edges.push_back({first ? std::to_string(from) : "", first ? std::to_string(to) : "", line});
      first = false;
    }
  }
  if (!graph.edges.empty()) text += "\n" + layout::table(edges, style);
  std::vector<std::string> paths;
  for (const auto& path : graph.impossible_paths) paths.push_back(fmt::to_string(fmt::join(path, "->")));
  return paths.empty() ? text
                       : text + "\n" + labelled("No run can follow: ", fmt::to_string(fmt::join(paths, ", ")), style);
}

/// A text that a spreadsheet would take for a formula gets an apostrophe.
std::string csv_cell(const std::string& text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char byte : text) cell += byte == '"' ? "\"\"" : std::string(1, byte);
  return cell.find_first_of("\",\n\r") == std::string::npos ? cell : '"' + cell + '"';
}

}  // namespace

std::string to_text(const StatesReport& report, const TextStyle& style) {
  std::string text =
      fmt::format("reachable states  {}\ninitial states    {}\n", known(report.reachable), known(report.initial));
  // A timed model has no such count: whether a state is dead depends on its clocks.
  if (!report.dead.empty() || !report.reason.empty()) text += fmt::format("dead ends         {}\n", known(report.dead));
  if (!report.attractors.empty()) text += fmt::format("attractors        {}\n", report.attractors);
  if (report.table) text += "\n" + table_text(*report.table, style);
  for (const auto& set : report.sets) text += selection_text(set, report, style);
  text += attractors_text(report, style);
  if (report.components) text += components_text(*report.components, style);
  return report.reason.empty() ? text : fmt::format("{}\nIncomplete: {}\n", text, report.reason);
}

std::string to_csv(const StateTable& table) {
  std::vector<std::string> cells;
  for (const Signal& signal : table.signals) cells.push_back(csv_cell(signal.name));
  std::string text = fmt::format("{}\r\n", fmt::join(cells, ","));
  for (const std::vector<Value>& row : table.rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const bool* truth = std::get_if<bool>(&row[column]);
      cells[column] =
          truth != nullptr ? (*truth ? "1" : "0")
          : table.signals[column].kind != Signal::Kind::Number && std::holds_alternative<std::string>(row[column])
              ? csv_cell(to_text(row[column]))
              : to_text(row[column]);
    }
    text += fmt::format("{}\r\n", fmt::join(cells, ","));
  }
  return text;
}

}  // namespace quia
