/// A project as the CAAL workbench saves it: JSON, with the processes and the stored checks as texts.

#include <fmt/core.h>

#include <boost/iterator/transform_iterator.hpp>
#include <nlohmann/json.hpp>

#include "base/room.hpp"
#include "base/utf8.hpp"
#include "read/graphs/graph_reading.hpp"

namespace quia::graphs {
namespace {

using Json = nlohmann::json;

/// CAAL's formulas have no regular expressions, and so a star starts a comment.
std::string without_comments(std::string text) {
  bool in_comment = false;
  std::erase_if(text, [&](char byte) { return in_comment = byte == '*' || (in_comment && byte != '\n'); });
  return text;
}

Json parsed(std::string_view text, Budget& budget) {
  // The processes are one string, of which the parser holds three copies, two of which double.
  ask_room(6 * text.size(), budget);
  // A comment may be in another encoding.
  const std::string bytes = as_utf8(std::string(text));
  const auto paid = [&](char byte) { return budget.spend(1), byte; };
  return Json::parse(boost::make_transform_iterator(bytes.begin(), std::ref(paid)),
                     boost::make_transform_iterator(bytes.end(), std::ref(paid)));
}

Property comparison(const std::string& kind, const Json& options, const std::string& origin, Sources& sources) {
  using Kind = Likeness::Kind;
  struct Meaning {
    Kind kind;
    bool one_way;
    const char* words;
  };
  static const std::map<std::string, Meaning> meanings{
      {"Bisimulation", {Kind::Bisimulation, false, "bisimilar to"}},
      {"Simulation", {Kind::Simulation, true, "simulated by"}},
      {"SimulationEquivalence", {Kind::Simulation, false, "simulation equivalent to"}},
      {"TraceInclusion", {Kind::Traces, true, "trace included in"}},
      {"TraceEquivalence", {Kind::Traces, false, "trace equivalent to"}}};
  Property property{.question = Property::Question::Alike, .kind = "equivalence"};
  const auto meaning = meanings.find(kind);
  if (meaning == meanings.end()) {
    property.span = sources.add(origin, kind);
    property.error = {property.span, fmt::format("checks of the kind `{}` are not supported", kind)};
    return property;
  }
  property.process = options.at("firstProcess");
  property.other_process = options.at("secondProcess");
  property.likeness = {meaning->second.kind, options.at("type") == "weak", meaning->second.one_way};
  property.span = sources.add(
      origin, fmt::format("{} is {} {} {}", property.process, property.likeness.weak ? "weakly" : "strongly",
                          meaning->second.words, property.other_process));
  return property;
}

}  // namespace

std::unique_ptr<Reading> read_caal(Sources& sources, Span file, Budget& budget) {
  const std::string name = sources.name(file);
  const Span start{file.source, 0, 0};
  try {
    const Json project = parsed(sources.text(file), budget);
    if (project.value("inputMode", "CCS") != "CCS")
      throw InputError(start, "this project is in timed CCS, which is not supported");
    std::unique_ptr<Reading> reading = read_ccs(sources, sources.add(name, project.at("ccs")), budget);
    if (!project.contains("properties")) return reading;
    for (const Json& stored : project.at("properties")) {
      budget.spend(256);
      const Json& options = stored.at("options");
      const std::string origin = fmt::format("<property {} of {}>", reading->properties.size() + 1, name);
      if (stored.at("className") != "HML") {
        reading->properties.push_back(comparison(stored.at("className"), options, origin, sources));
        continue;
      }
      const std::string definitions = without_comments(options.value("definitions", ""));
      const std::string text =
          definitions + (definitions.empty() ? "" : "\n") + without_comments(options.at("topFormula"));
      Property& property = reading->properties.emplace_back(reading->read_property(sources.add(origin, text)));
      property.instance = property.process = options.at("process");
    }
    return reading;
  } catch (const Json::parse_error& error) {
    const auto at = static_cast<std::uint32_t>(std::clamp<std::size_t>(error.byte, 1, file.end + 1) - 1);
    throw InputError({file.source, at, at}, "this is not JSON, as CAAL saves it", "name a file of plain CCS .ccs");
  } catch (const Json::exception& error) {
    throw InputError(start, "this is not a CAAL project", error.what());
  }
}

}  // namespace quia::graphs
