/// The part of Stepper that finds which edges can be taken together.

#include "base/room.hpp"
#include "engine/timed/stepper.hpp"

namespace quia::timed {
namespace {

constexpr std::size_t most_options = 1 << 20;
constexpr std::size_t options_between_surveys = 1 << 12;

}  // namespace

/// The interpreter's constraints are a stack: those of the edges chosen so far. Calls `next` for each way to add the
/// guard.
template <class Next>
void Stepper::offer(const Transition& edge, const Next& next) {
  Region& stack = run_.constraints;
  if (edge.guard.kind == Program::Condition::Kind::Convex) {
    const std::size_t mark = stack.size();
    if (edge.guard.entry == Program::nothing || passes(edge.guard.entry)) next();
    return stack.resize(mark);
  }
  const Region before = stack;
  for (Region& region : where(edge.guard, before)) {
    stack = std::move(region);
    next();
  }
  stack = before;
}

void Stepper::add_option(int priority) {
  if (chosen_.empty() || (is_committed_ && std::ranges::none_of(chosen_, &Transition::committed))) return;
  if (options_.size() >= most_options) throw LimitReached("a state has more than a million successors");
  if ((options_.size() + 1) % options_between_surveys == 0) {
    // Any of the three lists may double before the next survey.
    ask_room(std::span(options_).size_bytes() + std::span(edges_).size_bytes() + std::span(guards_).size_bytes(),
             machine_.budget);
  }
  const auto count = [](const auto& items) { return static_cast<std::uint32_t>(items.size()); };
  const auto add = [&](const Transition* watching) {
    options_.push_back({count(edges_),
                        count(chosen_) + (watching != nullptr ? 1 : 0),
                        count(guards_),
                        count(run_.constraints),
                        {priority, 0}});
    if (watching != nullptr) edges_.push_back(watching);
    for (const Transition* edge : chosen_) edges_.push_back(edge);
    for (const zone::Constraint& constraint : run_.constraints) guards_.push_back(constraint);
  };
  if (!machine_.observer) return add(nullptr);
  for (const Transition* edge : machine_.observer->edges[run_.memory[machine_.observer->cell]])
    offer(*edge, [&] { add(edge); });
}

/// A broadcast has a channel, and its sender has been chosen. A vector has none, and its leader is chosen in its turn.
void Stepper::join(std::span<const Machine::Partner> partners, const Transition* leader,
                   std::optional<Address> channel) {
  Region& stack = run_.constraints;
  for (; !partners.empty(); partners = partners.subspan(1)) {
    const Machine::Partner& partner = partners.front();
    const auto take = [&](const Transition* edge) {
      chosen_.push_back(edge);
      join(partners.subspan(1), leader, channel);
      chosen_.pop_back();
    };
    if (leader != nullptr && partner.cell == leader->cell) {
      if (channel) continue;
      return take(leader);
    }
    const std::size_t mark = stack.size();
    bool must = !partner.weak;
    std::vector<Region> answered;
    for (const Transition* edge : partner.edges[run_.memory[partner.cell]]) {
      offer(*edge, [&] {
        const bool is_partial = partner.weak && stack.size() > mark;
        if ((is_partial && !cutter.meets(stack)) || (channel && channel_of(*edge) != *channel)) return;
        if (is_partial) answered.emplace_back(stack.begin() + static_cast<std::ptrdiff_t>(mark), stack.end());
        must |= !is_partial;
        take(edge);
      });
    }
    if (must) return;
    if (answered.empty()) continue;
    std::vector<Region> silent{stack};
    for (const Region& region : answered) cutter.subtract(silent, region);
    for (Region& region : silent) {
      stack.swap(region);
      join(partners.subspan(1), leader, channel);
      stack.swap(region);
    }
    return;
  }
  add_option(channel ? machine_.network.channel_at(*channel).priority : 0);
}

void Stepper::set_off(const Transition& edge) {
  for (const std::uint32_t vector : edge.leads) join(machine_.vectors[vector], &edge, std::nullopt);
  if (!edge.leads.empty()) return;
  chosen_.push_back(&edge);
  const Address address = edge.sends ? channel_of(edge) : 0;
  if (!edge.sends) {
    add_option(0);
  } else if (machine_.network.channel_at(address).broadcast) {
    join(machine_.receivers[run_.memory[address]], &edge, address);
  } else {
    for (const Machine::Partner& partner : machine_.receivers[run_.memory[address]]) {
      if (partner.cell == edge.cell) continue;
      for (const Transition* answer : partner.edges[run_.memory[partner.cell]]) {
        chosen_.push_back(answer);
        offer(*answer, [&] {
          if (channel_of(*answer) == address) add_option(machine_.network.channel_at(address).priority);
        });
        chosen_.pop_back();
      }
    }
  }
  chosen_.pop_back();
}

/// Each option keeps only the valuations in which no higher one is possible.
void Stepper::apply_priorities() {
  for (Option& option : options_) {
    for (const Transition* edge : std::span(edges_).subspan(option.first_edge, option.edges))
      option.priority.second =
          std::max(option.priority.second, machine_.network.processes[edge->choice.process].priority);
  }
  std::ranges::stable_sort(options_, std::greater(), &Option::priority);
  if (options_.empty() || options_.front().priority == options_.back().priority) return;
  const std::pair<int, int> lowest = options_.back().priority;
  std::vector<std::pair<std::pair<int, int>, Region>> possible;
  for (Option option : std::exchange(options_, {})) {
    std::vector<Region> left{joined({}, guard_of(option))};
    for (const auto& [priority, region] : possible) {
      if (priority > option.priority) cutter.subtract(left, region);
    }
    for (const Region& region : left) {
      std::tie(option.first_constraint, option.constraints) = std::pair(guards_.size(), region.size());
      guards_.insert(guards_.end(), region.begin(), region.end());
      options_.push_back(option);
      if (option.priority > lowest && fire(option)) possible.emplace_back(option.priority, source_region());
    }
  }
  rest();
}

const std::vector<Stepper::Option>& Stepper::options() {
  if (knows_options_) return options_;
  rest();
  options_.clear();
  edges_.clear();
  guards_.clear();
  chosen_.clear();
  run_.constraints.clear();
  is_committed_ =
      std::ranges::any_of(machine_.pressed, [&](const Machine::Component* each) { return place_of(*each).committed; });
  for (const Machine::Component& process : machine_.processes) {
    for (const Transition* edge : place_of(process).active) {
      if (!is_committed_ || edge->committed || edge->sends || !edge->leads.empty())
        offer(*edge, [&] { set_off(*edge); });
    }
  }
  for (const std::uint32_t vector : machine_.leaderless) join(machine_.vectors[vector], nullptr, std::nullopt);
  if (machine_.network.has_priorities) apply_priorities();
  knows_options_ = true;
  return options_;
}

}  // namespace quia::timed
