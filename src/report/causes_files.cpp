/// Causes and fault trees as pictures, and in other tools' formats.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "export/graphs.hpp"
#include "quia/output.hpp"
#include "report/dot.hpp"
#include "report/layout.hpp"
#include "report/stories.hpp"

namespace quia {
namespace {

constexpr std::size_t box_width = 36;

std::string cause_dot(const Cause& cause, std::size_t number, const std::string& heading) {
  constexpr std::size_t most_drawn = 70;
  constexpr std::size_t most_exceptions = 4;
  const std::vector<std::size_t> places = stories::shown(cause, cause.events.size() <= most_drawn);
  std::vector<std::string> title = layout::paragraph(heading, box_width);
  if (cause.from) title.push_back(shortened("from " + layout::states_text(*cause.from), box_width));
  std::string text =
      fmt::format("  subgraph cluster_{} {{\n  graph [label={}, fontsize=11, color=\"{}\", style=rounded];\n", number,
                  dot::label(title), dot::faint);
  for (const std::size_t place : places) {
    const bool decides = std::ranges::binary_search(cause.deciding, place);
    text += fmt::format(
        "  c{}_{} [label={}{}];\n", number, place,
        dot::label(layout::paragraph(stories::occurrence(cause, place), box_width)),
        decides ? fmt::format(R"(, color="{}", fillcolor="{}", penwidth=2)", dot::accent, dot::accent_fill) : "");
  }
  for (const auto& [first, second] : stories::order_among(cause, places))
    text += fmt::format("  c{0}_{1} -> c{0}_{2};\n", number, first, second);
  std::vector<std::string> lines;
  for (const std::string& each : stories::exceptions(cause, false))
    lines.push_back(shortened("unless " + each, 2 * box_width));
  lines = layout::at_most(most_exceptions, std::move(lines));
  if (!lines.empty())
    text += fmt::format("  n{0} [label={1}, shape=plaintext, style=\"\", fontsize=10];\n", number, dot::label(lines));
  for (const std::size_t place : lines.empty() ? std::vector<std::size_t>{} : places)
    text += fmt::format("  c{0}_{1} -> n{0} [style=invis, weight=0];\n", number, place);
  return text + "  }\n";
}

std::set<std::string> faults_in(const EventSets& cut_sets) {
  std::set<std::string> faults;
  for (const EventNames& set : cut_sets.sets) faults.insert(set.begin(), set.end());
  return faults;
}

std::string xml_label(const std::string& text) {
  const std::string escaped = escaped_for_xml(on_one_line(text));
  return trimmed(escaped).empty() ? "" : "<label>" + escaped + "</label>";
}

/// A connective needs two operands or more.
std::string xml_gate(const char* connective, const std::vector<std::string>& operands) {
  return operands.size() == 1 ? operands.front() : fmt::format("<{0}>{1}</{0}>", connective, fmt::join(operands, ""));
}

}  // namespace

std::string to_dot(const Explanation& explanation) {
  constexpr std::size_t most_drawn = 12;
  const std::vector<stories::Family> families = stories::families(explanation.causes, explanation.causes.size() <= 4);
  const bool is_cut = families.size() > most_drawn || !explanation.incomplete.empty();
  std::string text = dot::header(
      fmt::format("{} of {}",
                  families.empty() ? "No causes"
                  : is_cut         ? "The first causes"
                                   : "The causes",
                  explanation.verdict ? "the failure of " + explanation.verdict->text : explanation.effect));
  for (std::size_t i = 0; i < std::min(families.size(), most_drawn); ++i)
    text += cause_dot(explanation.causes[families[i].members.front()], i,
                      families[i].heading + (families[i].members.size() > 1 ? ". This is the first." : ""));
  return text + "}\n";
}

std::string to_dot(const EventSets& cut_sets, const std::string& effect) {
  constexpr std::size_t most_drawn = 40;
  std::string text =
      dot::header(cut_sets.complete && cut_sets.sets.size() <= most_drawn ? ""
                                                                          : "Only the smallest cut sets are drawn.") +
      "  edge [arrowhead=none];\n";
  text += fmt::format("  top [label={}, style=filled, color=\"{}\", fillcolor=\"{}\"];\n",
                      dot::label(layout::paragraph(effect, box_width)), dot::accent, dot::accent_fill);
  const auto child = [&](const std::string& parent, const std::string& name, const std::string& label,
                         const char* shape) {
    text += fmt::format("  {0} [label={1}, shape={2}, style=filled];\n  {3} -> {0};\n", name,
                        dot::label(layout::paragraph(label, box_width / 2)), shape, parent);
    return name;
  };
  const std::string above = cut_sets.sets.size() > 1 ? child("top", "any", "OR", "triangle") : "top";
  if (cut_sets.sets.empty()) child(above, "never", "cannot happen", "house");
  for (std::size_t i = 0; i < std::min(cut_sets.sets.size(), most_drawn); ++i) {
    const EventNames& set = cut_sets.sets[i];
    const std::string gate = set.size() > 1 ? child(above, fmt::format("all{}", i), "AND", "trapezium") : above;
    if (set.empty()) child(gate, "always", "needs no fault", "house");
    for (std::size_t j = 0; j < set.size(); ++j) child(gate, fmt::format("fault{}_{}", i, j), set[j], "ellipse");
  }
  return text + "}\n";
}

std::string to_open_psa(const EventSets& cut_sets, const std::string& effect) {
  // The format's names are identifiers, so any other name is kept as a label.
  std::map<std::string, std::string> names;
  std::set<std::string> taken{"top"};
  std::string events;
  for (const std::string& fault : faults_in(cut_sets)) {
    std::string name = fault;
    std::ranges::replace_if(
        name, [](char byte) { return std::isalnum(static_cast<unsigned char>(byte)) == 0; }, '_');
    if (name.empty() || std::isdigit(static_cast<unsigned char>(name.front())) != 0 || name.starts_with("cut_set_"))
      name.insert(0, 1, '_');
    while (!taken.insert(name).second) name += '_';
    events += fmt::format("    <define-basic-event name=\"{}\">{}</define-basic-event>\n", names[fault] = name,
                          xml_label(fault));
  }
  std::string gates;
  std::vector<std::string> alternatives;
  for (const EventNames& set : cut_sets.sets) {
    std::vector<std::string> operands;
    for (const std::string& fault : set) operands.push_back(fmt::format("<basic-event name=\"{}\"/>", names[fault]));
    if (set.empty()) operands = {"<constant value=\"true\"/>"};
    alternatives.push_back(fmt::format("<gate name=\"cut_set_{}\"/>", alternatives.size() + 1));
    gates += fmt::format("    <define-gate name=\"cut_set_{}\">{}</define-gate>\n", alternatives.size(),
                         xml_gate("and", operands));
  }
  if (alternatives.empty()) alternatives = {"<constant value=\"false\"/>"};
  return fmt::format(
      "<?xml version=\"1.0\"?>\n<opsa-mef>\n  <define-fault-tree name=\"quia\">\n    <define-gate "
      "name=\"top\">{}{}</define-gate>\n{}{}  </define-fault-tree>\n</opsa-mef>\n",
      xml_label(effect), xml_gate("or", alternatives), gates, events);
}

std::string to_aut(const StateGraph& graph) {
  if (std::ranges::count(graph.nodes, true, &StateGraph::Node::initial) > 1)
    throw Error({.message = "an .aut file has one initial state, and this graph has several",
                 .hint = "choose one with --init"});
  std::vector<std::string> labels;
  LargeVector<Arc> arcs;
  LargeVector<StateId> sources;
  for (const StateGraph::Edge& edge : graph.edges) {
    for (const std::string& event : edge.events) {
      arcs.push_back({static_cast<LabelId>(labels.size()), static_cast<StateId>(edge.to)});
      labels.push_back(event);
      sources.push_back(static_cast<StateId>(edge.from));
    }
  }
  Budget unlimited;
  return export_aut({static_cast<StateId>(graph.nodes.size()), std::move(arcs), std::move(sources), unlimited}, labels);
}

}  // namespace quia
