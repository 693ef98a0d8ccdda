/// The part of TimedReading that gives the model back as an UPPAAL document.

#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>

#include "base/text.hpp"
#include "read/timed/grammars.hpp"
#include "read/timed/term_parser.hpp"
#include "read/timed/timed_reading.hpp"

namespace quia::timed {
namespace {

using pugi::xml_node;

Passage passage_of(std::string_view text) {
  Passage passage;
  passage.text = text;
  passage.pieces = {{0, {}, false}};
  return passage;
}

std::string text_in(xml_node node) {
  std::string text;
  for (const xml_node part : node.children()) text += part.value();
  return text;
}

void set_text(xml_node node, std::string_view text) {
  node.remove_children();
  node.text() = std::string(text).c_str();
}

/// Global declarations, sorted by where UPPAAL wants them. Each takes along the comments before it.
struct Sections {
  std::string data;
  std::string system;
  /// What each template declares, in their order.
  std::vector<std::string> locals;
};

/// The instantiations of the `numbered` templates get their number as a last argument.
Sections sections_of(std::string_view text, HashMap<std::string, int>& numbered) {
  Sections sections;
  const Passage passage = passage_of(text);
  std::size_t done = 0;
  bool is_past_system = false;
  for (TokenStream tokens(passage, uppaal_grammar()); !tokens.at_end();) {
    const std::string_view second = tokens.peek_second().text;
    const bool is_template = tokens.at("process");
    const bool is_query = tokens.at("query") && second == "{";
    const bool is_instance = tokens.peek().is_name() && (second == "=" || second == ":=" || second == "(");
    is_past_system |= tokens.at("system");
    std::vector<Token> taken;
    std::size_t body = 0;
    for (int depth = 0; !tokens.at_end();) {
      if (is_template && depth == 1 && tokens.at("state") && body > 0)
        sections.locals.emplace_back(trimmed(text.substr(body, tokens.peek().offset - body)));
      const std::string_view word = taken.emplace_back(tokens.take()).text;
      if (word == "{" && body == 0) body = taken.back().offset + 1;
      depth += word == "{" || word == "(" ? 1 : word == "}" || word == ")" ? -1 : 0;
      const bool ends_body =
          word == "}" && (is_template || is_query || text[text.find_last_not_of(" \t\r\n", body - 2)] == ')');
      if (depth == 0 && (word == ";" || ends_body)) break;
    }
    std::string part(text.substr(done, taken.back().offset + taken.back().text.size() - done));
    const auto sign = std::ranges::find_if(taken, [](const Token& each) { return each.text.ends_with('='); });
    if (const auto count = is_instance ? numbered.find(std::string(sign[1].text)) : numbered.end();
        count != numbered.end()) {
      const auto close = taken.end() - 2;
      part.insert(close->offset - done, fmt::format("{}{}", close[-1].text == "(" ? "" : ", ", count->second++));
    }
    done = taken.back().offset + taken.back().text.size();
    if (!is_template && !is_query) (is_instance || is_past_system ? sections.system : sections.data) += part;
  }
  sections.system += text.substr(done);
  return sections;
}

/// The text format has no layout, so locations stand in a grid.
void draw(const TimedAutomaton& picture, const std::string& locals, std::size_t& ids, xml_node node) {
  constexpr int gap = 240;
  constexpr int line = 17;
  const auto place = [](xml_node each, TimedAutomaton::Point at) {
    each.append_attribute("x") = at.x;
    each.append_attribute("y") = at.y;
    return each;
  };
  const auto point = [](std::size_t index) {
    return TimedAutomaton::Point{static_cast<int>(index % 3) * gap, static_cast<int>(index / 3) * gap};
  };
  const auto label = [&](xml_node parent, const char* kind, const std::string& text, TimedAutomaton::Point& at) {
    if (text.empty()) return;
    xml_node made = parent.append_child("label");
    made.append_attribute("kind") = kind;
    at.y += line;
    set_text(place(made, at), text);
  };
  const auto id = [first = ids](std::size_t index) { return fmt::format("id{}", first + index); };
  ids += picture.locations.size();
  set_text(node.append_child("name"), picture.name);
  if (!picture.parameters.empty()) set_text(node.append_child("parameter"), picture.parameters);
  set_text(node.append_child("declaration"), locals);
  for (std::size_t index = 0; const TimedAutomaton::Location& location : picture.locations) {
    xml_node made = node.append_child(location.branch_point ? "branchpoint" : "location");
    made.append_attribute("id") = id(index).c_str();
    TimedAutomaton::Point at = point(index++);
    place(made, at);
    if (!location.branch_point) set_text(place(made.append_child("name"), {at.x, at.y - 2 * line}), location.id);
    label(made, "invariant", location.invariant.text, at);
    if (location.urgent || location.committed) made.append_child(location.committed ? "committed" : "urgent");
  }
  const auto initial = std::ranges::find(picture.locations, true, &TimedAutomaton::Location::initial);
  node.append_child("init").append_attribute("ref") = id(initial - picture.locations.begin()).c_str();
  for (const TimedAutomaton::Edge& edge : picture.edges) {
    xml_node made = node.append_child("transition");
    made.append_child("source").append_attribute("ref") = id(edge.from).c_str();
    made.append_child("target").append_attribute("ref") = id(edge.to).c_str();
    TimedAutomaton::Point at{(2 * point(edge.from).x + point(edge.to).x) / 3,
                             (2 * point(edge.from).y + point(edge.to).y) / 3 + line};
    label(made, "select", edge.select.text, at);
    label(made, "guard", edge.guard.text, at);
    label(made, "synchronisation", edge.sync.text, at);
    label(made, "assignment", edge.update.text, at);
  }
}

void draw(std::string_view text, const std::vector<Declaration>& declarations, xml_node root) {
  HashMap<std::string, int> none;
  const Sections sections = sections_of(text, none);
  set_text(root.append_child("declaration"), trimmed(sections.data));
  std::size_t ids = 0;
  for (std::size_t index = 0; const Declaration& each : declarations) {
    if (each.automaton) draw(each.automaton->picture, sections.locals.at(index++), ids, root.append_child("template"));
  }
  set_text(root.append_child("system"), trimmed(sections.system));
}

void gather_globals(xml_node root, HashMap<std::string, int>& numbered) {
  if (root.child("declaration").empty()) root.prepend_child("declaration");
  for (const char* tag : {"instantiation", "system"}) {
    const std::string text = text_in(root.child(tag));
    const Sections sections = sections_of(text, numbered);
    if (!sections.data.empty())
      set_text(root.child("declaration"), text_in(root.child("declaration")) + "\n" + sections.data);
    if (!text.empty()) set_text(root.child(tag), sections.system);
  }
}

/// The addresses that are assigned, passed by reference, or chosen between.
HashSet<TermId> places_that_may_change(const Network& network) {
  HashSet<TermId> places;
  for (TermId id = 0; id < network.terms.size(); ++id) {
    const Term& term = network.terms[id];
    if (term.code == Code::Assign) places.insert(term.in[0]);
    if (term.code == Code::Conditional) places.insert({term.in[1], term.in[2]});
  }
  for (const Cell& cell : network.cells) places.insert(cell.referents.begin(), cell.referents.end());
  return places;
}

}  // namespace

std::optional<std::string> TimedReading::strictly_spelt(std::string_view text, bool is_global) {
  const Passage passage(sources_, sources_.add("<condition>", std::string(text)));
  try {
    // These bind otherwise in a property, and a comment could hide what is put after it.
    for (TokenStream tokens(passage, uppaal_grammar()); !tokens.at_end(); tokens.take()) {
      if (tokens.at("not") || tokens.at("imply") || tokens.at("&") || tokens.at("|")) return std::nullopt;
    }
    if (text.find("//") != std::string_view::npos) return std::nullopt;
    TokenStream tokens(passage, uppaal_grammar());
    std::vector<Remark> ignored;
    const Syntax* syntax = TermParser(tokens, arena, ignored).expression();
    const Lowering::Inside inside(lowering, is_global ? lowering.globals : lowering.visible);
    lowering.condition(syntax, Lowering::Use::Query);
    return tokens.at_end() ? std::optional(on_one_line(text)) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

const Declaration* TimedReading::instantiation_of(std::uint32_t process) const {
  const std::string& name = network->processes[process].name;
  const Declaration* last = nullptr;
  for (const Declaration* each = lowering.globals.at(name.substr(0, name.find('(')), {}).declaration;
       each->value != nullptr; each = lowering.globals.at(each->value->text, {}).declaration)
    last = each;
  return last;
}

std::optional<std::string> TimedReading::identity_of(std::uint32_t process, bool within_instantiation) {
  const std::size_t automaton = network->processes[process].automaton;
  std::vector<std::uint32_t> others;
  for (std::uint32_t other = 0; other < network->processes.size(); ++other) {
    if (other != process && network->processes[other].automaton == automaton &&
        (!within_instantiation || instantiation_of(other) == instantiation_of(process)))
      others.push_back(other);
  }
  const HashSet<TermId> changed = places_that_may_change(*network);
  std::vector<std::string> tests;
  for (const Declaration& parameter : lowering.globals.at(automata[automaton].name, {}).declaration->parameters) {
    const auto value = [&](std::uint32_t owner) {
      const Meaning& meaning = *lowering.locals[owner].find(parameter.name.text);
      const bool is_fixed = meaning.shape->is_number() &&
                            (meaning.read_only ? network->terms.known(lowering.number(meaning, {})).has_value()
                                               : !parameter.is_reference && !changed.contains(meaning.term));
      return is_fixed ? std::optional(network->cells[network->terms[meaning.term].value].value) : std::nullopt;
    };
    const std::optional<std::int32_t> own = value(process);
    if (own && std::erase_if(others, [&](std::uint32_t other) { return value(other).value_or(*own) != *own; }) > 0)
      tests.push_back(fmt::format("{} == {}", parameter.name.text, *own));
  }
  return others.empty() ? std::optional(fmt::to_string(fmt::join(tests, " && "))) : std::nullopt;
}

Blueprint TimedReading::blueprint(bool gets_monitors, const std::vector<std::uint32_t>& watched) {
  if (!xml && !xta)
    throw InputError({}, "a .tck or .ta model, or one that -D has changed, cannot be written for UPPAAL");
  const std::string_view text = sources_.text(xml ? *xml : *xta);
  Blueprint made{.prefix = "obs_"};
  for (int number = 2; text.find(made.prefix) != std::string_view::npos; ++number)
    made.prefix = fmt::format("obs{}_", number);
  pugi::xml_document document;
  if (xml)
    document.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_doctype, pugi::encoding_utf8);
  if (xta) draw(text, declarations, document.append_child("nta"));
  const xml_node root = document.document_element();

  // Where constant parameters do not tell processes apart, the template gets one that does.
  HashMap<std::string, int> numbered;
  for (const std::uint32_t process : watched) {
    const std::string& name = automata[network->processes[process].automaton].name;
    std::optional<std::string> identity = identity_of(process, false);
    if (!identity) {
      identity = identity_of(process, true);
      if (!identity || lowering.families.contains(name))
        throw InputError({},
                         fmt::format("within its template, {} cannot be told from another process",
                                     network->processes[process].name),
                         fmt::format("give {} a `const` parameter that differs between them", name));
      const auto number =
          std::count_if(std::as_const(declarations).data(), instantiation_of(process), [&](const Declaration& each) {
            return each.kind == Declaration::Kind::Instance && each.value->text == name;
          });
      identity = fmt::format("{}instance == {}{}{}", made.prefix, number, identity->empty() ? "" : " && ", *identity);
      numbered[name] = 0;
    }
    made.identities.push_back(*identity);
  }
  for (xml_node node : root.children("template")) {
    const std::string name(trimmed(text_in(node.child("name"))));
    if (!numbered.contains(name)) continue;
    if (node.child("parameter").empty()) node.insert_child_after("parameter", node.child("name"));
    const std::string& old = lowering.globals.at(name, {}).declaration->automaton->picture.parameters;
    set_text(node.child("parameter"), fmt::format("{}{}const int {}instance", old,
                                                  old.empty()                           ? ""
                                                  : old.find("//") == std::string::npos ? ", "
                                                                                        : "\n, ",
                                                  made.prefix));
  }
  if (gets_monitors) gather_globals(root, numbered);
  std::ostringstream out;
  document.save(out);
  made.xml = out.str();
  return made;
}

}  // namespace quia::timed
