#include "report/dot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "report/layout.hpp"
#include "report/timed.hpp"

namespace quia {
namespace dot {

std::string legible(const std::string& line) {
  return shortened(in_xml_characters(with_latin_mended(on_one_line(line))), longest_line);
}

std::string escaped_line(const std::string& line) { return escaped_for_dot(legible(line)); }

std::string label(const std::vector<std::string>& lines) {
  std::string text = "\"";
  for (const std::string& line : lines) {
    if (&line != lines.data()) text += "\\n";
    text += escaped_line(line);
  }
  return text + "\"";
}

std::string header(const std::string& title) {
  return fmt::format(
      "digraph quia {{\n"
      "  graph [fontname=Helvetica, fontsize=13, labelloc=t, label={0}, rankdir=TB, nodesep=0.3, ranksep=0.35, "
      "pad=0.15];\n"
      "  node [fontname=Helvetica, fontsize=11, shape=box, style=\"rounded,filled\", color=\"{1}\", fillcolor=\"{2}\", "
      "margin=\"0.12,0.06\"];\n"
      "  edge [fontname=Helvetica, fontsize=10, color=\"{1}\", fontcolor=\"{1}\", arrowsize=0.7];\n",
      label({title}), ink, fill);
}

std::string entry_arrow(const std::string& node) {
  return fmt::format("  start_{0} [shape=point, width=0.06];\n  start_{0} -> {0};\n", node);
}

}  // namespace dot

namespace {

constexpr std::size_t label_width = 32;
constexpr std::size_t most_label_lines = 14;
constexpr std::size_t most_steps_drawn = 200;

std::string short_setting(const Signal& signal, const Value& value) {
  if (signal.kind == Signal::Kind::Switch) return layout::setting_text(signal, value);
  if (signal.kind == Signal::Kind::State) return to_text(value);
  const bool* truth = std::get_if<bool>(&value);
  return truth != nullptr ? (*truth ? "" : "¬") + signal.name : signal.name + "=" + to_text(value);
}

std::vector<std::string> lines_of(const std::vector<std::string>& items) {
  return layout::at_most(most_label_lines, layout::wrapped(items, ", ", label_width));
}

void require_readable(const Trace& trace) {
  if (trace.steps.size() > most_steps_drawn) {
    throw Error({.message = fmt::format("the trace has {} steps, too many to read", trace.steps.size() - 1),
                 .hint = "save it with `quia check --save FILE.vcd`, and open it in a waveform viewer"});
  }
}

/// Draws a trace as a chain of nodes named `name`_STEP. The first step of a branch is a node of its parent.
class TraceDrawing {
 public:
  std::string text;

  void draw(const Trace& trace, const std::vector<Evidence>& evidence, const std::string& root) {
    require_readable(trace);
    const std::size_t number = traces_++;
    const bool closes = trace.loop && trace.drifting.empty();
    const auto node = [&](std::size_t step) {
      if (closes && step + 1 == trace.steps.size()) step = *trace.loop;
      return step == 0 && !root.empty() ? root : fmt::format("t{}_{}", number, step);
    };
    std::vector<std::string> state(trace.signals.size());
    for (std::size_t step = 0; step < trace.steps.size(); ++step) {
      const Step& here = trace.steps[step];
      const bool returns = closes && step + 1 == trace.steps.size();
      const std::vector<std::string> lines = state_lines(trace, step, state);
      if (!returns && (step > 0 || root.empty())) {
        const bool marked = trace.loop ? step >= *trace.loop : step + 1 == trace.steps.size();
        text +=
            fmt::format("  {} [label={}, group=t{}{}];\n", node(step), dot::label(lines), number,
                        (marked ? accented() : "") + (trace.dead_end && marked ? ", style=filled, peripheries=2" : ""));
      }
      std::vector<std::string> notes = here.notes;
      std::vector<std::string> marks;
      for (const auto& [signal, value] : here.marks) marks.push_back(short_setting(trace.signals[signal], value));
      for (const std::string& line : lines_of(marks)) notes.push_back("* " + line);
      if (!notes.empty() && !returns) note(node(step), notes, "shape=plaintext, style=\"\"");
      if (step == 0) continue;
      std::vector<std::string> causes{layout::mover_text(here)};
      if (here.event.empty()) causes.clear();
      for (const auto& [signal, value] : here.inputs) causes.push_back(short_setting(trace.signals[signal], value));
      if (step == 1 && !claim_.empty()) causes.push_back(std::exchange(claim_, ""));
      std::vector<std::string> caption = lines_of(causes);
      for (std::string& line : caption) line = " " + line;
      text +=
          fmt::format("  {} -> {} [label={}{}{}];\n", node(step - 1), node(step), dot::label(caption),
                      trace.loop && step > *trace.loop ? fmt::format(", color=\"{}\", penwidth=2", dot::accent) : "",
                      returns ? ", constraint=false" : "");
    }
    if (trace.loop && !closes)
      text += fmt::format("  {} -> {} [style=dashed, constraint=false];\n", node(trace.steps.size() - 1),
                          node(*trace.loop));
    if (root.empty()) text += dot::entry_arrow(node(0));
    for (const Evidence& each : evidence) add_evidence(each, node(each.step));
  }

 private:
  static std::string accented() {
    return fmt::format(", color=\"{}\", fillcolor=\"{}\"", dot::accent, dot::accent_fill);
  }

  /// The whole state if it is small, and otherwise what changed.
  static std::vector<std::string> state_lines(const Trace& trace, std::size_t step, std::vector<std::string>& state) {
    constexpr std::size_t small_state = 8;
    std::vector<std::string> items;
    for (const auto& [signal, value] : trace.steps[step].changes)
      items.push_back(state[signal] = short_setting(trace.signals[signal], value));
    if (trace.steps.front().changes.size() <= small_state) items = state;
    std::erase(items, "");
    std::vector<std::string> lines = lines_of(items);
    lines.insert(lines.begin(), fmt::format("step {}", step));
    return lines;
  }

  void note(const std::string& node, const std::vector<std::string>& lines, std::string_view look) {
    const std::string name = fmt::format("note_{}", notes_++);
    text += fmt::format(
        "  {0} [label={1}, fontsize=10, fontcolor=\"{2}\", {3}];\n  {{rank=same; {4} -> {0} [style=dotted, "
        "arrowhead=none];}}\n",
        name, dot::label(lines), dot::accent, look, node);
  }

  /// Its first state is a node already.
  void draw(const StateGraph& part, const std::string& root) {
    const std::size_t number = traces_++;
    const auto node = [&](std::size_t id) { return id == 0 ? root : fmt::format("t{}_{}", number, id); };
    for (std::size_t id = 1; id < part.nodes.size(); ++id) {
      std::vector<std::string> items;
      for (const Value& value : part.nodes[id].values)
        items.push_back(short_setting(part.signals[items.size()], value));
      text += fmt::format("  {} [label={}];\n", node(id), dot::label(lines_of(items)));
    }
    for (const StateGraph::Edge& edge : part.edges)
      text += fmt::format("  {} -> {} [label={}];\n", node(edge.from), node(edge.to), dot::label(edge.events));
  }

  void add_evidence(const Evidence& evidence, const std::string& node) {
    if (evidence.trace) {
      claim_ = evidence.claim;
      return draw(*evidence.trace, evidence.evidence, node);
    }
    if (evidence.part) return draw(*evidence.part, node);
    std::string told = evidence.claim + ": " + evidence.explanation;
    if (const auto& set = evidence.states)
      told += fmt::format(". {}{}", counted(set->count, "state"),
                          set->description == "TRUE" ? "" : (set->exact ? ": " : ", all with ") + set->description);
    note(node, layout::paragraph(shortened(told, 600), 2 * label_width), "shape=note, style=filled, fillcolor=white");
  }

  std::size_t traces_ = 0;
  std::size_t notes_ = 0;
  std::string claim_;
};

}  // namespace

std::string to_dot(const Trace& trace, const std::vector<Evidence>& evidence, const std::string& title) {
  if (timed::is_timed(trace) || trace.shade) {
    require_readable(trace);
    return timed::timeline(trace, evidence, title);
  }
  TraceDrawing drawing;
  drawing.draw(trace, evidence, "");
  return dot::header(title) + drawing.text + "}\n";
}

std::string to_dot(const StateGraph& graph) {
  std::vector<std::size_t> shown;
  for (std::size_t signal = 0; signal < graph.signals.size(); ++signal) {
    const auto differs = [&](const StateGraph::Node& node) {
      return node.values[signal] != graph.nodes.front().values[signal];
    };
    if (!graph.signals[signal].is_input &&
        (graph.signals.size() <= 6 || graph.nodes.size() == 1 || std::ranges::any_of(graph.nodes, differs)))
      shown.push_back(signal);
  }
  const auto coloured = [](const char* line, const char* text) {
    return fmt::format(", color=\"{}\", fontcolor=\"{}\"", line, text);
  };
  std::string text = dot::header(graph.title);
  for (std::size_t id = 0; id < graph.nodes.size(); ++id) {
    const StateGraph::Node& node = graph.nodes[id];
    std::vector<std::string> items;
    for (const std::size_t signal : shown) items.push_back(short_setting(graph.signals[signal], node.values[signal]));
    std::vector<std::string> lines = lines_of(items);
    std::string look;
    if (!node.reachable) look = coloured(dot::faint, dot::faint) + fmt::format(", fillcolor=\"{}\"", dot::faint_fill);
    if (!node.steps.empty() || node.marked) {
      look = coloured(dot::accent, "black") + fmt::format(", fillcolor=\"{}\", penwidth=2", dot::accent_fill);
      if (!node.marked) lines.push_back(shortened(fmt::format("step {}", fmt::join(node.steps, ", ")), label_width));
    }
    if (node.dead) look += ", style=filled, peripheries=2";
    if (node.cut) look += ", style=\"rounded,filled,dashed\"";
    text += fmt::format("  s{} [label={}{}];\n", id, dot::label(lines), look);
    if (node.initial) text += dot::entry_arrow(fmt::format("s{}", id));
  }
  for (const StateGraph::Edge& edge : graph.edges) {
    const std::string look = edge.highlighted ? coloured(dot::accent, dot::accent) +
                                                    (edge.tentative ? ", style=dashed, penwidth=2" : ", penwidth=2")
                             : graph.nodes[edge.from].reachable ? ""
                                                                : coloured(dot::faint, dot::faint);
    std::vector<std::string> caption = lines_of(edge.events);
    for (std::string& line : caption) line = " " + line + " ";
    text += fmt::format("  s{} -> s{} [label={}{}];\n", edge.from, edge.to, dot::label(caption), look);
  }
  return text + "}\n";
}

}  // namespace quia
