#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace quia::dot {

/// In points, with y growing downwards.
struct Point {
  double x = 0;
  double y = 0;

  friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
  friend Point operator*(Point a, double factor) { return {a.x * factor, a.y * factor}; }
};

struct Pen {
  const char* colour = "black";
  double size = 10;
  bool bold = false;

  /// An estimate, on the wide side, since only Graphviz knows the font.
  [[nodiscard]] double width(const std::vector<std::string>& lines) const;
  [[nodiscard]] double height(std::size_t lines) const { return 1.25 * size * static_cast<double>(lines); }
};

/// A picture in which everything has its place already, so that Graphviz only renders it. Lines lie under shapes and
/// text. A `look` is a list of Graphviz attributes.
class Canvas {
 public:
  /// The side of a text that its place gives.
  enum class Anchor : std::uint8_t { Left, Centre, Right };

  /// `top` is at the top of the first line.
  void text(Point top, const std::vector<std::string>& lines, const Pen& pen, Anchor anchor = Anchor::Left);
  void shape(Point centre, Point size, const std::string& look);
  /// A rectangle under all shapes. Its colour should be translucent, since the lines lie under it.
  void wash(Point low, Point high, const char* colour);
  /// Straight pieces, with rounded corners.
  void line(std::vector<Point> points, const std::string& look);
  void arrow(std::vector<Point> points, const std::string& look);
  /// Copies another picture so that its top left corner lies at `corner`.
  void paste(const Canvas& other, Point corner);

  [[nodiscard]] Point size() const { return high_ - low_; }
  [[nodiscard]] std::string finished(const std::string& title) const;

 private:
  struct Shape {
    Point centre;
    std::string look;
  };
  struct Line {
    std::vector<Point> points;
    bool has_head;
    std::string look;
  };

  void cover(Point point);
  void add(std::vector<Point> points, bool has_head, const std::string& look);

  std::vector<Shape> shapes_;
  std::vector<Line> lines_;
  bool empty_ = true;
  Point low_;
  Point high_;
};

double distance(Point a, Point b);
/// The point at this distance from `from`, on the way to `to`.
Point towards(Point from, Point to, double length);

}  // namespace quia::dot
