#include <fmt/format.h>

#include "base/text.hpp"
#include "report/json_object.hpp"
#include "report/layout.hpp"
#include "report/timed.hpp"

namespace quia {
namespace {

using layout::indented;
using Sentence = PatternReport::Sentence;

std::string flowed(const std::string& text, std::size_t indent, const TextStyle& style) {
  const std::size_t width = std::max<std::size_t>(style.width * 9 / 10, 40) - indent;
  return indented(fmt::format("{}\n", fmt::join(layout::paragraph(on_one_line(text), width), "\n")), indent);
}

std::string catalogue_text(const PatternReport::Catalogue& catalogue, const TextStyle& style) {
  const auto heading = [&](std::string_view text) { return layout::inked(text, layout::Ink::Bold, style) + "\n"; };
  std::string linear;
  std::vector<std::vector<std::string>> branching{{"sentence", "CTL"}};
  for (const auto& [name, words, formula] : catalogue.patterns) {
    if (formula.empty()) {
      linear += "  " + name + "\n" + flowed(words, 6, style);
    } else {
      branching.push_back({words, formula});
    }
  }
  return flowed(
             "A sentence is a scope and a pattern, as in `After {alarm}, it is never the case that {open} holds within "
             "5.` A condition goes in braces. [Words in brackets] are optional, and * repeats them.",
             0, style) +
         fmt::format("\n{}  {}\n\n{}  {}\n\n{}{}\n{}{}", heading("Scopes"), fmt::join(catalogue.scopes, "\n  "),
                     heading("Time bounds, for TIME, which is optional"), fmt::join(catalogue.time_bounds, "\n  "),
                     heading("Patterns, which speak of every run"), linear,
                     heading("Branching patterns, which take no scope and may stand in each other's braces"),
                     indented(layout::table(branching, style), 2));
}

/// For each state, when it begins and what holds in it.
std::vector<std::vector<std::string>> states_of(const Trace& run) {
  const std::vector<timed::Time> times = timed::times_of(run);
  std::vector<std::vector<std::string>> rows;
  timed::Cursor state(run);
  for (const Step& step : run.steps) {
    state.enter(step);
    std::vector<std::string> holding;
    for (std::size_t signal = 0; signal < run.signals.size(); ++signal) {
      if (*state.value(signal) == Value(true)) holding.push_back(on_one_line(run.signals[signal].name));
    }
    rows.push_back({timed::is_timed(run) ? times[rows.size()].to_string() : std::to_string(rows.size()),
                    holding.empty() ? "-" : fmt::to_string(fmt::join(holding, ", "))});
  }
  return rows;
}

std::string examples_text(const Sentence& sentence, const TextStyle& style) {
  const char* unit = sentence.mtl.empty() ? "step" : "time";
  auto good = states_of(sentence.examples->satisfying);
  auto bad = states_of(sentence.examples->violating);
  good.resize(std::max(good.size(), bad.size()), {"", ""});
  bad.resize(good.size(), {"", ""});
  std::vector<std::vector<std::string>> rows{{unit, "satisfies it  ", unit, "violates it"}};
  for (std::size_t row = 0; row < good.size(); ++row)
    rows.push_back({good[row][0], good[row][1], bad[row][0], bad[row][1]});
  return "\nTwo runs, with what holds in each state. The last state lasts for ever.\n" +
         indented(layout::table(rows, style), 2) + flowed(sentence.examples->story, 0, style);
}

std::string sentence_json(const Sentence& sentence) {
  const auto observer_json = [](const TimedAutomaton& observer) {
    const auto phase_json = [](const TimedAutomaton::Location& phase) {
      return json::Object()
          .text("name", phase.name.text)
          .text("holds", phase.invariant.text)
          .plain("initial", phase.initial)
          .close();
    };
    const auto edge_json = [](const TimedAutomaton::Edge& edge) {
      return json::Object()
          .plain("from", edge.from)
          .plain("to", edge.to)
          .text_if_any("guard", edge.guard.text)
          .text_if_any("update", edge.update.text)
          .close();
    };
    return json::Object()
        .array("phases", observer.locations, phase_json)
        .array("edges", observer.edges, edge_json, ", ")
        .close();
  };
  json::Object object;
  object.text("text", sentence.text).text("pattern", sentence.pattern);
  object.text_if_any("ctl", sentence.ctl).text_if_any("ltl", sentence.ltl).text_if_any("mtl", sentence.mtl);
  object.if_any("observer", sentence.observer, observer_json);
  if (sentence.examples) {
    object.raw("satisfying", json::trace_json(sentence.examples->satisfying))
        .raw("violating", json::trace_json(sentence.examples->violating))
        .text("story", sentence.examples->story);
  }
  return object.close();
}

std::string catalogue_json(const PatternReport::Catalogue& catalogue) {
  const auto row_json = [](const PatternReport::Row& row) {
    return json::Object()
        .text("name", row.name)
        .text("words", row.words)
        .plain("branching", !row.formula.empty())
        .text_if_any("ctl", row.formula)
        .close();
  };
  return json::Object()
      .array("scopes", catalogue.scopes, json::json_string, ", ")
      .array("time_bounds", catalogue.time_bounds, json::json_string, ", ")
      .array("patterns", catalogue.patterns, row_json)
      .close();
}

}  // namespace

std::string to_text(const PatternReport& report, const TextStyle& style) {
  if (report.catalogue) return catalogue_text(*report.catalogue, style);
  if (!report.errors.empty()) return {};
  if (!report.reason.empty()) return flowed("No matching pattern was found: " + report.reason + ".", 0, style);
  if (!report.sentence) {
    return "No pattern matches this formula.\n" +
           (report.nearest.empty()
                ? ""
                : "The nearest counts from where a condition becomes true, and not from every state with it:\n" +
                      flowed(report.nearest, 2, style));
  }
  const Sentence& sentence = *report.sentence;
  std::string text = layout::inked(on_one_line(sentence.text), layout::Ink::Bold, style) + "\n";
  for (const auto& [label, value] :
       {std::pair("also", report.also),
        {"pattern", sentence.pattern},
        {"CTL", sentence.ctl},
        {"MTL", sentence.mtl},
        {sentence.mtl.empty() ? "LTL" : "LTL, in steps", sentence.ltl},
        {"observer", sentence.observer ? counted(sentence.observer->locations.size(), "phase") : ""}}) {
    if (!value.empty()) text += fmt::format("  {:{}}  {}\n", label, sentence.mtl.empty() ? 8 : 13, on_one_line(value));
  }
  if (sentence.examples) return text + examples_text(sentence, style);
  if (!sentence.observer) return text;
  return text + (sentence.observer->locations.empty() ? "\nNo run can violate it.\n"
                                                      : "\nNo pair of example runs was found.\n");
}

std::string to_json(const PatternReport& report) {
  return json::with_messages(report)
             .if_any("catalogue", report.catalogue, catalogue_json)
             .text_if_any("formula", report.formula)
             .if_any("sentence", report.sentence, sentence_json)
             .text_if_any("also", report.also)
             .text_if_any("nearest", report.nearest)
             .text_if_any("reason", report.reason)
             .close() +
         "\n";
}

}  // namespace quia
