#include "model/timed/semantics.hpp"

#include <algorithm>

namespace quia::timed {
namespace {

Configuration later(Configuration state, const Rational& delay) {
  for (ClockId clock = 0; clock < state.clocks.size(); ++clock) {
    if (state.running[clock]) state.clocks[clock] = state.clocks[clock] + delay;
  }
  state.now = state.now + delay;
  return state;
}

}  // namespace

const Location& Semantics::location(const Configuration& state, std::uint32_t process) const {
  return network_.processes[process].locations[state.cells[network_.processes[process].cell]];
}

Evaluator Semantics::evaluator(Configuration& state) {
  Evaluator made(network_, state, budget_);
  made.is_deadlocked = [this, &state] { return is_deadlocked(state); };
  if (horizon_ == nullptr) return made;
  made.on_bound = [this, &state](const Rational& wait) {
    if (wait > 0 && (!*horizon_ || state.now + wait < **horizon_)) *horizon_ = state.now + wait;
  };
  return made;
}

bool Semantics::attempt(const Move& move, const std::function<bool()>& job) {
  try {
    return job();
  } catch (const Fault& met) {
    if (!fault) fault = {met.remark(), move};
    return false;
  }
}

std::int32_t Semantics::value(TermId term, const Configuration& state) {
  Configuration copy = state;
  return evaluator(copy)(term);
}

bool Semantics::keeps_invariants(Configuration& state, bool marks) {
  Evaluator evaluate = evaluator(state);
  for (std::uint32_t process = 0; process < network_.processes.size(); ++process) {
    if (evaluate(location(state, process).invariant) == 0) return false;
  }
  if (!marks) return true;
  state.running.assign(state.clocks.size(), true);
  state.running[0] = false;
  for (const ClockId clock : evaluate.stopped) state.running[clock] = false;
  return true;
}

std::optional<Configuration> Semantics::start(const std::vector<std::int32_t>& locations) {
  Configuration state{network_.first_values(), std::vector<Rational>(network_.clocks.size())};
  for (std::uint32_t process = 0; process < network_.processes.size(); ++process) {
    state.cells[network_.processes[process].cell] = locations[process];
    if (!location(state, process).initial) return std::nullopt;
  }
  return attempt({}, [&] { return keeps_invariants(state, true); }) ? std::optional(state) : std::nullopt;
}

std::optional<std::vector<std::int32_t>> Semantics::any_start() {
  for (const std::vector<std::int32_t>& locations : starts_of(network_)) {
    if (start(locations)) return locations;
  }
  return std::nullopt;
}

std::vector<std::vector<Semantics::Offer>> Semantics::offers(Configuration state) {
  Evaluator evaluate = evaluator(state);
  std::vector<std::vector<Offer>> all(network_.processes.size());
  for (std::uint32_t number = 0; number < all.size(); ++number) {
    const Process& process = network_.processes[number];
    budget_.spend(process.edges.size());
    for (std::uint32_t index = 0; index < process.edges.size(); ++index) {
      const Edge& edge = process.edges[index];
      if (edge.from != state.cells[process.cell]) continue;
      attempt({{number, index}}, [&] {
        if (evaluate(edge.guard) != 0) all[number].push_back({{number, index}, evaluate(edge.channel)});
        return true;
      });
    }
  }
  return all;
}

std::vector<Semantics::Candidate> Semantics::candidates(const Configuration& state, const Move* only) {
  const std::vector<std::vector<Offer>> enabled = offers(state);
  const auto answers = [&](std::uint32_t process, Edge::Role role, std::int32_t channel) {
    Move found;
    for (const Offer& offer : enabled[process]) {
      if (network_.edge(offer.choice).role == role && offer.channel == channel) found.push_back(offer.choice);
    }
    return found;
  };
  const auto extend = [&](std::vector<Move>& moves, const Move& choices) {
    std::vector<Move> longer;
    for (const Move& move : moves) {
      budget_.spend(choices.size() * move.size());
      for (const Choice choice : choices) {
        if (only == nullptr || std::ranges::count(*only, choice) > 0) longer.emplace_back(move).push_back(choice);
      }
    }
    moves = std::move(longer);
  };
  std::vector<Candidate> found;
  const auto add = [&](std::vector<Move> moves, const Channel& channel) {
    std::erase(moves, Move{});
    if (network_.has_observer) {
      extend(moves, answers(static_cast<std::uint32_t>(enabled.size() - 1), Edge::Role::Joins, 0));
      for (Move& move : moves) std::ranges::rotate(move, move.end() - 1);
    }
    for (const Move& move : moves) {
      int highest = INT32_MIN;
      for (const Choice choice : move) highest = std::max(highest, network_.processes[choice.process].priority);
      found.push_back({move, {channel.priority, highest}, channel.urgent});
    }
  };
  for (std::uint32_t sender = 0; sender < enabled.size(); ++sender) {
    for (const auto& [choice, address] : enabled[sender]) {
      const Edge::Role role = network_.edge(choice).role;
      if (role == Edge::Role::Internal) add({{choice}}, {});
      if (role != Edge::Role::Sends) continue;
      const Channel& channel = network_.channel_at(address);
      std::vector<Move> moves{{choice}};
      Move partners;
      for (std::uint32_t receiver = 0; receiver < enabled.size(); ++receiver) {
        const Move choices = receiver == sender ? Move{} : answers(receiver, Edge::Role::Receives, address);
        if (channel.broadcast && !choices.empty()) extend(moves, choices);
        partners.insert(partners.end(), choices.begin(), choices.end());
      }
      if (!channel.broadcast) extend(moves, partners);
      add(moves, channel);
    }
  }
  for (const std::vector<Participant>& vector : network_.vectors) {
    std::vector<Move> moves(1);
    for (const auto& [process, event, weak] : vector) {
      if (const Move choices = answers(process, Edge::Role::Joins, event); !weak || !choices.empty())
        extend(moves, choices);
    }
    add(moves, {});
  }
  return found;
}

std::optional<Configuration> Semantics::take(const Configuration& state, const Move& move) {
  budget_.spend(state.cells.size());
  Configuration target = state;
  Evaluator evaluate = evaluator(target);
  const auto update = [&] {
    try {
      for (const Choice choice : move) evaluate(network_.edge(choice).update);
    } catch (const Fault&) {
      if (evaluate.overflowed && network_.overflow_disables) return false;
      throw;
    }
    for (const Choice choice : move) target.cells[network_.processes[choice.process].cell] = network_.edge(choice).to;
    return keeps_invariants(target, true);
  };
  return attempt(move, update) ? std::optional(std::move(target)) : std::nullopt;
}

std::vector<Semantics::Step> Semantics::steps(const Configuration& state, const Move* only) {
  const auto is_committed = [&](std::uint32_t process) { return location(state, process).committed; };
  bool committed = false;
  for (std::uint32_t process = 0; process < network_.processes.size(); ++process) committed |= is_committed(process);
  const Move* filter = network_.has_priorities ? nullptr : only;
  std::vector<Step> found;
  std::pair best{INT32_MIN, INT32_MIN};
  for (Candidate& each : candidates(state, filter)) {
    if (committed && std::ranges::none_of(each.move, is_committed, &Choice::process)) continue;
    if (filter != nullptr && each.move != *filter) continue;
    std::optional<Configuration> target = take(state, each.move);
    if (!target || each.priority < best) continue;
    if (std::exchange(best, each.priority) < each.priority) found.clear();
    if (only == nullptr || each.move == *only) found.push_back({std::move(each.move), std::move(*target)});
  }
  return found;
}

bool Semantics::can_wait(const Configuration& state) {
  for (std::uint32_t process = 0; process < network_.processes.size(); ++process) {
    if (location(state, process).urgent || location(state, process).committed) return false;
  }
  return std::ranges::none_of(network_.channels, &Channel::urgent) ||
         std::ranges::none_of(candidates(state, nullptr), &Candidate::urgent);
}

/// Invariants are convex, so the end of a delay speaks for all of it.
std::optional<Configuration> Semantics::after(const Configuration& state, const Rational& delay) {
  if (delay == 0) return state;
  if (delay < 0 || !can_wait(state)) return std::nullopt;
  Configuration target = later(state, delay);
  return keeps_invariants(target) ? std::optional(std::move(target)) : std::nullopt;
}

bool Semantics::sweep(const Configuration& state, const Visit& visit) {
  std::optional<Rational> horizon;
  struct Nesting {
    std::optional<Rational>*& current;
    std::optional<Rational>* outer;
    std::optional<Rational> first;
    ~Nesting() {
      if (outer != nullptr && first && (!*outer || *first < **outer)) *outer = first;
      current = outer;
    }
  } nesting{horizon_, std::exchange(horizon_, &horizon)};
  const auto at = [&](const Rational& time) {
    budget_.spend(state.cells.size());
    Configuration instant = later(state, time - state.now);
    const bool goes_on = keeps_invariants(instant) && visit(instant);
    if (horizon && (!nesting.first || *horizon < *nesting.first)) nesting.first = horizon;
    return goes_on;
  };
  if (!at(state.now) || !can_wait(state)) return false;
  // Comparisons that are cut short at one instant may be made just after it. But a clock meets a bound only when it,
  // or its difference from a stopped clock, is whole: so nothing changes before the next such time.
  for (Rational time = state.now;; time = *horizon) {
    Rational gap = 1;
    const Configuration here = later(state, time - state.now);
    for (ClockId x = 0; x < here.clocks.size(); ++x) {
      for (ClockId y = 0; y < here.clocks.size() && here.running[x]; ++y) {
        if (here.running[y]) continue;
        const Rational difference = here.clocks[x] - here.clocks[y];
        const Rational fraction = difference - Rational(difference.whole_part(), 1);
        gap = std::min(gap, fraction < 0 ? 0 - fraction : 1 - fraction);
      }
    }
    horizon.reset();
    if (!at(Rational::simplest_between(time, time + gap))) return false;
    if (!horizon) return true;
    const Rational next = *horizon;
    if (!at(next)) return false;
    horizon = next;
  }
}

bool Semantics::is_deadlocked(const Configuration& state) {
  bool stuck = true;
  sweep(state, [&](const Configuration& instant) { return stuck = steps(instant).empty(); });
  return stuck;
}

}  // namespace quia::timed
