#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "base/text.hpp"
#include "report/canvas.hpp"
#include "report/dot.hpp"
#include "report/layout.hpp"

/// Timed automata, with the marks and the colours of UPPAAL's editor.
namespace quia {
namespace {

using dot::Canvas;
using dot::Pen;
using dot::Point;
using Lines = std::vector<std::string>;
using Location = TimedAutomaton::Location;
using Edge = TimedAutomaton::Edge;
using Label = TimedAutomaton::Label;

constexpr Pen name_pen{"#7b1f3a", 10, true};
constexpr Pen invariant_pen{"#a0309a"};
constexpr Pen title_pen{dot::ink, 13, true};
constexpr Pen instances_pen{"#6b7280"};
constexpr double points_per_pixel = 1.1;
constexpr double radius = 12;
constexpr std::size_t annotation_width = 44;
constexpr std::size_t most_annotation_lines = 16;

std::array<std::pair<const Label*, Pen>, 4> labels_of(const Edge& edge) {
  return {{{&edge.select, {"#8a7a12"}},
           {&edge.guard, {"#25803a"}},
           {&edge.sync, {"#0b7285"}},
           {&edge.update, {"#2b3a9e"}}}};
}

/// The author's own line breaks are kept. A label that has no place of its own is wrapped too.
Lines lines_of(const Label& label, bool wrap) {
  Lines lines;
  for (std::string_view rest = trimmed(label.text); !rest.empty();) {
    const std::string line(trimmed(rest.substr(0, rest.find('\n'))));
    rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
    std::ranges::move(wrap ? layout::paragraph(line, annotation_width) : Lines{line}, std::back_inserter(lines));
  }
  return layout::at_most(most_annotation_lines, std::move(lines));
}

Lines title_of(const TimedAutomaton& automaton) {
  constexpr std::size_t width = 52;
  const std::string_view parameters = trimmed(automaton.parameters);
  return layout::paragraph(parameters.empty() ? automaton.name : fmt::format("{}({})", automaton.name, parameters),
                           width);
}

std::string instances_of(const TimedAutomaton& automaton) {
  constexpr std::size_t most = 6;
  const Lines& all = automaton.processes;
  if (all.size() == 1 && all.front() == automaton.name) return {};
  if (all.size() <= most) return fmt::to_string(fmt::join(all, ", "));
  return fmt::format("{}, {}, ..., {} ({} instances)", all[0], all[1], all.back(), all.size());
}

const char* mark_of(const Location& location) { return location.committed ? "C" : location.urgent ? "U" : ""; }

/// What a trace does in any instance of an automaton.
struct Visited {
  Visited(const TimedAutomaton& automaton, const Trace* trace) {
    if (trace == nullptr) return;
    for (const Step& step : trace->steps) {
      for (const Step::Edge& edge : step.edges) {
        if (edge.number >= automaton.edges.size() || std::ranges::count(automaton.processes, edge.process) == 0)
          continue;
        edges.insert(edge.number);
        locations.insert({automaton.edges[edge.number].from, automaton.edges[edge.number].to});
      }
    }
  }

  [[nodiscard]] std::string edge_look(std::size_t edge) const {
    return edges.contains(edge) ? fmt::format("color=\"{}\", penwidth=2.2", dot::accent) : "penwidth=1";
  }

  [[nodiscard]] std::string location_look(std::size_t index, const Location& location) const {
    const bool seen = locations.contains(index);
    return fmt::format(R"(style=filled, color="{}", fillcolor="{}")", seen ? dot::accent : dot::ink,
                       location.branch_point ? dot::faint
                       : seen                ? dot::accent_fill
                                             : "#cfdcf3");
  }

  std::set<std::size_t> edges;
  std::set<std::size_t> locations;
};

double radius_of(const Location& location) { return location.branch_point ? 4 : radius; }

/// Programs that write models often put every location at the origin.
bool has_layout(const TimedAutomaton& automaton) {
  std::set<std::pair<int, int>> places;
  for (const Location& location : automaton.locations) {
    if (!location.at) return false;
    places.emplace(location.at->x, location.at->y);
  }
  return 2 * places.size() > automaton.locations.size();
}

/// One automaton in the file's layout. One that has none, among others that do, is put on a circle.
class Sheet {
 public:
  Sheet(const TimedAutomaton& automaton, const Trace* trace)
      : automaton_(automaton), visited_(automaton, trace), placed_(has_layout(automaton)) {
    const auto count = static_cast<double>(automaton.locations.size());
    for (const Location& location : automaton.locations) {
      const double angle = 2 * std::numbers::pi * static_cast<double>(centres_.size()) / count;
      centres_.push_back(placed_ ? scaled(*location.at)
                                 : Point{-std::cos(angle), -std::sin(angle)} * (60 + 30 * count));
    }
    for (std::size_t index = 0; index < automaton.locations.size(); ++index) draw_location(index);
    for (std::size_t index = 0; index < automaton.edges.size(); ++index) draw_edge(index);
  }

  [[nodiscard]] Canvas framed() const {
    constexpr double margin = 14;
    Canvas frame;
    frame.text({}, title_of(automaton_), title_pen);
    frame.text({0, frame.size().y + 2}, {instances_of(automaton_)}, instances_pen);
    frame.paste(canvas_, {0, frame.size().y + margin});
    const Point size = frame.size();
    frame.shape(size * 0.5, size + Point{2 * margin, 2 * margin}, fmt::format("color=\"{}\"", dot::faint));
    return frame;
  }

 private:
  static Point scaled(TimedAutomaton::Point point) {
    return Point{static_cast<double>(point.x), static_cast<double>(point.y)} * points_per_pixel;
  }

  /// Labels without a place are stacked from `spare` downwards.
  void draw_label(const Label& label, const Pen& pen, Point& spare) {
    const bool has_place = placed_ && label.at;
    const Lines lines = lines_of(label, !has_place);
    canvas_.text(has_place ? scaled(*label.at) + Point{0, 2} : spare, lines, pen);
    if (!has_place) spare.y += pen.height(lines.size());
  }

  void draw_location(std::size_t index) {
    const Location& location = automaton_.locations[index];
    const Point size = Point{2, 2} * radius_of(location);
    const std::string look = fmt::format("shape=circle, {}, fontsize=11, label=\"{}\"",
                                         visited_.location_look(index, location), mark_of(location));
    canvas_.shape(centres_[index], size, look);
    if (location.initial) canvas_.shape(centres_[index], size - Point{6, 6}, look);
    Point spare = centres_[index] + Point{radius + 2, radius / 2};
    draw_label(location.name, name_pen, spare);
    draw_label(location.invariant, invariant_pen, spare);
  }

  /// Without nails a loop would be invisible, and edges between the same two locations would hide each other.
  std::vector<Point> corners(const Edge& edge) {
    std::vector<Point> points;
    if (placed_) std::ranges::transform(edge.nails, std::back_inserter(points), scaled);
    const Point from = centres_[edge.from];
    const Point to = centres_[edge.to];
    std::erase_if(points, [&](Point nail) { return std::min(distance(nail, from), distance(nail, to)) <= radius; });
    if (!points.empty()) return points;
    const double earlier = straight_[std::minmax(edge.from, edge.to)]++;
    if (edge.from == edge.to) {
      const double reach = 44 + 34 * earlier;
      return {from + Point{-reach / 3, -reach}, from + Point{reach / 3, -reach}};
    }
    if (earlier == 0) return {};
    const Point aside = dot::towards({}, {from.y - to.y, to.x - from.x}, (placed_ ? 14 : 50) * earlier);
    return {(from + to) * 0.5 + aside};
  }

  void draw_edge(std::size_t index) {
    const Edge& edge = automaton_.edges[index];
    std::vector<Point> points = corners(edge);
    points.insert(points.begin(), centres_[edge.from]);
    points.push_back(centres_[edge.to]);
    const std::size_t last = points.size() - 1;
    Point spare = (points[last / 2] + points[(last + 1) / 2]) * 0.5 + Point{4, 2};
    if (edge.from == edge.to) spare = points[last - 1] + Point{4, -8};
    for (const auto& [label, pen] : labels_of(edge)) draw_label(*label, pen, spare);
    const Location& source = automaton_.locations[edge.from];
    points[0] = towards(points[0], points[1], radius_of(source));
    points[last] = towards(points[last], points[last - 1], radius_of(automaton_.locations[edge.to]) + 1);
    canvas_.arrow(points, visited_.edge_look(index) + (source.branch_point ? ", style=dashed" : ""));
  }

  const TimedAutomaton& automaton_;
  Visited visited_;
  bool placed_;
  std::vector<Point> centres_;
  std::map<std::pair<std::size_t, std::size_t>, int> straight_;
  Canvas canvas_;
};

/// Rows of sheets, which make a page somewhat wider than high.
std::string as_placed(const std::vector<TimedAutomaton>& automata, const Trace* trace) {
  constexpr double gap = 16;
  std::vector<Canvas> sheets;
  double area = 0;
  for (const TimedAutomaton& automaton : automata) {
    const Point size = sheets.emplace_back(Sheet(automaton, trace).framed()).size();
    area += size.x * size.y;
  }
  const double width = std::max(1000.0, 1.5 * std::sqrt(area));
  Canvas page;
  Point corner;
  for (const Canvas& sheet : sheets) {
    if (corner.x > 0 && corner.x + sheet.size().x > width) corner = {0, page.size().y + gap};
    page.paste(sheet, corner);
    corner.x += sheet.size().x + gap;
  }
  return page.finished("");
}

std::string escaped_for_html(const std::string& line) {
  std::string text;
  for (const char byte : dot::legible(line)) {
    text += byte == '&'    ? "&amp;"
            : byte == '<'  ? "&lt;"
            : byte == '>'  ? "&gt;"
            : byte == ']'  ? "&#93;"
            : byte == '\\' ? "\\\\"
                           : std::string(1, byte);
  }
  return text;
}

/// A label in several colours, which takes Graphviz's HTML-like form.
std::string coloured(const std::vector<std::pair<Lines, Pen>>& parts) {
  std::string rows;
  for (const auto& [lines, pen] : parts) {
    for (const std::string& line : lines) {
      if (trimmed(line).empty()) continue;
      rows += fmt::format(R"(<tr><td align="left"><font color="{}" point-size="{}"{}>{}</font></td></tr>)", pen.colour,
                          pen.size, pen.bold ? R"( face="Helvetica-Bold")" : "", escaped_for_html(line));
    }
  }
  return rows.empty() ? "\"\"" : fmt::format(R"(<<table border="0" cellspacing="2" cellpadding="0">{}</table>>)", rows);
}

/// Graphviz keeps no room for text beside a node, so here a location's name and invariant stand inside it.
std::string cluster(const TimedAutomaton& automaton, std::size_t number, const Trace* trace) {
  const Visited visited(automaton, trace);
  std::string text =
      fmt::format("  subgraph cluster_{} {{\n    graph [labeljust=l, color=\"{}\", margin=14, label={}];\n", number,
                  dot::faint, coloured({{title_of(automaton), title_pen}, {{instances_of(automaton)}, instances_pen}}));
  for (std::size_t index = 0; const Location& location : automaton.locations) {
    Lines name = lines_of(location.name, true);
    if (location.committed || location.urgent)
      name = {name.empty() ? mark_of(location) : fmt::format("({}) {}", mark_of(location), name.front())};
    text += fmt::format(
        "    a{}_{} [{}, {}, peripheries={}, label={}];\n", number, index, visited.location_look(index, location),
        location.branch_point ? "shape=point, width=0.1" : "shape=ellipse, width=0.35, height=0.35, margin=0.02",
        location.initial ? 2 : 1, coloured({{name, name_pen}, {lines_of(location.invariant, true), invariant_pen}}));
    ++index;
  }
  for (std::size_t index = 0; const Edge& edge : automaton.edges) {
    std::vector<std::pair<Lines, Pen>> parts;
    for (const auto& [label, pen] : labels_of(edge)) parts.emplace_back(lines_of(*label, true), pen);
    text += fmt::format("    a{0}_{1} -> a{0}_{2} [{3}{4}, label={5}];\n", number, edge.from, edge.to,
                        visited.edge_look(index++), automaton.locations[edge.from].branch_point ? ", style=dashed" : "",
                        coloured(parts));
  }
  return text + "  }\n";
}

}  // namespace

std::string to_dot(const std::vector<TimedAutomaton>& automata, const Trace* highlighted) {
  // A picture has one layout engine, so the greater part of the locations decides.
  std::ptrdiff_t balance = 0;
  for (const TimedAutomaton& automaton : automata)
    balance += std::ssize(automaton.locations) * (has_layout(automaton) ? 1 : -1);
  if (balance >= 0) return as_placed(automata, highlighted);
  std::string text = dot::header("");
  for (std::size_t number = 0; number < automata.size(); ++number)
    text += cluster(automata[number], number, highlighted);
  return text + "}\n";
}

}  // namespace quia
