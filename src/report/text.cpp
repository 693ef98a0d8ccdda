#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/layout.hpp"
#include "report/timed.hpp"

namespace quia {
namespace {

using layout::indented;
using layout::Ink;
using layout::inked;

std::string timed_shape_of(const Trace& trace) {
  const std::size_t steps = trace.steps.size() - 1;
  if (const auto loop = timed::loop_of(trace)) {
    return fmt::format("{}a {}loop of {}, for ever", *loop == 0 ? "" : counted(*loop, "step") + ", then ",
                       trace.end == Trace::End::Zeno ? "Zeno " : "", counted(steps - *loop, "step"));
  }
  const std::string run =
      steps == 0 ? "the initial state"
                 : fmt::format("{}, to time {}", counted(steps, "step"), timed::times_of(trace).back().to_string());
  if (trace.end == Trace::End::Waits) return run + ", then waiting for ever";
  if (trace.end == Trace::End::Stuck) return run + ", then stuck";
  return run + (trace.shortest && steps > 0 ? ", in the fewest steps possible" : "");
}

std::string shape_of(const Trace& trace) {
  if (timed::is_timed(trace)) return timed_shape_of(trace);
  const std::size_t steps = trace.steps.size() - 1;
  if (trace.loop)
    return fmt::format("{}a loop of {}, for ever", *trace.loop == 0 ? "" : counted(*trace.loop, "step") + ", then ",
                       counted(steps - *trace.loop, "step"));
  if (trace.dead_end && steps > 0) return counted(steps, "step") + ", to a dead end";
  return steps == 0 ? "an initial state" : counted(steps, "step") + (trace.shortest ? ", the fewest possible" : "");
}

std::string paragraph(const std::string& text, std::size_t width) {
  return fmt::format("{}\n", fmt::join(layout::paragraph(text, width), "\n"));
}

std::string states_text(const StateSet& states, const TextStyle& style) {
  const std::string size = counted(states.count, "state") + (states.partial ? " (of the variables that matter)" : "");
  if (states.description == "FALSE" || (states.description == "TRUE" && !states.exact)) return size + "\n";
  if (states.description == "TRUE") return size + ": all that are reachable\n";
  return paragraph(fmt::format("{}{} {}", size, states.exact ? ":" : ", all with", states.description),
                   style.width * 4 / 5);
}

/// A row for each step. A state is told by the variables that are not the same in all.
std::string part_text(const StateGraph& part, const TextStyle& style) {
  constexpr std::size_t most_rows = 12;
  const auto name = [&](std::size_t node) {
    std::vector<std::string> settings;
    for (std::size_t signal = 0; signal < part.signals.size(); ++signal) {
      const Value& value = part.nodes[node].values[signal];
      if (part.signals.size() == 1) return to_text(value);
      if (std::ranges::any_of(part.nodes, [&](const StateGraph::Node& other) { return other.values[signal] != value; }))
        settings.push_back(layout::setting_text(part.signals[signal], value));
    }
    return settings.empty() ? "there" : fmt::to_string(fmt::join(settings, ", "));
  };
  std::vector<std::vector<std::string>> rows{{"from", "by", "to"}};
  for (const StateGraph::Edge& edge : part.edges)
    rows.push_back({name(edge.from), on_one_line(edge.events.front()), name(edge.to)});
  if (style.full || rows.size() <= most_rows + 2) return layout::table(rows, style);
  rows.resize(most_rows + 1);
  return layout::table(rows, style) + "... (--full lists more)\n";
}

std::string evidence_text(const std::vector<Evidence>& all, const TextStyle& style) {
  std::string text;
  for (const Evidence& evidence : all) {
    const std::string reason = evidence.trace
                                   ? "as this run from there shows (" + shape_of(*evidence.trace) + "):"
                                   : "because " + evidence.explanation + (evidence.states || evidence.part ? ":" : ".");
    text += paragraph(fmt::format("At step {}, {}, {}", evidence.step, evidence.claim, reason), style.width * 9 / 10);
    if (evidence.part) text += indented(part_text(*evidence.part, style), 2);
    if (evidence.states) text += indented(states_text(*evidence.states, style), 2);
    if (evidence.trace) text += indented(to_text(*evidence.trace, style) + evidence_text(evidence.evidence, style), 2);
  }
  return text;
}

/// The line, cut down if it is long, with a caret under the place.
std::string excerpt(const Diagnostic& diagnostic, const TextStyle& style) {
  constexpr int context = 60;
  std::string line;
  std::string lead;
  int column = 0;
  for (const char byte : diagnostic.source_line) {
    const bool starts = length_of({&byte, 1}) == 1;
    column += starts ? 1 : 0;
    if (column < diagnostic.column - context || column > diagnostic.column + context) continue;
    line += byte == '\t' ? "\t" : on_one_line({&byte, 1});
    if (starts && column < diagnostic.column) lead += byte == '\t' ? '\t' : ' ';
  }
  const std::string number = std::to_string(diagnostic.line);
  const std::string caret = "^" + std::string(std::clamp(diagnostic.length - 1, 0, context), '~');
  return fmt::format(" {} | {}\n {:{}} | {}{}\n", number, line, "", number.size(), lead,
                     inked(caret, Ink::Green, style));
}

}  // namespace

std::string layout::verdict_text(const Verdict& verdict, std::size_t number, std::size_t digits,
                                 const TextStyle& style) {
  const Ink ink = verdict.result == Result::Holds      ? Ink::Green
                  : verdict.result == Result::Computed ? Ink::Bold
                  : verdict.result == Result::Unknown  ? Ink::Yellow
                                                       : Ink::Red;
  // A list of bounds would push the property out of its column, so it gets a line of its own.
  const bool is_list = verdict.result == Result::Computed && verdict.value.find(',') != std::string::npos;
  const std::string result = layout::padded(
      verdict.result == Result::Computed && !is_list ? verdict.value : layout::result_name(verdict.result), 7);
  const std::string written = on_one_line((verdict.name.empty() ? "" : verdict.name + ": ") + verdict.text);
  std::string text = fmt::format(
      "{:>{}}  {}  {}{}{}\n", number, digits, inked(result, ink, style),
      style.full ? written : shortened(written, 2 * style.width),
      verdict.instance.empty()
          ? ""
          : fmt::format("  ({} {})", verdict.kind == "pattern" ? "for" : "in", on_one_line(verdict.instance)),
      verdict.engine.empty() || verdict.engine == "bdd" ? "" : fmt::format("  (by {})", verdict.engine));
  if (is_list) {
    for (const std::string& line : layout::paragraph(verdict.value, style.width * 4 / 5))
      text += indented(inked(line, ink, style) + "\n", digits + 11);
  }
  const bool ran_into_error = verdict.result == Result::Error && verdict.trace;
  if (ran_into_error && !verdict.reason.empty()) text += indented(on_one_line(verdict.reason) + "\n", digits + 2);
  if (verdict.result == Result::Unknown) text += indented(verdict.reason + "\n", digits + 2);
  if (!verdict.story.empty())
    text += indented(quia::paragraph(on_one_line(verdict.story), style.width * 9 / 10), digits + 2);
  if (verdict.trace) {
    const std::string heading = fmt::format("{}: {}\n",
                                            ran_into_error                    ? "The run that leads to it"
                                            : verdict.result == Result::Fails ? "Counterexample"
                                                                              : "Witness",
                                            shape_of(*verdict.trace));
    text +=
        indented(heading + to_text(*verdict.trace, style) + evidence_text(verdict.evidence, style), digits + 2) + "\n";
  }
  return text;
}

std::string to_text(const Diagnostic& diagnostic, std::string_view severity, const TextStyle& style) {
  const std::string place =
      diagnostic.line > 0 ? fmt::format("{}:{}:{}: ", on_one_line(diagnostic.file), diagnostic.line, diagnostic.column)
                          : "";
  std::string text =
      fmt::format("{}{}: {}\n", place, inked(severity, severity == "error" ? Ink::Red : Ink::Yellow, style),
                  on_one_line(diagnostic.message));
  if (diagnostic.line > 0) text += excerpt(diagnostic, style);
  return diagnostic.hint.empty() ? text : fmt::format("{}  hint: {}\n", text, on_one_line(diagnostic.hint));
}

std::string to_text(const CheckReport& report, const TextStyle& style) {
  std::string text;
  const std::size_t digits = std::to_string(report.properties.size()).size();
  for (std::size_t number = 0; const Verdict& verdict : report.properties)
    text += layout::verdict_text(verdict, ++number, digits, style);
  if (report.dead_end) {
    text += fmt::format("{}A dead end: {}\n{}", text.ends_with("\n\n") || text.empty() ? "" : "\n",
                        shape_of(*report.dead_end), indented(to_text(*report.dead_end, style), 2));
  }
  std::vector<std::string> tally;
  for (const auto& [result, one, many] : {std::tuple(Result::Holds, "holds", "hold"),
                                          {Result::Fails, "fails", "fail"},
                                          {Result::Computed, "computed", "computed"},
                                          {Result::Unknown, "unknown", "unknown"},
                                          {Result::Error, "in error", "in error"}}) {
    const auto count = std::ranges::count(report.properties, result, &Verdict::result);
    if (count > 0) tally.push_back(fmt::format("{} {}", count, count == 1 ? one : many));
  }
  if (report.properties.empty()) return text + "There is no property to check. Give one with -p.\n";
  if (report.properties.size() > 1)
    return fmt::format("{}{}{}\n", text, text.ends_with("\n\n") ? "" : "\n", fmt::join(tally, ", "));
  return text.ends_with("\n\n") ? text.substr(0, text.size() - 1) : text;
}

std::string to_text(const ReplayReport& report, const TextStyle& style) {
  std::string text;
  for (std::size_t number = 0; const auto& outcome : report.traces) {
    const std::string name = report.traces.size() > 1 ? fmt::format("Trace {}", ++number) : "The trace";
    if (outcome.broken_step) {
      text += fmt::format("{} is no run of the model: step {} is not allowed.\n{}", name, *outcome.broken_step,
                          to_text(outcome.problem, "note", style));
    } else {
      const char* loop = !outcome.fair ? "" : *outcome.fair ? ", with a fair loop" : ", with a loop that is not fair";
      text += fmt::format("{} is a run of the model: {}{}.\n", name, counted(outcome.steps, "step"), loop);
    }
  }
  return text;
}

}  // namespace quia
