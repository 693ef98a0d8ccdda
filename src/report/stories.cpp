#include "report/stories.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "base/integer.hpp"
#include "base/text.hpp"

namespace quia::stories {

std::string occurrence(const Cause& cause, std::size_t place) {
  const std::string& name = cause.events[place];
  const auto number =
      std::count(cause.events.begin(), cause.events.begin() + static_cast<std::ptrdiff_t>(place) + 1, name);
  return on_one_line(std::ranges::count(cause.events, name) > 1 ? fmt::format("{} #{}", name, number) : name);
}

std::vector<std::size_t> shown(const Cause& cause, bool full) {
  constexpr std::size_t short_story = 10;
  std::vector<std::size_t> places(cause.events.size());
  std::iota(places.begin(), places.end(), 0);
  if (full || places.size() <= short_story) return places;
  std::erase_if(places, [&](std::size_t place) {
    return place + 1 < cause.events.size() && !std::ranges::binary_search(cause.deciding, place) &&
           !std::ranges::binary_search(cause.watched, place);
  });
  return places;
}

std::vector<std::pair<std::size_t, std::size_t>> order_among(const Cause& cause,
                                                             const std::vector<std::size_t>& places) {
  if (places.size() == cause.events.size()) return cause.order;
  // The pairs are sorted by their later place, and each leads forwards.
  std::vector<std::set<std::size_t>> below(cause.events.size());
  for (const auto& [first, second] : cause.order) {
    below[second].insert(below[first].begin(), below[first].end());
    if (std::ranges::binary_search(places, first)) below[second].insert(first);
  }
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (const std::size_t second : places) {
    for (const std::size_t first : below[second]) {
      if (std::ranges::none_of(below[second], [&](std::size_t between) { return below[between].contains(first); }))
        pairs.emplace_back(first, second);
    }
  }
  return pairs;
}

std::vector<std::string> exceptions(const Cause& cause, bool undoing) {
  const auto listed = [&](const std::vector<std::size_t>& places) {
    std::vector<std::string> names;
    for (const std::size_t place : places) names.push_back(occurrence(cause, place));
    return names.size() == 1 ? names.front() : fmt::format("{{{}}}", fmt::join(names, ", "));
  };
  std::vector<std::string> all;
  for (const auto& [events, after, before, always] : cause.unless) {
    if (before.empty() != undoing) continue;
    const std::string place = undoing         ? ""
                              : after.empty() ? " before " + listed(before)
                                              : fmt::format(" between {} and {}", listed(after), listed(before));
    const std::string text = fmt::format("{}{}{}", on_one_line(fmt::to_string(fmt::join(events, " then "))), place,
                                         always || undoing ? "" : " (in some orders)");
    if (std::ranges::count(all, text) == 0) all.push_back(text);
  }
  return all;
}

std::vector<Family> families(const std::vector<Cause>& causes, bool full) {
  std::vector<Family> all;
  std::map<std::multiset<std::string>, std::size_t> numbers;
  for (std::size_t index = 0; index < causes.size(); ++index) {
    const std::vector<std::size_t> places = shown(causes[index], full);
    std::multiset<std::string> key;
    for (const std::size_t place : places) key.insert(causes[index].events[place]);
    const std::size_t number =
        places.size() == causes[index].events.size() ? all.size() : numbers.try_emplace(key, all.size()).first->second;
    all.resize(std::max(all.size(), number + 1));
    all[number].members.push_back(index);
  }
  for (auto& [members, heading] : all) {
    std::optional<Integer> words = 0;
    std::vector<std::size_t> counts;
    for (const std::size_t index : members) {
      words = words && !causes[index].words.empty() ? std::optional(*words + Integer::parse(causes[index].words, 10))
                                                    : std::nullopt;
      counts.push_back(index + 1);
    }
    const std::size_t least = causes[members.front()].events.size();
    const std::size_t most = causes[members.back()].events.size();
    const bool is_range = counts.size() > 2 && counts.back() - counts.front() + 1 == counts.size();
    heading = fmt::format("Cause{} {}: {}{}", counts.size() > 1 ? "s" : "",
                          is_range ? fmt::format("{} to {}", counts.front(), counts.back())
                                   : shortened(fmt::to_string(fmt::join(counts, ", ")), 40),
                          least < most ? fmt::format("{} to ", least) : "", counted(most, "event"));
    if (words > 1) heading += fmt::format(", in {} orders", words->to_string());
    if (members.size() > 1) heading += "; they differ only in their set-up";
  }
  return all;
}

}  // namespace quia::stories
