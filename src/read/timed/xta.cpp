/// The part of Parser that reads templates in the text format, and the reader of that format.

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/spelling.hpp"
#include "read/timed/grammars.hpp"
#include "read/timed/parser.hpp"
#include "read/timed/timed_reading.hpp"

namespace quia::timed {

std::string Parser::text_of(const std::function<void()>& job) {
  const char* start = tokens().rest().data();
  job();
  return {start, tokens().previous_text().end()};
}

std::size_t Parser::location_named(const Template& automaton) {
  const Token name = tokens().expect_name("the name of a location");
  if (const auto found = automaton.named.find(std::string(name.text)); found != automaton.named.end())
    return found->second;
  std::vector<std::string_view> names;
  for (const TimedAutomaton::Location& location : automaton.picture.locations) names.emplace_back(location.id);
  throw InputError(name.span, fmt::format("{} has no location `{}`", automaton.picture.name, name.text),
                   suggest_spelling(name.text, names));
}

void Parser::states(Template& automaton) {
  std::vector<TimedAutomaton::Location>& locations = automaton.picture.locations;
  const bool branches = tokens().take().text == "branchpoint";
  do {
    const Token name = tokens().expect_name("the name of a location");
    if (!automaton.named.emplace(name.text, locations.size()).second)
      throw InputError(name.span, fmt::format("the location `{}` is declared twice", name.text));
    locations.push_back({.id = std::string(name.text), .name = {std::string(name.text)}, .branch_point = branches});
    automaton.invariants.push_back(nullptr);
    if (!tokens().accept("{")) continue;
    within([&] { return automaton.place_of_location(locations.size() - 1); },
           [&] {
             if (!tokens().at(";") && !tokens().at("}"))
               locations.back().invariant.text = text_of([&] { automaton.invariants.back() = joined(Form::And); });
             // An exponential rate plays no part.
             for (bool rate = tokens().accept(";"); rate; rate = tokens().accept(":")) expression();
             tokens().expect("}");
           });
  } while (tokens().accept(","));
  tokens().expect(";");
}

void Parser::transitions(Template& automaton) {
  std::vector<TimedAutomaton::Edge>& drawn = automaton.picture.edges;
  do {
    const bool same_source = !drawn.empty() && (tokens().at("->") || tokens().at("-u->"));
    const std::size_t from = same_source ? drawn.back().from : location_named(automaton);
    if (!tokens().accept("-u->")) tokens().expect("->");
    drawn.push_back({from, location_named(automaton)});
    Template::Edge& edge = automaton.edges.emplace_back();
    const auto label = [&](std::string_view keyword, std::string& text, const std::function<void()>& job) {
      if (!tokens().accept(keyword)) return;
      text = text_of(job);
      tokens().expect(";");
    };
    within([&] { return automaton.place_of_edge(drawn.size() - 1); },
           [&] {
             std::string weight;
             tokens().expect("{");
             label("select", drawn.back().select.text, [&] { selects(edge); });
             label("guard", drawn.back().guard.text, [&] { edge.guard = joined(Form::And); });
             label("sync", drawn.back().sync.text, [&] { synchronisation(edge); });
             label("assign", drawn.back().update.text, [&] { edge.update = joined(Form::Sequence); });
             label("probability", weight, [&] { expression(); });
             if (!tokens().accept("}")) tokens().refuse("`select`, `guard`, `sync`, `assign` or `}`, in that order");
           });
  } while (tokens().accept(","));
  tokens().expect(";");
}

Declaration Parser::process() {
  tokens().take();
  Declaration made{
      .kind = Declaration::Kind::Template, .name = tokens().take(), .automaton = std::make_shared<Template>()};
  Template& automaton = *made.automaton;
  automaton.picture.name = made.name.text;
  if (tokens().accept("(")) {
    if (!tokens().at(")") && !tokens().at_end())
      automaton.picture.parameters = text_of([&] { made.parameters = parameters(); });
    tokens().expect(")");
  }
  for (tokens().expect("{"); !tokens().at("state");) {
    if (!at_type() && !tokens().at("typedef")) tokens().refuse("a declaration or `state`");
    named_things(tokens().accept("typedef") ? Declaration::Kind::Type : Declaration::Kind::Variable,
                 automaton.declarations);
  }
  states(automaton);
  if (tokens().at("branchpoint")) states(automaton);
  while (tokens().at("commit") || tokens().at("urgent")) {
    const auto flag =
        tokens().take().text == "commit" ? &TimedAutomaton::Location::committed : &TimedAutomaton::Location::urgent;
    do {
      automaton.picture.locations[location_named(automaton)].*flag = true;
    } while (tokens().accept(","));
    tokens().expect(";");
  }
  tokens().expect("init");
  automaton.picture.locations[location_named(automaton)].initial = true;
  tokens().expect(";");
  if (tokens().accept("trans")) transitions(automaton);
  tokens().expect("}");
  return made;
}

std::unique_ptr<Reading> read_xta(Sources& sources, Span file, const Definitions& definitions, Budget& budget) {
  auto reading = std::make_unique<TimedReading>(sources, budget);
  reading->lowering.passes_by_reference = extension_of(sources.name(file)) == "ta";
  const Passage passage(sources, file, &budget);
  TokenStream tokens(passage, uppaal_grammar());
  Parser parser(tokens, reading->arena, reading->statements, reading->warnings);
  parser.declarations(reading->declarations);
  reading->build(file, definitions);
  for (const Span query : parser.queries) reading->store(Passage(sources, query));
  if (definitions.empty() && !reading->lowering.passes_by_reference) reading->xta = file;
  reading->require_start(budget);
  return reading;
}

}  // namespace quia::timed
