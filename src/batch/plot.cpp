/// The time of a study's checks against one of its parameters, with a line for each choice of all else.

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "batch/summary.hpp"
#include "report/canvas.hpp"
#include "report/dot.hpp"

namespace quia {
namespace {

using batch::Check;
using dot::Canvas;
using dot::Point;

constexpr Point area{440, 260};
constexpr double margin = 16;
constexpr double shortest_time = 1e-4;
constexpr dot::Pen pen{dot::ink};
/// Okabe and Ito's, which colour-blind readers can tell apart.
constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"};
constexpr std::array markers{"circle", "box", "diamond", "triangle"};

std::size_t varied_parameter(const StudyReport& report) {
  for (std::size_t place = 0; place < report.parameters.size(); ++place) {
    const auto differs = [&](const Check& check) { return check.values[place] != report.checks.front().values[place]; };
    if (std::ranges::any_of(report.checks, differs)) return place;
  }
  throw Error({.message = "a plot needs a parameter with several values", .hint = "give one, as in -D N=2..20"});
}

/// Where each value lies. Numbers are to scale, a logarithmic one if most are small. Other values are evenly spaced.
std::map<std::string, double> places_of(const StudyReport& report, std::size_t parameter) {
  std::map<std::string, double> places;
  std::vector<double> numbers;
  for (const Check& check : report.checks) {
    const std::string& value = check.values[parameter];
    if (!places.emplace(value, places.size()).second) continue;
    std::int64_t number = 0;
    std::from_chars(value.data(), value.data() + value.size(), number);
    if (std::to_string(number) == value) numbers.push_back(static_cast<double>(number));
  }
  if (numbers.size() == places.size()) {
    std::ranges::sort(numbers);
    const bool is_logarithmic = numbers.front() > 0 && numbers[numbers.size() / 2] < numbers.back() / 4;
    for (auto& [value, place] : places) place = is_logarithmic ? std::log(std::stod(value)) : std::stod(value);
  }
  const auto [first, last] = std::ranges::minmax_element(places, {}, [](const auto& each) { return each.second; });
  const double low = first->second;
  const double extent = last->second > low ? last->second - low : 1;
  for (auto& [value, place] : places) place = margin + (place - low) / extent * (area.x - 2 * margin);
  return places;
}

class Plot {
 public:
  explicit Plot(const StudyReport& report)
      : report_(report), parameter_(varied_parameter(report)), places_(places_of(report, parameter_)) {
    std::map<std::string, std::size_t> numbers;
    std::vector<double> powers;
    for (const Check& check : report.checks) {
      if (!check.has_result() || (check.report.properties.empty() && check.reason.empty())) continue;
      const auto [known, fresh] = numbers.emplace(batch::name_of(check, report, parameter_), series_.size());
      if (fresh) series_.push_back({known->first});
      series_[known->second].checks.push_back(&check);
      powers.push_back(power_of(check));
    }
    if (powers.empty()) return;
    lowest_ = static_cast<int>(std::floor(std::ranges::min(powers)));
    highest_ = static_cast<int>(std::floor(std::ranges::max(powers))) + 1;
  }

  std::string drawn() {
    draw_time_axis();
    draw_parameter_axis();
    for (std::size_t number = 0; number < series_.size(); ++number) draw_series(number);
    if (has_hollow_) explain(series_.size(), "hollow: undecided, so at least this long");
    return canvas_.finished("");
  }

 private:
  struct Series {
    std::string name;
    std::vector<const Check*> checks;
  };

  static double power_of(const Check& check) { return std::log10(std::max(check.seconds, shortest_time)); }
  [[nodiscard]] double height_of(double power) const { return area.y * (highest_ - power) / (highest_ - lowest_); }

  void draw_time_axis() {
    for (int power = lowest_; power <= highest_; ++power) {
      const double y = height_of(power);
      canvas_.line({{0, y}, {area.x, y}}, power == lowest_ ? "penwidth=1" : R"(color="#dddddd")");
      canvas_.text({-6, y - pen.height(1) / 2}, {fmt::format("{:g}", std::pow(10, power))}, pen, Canvas::Anchor::Right);
    }
    canvas_.line({{0, 0}, {0, area.y}}, "penwidth=1");
    canvas_.text({0, -2 * pen.height(1)}, {"seconds"}, pen, Canvas::Anchor::Centre);
  }

  void draw_parameter_axis() {
    std::map<double, std::string> ticks;
    for (const auto& [value, place] : places_) ticks.emplace(place, value);
    for (double free_from = -area.x; const auto& [x, value] : ticks) {
      const double half = pen.width({value}) / 2 + 3;
      if (x - half < free_from) continue;
      free_from = x + half;
      canvas_.line({{x, area.y}, {x, area.y + 4}}, "penwidth=1");
      canvas_.text({x, area.y + 6}, {value}, pen, Canvas::Anchor::Centre);
    }
    canvas_.text({area.x / 2, area.y + 2 * pen.height(1)}, {report_.parameters[parameter_]}, pen,
                 Canvas::Anchor::Centre);
  }

  void draw_series(std::size_t number) {
    const char* colour = colours.at(number % colours.size());
    const auto mark = [&](Point point, bool hollow) {
      canvas_.shape(point, {7, 7},
                    fmt::format(R"(shape={}, style=filled, color="{}", fillcolor="{}")",
                                markers.at(number % markers.size()), colour, hollow ? "white" : colour));
    };
    std::vector<Point> points;
    for (const Check* check : series_[number].checks) {
      const bool hollow =
          !check->reason.empty() || std::ranges::count(check->report.properties, Result::Unknown, &Verdict::result) > 0;
      has_hollow_ |= hollow;
      mark(points.emplace_back(Point{places_.at(check->values[parameter_]), height_of(power_of(*check))}), hollow);
    }
    std::ranges::sort(points, {}, &Point::x);
    for (std::size_t end = 1; end < points.size(); ++end)
      canvas_.line({points[end - 1], points[end]}, fmt::format(R"(color="{}", penwidth=1.5)", colour));
    mark(explain(number, series_[number].name), false);
  }

  /// Adds a line to the legend, and returns the place for its marker.
  Point explain(std::size_t line, const std::string& text) {
    const Point top{area.x + 2 * margin, 1.2 * pen.height(line)};
    canvas_.text(top, {text}, pen);
    return top + Point{-margin / 2, pen.height(1) / 2};
  }

  const StudyReport& report_;
  std::size_t parameter_;
  std::map<std::string, double> places_;
  std::vector<Series> series_;
  /// The powers of ten at the ends of the axis of time.
  int lowest_ = 0;
  int highest_ = 1;
  bool has_hollow_ = false;
  Canvas canvas_;
};

}  // namespace

std::string to_dot(const StudyReport& report) { return Plot(report).drawn(); }

}  // namespace quia
