#include "report/canvas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "report/dot.hpp"

namespace quia::dot {
namespace {

constexpr double points_per_inch = 72;
constexpr double head_length = 8;
constexpr double corner_radius = 10;

std::string place(Point point) { return fmt::format("{:.1f},{:.1f}", point.x, 0 - point.y); }

/// Graphviz takes a line as cubic curves: a start, then three points for each.
std::string spline(std::vector<Point> points, bool has_head) {
  std::string text;
  if (has_head) {
    const Point before = points[points.size() - 2];
    text = fmt::format("e,{} ", place(points.back()));
    points.back() = towards(points.back(), before, std::min(head_length, 0.9 * distance(points.back(), before)));
  }
  Point at = points.front();
  text += place(at);
  const auto curve = [&](Point first, Point second, Point end) {
    text += fmt::format(" {} {} {}", place(first), place(second), place(end));
    at = end;
  };
  for (std::size_t index = 1; index + 1 < points.size(); ++index) {
    const Point corner = points[index];
    const auto beside = [&](Point other) {
      return towards(corner, other, std::min(corner_radius, distance(corner, other) / 2));
    };
    curve(at, beside(points[index - 1]), beside(points[index - 1]));
    curve(corner, corner, beside(points[index + 1]));
  }
  curve(at, at, points.back());
  return text;
}

}  // namespace

double distance(Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y); }

Point towards(Point from, Point to, double length) {
  const double whole = distance(from, to);
  return whole == 0 ? from : from + (to - from) * (length / whole);
}

double Pen::width(const std::vector<std::string>& lines) const {
  double widest = 0;
  for (const std::string& line : lines) {
    double ems = 0;
    for (const char byte : shortened(line, longest_line)) {
      const auto among = [&](std::string_view bytes) { return bytes.find(byte) != std::string_view::npos; };
      ems += among(" !'(),-./:;I[]fijlrt|") ? 0.42
             : among("#%&+<=>@MWmw")        ? 0.95
             : byte >= 'A' && byte <= 'Z'   ? 0.78
                                            : 0.66;
    }
    widest = std::max(widest, ems);
  }
  return widest * size * (bold ? 1.14 : 1);
}

void Canvas::cover(Point point) {
  if (empty_) low_ = high_ = point;
  empty_ = false;
  low_ = {std::min(low_.x, point.x), std::min(low_.y, point.y)};
  high_ = {std::max(high_.x, point.x), std::max(high_.y, point.y)};
}

void Canvas::shape(Point centre, Point size, const std::string& look) {
  cover(centre - size * 0.5);
  cover(centre + size * 0.5);
  shapes_.push_back({centre, fmt::format("width={:.3f}, height={:.3f}, {}", size.x / points_per_inch,
                                         size.y / points_per_inch, look)});
}

void Canvas::wash(Point low, Point high, const char* colour) {
  shape((low + high) * 0.5, high - low, fmt::format(R"(style=filled, penwidth=0, fillcolor="{}")", colour));
  std::rotate(shapes_.begin(), shapes_.end() - 1, shapes_.end());
}

void Canvas::text(Point top, const std::vector<std::string>& lines, const Pen& pen, Anchor anchor) {
  if (std::ranges::all_of(lines, &std::string::empty)) return;
  const Point size{pen.width(lines), pen.height(lines.size())};
  const double shift = anchor == Anchor::Left ? 0.5 : anchor == Anchor::Right ? -0.5 : 0;
  std::string quoted;
  for (const std::string& line : lines)
    quoted += escaped_line(line) + (anchor == Anchor::Left ? "\\l" : anchor == Anchor::Right ? "\\r" : "\\n");
  // Unlike a fixed size, a least size draws no warning where the estimate falls short.
  shape(top + Point{shift * size.x, size.y / 2}, size,
        fmt::format(R"(shape=none, fixedsize=false, fontsize={}, fontcolor="{}", {}label="{}")", pen.size, pen.colour,
                    pen.bold ? R"(fontname="Helvetica-Bold", )" : "", quoted));
}

void Canvas::add(std::vector<Point> points, bool has_head, const std::string& look) {
  const auto repeats = std::ranges::unique(points, [](Point a, Point b) { return distance(a, b) < 0.5; });
  points.erase(repeats.begin(), repeats.end());
  if (points.size() < 2) return;
  for (const Point point : points) cover(point);
  lines_.push_back({std::move(points), has_head, look});
}

void Canvas::line(std::vector<Point> points, const std::string& look) { add(std::move(points), false, look); }

void Canvas::arrow(std::vector<Point> points, const std::string& look) { add(std::move(points), true, look); }

void Canvas::paste(const Canvas& other, Point corner) {
  const Point shift = corner - other.low_;
  cover(corner);
  cover(corner + other.size());
  for (const auto& [centre, look] : other.shapes_) shapes_.push_back({centre + shift, look});
  for (Line line : other.lines_) {
    for (Point& point : line.points) point = point + shift;
    lines_.push_back(std::move(line));
  }
}

std::string Canvas::finished(const std::string& title) const {
  std::string text = fmt::format(
      "digraph quia {{\n"
      "  graph [layout=nop2, outputorder=edgesfirst, fontname=Helvetica, fontsize=13, labelloc=t, label={0}, "
      "pad=0.2];\n"
      "  node [fontname=Helvetica, shape=box, fixedsize=true, margin=0, label=\"\", color=\"{1}\"];\n"
      "  edge [color=\"{1}\", arrowsize=0.75];\n"
      "  top [pos=\"{2}\", style=invis, width=0.01, height=0.01];\n"
      "  bottom [pos=\"{3}\", style=invis, width=0.01, height=0.01];\n",
      label({title}), ink, place(low_ - Point{0, title.empty() ? 0.0 : 10.0}), place(high_));
  for (std::size_t id = 0; const auto& [centre, look] : shapes_)
    text += fmt::format("  n{} [pos=\"{}\", {}];\n", id++, place(centre), look);
  for (const auto& [points, has_head, look] : lines_)
    text += fmt::format("  top -> bottom [pos=\"{}\", {}{}];\n", spline(points, has_head), has_head ? "" : "dir=none, ",
                        look);
  return text + "}\n";
}

}  // namespace quia::dot
