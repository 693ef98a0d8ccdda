#include <fmt/core.h>

#include <bit>
#include <pugixml.hpp>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "read/timed/grammars.hpp"
#include "read/timed/parser.hpp"
#include "read/timed/timed_reading.hpp"

namespace quia::timed {
namespace {

using Label = TimedAutomaton::Label;
using pugi::xml_node;

std::optional<TimedAutomaton::Point> point_of(xml_node node) {
  if (node.attribute("x").empty() || node.attribute("y").empty()) return std::nullopt;
  return TimedAutomaton::Point{node.attribute("x").as_int(), node.attribute("y").as_int()};
}

/// The length of the entity at the front, or zero if pugixml leaves that `&` as it stands.
std::size_t entity_length(std::string_view text) {
  for (const std::string_view name : {"&lt;", "&gt;", "&amp;", "&quot;", "&apos;"}) {
    if (text.starts_with(name)) return name.size();
  }
  if (!text.starts_with("&#")) return 0;
  const bool is_hex = text.starts_with("&#x");
  const std::size_t first = is_hex ? 3 : 2;
  const std::size_t end = text.find_first_not_of(is_hex ? "0123456789abcdefABCDEF" : "0123456789", first);
  return end > first && end < text.size() && text[end] == ';' ? end + 1 : 0;
}

class XmlReader {
 public:
  XmlReader(TimedReading& reading, std::string_view raw, Span file) : reading_(reading), raw_(raw), file_(file) {}

  void read(const Definitions& definitions) {
    // The library cannot be stopped. It takes a copy of the text, and a node for each tag and attribute.
    constexpr std::size_t node_bytes = 40;
    budget().require_room(raw_.size() + node_bytes * (std::ranges::count(raw_, '<') + std::ranges::count(raw_, '=')));
    pugi::xml_document document;
    const pugi::xml_parse_result result =
        document.load_buffer(raw_.data(), raw_.size(), pugi::parse_default & ~pugi::parse_eol, pugi::encoding_utf8);
    if (!result) {
      throw InputError(
          span_at(result.offset, 0), fmt::format("this is not well-formed XML: {}", result.description()),
          raw_.find('\0') != std::string_view::npos ? "save the file as UTF-8"
          : result.status == pugi::status_unrecognized_tag || result.status == pugi::status_bad_start_element
              ? "in XML, `<` is written `&lt;`"
              : "");
    }
    const xml_node root = document.document_element();
    if (std::string_view(root.name()) != "nta")
      throw InputError(span_of(root), "this is no UPPAAL model: its root is not <nta>");
    for (const xml_node node : root.children()) {
      const std::string_view tag = node.name();
      if (tag == "lsc") throw InputError(span_of(node), "live sequence charts are not supported");
      if (tag == "template") reading_.declarations.push_back(read_template(node));
      if (tag == "declaration" || tag == "instantiation" || tag == "system")
        parse(node, [&](Parser& parser) { parser.declarations(reading_.declarations); });
    }
    reading_.build(span_of(root.child("system").empty() ? root : root.child("system")), definitions);
    for (const xml_node query : root.child("queries").children("query"))
      reading_.store(passage_of(query.child("formula")));
  }

 private:
  [[nodiscard]] Budget& budget() const { return reading_.lowering.budget(); }
  [[nodiscard]] Span span_at(std::ptrdiff_t offset, std::size_t length) const {
    const auto begin = static_cast<std::uint32_t>(std::clamp<std::ptrdiff_t>(offset, 0, std::ssize(raw_)));
    return {file_.source, begin, begin + static_cast<std::uint32_t>(length)};
  }
  [[nodiscard]] Span span_of(xml_node node) const {
    return span_at(node.offset_debug(), std::string_view(node.name()).size());
  }

  /// The text in an element, with the way back from it to the file.
  Passage passage_of(xml_node node) {
    std::string& text = reading_.arena.texts.emplace_back();
    Passage passage;
    passage.pieces = {{0, span_of(node), false}};
    for (const xml_node part : node.children()) {
      if (part.type() != pugi::node_pcdata && part.type() != pugi::node_cdata) continue;
      const std::string_view decoded = part.value();
      std::ptrdiff_t raw = part.offset_debug();
      passage.pieces.push_back({text.size(), span_at(raw, 0), true});
      for (std::size_t at = 0; at < decoded.size() && part.type() == pugi::node_pcdata; ++at, ++raw) {
        const std::size_t length = raw_[raw] == '&' ? entity_length(raw_.substr(raw)) : 0;
        if (length == 0) continue;
        passage.pieces.push_back({text.size() + at, span_at(raw, length), false});
        // The first byte of a character in UTF-8 tells how many follow.
        at += std::clamp(std::countl_one(static_cast<unsigned char>(decoded[at])), 1, 4) - 1;
        raw += static_cast<std::ptrdiff_t>(length) - 1;
        passage.pieces.push_back({text.size() + at + 1, span_at(raw + 1, 0), true});
      }
      text += decoded;
    }
    passage.text = text;
    passage.budget = &budget();
    budget().spend(16);
    return passage;
  }

  /// The job runs unless there is nothing but comments.
  Label parse(xml_node node, const std::function<void(Parser&)>& job) {
    const Passage passage = passage_of(node);
    TokenStream tokens(passage, uppaal_grammar());
    if (tokens.at_end()) return {};
    Parser parser(tokens, reading_.arena, reading_.statements, reading_.warnings);
    job(parser);
    if (!tokens.at_end()) tokens.refuse("an operator, or the end of the label");
    return {std::string(trimmed(passage.text)), point_of(node)};
  }

  void read_location(xml_node node, Template& automaton) {
    std::vector<TimedAutomaton::Location>& locations = automaton.picture.locations;
    const Label name{std::string(trimmed(node.child_value("name"))), point_of(node.child("name"))};
    if (!name.text.empty() && !automaton.named.emplace(name.text, locations.size()).second)
      throw InputError(span_of(node),
                       fmt::format("{} has two locations named `{}`", automaton.picture.name, name.text));
    locations.push_back({.id = name.text.empty() ? fmt::format("_{}", node.attribute("id").value()) : name.text,
                         .name = name,
                         .at = point_of(node),
                         .urgent = !node.child("urgent").empty(),
                         .committed = !node.child("committed").empty(),
                         .branch_point = std::string_view(node.name()) == "branchpoint"});
    automaton.invariants.push_back(nullptr);
    within([&] { return automaton.place_of_location(locations.size() - 1); },
           [&] {
             require_kinds(node, {"invariant", "exponentialrate", "comments", "testcodeEnter", "testcodeExit"});
             locations.back().invariant = parse(label_of(node, "invariant"), [&](Parser& parser) {
               automaton.invariants.back() = parser.joined(Form::And);
             });
           });
  }

  /// A misspelt kind would silently drop a guard.
  void require_kinds(xml_node node, const std::vector<std::string_view>& kinds) const {
    for (const xml_node label : node.children("label")) {
      if (const std::string_view kind = label.attribute("kind").value(); std::ranges::count(kinds, kind) == 0)
        throw InputError(span_of(label), fmt::format("there is no label of the kind `{}`", kind),
                         suggest_spelling(kind, kinds));
    }
  }

  xml_node label_of(xml_node node, std::string_view kind) {
    xml_node found;
    for (const xml_node label : node.children("label")) {
      if (label.attribute("kind").value() != kind || trimmed(passage_of(label).text).empty()) continue;
      if (!std::exchange(found, label).empty())
        throw InputError(span_of(label), fmt::format("this is a second {}", kind));
    }
    return found;
  }

  void read_labels(xml_node node, TimedAutomaton::Edge& drawn, Template::Edge& edge) {
    require_kinds(node, {"select", "guard", "synchronisation", "assignment", "comments", "probability", "testcode"});
    drawn.select = parse(label_of(node, "select"), [&](Parser& parser) { parser.selects(edge); });
    drawn.guard = parse(label_of(node, "guard"), [&](Parser& parser) { edge.guard = parser.joined(Form::And); });
    drawn.sync = parse(label_of(node, "synchronisation"), [&](Parser& parser) { parser.synchronisation(edge); });
    drawn.update =
        parse(label_of(node, "assignment"), [&](Parser& parser) { edge.update = parser.joined(Form::Sequence); });
    for (const xml_node nail : node.children("nail"))
      drawn.nails.push_back(point_of(nail).value_or(TimedAutomaton::Point{}));
  }

  Declaration read_template(xml_node node) {
    Declaration made{.kind = Declaration::Kind::Template, .automaton = std::make_shared<Template>()};
    Template& automaton = *made.automaton;
    made.name.text = trimmed(passage_of(node.child("name")).text);
    made.name.span = span_of(node);
    if (made.name.text.empty()) throw InputError(made.name.span, "this template has no name");
    automaton.picture.name = made.name.text;
    within([&] { return "in template " + automaton.picture.name; },
           [&] {
             automaton.picture.parameters =
                 parse(node.child("parameter"), [&](Parser& parser) { made.parameters = parser.parameters(); }).text;
             parse(node.child("declaration"), [&](Parser& parser) { parser.declarations(automaton.declarations); });
           });
    HashMap<std::string_view, std::size_t> numbers;
    for (const char* tag : {"location", "branchpoint"}) {
      for (const xml_node location : node.children(tag)) {
        if (!numbers.try_emplace(location.attribute("id").value(), numbers.size()).second)
          throw InputError(span_of(location), fmt::format("{} has two locations with this id", made.name.text));
        read_location(location, automaton);
      }
    }
    const auto location_at = [&](xml_node parent, const char* tag) {
      const auto found = numbers.find(parent.child(tag).attribute("ref").value());
      if (found != numbers.end()) return found->second;
      throw InputError(span_of(parent.child(tag).empty() ? parent : parent.child(tag)),
                       fmt::format("in template {}: <{}> names none of its locations", made.name.text, tag));
    };
    // A template that is never used may be unfinished.
    if (!node.child("init").empty()) automaton.picture.locations[location_at(node, "init")].initial = true;
    for (const xml_node edge : node.children("transition")) {
      automaton.picture.edges.push_back({location_at(edge, "source"), location_at(edge, "target")});
      within([&] { return automaton.place_of_edge(automaton.picture.edges.size() - 1); },
             [&] { read_labels(edge, automaton.picture.edges.back(), automaton.edges.emplace_back()); });
    }
    return made;
  }

  TimedReading& reading_;
  std::string_view raw_;
  Span file_;
};

}  // namespace

std::unique_ptr<Reading> read_xml(Sources& sources, Span file, const Definitions& definitions, Budget& budget) {
  auto reading = std::make_unique<TimedReading>(sources, budget);
  XmlReader(*reading, sources.text(file), file).read(definitions);
  if (definitions.empty()) reading->xml = file;
  reading->require_start(budget);
  return reading;
}

}  // namespace quia::timed
