#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "report/layout.hpp"
#include "report/timed.hpp"

namespace quia {
namespace {

using Row = std::vector<std::string>;
using layout::setting_text;

constexpr std::size_t most_constant_lines = 8;

/// A trace as a table: a column for each variable if they fit, and otherwise a list of each step's changes.
class TraceTable {
 public:
  TraceTable(const Trace& trace, const TextStyle& style)
      : trace_(trace), style_(style), varies_(trace.signals.size(), trace.steps.size() == 1) {
    for (const Step& step : trace.steps) {
      for (const Step::Setting& mark : step.marks) varies_[mark.signal] = true;
    }
    std::vector<const Value*> inputs(trace.signals.size());
    for (std::size_t step = 1; step < trace.steps.size(); ++step) {
      for (const auto& [signal, value] : trace.steps[step].changes) varies_[signal] = true;
      std::vector<Step::Setting>& fresh = fresh_inputs_.emplace_back();
      for (const Step::Setting& input : trace.steps[step].inputs) {
        const Value* before = std::exchange(inputs[input.signal], &input.value);
        if (before == nullptr || *before != input.value) fresh.push_back(input);
        varies_[input.signal] = true;
      }
    }
  }

  std::string text() {
    // Signs and descriptions read best as a list.
    if (std::ranges::any_of(trace_.signals, [](const Signal& each) {
          return each.kind == Signal::Kind::Switch || !each.description.empty();
        })) {
      varies_.assign(varies_.size(), true);
      return listing();
    }
    const std::vector<bool> varying = std::exchange(varies_, std::vector<bool>(varies_.size(), true));
    if (const auto all = columns()) return *all;
    varies_ = varying;
    const auto some = columns();
    return (some ? *some : listing()) + constants();
  }

 private:
  [[nodiscard]] bool is_shown(std::size_t step) const { return layout::is_shown(trace_, step, style_); }

  [[nodiscard]] const char* mark(std::size_t step, std::size_t signal) const {
    return std::ranges::count(trace_.steps[step].marks, signal, &Step::Setting::signal) > 0 ? "*" : "";
  }

  [[nodiscard]] std::string notes(std::size_t step) const {
    std::vector<std::string> all = trace_.steps[step].notes;
    if (trace_.loop == step) all.insert(all.begin(), "the loop starts here");
    if (trace_.loop && step + 1 == trace_.steps.size()) all.push_back(fmt::format("back at step {}", *trace_.loop));
    if (trace_.dead_end && step + 1 == trace_.steps.size()) all.emplace_back("a dead end");
    return all.empty() ? "" : fmt::format("<- {}", fmt::join(all, "; "));
  }

  /// `add` appends the rows of one step. After a gap it is told to give the whole state.
  template <class Add>
  [[nodiscard]] std::vector<Row> rows(Row header, const Add& add) const {
    std::vector<Row> result{std::move(header)};
    std::vector<Step::Setting> pending;
    for (std::size_t step = 0; step < trace_.steps.size(); ++step) {
      const bool after_gap = step > 0 && !is_shown(step - 1);
      for (const auto* settings : {&trace_.steps[step].changes, &fresh_inputs_[step]}) {
        for (const Step::Setting& setting : *settings) {
          if (after_gap) std::erase_if(pending, [&](const Step::Setting& old) { return old.signal == setting.signal; });
          if (varies_[setting.signal]) pending.push_back(setting);
        }
      }
      if (!is_shown(step)) continue;
      for (const Step::Setting& mark : trace_.steps[step].marks) {
        if (std::ranges::count(pending, mark.signal, &Step::Setting::signal) == 0) pending.push_back(mark);
      }
      if (after_gap) result.emplace_back(result.front().size()).front() = "...";
      add(result, step, std::exchange(pending, {}));
    }
    return result;
  }

  [[nodiscard]] std::optional<std::string> columns() const {
    Row header{"step", "by"};
    std::vector<std::size_t> column_of(trace_.signals.size());
    std::size_t width = 0;
    for (const bool inputs : {true, false}) {
      for (std::size_t signal = 0; signal < trace_.signals.size(); ++signal) {
        if (!varies_[signal] || trace_.signals[signal].is_input != inputs) continue;
        column_of[signal] = header.size();
        header.push_back(on_one_line(trace_.signals[signal].name) + (inputs ? " (input)" : ""));
        width += std::max<std::size_t>(length_of(header.back()), 5) + 2;
      }
    }
    if (width > style_.width * 3 / 4) return std::nullopt;
    header.emplace_back();
    return layout::table(
        rows(header,
             [&](std::vector<Row>& result, std::size_t step, const std::vector<Step::Setting>& settings) {
               Row& row = result.emplace_back(header.size(), step == 0 ? "" : ".");
               row[0] = std::to_string(step);
               row[1] = layout::mover_text(trace_.steps[step]);
               for (const auto& [signal, value] : settings)
                 row[column_of[signal]] = to_text(value) + mark(step, signal);
               row.back() = notes(step);
             }),
        style_);
  }

  [[nodiscard]] std::string meaning(std::size_t signal) const {
    constexpr std::size_t longest = 50;
    const std::string& description = trace_.signals[signal].description;
    return description.empty() ? "" : fmt::format(" ({})", shortened(on_one_line(description), longest));
  }

  [[nodiscard]] std::string listing() const {
    return layout::table(
        rows({"step", "by", "what changed"},
             [&](std::vector<Row>& result, std::size_t step, const std::vector<Step::Setting>& settings) {
               std::vector<std::string> items;
               for (const auto& [signal, value] : settings)
                 items.push_back((trace_.signals[signal].is_input ? "input " : "") +
                                 setting_text(trace_.signals[signal], value) + mark(step, signal) +
                                 (step > 0 ? meaning(signal) : ""));
               std::vector<std::string> lines = layout::wrapped(items, ", ", style_.width * 4 / 5);
               if (lines.empty()) lines.emplace_back("nothing");
               if (std::string note = notes(step); !note.empty()) lines.push_back(std::move(note));
               for (const std::string& line : lines) {
                 const bool first = &line == &lines.front();
                 result.push_back(
                     {first ? std::to_string(step) : "", first ? layout::mover_text(trace_.steps[step]) : "", line});
               }
             }),
        style_);
  }

  [[nodiscard]] std::string constants() const {
    std::vector<std::string> items;
    for (const auto& [signal, value] : trace_.steps.front().changes) {
      if (!varies_[signal])
        items.push_back((items.empty() ? "throughout: " : "") + setting_text(trace_.signals[signal], value));
    }
    std::vector<std::string> lines = layout::wrapped(items, ", ", style_.width * 9 / 10);
    if (!style_.full && lines.size() > most_constant_lines) {
      lines.resize(most_constant_lines);
      lines.back() = fmt::format("... ({} in all; --full lists them)", items.size());
    }
    return lines.empty() ? "" : fmt::format("{}\n", fmt::join(lines, "\n  "));
  }

  const Trace& trace_;
  const TextStyle& style_;
  std::vector<bool> varies_;
  std::vector<std::vector<Step::Setting>> fresh_inputs_{1};  // by step
};

}  // namespace

std::string to_text(const Value& value) {
  if (const bool* truth = std::get_if<bool>(&value)) return *truth ? "TRUE" : "FALSE";
  const auto* number = std::get_if<std::int64_t>(&value);
  return number != nullptr ? std::to_string(*number) : on_one_line(std::get<std::string>(value));
}

std::string to_text(const Step& step, const std::vector<Signal>& signals) {
  if (!step.delay.empty() || std::ranges::count(signals, Signal::Kind::Location, &Signal::kind) > 0)
    return timed::step_text(step, signals);
  std::vector<std::string> items;
  for (const auto& [signal, value] : step.changes) items.push_back(setting_text(signals[signal], value));
  if (items.empty()) items.emplace_back("nothing changes");
  for (const auto& [signal, value] : step.inputs) items.push_back("input " + setting_text(signals[signal], value));
  return fmt::format("{}{}", step.event.empty() ? "" : layout::mover_text(step) + ": ", fmt::join(items, ", "));
}

std::string to_text(const Trace& trace, const TextStyle& style) {
  if (trace.steps.empty()) return {};
  std::string text = timed::is_timed(trace) ? timed::table_text(trace, style) : TraceTable(trace, style).text();
  if (text.find("\n...\n") != std::string::npos) text += "(--full shows every step)\n";
  if (std::ranges::any_of(trace.steps, [](const Step& step) { return !step.marks.empty(); }))
    text += "* makes the property fail\n";
  if (!trace.drifting.empty()) {
    const std::string names = shortened(on_one_line(fmt::to_string(fmt::join(trace.drifting, ", "))), style.width);
    text += fmt::format("These cannot affect the property, and go on changing from turn to turn: {}\n", names);
  }
  return text;
}

}  // namespace quia
