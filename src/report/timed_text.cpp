#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "report/layout.hpp"
#include "report/timed.hpp"

namespace quia::timed {
namespace {

using Lines = std::vector<std::string>;

constexpr std::size_t few_clocks = 4;
constexpr std::size_t most_edges = 8;
constexpr std::size_t most_lines = 4;
constexpr std::size_t widest_move = 36;

bool has_word(std::string_view text, std::string_view word) {
  const auto in_name = [&](std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    if (!in_name(at - 1) && !in_name(at + word.size())) return true;
  }
  return false;
}

/// Whether the edge's guard names the clock, which may be one of its process's own, or an element of an array.
bool reads(const Step::Edge& edge, std::string_view clock) {
  if (clock.starts_with(edge.process + ".")) clock.remove_prefix(edge.process.size() + 1);
  return has_word(edge.guard, clock.substr(0, clock.find('[')));
}

std::string move_text(const Step::Edge& edge) {
  return on_one_line(fmt::format("{}: {} -> {}", edge.process, edge.from, edge.to));
}

/// A few lines for each step: its edges, then what they changed. The ends of the trace give the whole state.
class Table {
 public:
  Table(const Trace& trace, const TextStyle& style) : trace_(trace), style_(style), state_(trace) {
    for (const Step& step : trace.steps) {
      for (const Step::Edge& edge : step.edges)
        move_width_ = std::max(move_width_, std::min(length_of(move_text(edge)), widest_move));
    }
  }

  std::string text() {
    const std::vector<Time> times = times_of(trace_);
    std::size_t time_width = 0;
    std::size_t delay_width = 0;
    for (std::size_t step = 0; step < times.size(); ++step) {
      time_width = std::max(time_width, times[step].to_string().size());
      delay_width = std::max(delay_width, trace_.steps[step].delay.size());
    }
    const std::size_t taken = 16 + std::max<std::size_t>(time_width, 4) + std::max<std::size_t>(delay_width, 5);
    width_ = std::max<std::size_t>(style_.width - std::min(style_.width, taken), 40);

    std::vector<Lines> rows{{"step", "delay", "time", "what happens"}};
    for (std::size_t step = 0; step < times.size(); ++step) {
      state_.enter(trace_.steps[step]);
      if (!layout::is_shown(trace_, step, style_)) continue;
      const bool after_gap = step > 0 && !layout::is_shown(trace_, step - 1, style_);
      if (after_gap) rows.push_back({"...", "", "", ""});
      const std::size_t first = rows.size();
      for (std::string& line : lines(step, step == 0 || after_gap)) rows.push_back({"", "", "", std::move(line)});
      if (rows.size() == first) rows.push_back({"", "", "", "nothing"});
      rows[first] = {std::to_string(step), on_one_line(trace_.steps[step].delay), times[step].to_string(),
                     rows[first][3]};
    }
    std::string text = layout::table(rows, style_);
    if (const std::string ending = ending_text(trace_); !ending.empty())
      text += fmt::format("{}\n", fmt::join(layout::paragraph(ending, style_.width * 9 / 10), "\n"));
    return text;
  }

 private:
  [[nodiscard]] Lines lines(std::size_t number, bool whole) const {
    const Step& step = trace_.steps[number];
    const bool last = number + 1 == trace_.steps.size();
    Lines lines = edge_lines(step);
    if (number > 0 && lines.empty()) lines.push_back(step.event.empty() ? "time passes" : on_one_line(step.event));
    const auto is_marked = [&](std::size_t signal) {
      return std::ranges::count(step.marks, signal, &Step::Setting::signal) > 0;
    };
    std::vector<bool> changed(trace_.signals.size());
    for (const Step::Setting& change : step.changes) changed[change.signal] = true;
    const std::size_t clock_count = std::ranges::count(trace_.signals, Signal::Kind::Clock, &Signal::kind);

    Lines locations;
    Lines variables;
    std::vector<std::pair<std::string, Lines>> clocks;  // by value
    for (std::size_t index = 0; index < trace_.signals.size(); ++index) {
      if (state_.value(index) == nullptr) continue;
      const Signal& signal = trace_.signals[index];
      const std::string value = to_text(*state_.value(index));
      const std::string name = on_one_line(signal.name);
      const std::string mark = is_marked(index) ? "*" : "";
      const bool wanted = whole || !mark.empty();
      if (signal.kind == Signal::Kind::Location) {
        if (wanted || last || (changed[index] && step.edges.empty())) locations.push_back(name + "." + value + mark);
      } else if (signal.kind != Signal::Kind::Clock) {
        if (wanted || changed[index]) variables.push_back(name + " = " + value + mark);
      } else if (wanted || last || style_.full || clock_count <= few_clocks || state_.was_set(index) ||
                 std::ranges::any_of(step.edges, [&](const Step::Edge& edge) { return reads(edge, signal.name); })) {
        auto group = std::ranges::find(clocks, value + mark, &decltype(clocks)::value_type::first);
        if (group == clocks.end()) group = clocks.insert(group, {value + mark, {}});
        group->second.push_back(name);
      }
    }
    const std::string indent = number == 0 ? "" : "  ";
    add_list(lines, indent + "locations: ", locations);
    add_list(lines, indent + "variables: ", variables);
    add_list(lines, indent + "clocks: ", clock_items(clocks, clock_count));

    Lines notes = step.notes;
    if (const auto loop = loop_of(trace_)) {
      if (number == *loop) notes.insert(notes.begin(), "the loop starts here");
      if (last) notes.push_back(fmt::format("back at step {}", *loop));
    }
    if (!notes.empty()) lines.push_back(on_one_line(fmt::format("<- {}", fmt::join(notes, "; "))).insert(0, indent));
    return lines;
  }

  static Lines clock_items(const std::vector<std::pair<std::string, Lines>>& groups, std::size_t clock_count) {
    if (clock_count > 2 && groups.size() == 1 && groups.front().second.size() == clock_count)
      return {"all " + groups.front().first};
    Lines items;
    for (const auto& [value, names] : groups) {
      for (std::size_t from = 0; from < names.size(); from += few_clocks) {
        const std::span some = std::span(names).subspan(from, std::min(few_clocks, names.size() - from));
        items.push_back(fmt::format("{} = {}", fmt::join(some, " = "), value));
      }
    }
    return items;
  }

  [[nodiscard]] Lines edge_lines(const Step& step) const {
    Lines lines;
    const std::size_t shown = style_.full || step.edges.size() <= most_edges ? step.edges.size() : most_edges - 1;
    for (const Step::Edge& edge : std::span(step.edges).first(shown)) {
      // Beside the move if there is room, and otherwise under it.
      const std::string move = layout::padded(move_text(edge), move_width_) + "  ";
      const bool beside = length_of(move) + 30 <= width_;
      const std::size_t margin = beside ? length_of(move) : 4;
      Lines labels;
      for (const auto& [keyword, text] : {std::pair("select ", &edge.select),
                                          {"guard ", &edge.guard},
                                          {"sync ", &edge.sync},
                                          {"assign ", &edge.update}}) {
        const std::string label = keyword + on_one_line(*text);
        if (!text->empty()) labels.push_back(style_.full ? label : shortened(label, 2 * width_));
      }
      Lines rest;
      for (const std::string& line : layout::wrapped(labels, "; ", width_ - margin))
        std::ranges::move(layout::paragraph(line, width_ - margin), std::back_inserter(rest));
      if (!beside || rest.empty()) lines.push_back(move_text(edge));
      for (const std::string& line : rest)
        lines.push_back((beside && &line == rest.data() ? move : std::string(margin, ' ')) + line);
    }
    if (shown < step.edges.size()) lines.push_back(fmt::format("... ({} edges; --full lists them)", step.edges.size()));
    return lines;
  }

  void add_list(Lines& lines, const std::string& heading, Lines items) const {
    const std::size_t width = width_ - heading.size();
    Lines wrapped = layout::wrapped(items, ", ", width);
    if (!style_.full && wrapped.size() > most_lines) {
      // What makes the property fail must survive the cut.
      std::ranges::stable_partition(items, [](const std::string& item) { return item.ends_with('*'); });
      wrapped = layout::wrapped(items, ", ", width);
      wrapped.resize(most_lines);
      wrapped.back() = "... (--full lists all)";
    }
    for (const std::string& line : wrapped)
      lines.push_back((&line == wrapped.data() ? heading : std::string(heading.size(), ' ')) + line);
  }

  const Trace& trace_;
  const TextStyle& style_;
  Cursor state_;
  std::size_t move_width_ = 0;
  std::size_t width_ = 0;  // of the last column
};

}  // namespace

std::string step_text(const Step& step, const std::vector<Signal>& signals) {
  const bool initial = step.delay.empty() && step.event.empty();
  const std::size_t clocks = std::ranges::count(signals, Signal::Kind::Clock, &Signal::kind);
  Lines items;
  for (const auto& [index, value] : step.changes) {
    const Signal& signal = signals[index];
    if (signal.kind == Signal::Kind::Location) {
      if (step.event.empty()) items.push_back(on_one_line(signal.name) + "." + to_text(value));
    } else if (signal.kind != Signal::Kind::Clock || clocks <= few_clocks) {
      items.push_back(layout::setting_text(signal, value));
    }
  }
  if (initial) return fmt::to_string(fmt::join(items, ", "));
  const Time delay = delay_of(step);
  std::string text = step.event.empty() ? "wait " + delay.to_string()
                     : delay == 0       ? "at once, " + step.event
                                        : fmt::format("after {}, {}", delay.to_string(), step.event);
  // Steps along the same edges may differ in nothing else.
  for (const Step::Edge& edge : step.edges) text += edge.select.empty() ? "" : "; select " + edge.select;
  return on_one_line(text) + (items.empty() ? "" : fmt::format("; {}", fmt::join(items, ", ")));
}

std::string table_text(const Trace& trace, const TextStyle& style) { return Table(trace, style).text(); }

}  // namespace quia::timed
