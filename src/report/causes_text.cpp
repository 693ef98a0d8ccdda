#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "quia/output.hpp"
#include "report/layout.hpp"
#include "report/stories.hpp"

namespace quia {
namespace {

using layout::indented;

class Telling {
 public:
  Telling(const Explanation& told, const TextStyle& style) : told_(told), style_(style) {}

  std::string text() {
    constexpr std::size_t most_told = 4;
    constexpr std::size_t most_named = 10;
    if (told_.verdict && told_.verdict->kind == "equivalence") return {};
    if (told_.verdict && told_.verdict->result == Result::Holds) return vacuity();
    if (!told_.effect.empty()) text_ = fmt::format("Effect: {}\n", on_one_line(told_.effect));
    if (told_.already)
      line("So from the start", {fmt::format("{}: {}", counted(told_.already->count, "initial state"),
                                             layout::states_text(*told_.already))});
    for (const std::string& note : told_.notes)
      text_ += fmt::format("{}\n", fmt::join(layout::paragraph(note, style_.width), "\n"));
    const std::vector<stories::Family> families = stories::families(told_.causes, style_.full);
    for (std::size_t i = 0; i < families.size() && (style_.full || i < most_named); ++i)
      tell(families[i], style_.full || i < (families.size() > most_told ? 2 : most_told));
    if (!style_.full && families.size() > most_named)
      text_ += fmt::format("... and {} more; --full tells them all\n", families.size() - most_named);
    if (!told_.causes.empty()) text_ += "\n";
    summarise();
    return text_;
  }

 private:
  [[nodiscard]] std::string vacuity() const {
    if (told_.vacuous.empty())
      return told_.incomplete.empty() ? "It does not hold vacuously: each subformula matters.\n"
                                      : fmt::format("Vacuity is unknown: {}.\n", told_.incomplete);
    std::vector<std::string> parts;
    for (const std::string& part : told_.vacuous) parts.push_back(fmt::format("`{}`", on_one_line(part)));
    return fmt::format("It holds vacuously: it would with anything in place of {}.\n", fmt::join(parts, ", or of "));
  }

  /// A label and its items. Unless in full, they get at most a few lines.
  void line(const std::string& label, const std::vector<std::string>& items, std::string_view separator = ", ",
            std::size_t most_lines = 3) {
    if (items.empty()) return;
    const std::string lead = label.starts_with(' ') ? layout::padded(label, 13) : label + ": ";
    std::vector<std::string> lines = layout::wrapped(
        items, separator, std::max<std::size_t>(style_.width - std::min(style_.width, lead.size() + 6), 40));
    if (!style_.full && lines.size() > most_lines) {
      lines.resize(most_lines);
      lines.back() += " ...";
    }
    for (std::string& each : lines) each = style_.full ? each : shortened(each, style_.width * 5 / 4);
    text_ += fmt::format("{}{}\n", lead, fmt::join(lines, "\n" + std::string(lead.size(), ' ')));
  }

  static std::vector<std::string> run_of(const Cause& cause, const std::vector<std::size_t>& places) {
    std::vector<std::string> items;
    for (std::size_t next = 0; const std::size_t place : places) {
      if (place > next) items.push_back(fmt::format("({})", counted(place - next, "event")));
      items.push_back(stories::occurrence(cause, place) +
                      (std::ranges::binary_search(cause.deciding, place) ? "*" : ""));
      next = place + 1;
    }
    return items;
  }

  /// The pairs, joined into as long chains as come easily.
  static std::vector<std::string> chains_of(const Cause& cause, const std::vector<std::size_t>& places) {
    auto pairs = stories::order_among(cause, places);
    std::ranges::sort(pairs);
    std::vector<std::string> chains;
    for (auto pair = pairs.begin(); !pairs.empty(); pair = pairs.begin()) {
      chains.push_back(stories::occurrence(cause, pair->first));
      while (pair != pairs.end()) {
        const std::size_t last = pair->second;
        chains.back() += " < " + stories::occurrence(cause, last);
        pairs.erase(pair);
        pair = std::ranges::find(pairs, last, &std::pair<std::size_t, std::size_t>::first);
      }
    }
    return chains;
  }

  void tell(const stories::Family& family, bool at_length) {
    const Cause& cause = told_.causes[family.members.front()];
    // A lone cause is told whole if that takes only a few lines.
    const bool fits =
        told_.causes.size() == 1 && fmt::formatted_size("{}", fmt::join(cause.events, ", ")) < 3 * style_.width;
    const std::vector<std::size_t> places = stories::shown(cause, style_.full || fits);
    const bool is_folded = places.size() < cause.events.size();
    text_ += fmt::format("{}{}\n", at_length || !std::exchange(is_brief_, true) ? "\n" : "",
                         layout::inked(family.heading, layout::Ink::Bold, style_));
    if (cause.from && cause.from->description != "TRUE")
      line("  from", layout::paragraph(layout::states_text(*cause.from), 1), " ", 2);
    line("  run", run_of(cause, places), ", ", at_length ? 16 : 2);
    has_mark_ |= !cause.deciding.empty();
    if (!at_length) return;
    if (cause.words != "1" && !is_folded)
      line("  order", cause.order.empty() ? std::vector<std::string>{"any"} : chains_of(cause, places), ";  ");
    line("  unless", stories::exceptions(cause, false), ";  ", is_folded ? 2 : 3);
    line("  undone by", stories::exceptions(cause, true), ";  ", 1);
    if (!style_.full) return;
    line("  in full", computation(cause));
    if (cause.gaps.empty())
      line("  D", {cause.paddings.empty() ? "too large to write; its shortest members are above"
                                          : on_one_line(cause.paddings)});
    text_ += indented(to_text(cause.witness, style_), 2);
  }

  /// As a computation of Caltais, Leue and Mousavi: the i-th words of all the lists make one padding.
  static std::vector<std::string> computation(const Cause& cause) {
    std::vector<std::string> items;
    std::string state;
    for (std::size_t place = 0; place <= cause.events.size(); ++place) {
      const std::vector<Step::Setting>& changes = cause.witness.steps[place].changes;
      if (cause.witness.signals.front().kind != Signal::Kind::State || cause.witness.signals.front().name != "id")
        state = fmt::format("s{}", place);
      else if (!changes.empty())
        state = to_text(changes.front().value);
      if (place == cause.events.size()) break;
      std::vector<std::string> words;
      for (const EventNames& word : cause.gaps.empty() ? std::vector<EventNames>{} : cause.gaps[place])
        words.push_back(word.empty() ? "ε" : fmt::to_string(fmt::join(word, ".")));
      items.push_back(on_one_line(
          fmt::format("({}, {}, {})", state, cause.events[place],
                      cause.gaps.empty() ? fmt::format("D{}", place) : fmt::format("[{}]", fmt::join(words, ", ")))));
    }
    items.push_back(state);
    return items;
  }

  static std::vector<std::string> safely(EventNames names) {
    std::ranges::transform(names, names.begin(), on_one_line);
    return names;
  }

  static std::vector<std::string> sets_of(const EventSets& family) {
    std::vector<std::string> items;
    for (const EventNames& set : family.sets) items.push_back(fmt::format("{{{}}}", fmt::join(safely(set), ", ")));
    if (!family.complete && !items.empty()) items.emplace_back("...");
    return items;
  }

  void summarise() {
    if (told_.run && (!told_.verdict || !told_.notes.empty()))
      text_ += "A run that reaches it:\n" + indented(to_text(*told_.run, style_), 2);
    if (has_mark_) text_ += "* decides: it shuts a way out, or makes the effect certain\n";
    std::vector<std::string> exits;
    for (const Step& step : told_.exits) {
      const std::vector<Signal>& signals = told_.verdict->trace->signals;
      exits.push_back(signals.front().kind == Signal::Kind::State ? on_one_line(step.event) : to_text(step, signals));
    }
    line("Exits never taken", exits, ";  ");
    if (told_.causes.size() > 1) line("In every cause", safely(told_.necessary), ", ", 2);
    line("Unreachable without", sets_of(told_.removals), ", ", 2);
    if (told_.cut_sets) {
      const std::vector<EventNames>& sets = told_.cut_sets->sets;
      line("Minimal cut sets",
           sets.empty()           ? EventNames{"none"}
           : sets.front().empty() ? EventNames{"{} (it needs no fault at all)"}
                                  : sets_of(*told_.cut_sets),
           ", ", 12);
    }
    if (told_.words) {
      text_ += fmt::format("{} of at most that length:\n", counted(told_.words->size(), "word"));
      for (const EventNames& word : *told_.words) text_ += fmt::format("  {}\n", fmt::join(safely(word), ", "));
    }
    if (told_.avoiding) text_ += "A run that ends outside it:\n" + indented(to_text(*told_.avoiding, style_), 2);
    if (!told_.incomplete.empty()) line("The list is incomplete", layout::paragraph(told_.incomplete + ".", 1), " ");
  }

  const Explanation& told_;
  const TextStyle& style_;
  std::string text_;
  bool has_mark_ = false;
  bool is_brief_ = false;
};

}  // namespace

std::string to_text(const WhyReport& report, const TextStyle& style) {
  std::string text = report.explanations.empty()
                         ? "There is nothing to explain. Give a property with -p, or an effect with --effect.\n"
                         : "";
  const std::size_t digits = std::to_string(report.explanations.size()).size();
  for (std::size_t number = 0; const Explanation& told : report.explanations) {
    if (!told.verdict) {
      text += Telling(told, style).text();
      continue;
    }
    // A graph's finite counterexample says nothing that its causes do not.
    Verdict verdict = *told.verdict;

    if (!told.causes.empty() && !verdict.trace->loop && verdict.trace->signals.front().kind == Signal::Kind::State)
      verdict.trace.reset();
    text += layout::verdict_text(verdict, ++number, digits, style);
    if (verdict.result == Result::Holds || verdict.result == Result::Fails)
      text += indented(Telling(told, style).text(), digits + 2);
    if (verdict.result == Result::Fails && number < report.explanations.size() && !text.ends_with("\n\n")) text += "\n";
  }
  return text;
}

std::string to_text(const CompareReport& report, const TextStyle& style) {
  const std::string both = on_one_line(fmt::format("{} and {}", report.names[0], report.names[1]));
  if (report.result == Result::Holds) return fmt::format("{} are {}.\n", both, report.relation);
  if (report.result != Result::Fails)
    return fmt::format("It is unknown whether {} are {}: {}.\n", both, report.relation, report.reason);
  const std::string formula = on_one_line(report.formula);
  return fmt::format("{} are not {}. Only {} satisfies\n  {}\n", both, report.relation,
                     on_one_line(report.names.at(report.satisfied_by)),
                     style.full ? formula : shortened(formula, 20 * style.width));
}

}  // namespace quia
