#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "report/canvas.hpp"
#include "report/dot.hpp"
#include "report/layout.hpp"
#include "report/timed.hpp"

namespace quia::timed {
namespace {

using dot::Pen;
using dot::Point;
using Anchor = dot::Canvas::Anchor;
using Lines = std::vector<std::string>;

constexpr double bar_width = 14;
constexpr double least_row = 36;
constexpr double least_delay = 14;
constexpr double most_delay = 70;
constexpr std::size_t most_idle_lanes = 8;
constexpr std::size_t most_variable_lanes = 10;
constexpr std::size_t longest_caption = 28;
constexpr std::size_t remark_width = 44;
constexpr std::size_t most_remark_lines = 5;

constexpr const char* grey = "#6b7280";
constexpr const char* sync_ink = "#0b7285";
constexpr Pen heading_pen{dot::ink, 11, true};
constexpr Pen plain_pen{dot::ink, 10};
constexpr Pen faint_pen{grey, 9};
constexpr Pen sync_pen{sync_ink, 9};
constexpr Pen accent_pen{dot::accent, 10};
constexpr std::array palette{"#c6dbef", "#fdd9a0", "#c7e9c0", "#dadaeb", "#fbc4d4", "#b2e2e2", "#f3eea5", "#dcc7b1"};

std::string stroke(const char* colour, std::string_view more = "penwidth=1") {
  return fmt::format("color=\"{}\", {}", colour, more);
}

/// A fraction from 0 to 1, in whole hundredths.
double roughly(const Rational& share) { return static_cast<double>((share * 100).whole_part().small()) / 100; }

/// What stands over an edge's mark in its lane.
std::string caption(const Step::Edge& edge) {
  const std::string chosen = edge.select.empty() || edge.sync.empty() ? "" : " (" + edge.select + ")";
  return shortened(on_one_line(edge.sync.empty() ? edge.guard : edge.sync + chosen), longest_caption);
}

Lines few_lines(const Lines& items) {
  return layout::at_most(most_remark_lines, layout::wrapped(items, ", ", remark_width));
}

/// A row for each step, as high as its remarks need, with more room for a longer delay.
class Timeline {
 public:
  explicit Timeline(const Trace& trace) : trace_(trace), is_timed_(is_timed(trace)), times_(times_of(trace)) {
    for (std::size_t step = 0; !is_timed_ && step < times_.size(); ++step)
      times_[step] = static_cast<std::int64_t>(step);
    place_lanes();
    place_rows();
  }

  std::string picture(const std::vector<Evidence>& evidence, const std::string& title) {
    draw_axis();
    for (const Lane& lane : lanes_) draw_lane(lane);
    for (std::size_t step = 0; step < rows_.size(); ++step) draw_step(step);
    if (trace_.shade) draw_shade(*trace_.shade);
    draw_ending(evidence);
    return canvas_.finished(title);
  }

 private:
  struct Lane {
    std::size_t signal;
    double x;
  };
  struct Row {
    double y;
    Lines changes;
    Lines notes;
  };

  [[nodiscard]] const Step::Edge* edge_in(std::size_t step, std::size_t signal) const {
    const auto& edges = trace_.steps[step].edges;
    const auto found = std::ranges::find(edges, trace_.signals[signal].name, &Step::Edge::process);
    return found == edges.end() ? nullptr : &*found;
  }

  /// The location that a process enters in a step, if it moves at all.
  [[nodiscard]] std::optional<std::string> entered(std::size_t step, std::size_t signal) const {
    if (const Step::Edge* edge = edge_in(step, signal)) return on_one_line(edge->to);
    const auto& changes = trace_.steps[step].changes;
    const auto found = std::ranges::find(changes, signal, &Step::Setting::signal);
    return found == changes.end() ? std::nullopt : std::optional(shortened(to_text(found->value), remark_width));
  }

  /// The variables that are to blame, then those that change, and the rest if they are few.
  [[nodiscard]] std::vector<bool> telling_variables() const {
    enum Rank : std::uint8_t { blamed, changing, constant, absent };
    std::vector<Rank> ranks(trace_.signals.size(), absent);
    for (const Step& step : trace_.steps) {
      for (const auto& [signal, value] : step.changes)
        ranks[signal] = std::min(ranks[signal], &step == trace_.steps.data() ? constant : changing);
      for (const auto& [signal, value] : step.marks) ranks[signal] = trace_.signals[signal].is_input ? absent : blamed;
    }
    std::vector<bool> chosen(ranks.size());
    std::size_t count = 0;
    for (const Rank rank : {blamed, changing, ranks.size() <= most_idle_lanes ? constant : changing}) {
      for (std::size_t signal = 0; signal < ranks.size(); ++signal) {
        if (ranks[signal] == rank && !chosen[signal]) chosen[signal] = count++ < most_variable_lanes;
      }
    }
    return chosen;
  }

  void place_lanes() {
    const std::size_t processes = std::ranges::count(trace_.signals, Signal::Kind::Location, &Signal::kind);
    const std::vector<bool> telling =
        processes == 0 && trace_.shade ? telling_variables() : std::vector<bool>(trace_.signals.size());
    for (std::size_t signal = 0; signal < trace_.signals.size(); ++signal) {
      if (trace_.signals[signal].kind != Signal::Kind::Location && !telling[signal]) continue;
      double width = heading_pen.width({trace_.signals[signal].name}) - bar_width;
      bool moves = false;
      for (std::size_t step = 0; step < trace_.steps.size(); ++step) {
        const auto location = entered(step, signal);
        if (!location) continue;
        moves = moves || step > 0;
        width = std::max(width, plain_pen.width({*location}));
        if (const Step::Edge* edge = edge_in(step, signal)) width = std::max(width, sync_pen.width({caption(*edge)}));
      }
      if (moves || processes <= most_idle_lanes) {
        lanes_.push_back({signal, right_});
        right_ += width + bar_width + 20;
      } else {
        idle_.push_back(trace_.signals[signal].name + "." + entered(0, signal).value_or("?"));
      }
    }
  }

  [[nodiscard]] Lines changes(std::size_t step, const Cursor& state) const {
    Lines items;
    const auto add = [&](std::size_t signal) {
      items.push_back(layout::setting_text(trace_.signals[signal], *state.value(signal)));
    };
    if (step > 0 && trace_.steps[step].edges.empty() && !trace_.steps[step].event.empty())
      items.push_back(trace_.steps[step].event);
    for (const auto& [signal, value] : trace_.steps[step].changes) {
      const Signal::Kind kind = trace_.signals[signal].kind;
      const bool has_lane = std::ranges::count(lanes_, signal, &Lane::signal) > 0;
      if (kind != Signal::Kind::Location && kind != Signal::Kind::Clock && !has_lane) add(signal);
    }
    for (const auto& [signal, value] : trace_.steps[step].inputs)
      items.push_back(layout::setting_text(trace_.signals[signal], value));
    for (std::size_t signal = 0; signal < trace_.signals.size(); ++signal) {
      if (state.was_set(signal)) add(signal);
    }
    return few_lines(items);
  }

  [[nodiscard]] Lines notes(std::size_t step) const {
    Lines marks;
    for (const auto& [signal, value] : trace_.steps[step].marks) {
      const Signal& marked = trace_.signals[signal];
      marks.push_back("* " + (marked.kind == Signal::Kind::Location ? marked.name + "." + to_text(value)
                                                                    : layout::setting_text(marked, value)));
    }
    Lines lines = few_lines(marks);
    for (const std::string& note : trace_.steps[step].notes)
      std::ranges::move(layout::paragraph(shortened(note, 300), remark_width), std::back_inserter(lines));
    return lines;
  }

  void place_rows() {
    Time longest;
    for (const Step& step : trace_.steps) longest = std::max(longest, delay_of(step));
    Cursor state(trace_);
    double y = 0;
    for (std::size_t step = 0; step < trace_.steps.size(); ++step) {
      state.enter(trace_.steps[step]);
      if (const Time delay = delay_of(trace_.steps[step]); step > 0 && delay != 0) {
        y += std::max(least_delay, most_delay * roughly(delay / longest));
      }
      const Row& row = rows_.emplace_back(Row{y, changes(step, state), notes(step)});
      y += std::max(least_row, plain_pen.height(row.changes.size() + row.notes.size()) + 8);
    }
    bottom_ = y + (trace_.end == Trace::End::Waits ? 16 : 0);
  }

  /// It is solid where time passes, and dotted between steps that happen at the same instant.
  void draw_axis() {
    constexpr double x = -34;
    double widest = heading_pen.width({"time"});
    canvas_.text({x - 8, -26}, {is_timed_ ? "time" : "step"}, heading_pen, Anchor::Right);
    for (std::size_t step = 0; step < rows_.size(); ++step) {
      const double y = rows_[step].y;
      const bool later = step > 0 && times_[step] != times_[step - 1];
      if (step == 0 || later) {
        canvas_.text({x - 8, y - 7}, {times_[step].to_string()}, heading_pen, Anchor::Right);
        widest = std::max(widest, heading_pen.width({times_[step].to_string()}));
      }
      canvas_.line({{x - 4, y}, {right_ - 8, y}}, stroke("#e5e7eb"));
      canvas_.line({{x - 4, y}, {x + 4, y}}, stroke(dot::ink));
      if (step == 0) continue;
      const double before = rows_[step - 1].y;
      canvas_.line({{x, before}, {x, y}}, later ? stroke(dot::ink, "penwidth=2.5") : stroke(grey, "style=dotted"));
      if (later && is_timed_)
        canvas_.text({x - 8, (before + y) / 2 - 6}, {"+" + trace_.steps[step].delay}, faint_pen, Anchor::Right);
    }
    if (trace_.end == Trace::End::Waits) {
      canvas_.arrow({{x, rows_.back().y}, {x, bottom_}}, stroke(dot::accent, "penwidth=2.5"));
      canvas_.text({x - 8, bottom_ - 16}, {"∞"}, {dot::accent, 14}, Anchor::Right);
    }
    left_ = x - widest - 16;
    if (!is_timed_) return;
    canvas_.text({left_ - 6, -24}, {"step"}, faint_pen, Anchor::Right);
    for (std::size_t step = 0; step < rows_.size(); ++step)
      canvas_.text({left_ - 6, rows_[step].y - 6}, {std::to_string(step)}, faint_pen, Anchor::Right);
  }

  void draw_lane(const Lane& lane) {
    canvas_.text({lane.x - bar_width / 2, -26}, {trace_.signals[lane.signal].name}, heading_pen);
    double end = bottom_;
    std::vector<std::pair<double, std::string>> stays;
    for (std::size_t step = 0; step < rows_.size(); ++step) {
      if (const auto location = entered(step, lane.signal)) {
        stays.emplace_back(rows_[step].y, *location);
        colours_.try_emplace(*location, palette[colours_.size() % palette.size()]);
      }
    }
    for (; !stays.empty(); stays.pop_back()) {
      const auto& [start, location] = stays.back();
      canvas_.shape({lane.x, (start + end) / 2}, {bar_width, end - start},
                    fmt::format(R"(style=filled, penwidth=0.5, fillcolor="{}")", colours_[location]));
      canvas_.text({lane.x + bar_width / 2 + 4, start + 3}, {location}, plain_pen);
      end = start;
    }
  }

  void draw_step(std::size_t step) {
    const auto& [y, changed, noted] = rows_[step];
    const auto& edges = trace_.steps[step].edges;
    const auto lane_of = [&](const Step::Edge& edge) {
      return std::ranges::find(lanes_, edge.process,
                               [&](const Lane& lane) { return trace_.signals[lane.signal].name; });
    };
    // Only a channel has a direction: the partners of a synchronisation vector are equals.
    const bool directed = !edges.empty() && edges.front().sync.ends_with('!');
    for (const Step::Edge& edge : edges) {
      const auto lane = lane_of(edge);
      if (lane == lanes_.end()) continue;
      const Point at{lane->x, y};
      const bool receives = directed && &edge != edges.data();
      const char* colour = edge.sync.empty() ? dot::ink : sync_ink;
      canvas_.shape(at, {7, 7},
                    fmt::format(R"(shape=circle, style=filled, color="{}", fillcolor="{}")", colour,
                                receives ? "white" : colour));
      canvas_.text({at.x + bar_width / 2 + 4, y - 15}, {caption(edge)}, edge.sync.empty() ? faint_pen : sync_pen);
      const auto first = lane_of(edges.front());
      if (first == lanes_.end() || first == lane) continue;
      const Point from{first->x, y};
      const std::string look = stroke(sync_ink, "penwidth=1.3");
      if (directed) {
        canvas_.arrow({from, towards(at, from, bar_width / 2 + 1)}, look);
      } else {
        canvas_.line({from, at}, look);
      }
    }
    canvas_.text({right_, y - 7}, changed, plain_pen);
    canvas_.text({right_, y - 7 + plain_pen.height(changed.size())}, noted, accent_pen);
  }

  /// The height of an instant: of the first step at it or the last, or else in proportion between two steps.
  [[nodiscard]] double height_at(const Time& time, bool is_end) const {
    const std::size_t first = std::lower_bound(times_.begin(), times_.end(), time) - times_.begin();
    const std::size_t later = std::upper_bound(times_.begin(), times_.end(), time) - times_.begin();
    if (first == rows_.size()) return is_end ? bottom_ : (rows_.back().y + bottom_) / 2;
    if (first < later && !is_end) return rows_[first].y;
    // A step of an untimed trace fills its row.
    if (first < later) return is_timed_ ? rows_[later - 1].y + 4 : later < rows_.size() ? rows_[later].y : bottom_;
    const Time& start = times_[first - 1];
    return std::lerp(rows_[first - 1].y, rows_[first].y, roughly((time - start) / (times_[first] - start)));
  }

  /// Each band reaches into the margin, where it is named.
  void draw_shade(const Trace::Shade& shade) {
    const auto band = [&](double top, double bottom, double x, const std::string& name, const Pen& pen,
                          const char* colour) {
      canvas_.wash({x, top}, {right_ - 8, std::max(bottom, top + 4)}, colour);
      canvas_.text({x + 4, top + 1}, {name}, pen);
    };
    const auto row = [&](std::size_t step) { return step < rows_.size() ? rows_[step].y : bottom_; };
    constexpr Pen scope_pen{"#1d4e89", 10, true};
    constexpr Pen window_pen{"#9a5b00", 10, true};
    // The arrow of a loop and its name come first.
    double x = left_ - (loop_of(trace_) ? 104 : 36);
    if (const auto from = Time::parse(shade.from)) {
      const auto to = Time::parse(shade.to);
      const std::string name = to ? fmt::format("window {} to {}", shade.from, shade.to) : "window from " + shade.from;
      x -= window_pen.width({name}) + 8;
      band(std::max(height_at(*from, false), row(shade.opens)), to ? height_at(*to, true) : bottom_, x, name,
           window_pen, "#f59f0038");
    }
    band(row(shade.opens), row(shade.closes.value_or(rows_.size())), x - scope_pen.width({"scope"}) - 8, "scope",
         scope_pen, "#4a90d922");
  }

  void draw_ending(const std::vector<Evidence>& evidence) {
    const double x = left_ - 30;
    if (const auto loop = loop_of(trace_)) {
      // From the state after the last step, to the state that the loop starts in.
      const double from = rows_.back().y + least_row / 2;
      const double to = rows_[*loop].y + least_row / 2;
      canvas_.arrow({{x + 22, from}, {x - 8, from}, {x - 8, to}, {x + 22, to}}, stroke(dot::accent, "penwidth=2"));
      canvas_.text({x - 14, (from + to) / 2 - 7}, {trace_.end == Trace::End::Zeno ? "Zeno loop" : "loop"}, accent_pen,
                   Anchor::Right);
    }
    if (trace_.end == Trace::End::Stuck)
      canvas_.line({{-38, bottom_ + 1}, {right_ - 8, bottom_ + 1}}, stroke(dot::accent, "penwidth=4"));
    double y = bottom_ + 12;
    const auto write = [&](const std::string& text, const Pen& pen) {
      const Lines lines = layout::paragraph(shortened(text, 600),
                                            std::clamp<std::size_t>(static_cast<std::size_t>(right_ / 6), 60, 140));
      canvas_.text({x, y}, lines, pen);
      y += pen.height(lines.size()) + 4;
    };
    if (const std::string ending = ending_text(trace_); is_timed_ && !ending.empty()) write(ending, accent_pen);
    if (!is_timed_ && trace_.dead_end) write("Then it is at a dead end, and the last state repeats.", accent_pen);
    for (const Evidence& each : evidence)
      write(fmt::format("At step {}, {}{}{}", each.step, each.claim, each.explanation.empty() ? "" : ": ",
                        each.explanation),
            plain_pen);
    if (!idle_.empty()) write(fmt::format("These never move: {}", fmt::join(idle_, ", ")), faint_pen);
  }

  const Trace& trace_;
  bool is_timed_;
  std::vector<Time> times_;
  std::vector<Lane> lanes_;
  Lines idle_;
  std::vector<Row> rows_;
  std::map<std::string, const char*> colours_;  // by location, so that the instances of a template look alike
  double left_ = 0;
  double right_ = 0;
  double bottom_ = 0;
  dot::Canvas canvas_;
};

}  // namespace

std::string timeline(const Trace& trace, const std::vector<Evidence>& evidence, const std::string& title) {
  return trace.steps.empty() ? dot::Canvas().finished(title) : Timeline(trace).picture(evidence, title);
}

}  // namespace quia::timed
