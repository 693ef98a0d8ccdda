/// Suggestions as text and as JSON.

#include "quia/suggest.hpp"
#include "report/json_object.hpp"
#include "report/layout.hpp"

namespace quia {
namespace {

/// By Suggestion::Kind.
constexpr std::array keys{"safety", "liveness", "reachability"};
constexpr std::array headings{"Safety", "Liveness", "Reachability"};

std::string heading_of(const Suggestion& suggestion, const SuggestReport& report) {
  std::string kind = headings.at(static_cast<std::size_t>(suggestion.kind));
  if (report.names.empty()) return kind;
  return fmt::format("{}: holds in {}, fails in {}", kind, report.names.at(suggestion.holds_in),
                     report.names.at(1 - suggestion.holds_in));
}

}  // namespace

Status SuggestReport::status() const {
  return !errors.empty() ? Status::BadInput : stopped ? Status::Undecided : Status::Fine;
}

std::string to_text(const SuggestReport& report, const TextStyle& style) {
  const std::size_t margin = std::to_string(report.suggestions.size()).size() + 2;
  std::string text;
  std::string heading;
  for (std::size_t number = 0; const Suggestion& each : report.suggestions) {
    if (heading != heading_of(each, report)) {
      heading = heading_of(each, report);
      text += (text.empty() ? "" : "\n") + layout::inked(heading, layout::Ink::Bold, style) + '\n';
    }
    // Neither is wrapped, so that it can be copied.
    text += layout::padded(std::to_string(++number), margin) + each.sentence + '\n';
    text += std::string(margin, ' ') + layout::inked(each.formula, layout::Ink::Faint, style) + '\n';
  }
  if (text.empty())
    text = report.names.empty() ? "No property was found.\n" : "No property was found that tells the two apart.\n";
  if (report.incomplete.empty()) return text;
  text += '\n';
  for (const std::string& line :
       layout::paragraph(fmt::format("The search is incomplete: {}.", fmt::join(report.incomplete, "; ")), style.width))
    text += layout::inked(line, layout::Ink::Yellow, style) + '\n';
  return text;
}

std::string to_json(const SuggestReport& report) {
  const auto suggestion_json = [&](const Suggestion& each) {
    json::Object object;
    object.text("kind", keys.at(static_cast<std::size_t>(each.kind)))
        .text("pattern", each.pattern)
        .text("sentence", each.sentence)
        .text("formula", each.formula);
    if (each.failure)
      object.text("holds_in", each.holds_in == 0 ? "first" : "second")
          .raw("failure", json::verdict_object(*each.failure).close());
    return object.close();
  };
  return json::with_messages(report)
             .array_if_any("models", report.names, json::json_string)
             .array("suggestions", report.suggestions, suggestion_json)
             .array("incomplete", report.incomplete, json::json_string, ", ")
             .plain("stopped", report.stopped)
             .close() +
         '\n';
}

}  // namespace quia
