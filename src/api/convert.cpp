#include <fmt/core.h>

#include "api/state.hpp"
#include "base/files.hpp"
#include "export/aiger.hpp"
#include "export/graphs.hpp"
#include "export/smv.hpp"
#include "export/uppaal/uppaal.hpp"

namespace quia {
namespace {

bool is_stored(const Property& property, const Reading& reading) {
  return std::ranges::count(reading.properties, property.span, &Property::span) > 0;
}

std::string as_smv(Model::State& state, const Questions& questions) {
  Reading& reading = *state.reading;
  if (reading.system.transitions || state.is_timed())
    throw InputError({}, "only rules, networks and SMV models can be written as SMV");
  const bool is_smv = !reading.system.runs_may_end;
  const std::vector<Property> asked = state.properties(questions, true);
  std::vector<Property> written;
  for (Property property : asked) {
    if (is_smv && is_stored(property, reading)) continue;
    state.require_defined(property);
    if (property.error) throw InputError(*property.error);
    written.push_back(std::move(property));
  }
  if (!is_smv) return export_smv(reading.system, written, state.sources);
  const auto spelling = [&](std::string_view text) { return reading.strictly_spelt(text, true); };
  const std::string added = smv_specifications(reading.system, written, state.sources, spelling);
  return reading.with_properties(asked, added.empty() ? added : added + "\n");
}

std::string as_aiger(Model::State& state, const Questions& questions, bool binary) {
  Engine& engine = state.engine();
  Encoding& encoding = engine.encoding();
  if (!engine.has_initial_state()) throw InputError({}, "the model has no initial state");
  std::vector<Property> asked = state.properties(questions, true);
  for (Property& property : asked) {
    state.require_defined(property);
    if (property.error) throw InputError(*property.error);
  }
  return export_aiger(encoding, asked, binary);
}

uppaal::Files for_uppaal(Model::State& state, const ExportOptions& options) {
  if (!state.is_timed()) throw InputError({}, "only a timed model can be written for UPPAAL");
  Reading& reading = *state.reading;
  std::vector<Property> asked = state.properties(options.questions, true);
  for (Property& property : asked) {
    // UPPAAL may well answer a stored query that quia cannot.
    if (property.error && !is_stored(property, reading)) throw InputError(*property.error);
    if (property.text.empty()) property.text = state.sources.text(property.span);
  }
  return uppaal::write(
      {*reading.network, reading.system, reading.automata, std::bind_front(&Reading::strictly_spelt, &reading),
       std::bind_front(&Reading::blueprint, &reading)},
      asked, options.technique);
}

}  // namespace

std::string Model::convert(const ExportOptions& options) {
  std::string text;
  state_->guarded([&] {
    const std::string format = extension_of("model." + options.format);
    const bool is_graph = format == "aut" || format == "dot";
    const bool is_uppaal = format == "xml" || format == "q";
    const bool is_circuit = format == "aig" || format == "aag";
    if (!is_graph && !is_uppaal && !is_circuit && format != "smv" && format != "nusmv")
      throw InputError({}, fmt::format("cannot write the format `{}`", format),
                       "name the file .smv, .xml, .q, .aig, .aag, .aut or .dot");
    if (options.minimise && !is_graph) throw InputError({}, "only .aut and .dot can be minimised");
    if (!options.technique.empty() && !is_uppaal)
      throw InputError({}, "only an UPPAAL model is written by a technique");
    if (is_graph) {
      Lts lts = state_->behaviour();
      if (options.minimise) lts = minimised(std::move(lts), options.weak, state_->budget);
      text = format == "aut" ? export_aut(lts.graph, lts.labels) : export_dot(lts.graph, lts.labels);
    } else if (is_circuit) {
      text = as_aiger(*state_, options.questions, format == "aig");
    } else if (is_uppaal) {
      const uppaal::Files files = for_uppaal(*state_, options);
      text = format == "xml" ? files.model : files.queries;
    } else {
      text = as_smv(*state_, options.questions);
    }
  });
  return text;
}

}  // namespace quia
