#include "explain/causes/request.hpp"

#include <fmt/core.h>

#include <map>

#include "base/spelling.hpp"

namespace quia::causes {

Request::Request(const WhyOptions& options, System& system, const std::function<Expr(const std::string&)>& read)
    : WhyOptions(options) {
  std::map<std::string, Fault> found;
  for (const std::string& text : faults) {
    bool is_known = false;
    const auto add = [&](const std::string& name) -> Fault* {
      if (name != text && !(text.ends_with('*') && name.starts_with(text.substr(0, text.size() - 1)))) return nullptr;
      is_known = true;
      return &found.try_emplace(name, Fault{name}).first->second;
    };
    std::vector<std::string_view> known;
    for (std::size_t index = 0; index < system.events.size(); ++index) {
      const Event& event = system.events[index];
      std::vector<std::string> names = event.tags;
      names.insert(names.end(), {event.name, event.family});
      const auto name = std::ranges::find_if(names, add);
      known.emplace_back(system.event_name(index));
      if (name == names.end()) continue;
      found[*name].events.resize(system.events.size());
      found[*name].events[index] = true;
    }
    for (VariableId id = 0; !system.runs_may_end && id < system.variables.size(); ++id) {
      Fault* fault = system.variables[id].domain.type() == Type::boolean() ? add(system.variables[id].name) : nullptr;
      if (fault != nullptr) fault->condition = system.expression_for(id);
    }
    if (is_known) continue;
    if (system.transitions || text.ends_with('*'))
      throw InputError({}, fmt::format("no event is called `{}`, which --faults names", text),
                       suggest_spelling(text, known));
    found[text] = {text, {}, read(text)};
  }
  for (auto& [name, fault] : found) {
    const Expressions::Node& node = system.expressions[fault.condition];
    if (node.uses_next) throw InputError({}, "a fault cannot use `next`");
    if (fault.events.empty()) conditions.push_back(fault.condition);
    if (node.uses_input) step_conditions.push_back(fault.condition);
    resolved.push_back(std::move(fault));
  }
}

}  // namespace quia::causes
