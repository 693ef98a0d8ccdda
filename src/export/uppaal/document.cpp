#include "export/uppaal/document.hpp"

#include <fmt/format.h>

#include <numeric>
#include <pugixml.hpp>
#include <sstream>

#include "base/sequences.hpp"
#include "base/text.hpp"

namespace quia::uppaal {
namespace {

using pugi::xml_node;
using timed::Edge;

void append_text(xml_node node, const std::string& more) {
  std::string text;
  for (const xml_node part : node.children()) text += part.value();
  node.remove_children();
  node.text() = (text + (text.empty() ? "" : "\n") + more).c_str();
}

/// So that what follows does not fall into a comment.
std::string closed(const std::string& text) { return text.find("//") == std::string::npos ? text : text + "\n"; }

std::string joined(const std::string& a, std::string_view sign, const std::string& b) {
  return a.empty() || b.empty() ? a + b : fmt::format("{}{}{}", closed(a), sign, b);
}

/// Version 3 joins the parts of a guard with commas.
std::string guard_operand(std::string_view guard) {
  std::string text;
  for (int depth = 0; !guard.empty();) {
    const std::size_t length = guard.starts_with("//")   ? guard.find('\n')
                               : guard.starts_with("/*") ? guard.find("*/")
                                                         : 1;
    const std::string_view part = guard.substr(0, length);
    depth += part == "(" || part == "[" ? 1 : part == ")" || part == "]" ? -1 : 0;
    text += part == "," && depth == 0 ? ") && (" : part;
    guard.remove_prefix(part.size());
  }
  return text.empty() ? text : "(" + closed(text) + ")";
}

class Writer {
 public:
  Writer(const Original& original, const Additions& additions)
      : original_(original), network_(original.network), additions_(additions) {
    for (const auto& [address, mirror] : additions.conditions.mirrors) watched_.push_back(mirror.process);
    sort_unique(watched_);
    blueprint_ = original.blueprint(has_monitors(), watched_);
  }

  std::string write() {
    pugi::xml_document document;
    document.load_string(blueprint_.xml.c_str(), pugi::parse_default | pugi::parse_doctype);
    xml_node root = document.document_element();
    for (const xml_node node : root.children("template")) {
      const auto picture =
          std::ranges::find(original_.automata, trimmed(node.child_value("name")), &TimedAutomaton::name);
      if (picture != original_.automata.end() && has_monitors())
        instrument(node, static_cast<std::size_t>(picture - original_.automata.begin()));
    }
    if (const std::string more = declarations(); !more.empty())
      append_text(root.child("declaration").empty() ? root.prepend_child("declaration") : root.child("declaration"),
                  more);
    const xml_node stored = root.child("queries");
    xml_node queries = root.append_child("queries");
    for (const auto& [formula, comment] : additions_.queries) {
      // A stored query keeps its comment.
      const xml_node same = stored.find_child(
          [&, text = trimmed(formula)](xml_node each) { return trimmed(each.child_value("formula")) == text; });
      if (!same.empty() && comment.empty()) {
        queries.append_copy(same);
        continue;
      }
      xml_node query = queries.append_child("query");
      query.append_child("formula").text() = formula.c_str();
      query.append_child("comment").text() = comment.c_str();
    }
    root.remove_child(stored);
    std::ostringstream out;
    out << "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n";
    document.save(out, "\t", pugi::format_default | pugi::format_no_declaration);
    return out.str();
  }

 private:
  [[nodiscard]] bool has_monitors() const { return !additions_.watch.empty() || !additions_.observers.empty(); }

  [[nodiscard]] std::string declarations() const {
    std::string text;
    for (const auto& [address, mirror] : additions_.conditions.mirrors) {
      const timed::Cell& cell = network_.cells[address];
      text += fmt::format("int[{},{}] {} = {};  // mirrors {}{}\n", cell.low, cell.high, mirror.name, cell.value,
                          mirror.local.empty() ? "the location of " : "", cell.name);
    }
    text += additions_.declarations;
    if (!additions_.watch.empty())
      text += fmt::format("\n// Runs before each move, on the state that is left.\nvoid {}watch() {{\n{}}}\n",
                          blueprint_.prefix, additions_.watch);
    if (!additions_.observers.empty()) text += additions_.observers.declarations(has_urgent_edges_);
    return text.empty() ? text : "\n// Added for the queries.\n" + text;
  }

  /// The statements that bring the mirrors of a template's processes up to date.
  [[nodiscard]] std::string mirroring(std::size_t automaton) const {
    std::string text;
    for (const auto& [address, mirror] : additions_.conditions.mirrors) {
      if (network_.processes[mirror.process].automaton != automaton) continue;
      const std::string& identity =
          blueprint_.identities[std::ranges::find(watched_, mirror.process) - watched_.begin()];
      text += fmt::format("  {}{} = {};\n", identity.empty() ? "" : "if (" + identity + ") ", mirror.name,
                          mirror.local.empty() ? blueprint_.prefix + "target" : mirror.local);
    }
    return text;
  }

  [[nodiscard]] bool is_urgent(const Edge& edge) const {
    if (edge.role != Edge::Role::Sends) return false;
    const timed::Term* address = &network_.terms[edge.channel];
    while (address->code != timed::Code::Constant)
      address = &network_.terms[address->in[address->code == timed::Code::Conditional ? 1 : 0]];
    const timed::Cell& cell = network_.cells[address->value];
    return cell.kind == timed::Cell::Kind::Channel && network_.channel_at(address->value).urgent;
  }

  /// For each written edge that sets moves off, whether they are urgent.
  [[nodiscard]] std::map<std::size_t, bool> starters(std::size_t automaton) const {
    std::map<std::size_t, bool> found;
    for (const timed::Process& process : network_.processes) {
      for (const Edge& edge : process.edges) {
        if (process.automaton != automaton || edge.role == Edge::Role::Receives) continue;
        if (found.try_emplace(edge.written, is_urgent(edge)).first->second != is_urgent(edge) &&
            additions_.observers.is_timed())
          throw InputError({}, fmt::format("an edge of {} is on an urgent channel only at times, so it cannot be timed",
                                           original_.automata[automaton].name));
      }
    }
    return found;
  }

  /// A new label is drawn below those that the edge has.
  static void set_label(xml_node edge, const char* kind, const std::string& text, TimedAutomaton::Point& free) {
    if (text.empty()) return;
    xml_node label = edge.find_child_by_attribute("label", "kind", kind);
    if (label.empty()) {
      label = edge.insert_child_after("label", edge.child("target"));
      label.append_attribute("kind") = kind;
      label.append_attribute("x") = free.x;
      label.append_attribute("y") = free.y += 17;
    }
    label.remove_children();
    label.text() = text.c_str();
  }

  /// As the editor saves them, so that a reader meets a selected name before its uses.
  static void order_labels(xml_node edge) {
    for (const char* kind : {"assignment", "synchronisation", "guard", "select"})
      edge.insert_move_after(edge.find_child_by_attribute("label", "kind", kind), edge.child("target"));
  }

  static TimedAutomaton::Point lowest_label(const TimedAutomaton& picture, const TimedAutomaton::Edge& edge) {
    std::optional<TimedAutomaton::Point> lowest;
    for (const TimedAutomaton::Label* label : {&edge.select, &edge.guard, &edge.sync, &edge.update}) {
      if (label->at && (!lowest || label->at->y > lowest->y)) lowest = label->at;
    }
    const TimedAutomaton::Point from = picture.locations[edge.from].at.value_or(TimedAutomaton::Point{});
    const TimedAutomaton::Point to = picture.locations[edge.to].at.value_or(from);
    return lowest.value_or(edge.nails.empty()
                               ? TimedAutomaton::Point{std::midpoint(from.x, to.x), std::midpoint(from.y, to.y)}
                               : edge.nails.front());
  }

  void instrument(xml_node node, std::size_t automaton) {
    const TimedAutomaton& picture = original_.automata[automaton];
    const std::string& prefix = blueprint_.prefix;
    const std::string statements = mirroring(automaton);
    if (!statements.empty()) {
      if (node.child("declaration").empty()) node.insert_child_before("declaration", node.child("location"));
      append_text(node.child("declaration"),
                  fmt::format("\nvoid {0}mirror(int {0}target) {{\n{1}}}\n", prefix, statements));
    }
    const std::map<std::size_t, bool> urgency = starters(automaton);
    for (std::size_t index = 0; const xml_node transition : node.children("transition")) {
      const auto starts = urgency.find(index);
      const TimedAutomaton::Edge& edge = picture.edges[index++];
      if (picture.locations[edge.from].branch_point && !(edge.guard.text + edge.sync.text).empty())
        throw InputError({},
                         fmt::format("a branch of {} has a guard or a channel, so it cannot be watched", picture.name));
      Labels added;
      if (starts != urgency.end()) {
        has_urgent_edges_ |= starts->second;
        added = additions_.observers.labels(starts->second);
        if (!additions_.watch.empty()) added.update = joined(prefix + "watch()", ", ", added.update);
      }
      const bool mirrors = !statements.empty() && !picture.locations[edge.to].branch_point;
      const std::string last = mirrors ? fmt::format("{}mirror({})", prefix, edge.to) : "";
      TimedAutomaton::Point free = lowest_label(picture, edge);
      if (!added.select.empty()) set_label(transition, "select", joined(edge.select.text, ", ", added.select), free);
      if (!added.guard.empty())
        set_label(transition, "guard", joined(guard_operand(edge.guard.text), " && ", added.guard), free);
      set_label(transition, "assignment", joined(joined(added.update, ", ", edge.update.text), ", ", last), free);
      order_labels(transition);
    }
  }

  const Original& original_;
  const timed::Network& network_;
  const Additions& additions_;
  std::vector<std::uint32_t> watched_;
  timed::Blueprint blueprint_;
  bool has_urgent_edges_ = false;
};

}  // namespace

std::string document_of(const Original& original, const Additions& additions) {
  return Writer(original, additions).write();
}

}  // namespace quia::uppaal
