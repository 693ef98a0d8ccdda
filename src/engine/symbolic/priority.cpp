#include "engine/symbolic/priority.hpp"

namespace quia::symbolic {

std::vector<Lit> common_conditions(const Encoding& encoding, const Machine& machine) {
  const System& system = encoding.system();
  if (!system.runs_may_end) return {};
  // Urgent events yield to nothing, so they have no say, however many they are.
  const std::size_t most = std::ranges::count(system.events, false, &Event::urgent) / 2 + 2;
  HashMap<Lit, std::size_t> uses;
  std::vector<Lit> common;
  for (std::size_t event = 0; event < machine.actions.size(); ++event) {
    if (system.events[event].urgent) continue;
    for (const Rule& rule : machine.actions[event].rules) {
      if (++uses[rule.holds] == most && std::ranges::none_of(encoding.circuit().support(rule.holds), is_next))
        common.push_back(rule.holds);
    }
  }
  return common;
}

}  // namespace quia::symbolic
