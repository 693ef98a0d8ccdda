#include "support/direct_patterns.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace quia::test {
namespace {

using patterns::Requirement;
using patterns::Scope;
using Slots = std::span<const std::size_t>;
using Condition = std::function<bool(std::size_t)>;

constexpr std::size_t never = SIZE_MAX;

/// One scope of a run: the states from `open` up to the one that closes it.
class DirectScope {
 public:
  DirectScope(const Requirement& requirement, const SingleRun& run, std::size_t open)
      : it_(requirement), run_(run), open_(open) {
    for (std::size_t at = horizon(open); at-- > open;) close_ = has('R', at) ? at : close_;
  }

  [[nodiscard]] bool opens() const {
    const auto is_open = [&](std::size_t at) { return has('Q', at) && !has('R', at); };
    if (it_.scope == Scope::Globally || it_.scope == Scope::Before) return open_ == 0;
    return is_open(open_) && (open_ == 0 || !is_open(open_ - 1));
  }

  [[nodiscard]] bool counts() const {
    return close_ != never || (it_.scope != Scope::Before && it_.scope != Scope::Between);
  }

  [[nodiscard]] bool holds() const {
    const std::string_view name = it_.pattern->name;
    const Condition p = [&](std::size_t at) { return has('P', at); };
    const Condition anything = [](std::size_t) { return true; };
    if (name == "absence")
      return throughout(open_, std::not_fn(p)) && (it_.scope != Scope::Before || begin(close_) >= it_.low);
    if (name == "universality") return throughout(open_, p);
    if (name == "existence") return comes(open_, p, anything);
    if (name == "until")
      return comes(
          open_, [&](std::size_t at) { return has('S', at); }, p);
    if (name == "bounded existence") {
      std::int64_t stretches = 0;
      for (std::size_t at = open_; at < limit(open_); ++at) stretches += rises(slots('P').front(), at) ? 1 : 0;
      return stretches <= it_.count;
    }
    for (std::size_t at = open_; at < limit(open_); ++at) {
      if (!holds_at(at)) return false;
    }
    return true;
  }

 private:
  /// What the patterns with triggers of their own ask of each state.
  [[nodiscard]] bool holds_at(std::size_t now) const {
    const std::string_view name = it_.pattern->name;
    const std::vector<std::size_t> ps = slots('P');
    const std::vector<std::size_t> ss = slots('S');
    const auto age = [&](std::size_t at) { return begin(at) - begin(now); };
    const auto ends_soon = [&](std::size_t at) { return !has('P', at) && age(at) < *it_.high; };
    const Condition s = [&](std::size_t at) { return has('S', at); };
    if (name == "recurrence") {
      const auto is_in_time = [&](std::size_t at) { return !it_.high || age(at) <= *it_.high; };
      return some(now, [&](std::size_t at) { return has('P', at) && is_in_time(at); }) ||
             (close_ != never && is_in_time(close_));
    }
    if (name == "minimum duration") return !rises(ps.front(), now) || !some(now, ends_soon);
    if (name == "maximum duration")
      return !rises(ps.front(), now) || some(now, ends_soon) || (close_ != never && age(close_) < *it_.high);
    if (name.starts_with("precedence")) {
      const auto is_cause = [&](std::size_t at) { return chain_ends(ss, at); };
      return !chain_starts(ps, now) || any(open_, now + 1, is_cause);
    }
    if (!chain_ends(ps, now) || (it_.is_timed() && !rises(ps.back(), now))) return true;
    if (name == "response invariance") return throughout(now, s);
    return comes(
        now, [&](std::size_t at) { return chain_starts(ss, at); },
        [&](std::size_t at) { return name != "response" || !has('Z', at); });
  }

  [[nodiscard]] bool throughout(std::size_t anchor, const Condition& wanted) const {
    return !some(anchor, [&](std::size_t at) { return meets(anchor, at) && !wanted(at); });
  }

  [[nodiscard]] bool comes(std::size_t anchor, const Condition& wanted, const Condition& meanwhile) const {
    for (std::size_t at = anchor; at < limit(anchor); ++at) {
      if (meets(anchor, at) && wanted(at)) return true;
      if (!meanwhile(at)) return false;
    }
    return it_.low > 0 && close_ != never && !some(anchor, [&](std::size_t at) { return reaches(anchor, at); });
  }

  [[nodiscard]] bool chain_starts(Slots links, std::size_t at) const {
    if (!run_.values(at)[links.front()]) return false;
    for (std::size_t next = at + 1; links.size() > 1 && next < limit(at) && !has('Z', next - 1); ++next) {
      if (chain_starts(links.subspan(1), next)) return true;
    }
    return links.size() == 1;
  }

  [[nodiscard]] bool chain_ends(Slots links, std::size_t at) const {
    if (!run_.values(at)[links.back()]) return false;
    for (std::size_t next = at; links.size() > 1 && next > open_ && !has('Z', next - 1); --next) {
      if (chain_ends(links.first(links.size() - 1), next - 1)) return true;
    }
    return links.size() == 1;
  }

  [[nodiscard]] bool rises(std::size_t slot, std::size_t at) const {
    return run_.values(at)[slot] && (at == open_ || !run_.values(at - 1)[slot]);
  }

  [[nodiscard]] bool reaches(std::size_t anchor, std::size_t at) const {
    return (run_.dense && at + 1 == run_.states.size()) || begin(run_.dense ? at + 1 : at) >= begin(anchor) + it_.low;
  }
  [[nodiscard]] bool meets(std::size_t anchor, std::size_t at) const {
    return reaches(anchor, at) && (!it_.high || begin(at) <= begin(anchor) + *it_.high);
  }
  [[nodiscard]] std::int64_t begin(std::size_t at) const {
    return run_.dense ? run_.states[at].begin : static_cast<std::int64_t>(at);
  }

  /// A search from this state meets nothing new from here on: the loop has had a turn for each link and each stretch.
  [[nodiscard]] std::size_t horizon(std::size_t from) const {
    const std::size_t size = run_.states.size();
    return run_.dense ? size : std::max(from, size) + it_.high.value_or(it_.low) + (size - run_.loop) * (it_.count + 4);
  }
  [[nodiscard]] std::size_t limit(std::size_t from) const { return std::min(close_, horizon(from)); }

  static bool any(std::size_t from, std::size_t to, const Condition& wanted) {
    while (from < to && !wanted(from)) ++from;
    return from < to;
  }
  [[nodiscard]] bool some(std::size_t from, const Condition& wanted) const { return any(from, limit(from), wanted); }

  [[nodiscard]] std::vector<std::size_t> slots(char letter) const {
    std::vector<std::size_t> found;
    for (std::size_t slot = 0; slot < it_.slots.size(); ++slot) {
      if (it_.slots[slot].letter == letter) found.push_back(slot);
    }
    return found;
  }
  /// False if there is no such slot.
  [[nodiscard]] bool has(char letter, std::size_t at) const {
    const auto slot = std::ranges::find(it_.slots, letter, &Requirement::Slot::letter);
    return slot != it_.slots.end() && run_.values(at)[slot - it_.slots.begin()];
  }

  const Requirement& it_;
  const SingleRun& run_;
  std::size_t open_;
  std::size_t close_ = never;
};

std::string assignments(const std::vector<bool>& values) {
  std::vector<std::string> each;
  for (const bool value : values) each.push_back(fmt::format("v{} = {}", each.size(), value));
  return fmt::to_string(fmt::join(each, ", "));
}

std::string network_of(const std::vector<SingleRun>& runs) {
  std::vector<std::string> locations;
  std::vector<std::string> edges;
  for (const SingleRun& run : runs) {
    std::size_t from = 0;
    for (std::size_t at = locations.empty() ? 0 : 1; at < run.states.size(); ++at) {
      const std::size_t to = locations.size();
      locations.push_back(at + 1 < run.states.size() ? fmt::format("s{} {{ x <= {} }}", to, run.states[at + 1].begin)
                                                     : fmt::format("s{}", to));
      if (at > 0)
        edges.push_back(fmt::format("s{} -> s{} {{ guard x == {}; assign {}; }}", std::exchange(from, to), to,
                                    run.states[at].begin, assignments(run.values(at))));
    }
  }
  return fmt::format("clock x; bool {};\nprocess Run() {{ state {}; init s0;\n{} }}\nsystem Run;\n",
                     assignments(runs.front().values(0)), fmt::join(locations, ", "),
                     edges.empty() ? "" : fmt::format("trans {};", fmt::join(edges, ",\n")));
}

std::string module_of(const std::vector<SingleRun>& runs) {
  std::vector<std::size_t> starts;
  std::vector<std::string> slots(runs.front().values(0).size(), "FALSE");
  std::string steps;
  std::size_t state = 0;
  for (const SingleRun& run : runs) {
    starts.push_back(state);
    for (std::size_t at = 0; at < run.states.size(); ++at, ++state) {
      steps += fmt::format(" s = {} : {};", state, at + 1 < run.states.size() ? state + 1 : starts.back() + run.loop);
      for (std::size_t slot = 0; slot < slots.size(); ++slot)
        slots[slot] += run.values(at)[slot] ? fmt::format(" | s = {}", state) : "";
    }
  }
  std::string text =
      fmt::format("MODULE main VAR s : 0..{};\nASSIGN init(s) := {{{}}}; next(s) := case{} TRUE : s; esac;\n", state,
                  fmt::join(starts, ", "), steps);
  for (std::size_t slot = 0; slot < slots.size(); ++slot) text += fmt::format("DEFINE v{} := {};\n", slot, slots[slot]);
  return text;
}

}  // namespace

const std::vector<bool>& SingleRun::values(std::size_t index) const {
  return states[index < states.size() ? index : loop + (index - loop) % (states.size() - loop)].values;
}

bool holds_directly(const Requirement& requirement, const SingleRun& run) {
  // The loop's first state is also entered from its last, and may open a scope only then.
  for (std::size_t open = 0; open < run.states.size() + (run.dense ? 0 : 1); ++open) {
    const DirectScope scope(requirement, run, open);
    if (scope.opens() && scope.counts() && !scope.holds()) return false;
  }
  return true;
}

std::vector<Combination> all_combinations() {
  std::vector<Combination> all;
  for (const patterns::Pattern& pattern : patterns::catalogue()) {
    if (pattern.duty == patterns::Pattern::Duty::Branching) continue;
    const auto mentions = [&](std::string_view item) { return pattern.sentence.find(item) != std::string_view::npos; };
    for (const Scope scope : {Scope::Globally, Scope::Before, Scope::After, Scope::Between, Scope::Until}) {
      for (const auto& [is_timed, is_constrained] :
           {std::pair(false, false), {false, true}, {true, false}, {true, true}}) {
        if ((is_timed ? !mentions("<t") : pattern.name.ends_with("duration")) || (is_constrained && !mentions("<Z>")))
          continue;
        const bool is_missing = pattern.name == "response" && is_timed && is_constrained &&
                                (scope == Scope::After || scope == Scope::Until);
        all.push_back({&pattern, scope, is_timed, is_constrained, !is_missing});
      }
    }
  }
  return all;
}

Requirement random_requirement(const Combination& combination, Dice& dice) {
  const auto& [pattern, scope, is_timed, is_constrained, is_published] = combination;
  const std::string_view name = pattern->name;
  std::string letters = std::array{"", "R", "Q", "QR", "QR"}.at(static_cast<std::size_t>(scope));
  const bool is_chain = name.find("chain") != std::string_view::npos;
  const bool repeats_p = name.ends_with("effects") || name == "response chain, several causes";
  const std::size_t links = is_chain ? 2 + dice.below(2) : 1;
  letters.append(repeats_p ? links : 1, 'P');
  if (pattern->sentence.find("<S>") != std::string_view::npos) letters.append(repeats_p ? 1 : links, 'S');
  if (is_constrained) letters += 'Z';

  Requirement made{pattern, scope};
  for (const char letter : letters) made.slots.push_back({letter, fmt::format("v{}", made.slots.size())});
  if (name == "bounded existence") made.count = dice.below(3);
  if (!is_timed) return made;
  const bool has_window = pattern->sentence.find("<time>") != std::string_view::npos;
  if (has_window && !dice.one_in(3)) made.low = 1 + dice.below(3);
  if (made.low == 0 || dice.one_in(2)) made.high = made.low + dice.below(4) + (name.ends_with("duration") ? 1 : 0);
  return made;
}

SingleRun random_run(std::size_t slots, bool dense, Dice& dice) {
  SingleRun run{.states = std::vector<SingleRun::State>(1 + dice.below(9)), .dense = dense};
  run.loop = dense || dice.one_in(3) ? run.states.size() - 1 : dice.below(run.states.size());
  for (std::size_t at = 1; at < run.states.size(); ++at)
    run.states[at].begin = run.states[at - 1].begin + dice.below(3);
  for (std::size_t slot = 0; slot < slots; ++slot) {
    // Long scopes need a rare R, and long stretches a common P.
    const int eighths = dice.any_of<int>({1, 2, 4, 6});
    for (SingleRun::State& state : run.states) state.values.push_back(dice.below(8) < eighths);
  }
  return run;
}

std::string text_of_runs(const std::vector<SingleRun>& runs) {
  return runs.front().dense ? network_of(runs) : module_of(runs);
}

Model model_of_runs(const std::vector<SingleRun>& runs) {
  return Model::from_text(runs.front().dense ? "runs.xta" : "runs.smv", text_of_runs(runs));
}

}  // namespace quia::test
