#include "report/layout.hpp"

#include <fmt/format.h>

#include <array>

#include "base/text.hpp"

namespace quia::layout {

std::string inked(std::string_view text, Ink ink, const TextStyle& style) {
  return style.colour ? fmt::format("\x1B[{}m{}\x1B[0m", static_cast<int>(ink), text) : std::string(text);
}

std::string padded(std::string text, std::size_t width) {
  text.append(width - std::min(width, length_of(text)), ' ');
  return text;
}

std::string indented(std::string_view text, std::size_t spaces) {
  std::string result;
  for (const char byte : text) {
    if (byte != '\n' && (result.empty() || result.back() == '\n')) result.append(spaces, ' ');
    result += byte;
  }
  return result;
}

std::vector<std::string> wrapped(const std::vector<std::string>& items, std::string_view separator, std::size_t width) {
  std::vector<std::string> lines;
  for (const std::string& item : items) {
    if (!lines.empty()) lines.back() += separator;
    if (lines.empty() || length_of(lines.back()) + length_of(item) > width) {
      while (!lines.empty() && lines.back().ends_with(' ')) lines.back().pop_back();
      lines.emplace_back();
    }
    lines.back() += item;
  }
  return lines;
}

std::vector<std::string> paragraph(const std::string& text, std::size_t width) {
  std::vector<std::string> words(1);
  for (const char byte : on_one_line(text)) {
    if (byte == ' ') {
      words.emplace_back();
    } else {
      words.back() += byte;
    }
  }
  return wrapped(words, " ", width);
}

std::vector<std::string> at_most(std::size_t most, std::vector<std::string> lines) {
  if (lines.size() > most) {
    lines.resize(most);
    lines.back() = "...";
  }
  return lines;
}

std::string table(const std::vector<std::vector<std::string>>& rows, const TextStyle& style) {
  std::vector<std::size_t> widths(rows.front().size());
  for (std::size_t column = 0; column < widths.size(); ++column) {
    for (std::size_t row = 1; row < rows.size(); ++row)
      widths[column] = std::max(widths[column], length_of(rows[row][column]));
    if (widths[column] > 0) widths[column] = std::max(widths[column], length_of(rows.front()[column]));
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < widths.size(); ++column) {
      if (widths[column] > 0) line += padded(row[column], widths[column] + 2);
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += (text.empty() ? inked(line, Ink::Faint, style) : line) + "\n";
  }
  return text;
}

bool is_shown(const Trace& trace, std::size_t step, const TextStyle& style) {
  constexpr std::size_t steps_at_each_end = 40;
  const auto near = [&](std::size_t mark, std::size_t distance) {
    return step + distance >= mark && step <= mark + distance;
  };
  return style.full || trace.steps.size() <= 3 * steps_at_each_end || near(0, steps_at_each_end) ||
         near(trace.steps.size(), steps_at_each_end) || (trace.loop && near(*trace.loop, 3)) ||
         !trace.steps[step].notes.empty();
}

std::string setting_text(const Signal& signal, const Value& value) {
  const bool* on = signal.kind == Signal::Kind::Switch ? std::get_if<bool>(&value) : nullptr;
  return on_one_line(signal.name) + (on == nullptr ? " = " + to_text(value) : *on ? "+" : "-");
}

std::string mover_text(const Step& step) {
  return on_one_line(step.tags.empty() ? step.event : fmt::format("{} [{}]", step.rule, fmt::join(step.tags, ", ")));
}

std::string states_text(const StateSet& states) {
  if (states.description == "FALSE") return "none";
  if (states.description == "TRUE") return states.exact ? "all" : "too varied to describe";
  return (states.exact ? "" : "some of those with ") + states.description;
}

const char* extent_name(ComponentGraph::Extent extent) {
  return std::array{"none", "some", "all"}.at(static_cast<std::size_t>(extent));
}

const char* result_name(Result result) {
  return std::array{"holds", "fails", "value", "unknown", "error"}.at(static_cast<std::size_t>(result));
}

}  // namespace quia::layout
