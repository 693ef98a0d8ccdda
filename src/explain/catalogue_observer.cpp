#include "explain/catalogue_observer.hpp"

#include <fmt/format.h>

#include <array>

#include "logic/patterns/observer.hpp"

namespace quia {
namespace {

using patterns::Observer;

std::string test_text(const std::optional<Observer::Test>& test) {
  constexpr std::array signs{"<", "<=", ">=", ">"};
  return test ? fmt::format("c {} {}", signs.at(static_cast<std::size_t>(test->sign)), test->bound) : "";
}

std::string role_of(const Observer::Phase& phase) {
  std::vector<std::string_view> roles;
  for (const auto& [mark, role] : {std::pair(Observer::opens, "scope opens"),
                                   {Observer::triggers, "trigger"},
                                   {Observer::offends, "offends"},
                                   {Observer::overdue, "overdue"},
                                   {Observer::closes, "scope closes"},
                                   {Observer::unmet, "still owed"},
                                   {Observer::early, "too early"}}) {
    if ((phase.marks & mark) != 0) roles.emplace_back(role);
  }
  return fmt::format("{}\n{}",
                     phase.is_final     ? "VIOLATION"
                     : phase.is_lasting ? "VIOLATION if for ever"
                                        : "",
                     fmt::join(roles, ", "));
}

}  // namespace

TimedAutomaton drawn_observer(const patterns::Requirement& requirement) {
  const Observer observer = observer_of(requirement, requirement.is_timed());
  TimedAutomaton drawn{.name = requirement.sentence()};
  for (const Observer::Phase& phase : observer.phases) {
    const std::size_t number = drawn.locations.size();
    std::vector<std::string> holds;
    for (const auto [slot, value] : phase.holds)
      holds.push_back(fmt::format("{}{{{}}}", value ? "" : "not ", requirement.slots[slot].text));
    std::string state = holds.empty() ? "any state" : fmt::to_string(fmt::join(holds, ", "));
    if (phase.exit) state += "\nends with " + test_text(phase.exit);
    drawn.locations.push_back({.id = std::to_string(number), .name = {role_of(phase)}, .invariant = {state}});
    for (const std::size_t next : phase.next) {
      const Observer::Phase& target = observer.phases[next];
      drawn.edges.push_back({.from = number,
                             .to = next,
                             .guard = {test_text(target.entry)},
                             .update = {target.starts_clock && requirement.is_timed() ? "c := 0" : ""}});
    }
  }
  for (const std::size_t number : observer.initial) drawn.locations[number].initial = true;
  return drawn;
}

}  // namespace quia
