#include "api/workbench/conditions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "explain/traces.hpp"
#include "quia/output.hpp"

namespace quia::workbench {
namespace {

constexpr std::size_t most_variables = 500;
constexpr std::size_t most_labels = 500;
constexpr std::int64_t most_values = 16;

std::vector<Conditions> of_labels(const System& system) {
  std::set<std::string> texts;
  for (const Event& event : system.events) {
    const std::string& label = event.tags.empty() ? event.name : event.tags.front();
    if (texts.size() < most_labels && !event.silent && label.find_first_of("\"\\{}") == std::string::npos)
      texts.insert(fmt::format("<\"{}\">true", label));
  }
  return {{"events", "a step with this label can be taken", {texts.begin(), texts.end()}}};
}

std::vector<Conditions> of_variables(const System& system) {
  std::vector<Conditions> all;
  for (VariableId id = 0; id < system.variables.size() && all.size() < most_variables; ++id) {
    const Variable& variable = system.variables[id];
    if (variable.is_input()) continue;
    const Sort sort = variable.domain.type().sort;
    const std::string& name = variable.name;
    std::vector<std::string>& texts = all.emplace_back(Conditions{name, variable.description}).texts;
    if (sort == Sort::Boolean)
      texts = {system.uses_signs ? name + "+" : name, system.uses_signs ? name + "-" : "!" + name};
    for (std::int64_t code = 0; sort != Sort::Boolean && code < most_values && variable.domain.size() > code; ++code) {
      texts.push_back(fmt::format("{} = {}", sort == Sort::Word ? "toint(" + name + ")" : name,
                                  to_text(shown_value(system, id, variable.domain.value_at(code)))));
    }
  }
  return all;
}

std::vector<Conditions> of_network(const timed::Network& network) {
  std::vector<Conditions> all;
  for (const timed::Process& process : network.processes) {
    std::vector<std::string>& texts = all.emplace_back(Conditions{process.name}).texts;
    for (const timed::Location& location : process.locations) texts.push_back(process.name + "." + location.name);
  }
  for (const timed::Cell& cell : network.cells) {
    if (cell.kind != timed::Cell::Kind::Variable || all.size() >= most_variables) continue;
    std::vector<std::string>& texts = all.emplace_back(Conditions{cell.name}).texts;
    if (cell.is_boolean) texts = {cell.name, "!" + cell.name};
    // A plain `int` starts far below any value of interest.
    const std::int64_t first = cell.low < -most_values && cell.high >= 0 ? 0 : cell.low;
    for (std::int64_t value = first; !cell.is_boolean && value <= cell.high && value < first + most_values; ++value)
      texts.push_back(fmt::format("{} == {}", cell.name, value));
  }
  return all;
}

}  // namespace

std::vector<Conditions> conditions_of(Model::State& state) {
  if (state.system().transitions) return of_labels(state.system());
  std::vector<Conditions> all = state.is_timed() ? of_network(*state.reading->network) : of_variables(state.system());
  // Not everything can be named in a property: a location may have no name.
  const auto is_unreadable = [&](const std::string& text) {
    return state.reading->read_property(state.sources.add("<condition>", text)).error.has_value();
  };
  for (Conditions& each : all) std::erase_if(each.texts, is_unreadable);
  std::erase_if(all, [](const Conditions& each) { return each.texts.empty(); });
  state.reading->warnings.clear();
  return all;
}

}  // namespace quia::workbench
