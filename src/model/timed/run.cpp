#include "model/timed/run.hpp"

namespace quia::timed {
namespace {

std::optional<std::string> wrong_ending(Semantics& semantics, const Network& network, const Run& run,
                                        const std::vector<Configuration>& states) {
  if (run.end == Run::End::Waits && !semantics.sweep(states.back(), [](const Configuration&) { return true; }))
    return "time cannot pass for ever there";
  if (run.end == Run::End::Stuck && !semantics.is_deadlocked(states.back())) return "it is not stuck there";
  if (!run.loop)
    return run.end >= Run::End::Zeno ? std::optional("it does not say where the loop starts") : std::nullopt;
  if (*run.loop >= run.steps.size()) return "the loop has no step";
  if (run.end == Run::End::Loop && states[*run.loop].now == states.back().now) return "no time passes in the loop";
  for (std::size_t address = 0; address < network.cells.size(); ++address) {
    const Cell& cell = network.cells[address];
    if (cell.is_state() && cell.kind != Cell::Kind::Meta &&
        states[*run.loop].cells[address] != states.back().cells[address])
      return "the loop does not bring back `" + cell.name + "`";
  }
  return std::nullopt;
}

}  // namespace

Move without_observer(const Network& network, Move move) {
  if (network.has_observer && !move.empty()) move.erase(move.begin());
  return move;
}

Run without_observer(const Network& network, Run run) {
  if (network.has_observer) run.start.pop_back();
  for (Run::Step& step : run.steps) step.move = without_observer(network, step.move);
  return run;
}

std::optional<Breach> replay(Semantics& semantics, const Network& network, const Run& run,
                             std::vector<Configuration>& states) {
  std::optional<Configuration> state = semantics.start(run.start);
  if (!state) return Breach{0, "that is not an initial state"};
  states = {*state};
  for (const auto& [delay, move] : run.steps) {
    state = semantics.after(states.back(), delay);
    if (!state) return Breach{states.size(), "a delay of " + delay.to_string() + " is not allowed"};
    if (!move.empty()) {
      std::vector<Semantics::Step> taken = semantics.steps(*state, &move);
      if (taken.empty()) return Breach{states.size(), "its edges cannot be taken then"};
      state = std::move(taken.front().target);
    }
    states.push_back(std::move(*state));
  }
  const std::optional<std::string> reason = wrong_ending(semantics, network, run, states);
  return reason ? std::optional(Breach{run.steps.size(), *reason}) : std::nullopt;
}

}  // namespace quia::timed
