#include "support/random_network.hpp"

#include <fmt/format.h>

namespace quia::test::network {
namespace {

using Kind = Condition::Kind;
using Words = std::vector<std::string>;

Term constant(int value) { return {Term::Kind::Constant, value}; }

std::string location_name(int location) { return {static_cast<char>('a' + location)}; }

std::string term_text(Term term) {
  switch (term.kind) {
    case Term::Kind::Constant: return std::to_string(term.number);
    case Term::Kind::Variable: return Network::variable_name(term.number);
    case Term::Kind::Successor:
      return fmt::format("({} + 1) % {}", Network::variable_name(term.number), largest_value + 1);
    case Term::Kind::Selected: break;
  }
  return "i";
}

/// In a process, its own clocks go without its name.
std::string condition_text(const Network& network, const Condition& condition, bool in_process) {
  const auto clock = [&](int index) { return in_process ? std::string(1, "xyz"[index]) : network.clock_name(index); };
  const auto compared = [&](const std::string& left) {
    constexpr std::array signs{"<", "<=", "==", ">=", ">", "!="};
    return fmt::format("{} {} {}", left, signs.at(static_cast<std::size_t>(condition.relation)),
                       term_text(condition.bound));
  };
  Words parts;
  for (const Condition& part : condition.parts) {
    const std::string text = condition_text(network, part, in_process);
    parts.push_back(part.parts.size() > 1 || condition.kind == Kind::Not ? "(" + text + ")" : text);
  }
  switch (condition.kind) {
    case Kind::And: return parts.empty() ? "true" : fmt::to_string(fmt::join(parts, " && "));
    case Kind::Or: return fmt::to_string(fmt::join(parts, " || "));
    case Kind::Not: return "!" + parts.front();
    case Kind::At: return fmt::format("P{}.{}", condition.subject, location_name(condition.bound.number));
    case Kind::Variable: return compared(Network::variable_name(condition.subject));
    case Kind::Clock: return compared(clock(condition.subject));
    case Kind::Difference: {
      const auto [left, right] = network.differences[condition.subject];
      return compared(clock(left) + " - " + clock(right));
    }
    case Kind::Deadlock: break;
  }
  return "deadlock";
}

bool is_true(const Condition& condition) { return condition.kind == Kind::And && condition.parts.empty(); }

std::string edge_text(const Network& network, const Edge& edge) {
  std::string text = fmt::format("{} -> {} {{", location_name(edge.from), location_name(edge.to));
  if (edge.selects) text += fmt::format(" select i : int[0,{}];", choices - 1);
  if (!is_true(edge.guard)) text += fmt::format(" guard {};", condition_text(network, edge.guard, true));
  if (edge.channel) {
    text += fmt::format(" sync c{}{}{};", *edge.channel,
                        network.channels[*edge.channel].is_array ? "[" + term_text(edge.index) + "]" : "",
                        edge.sends ? '!' : '?');
  }
  Words updates;
  for (const auto& [of_clock, subject, value] : edge.updates)
    updates.push_back((of_clock ? std::string(1, "xyz"[subject]) : Network::variable_name(subject)) + " = " +
                      term_text(value));
  if (!updates.empty()) text += fmt::format(" assign {};", fmt::join(updates, ", "));
  return text + " }";
}

std::string clocks_text(const Network& network, std::optional<int> owner) {
  std::string text;
  for (std::size_t clock = 0; clock < network.clocks.size(); ++clock) {
    if (network.clocks[clock] == owner) text += fmt::format("{}clock {};\n", owner ? "  " : "", "xyz"[clock]);
  }
  return text;
}

std::string process_text(const Network& network, int number) {
  const Process& process = network.processes[number];
  Words states;
  Words committed;
  Words urgent;
  for (const Location& location : process.locations) {
    const std::string name = location_name(static_cast<int>(states.size()));
    states.push_back(is_true(location.invariant)
                         ? name
                         : fmt::format("{} {{{}}}", name, condition_text(network, location.invariant, true)));
    if (location.committed) committed.push_back(name);
    if (location.urgent) urgent.push_back(name);
  }
  Words edges;
  for (const Edge& edge : process.edges) edges.push_back(edge_text(network, edge));
  std::string text =
      fmt::format("process P{}() {{\n{}  state {};\n", number, clocks_text(network, number), fmt::join(states, ", "));
  if (!committed.empty()) text += fmt::format("  commit {};\n", fmt::join(committed, ", "));
  if (!urgent.empty()) text += fmt::format("  urgent {};\n", fmt::join(urgent, ", "));
  text += "  init a;\n";
  if (!edges.empty()) text += fmt::format("  trans\n    {};\n", fmt::join(edges, ",\n    "));
  return text + "}\n";
}

std::string priorities_text(const std::vector<Channel>& channels) {
  Words levels;
  for (int level = -1; level <= 1; ++level) {
    Words names;
    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
      if (level != 0 && channels[channel].priority == level) names.push_back(fmt::format("c{}", channel));
    }
    if (level == 0) names.emplace_back("default");
    if (!names.empty()) levels.push_back(fmt::to_string(fmt::join(names, ", ")));
  }
  return levels.size() == 1 ? "" : fmt::format("chan priority {};\n", fmt::join(levels, " < "));
}

/// Each process is a ring with a few more edges. Most edges reset the clock that their target bounds, and ask for
/// little, or else nearly every network would be stuck from the start.
class Generator {
 public:
  explicit Generator(Dice& dice) : dice_(dice) {}

  Network network() {
    const int processes = dice_.one_in(6) ? 1 : 2 + dice_.below(most_processes - 1);
    const int clocks = differences_ ? 2 + dice_.below(most_clocks - 1) : 1 + dice_.below(most_clocks);
    for (int clock = 0; clock < clocks; ++clock) {
      const bool shared = dice_.one_in(2) || (differences_ && clock == 0);
      network_.clocks.push_back(shared ? std::nullopt : std::optional(clock % processes));
      if (differences_ && clock > 0 && (clock == 1 || dice_.one_in(3))) network_.differences.emplace_back(clock, 0);
    }
    network_.variables.resize(1 + dice_.below(most_variables));
    for (int& value : network_.variables) value = dice_.below(largest_value + 1);
    network_.channels.resize(processes == 1 || dice_.one_in(3) ? dice_.below(2) : 1 + dice_.below(2));
    for (Channel& channel : network_.channels) {
      channel.broadcast = processes == 1 || (broadcasts_ && !dice_.one_in(4));
      channel.urgent = urgent_channels_ && dice_.one_in(2);
      channel.is_array = selects_ && dice_.one_in(2);
      channel.priority = channel_priorities_ ? dice_.below(3) - 1 : 0;
    }
    for (int priority = 0; number_ < processes; ++number_) {
      network_.processes.push_back(process());
      network_.processes.back().priority = priority;
      if (process_priorities_) priority += dice_.one_in(3) ? 0 : 1;
    }
    return network_;
  }

 private:
  [[nodiscard]] bool sees(int clock) const { return network_.clocks[clock].value_or(number_) == number_; }
  int variable() { return dice_.below(network_.variables.size()); }

  Process process() {
    clocks_.clear();
    for (int clock = 0; clock < std::ssize(network_.clocks); ++clock) {
      if (sees(clock)) clocks_.push_back(clock);
    }
    Process made;
    const int size = 2 + dice_.below(3);
    for (int index = 0; index < size; ++index) made.locations.push_back(location(index == 0));
    const int ring = dice_.one_in(8) ? size - 1 : size;
    for (int from = 0; from < ring; ++from) made.edges.push_back(edge(made, from, (from + 1) % size, dice_.one_in(4)));
    for (int more = 1 + dice_.below(3); more > 0; --more) {
      const int from = dice_.below(size);
      const int to = dice_.below(size);
      made.edges.push_back(edge(made, from, to, !dice_.one_in(4)));
    }
    return made;
  }

  Location location(bool initial) {
    Location made;
    made.committed = committed_ && dice_.one_in(initial ? 12 : 4);
    made.urgent = urgent_locations_ && !made.committed && dice_.one_in(initial ? 12 : 4);
    if (clocks_.empty() || (hurried_ ? dice_.one_in(10) : dice_.one_in(2))) return made;
    do {
      Condition bound{Kind::Clock, dice_.any_of(clocks_),
                      strict_ && dice_.one_in(3) ? Relation::Less : Relation::AtMost,
                      constant(1 + dice_.below(largest_bound))};
      if (variable_bounds_ && dice_.one_in(3)) {
        const int which = variable();
        bound.bound = {Term::Kind::Variable, which};
        if (initial && network_.variables[which] == 0) bound.relation = Relation::AtMost;
      }
      made.invariant.parts.push_back(bound);
    } while (dice_.one_in(8));
    return made;
  }

  Term value(const Edge& edge, int largest, bool may_vary) {
    if (edge.selects && dice_.one_in(2)) return {Term::Kind::Selected};
    if (may_vary && dice_.one_in(3)) return {Term::Kind::Variable, variable()};
    return constant(dice_.below(largest + 1));
  }

  Relation clock_relation() {
    if (equalities_ && dice_.one_in(4)) return Relation::Equal;
    const bool strict = strict_ && dice_.one_in(2);
    if (dice_.one_in(3)) return strict ? Relation::Less : Relation::AtMost;
    return strict ? Relation::Greater : Relation::AtLeast;
  }

  Condition test(const Edge& edge, bool timed) {
    if (!timed || dice_.one_in(4))
      return {Kind::Variable, variable(), static_cast<Relation>(dice_.below(6)),
              dice_.one_in(2) ? constant(1) : value(edge, largest_value, false)};
    if (differences_ && dice_.one_in(2)) {
      const int pair = dice_.below(network_.differences.size());
      if (sees(network_.differences[pair].first))
        return {Kind::Difference, pair, clock_relation(), constant(dice_.below(2 * largest_value + 1) - largest_value)};
    }
    return {Kind::Clock, dice_.any_of(clocks_), clock_relation(),
            dice_.one_in(2) ? constant(1) : value(edge, largest_bound, variable_bounds_)};
  }

  Edge edge(const Process& process, int from, int to, bool synchronises) {
    Edge made{.from = from, .to = to, .selects = selects_ && dice_.one_in(3)};
    if (synchronises && !network_.channels.empty()) {
      made.channel = dice_.below(network_.channels.size());
      // Mostly one process sends on a channel and the others listen, so that partners are found.
      made.sends = (*made.channel == number_) != dice_.one_in(5);
      if (network_.channels[*made.channel].is_array) made.index = value(made, choices - 1, false);
    }
    const bool timed = !clocks_.empty() && !(made.channel && network_.channels[*made.channel].urgent);
    if (timed ? !dice_.one_in(4) : dice_.one_in(3)) made.guard = test(made, timed);
    if (!is_true(made.guard) && dice_.one_in(5)) made.guard = made.guard & test(made, timed);
    if (!is_true(made.guard) && disjunctions_ && dice_.one_in(2)) made.guard = made.guard | test(made, timed);

    const auto& bounds = process.locations[to].invariant.parts;
    for (const int clock : clocks_) {
      const bool bounded = std::ranges::count(bounds, clock, &Condition::subject) > 0;
      if (bounded ? dice_.one_in(5) : !dice_.one_in(4)) continue;
      made.updates.push_back(
          {true, clock, late_resets_ && dice_.one_in(3) ? value(made, largest_value, variable_bounds_) : constant(0)});
    }
    while (dice_.one_in(3)) {
      const Update update{false, variable(),
                          dice_.one_in(2) ? Term{Term::Kind::Successor, variable()} : value(made, largest_value, true)};
      made.updates.insert(made.updates.begin() + dice_.below(made.updates.size() + 1), update);
    }
    return made;
  }

  Dice& dice_;
  Network network_;
  int number_ = 0;           // of the process being made
  std::vector<int> clocks_;  // that it can see

  bool hurried_ = dice_.one_in(2);
  bool strict_ = !dice_.one_in(3);
  bool equalities_ = dice_.one_in(2);
  bool disjunctions_ = dice_.one_in(3);
  bool variable_bounds_ = dice_.one_in(3);
  bool late_resets_ = dice_.one_in(3);
  bool differences_ = dice_.one_in(4);
  bool broadcasts_ = dice_.one_in(2);
  bool urgent_channels_ = dice_.one_in(2);
  bool urgent_locations_ = dice_.one_in(3);
  bool committed_ = dice_.one_in(3);
  bool channel_priorities_ = dice_.one_in(3);
  bool process_priorities_ = dice_.one_in(5);
  bool selects_ = dice_.one_in(3);
};

}  // namespace

Condition operator!(Condition condition) { return {.kind = Kind::Not, .parts = {std::move(condition)}}; }
Condition operator&(Condition a, Condition b) { return {.kind = Kind::And, .parts = {std::move(a), std::move(b)}}; }
Condition operator|(Condition a, Condition b) { return {.kind = Kind::Or, .parts = {std::move(a), std::move(b)}}; }

std::string Network::variable_name(int variable) { return {"uv"[variable]}; }

std::string Network::clock_name(int clock) const {
  return (clocks[clock] ? fmt::format("P{}.", *clocks[clock]) : "") + "xyz"[clock];
}

std::string Network::text(const Condition& condition) const { return condition_text(*this, condition, false); }

std::string Network::xta() const {
  std::string text = clocks_text(*this, std::nullopt);
  for (int index = 0; const int initial : variables)
    text += fmt::format("int[0,{}] {} = {};\n", largest_value, variable_name(index++), initial);
  for (int index = 0; const Channel& channel : channels) {
    text += fmt::format("{}{}chan c{}{};\n", channel.urgent ? "urgent " : "", channel.broadcast ? "broadcast " : "",
                        index++, channel.is_array ? fmt::format("[{}]", choices) : "");
  }
  text += priorities_text(channels);
  std::string system = "system P0";
  for (int number = 0; number < std::ssize(processes); ++number) {
    text += process_text(*this, number);
    if (number > 0)
      system +=
          fmt::format("{}P{}", processes[number].priority > processes[number - 1].priority ? " < " : ", ", number);
  }
  return text + system + ";\n";
}

Network random_network(Dice& dice) { return Generator(dice).network(); }

Condition random_condition(Dice& dice, const Network& network, Atoms atoms, int depth) {
  if (depth > 0 && !dice.one_in(5)) {
    const Condition a = random_condition(dice, network, atoms, depth - 1);
    const Condition b = random_condition(dice, network, atoms, depth - 1);
    const Condition both = dice.one_in(3) ? a | b : a & b;
    return dice.one_in(6) ? !both : both;
  }
  Condition atom;
  if (atoms.deadlock && dice.one_in(3)) {
    atom.kind = Kind::Deadlock;
  } else if (atoms.clocks && !network.differences.empty() && dice.one_in(4)) {
    atom = {Kind::Difference, dice.below(network.differences.size()), static_cast<Relation>(dice.below(5)),
            constant(dice.below(2 * largest_value + 1) - largest_value)};
  } else if (atoms.clocks && dice.one_in(2)) {
    atom = {Kind::Clock, dice.below(network.clocks.size()), static_cast<Relation>(dice.below(5)),
            dice.one_in(8) ? Term{Term::Kind::Variable, dice.below(network.variables.size())}
                           : constant(dice.below(largest_bound + 1))};
  } else if (dice.one_in(4)) {
    atom = {Kind::Variable, dice.below(network.variables.size()), static_cast<Relation>(dice.below(6)),
            constant(dice.below(largest_value + 1))};
  } else {
    const int process = dice.below(network.processes.size());
    atom = {Kind::At, process, Relation::Equal, constant(dice.below(network.processes[process].locations.size()))};
  }
  return dice.one_in(5) ? !atom : atom;
}

}  // namespace quia::test::network
