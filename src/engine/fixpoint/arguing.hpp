#pragma once

#include "engine/fixpoint/ctl.hpp"
#include "model/answer.hpp"

namespace quia::fixpoint {

/// Decides a CTL formula by trying to build the argument for it. The outermost operators are searched for from the
/// given states, which can stop early; only what lies under them is computed as a set.
template <StateSpace Space>
class Arguing {
 public:
  using Set = typename Space::Set;
  using Argument = BasicArgument<Path<Set>, std::optional<Set>>;

  /// `exploration` is a forward wave from the initial states, which searches share.
  Arguing(Ctl<Space>& ctl, Wave<Space>& exploration) : space_(ctl.space()), ctl_(ctl), exploration_(exploration) {}

  /// Shows that the formula has this truth value in some fair state of `from`, if it has.
  std::optional<Argument> argue(const Set& from, const Formula& formula, bool wanted) {
    return argue(from, formula, wanted, {&formula, wanted});
  }

 private:
  /// `said` is the nearest claim that the user's own words make.
  std::optional<Argument> argue(const Set& from, const Formula& formula, bool wanted, Claim said) {
    if (from.empty()) return std::nullopt;
    const bool is_written = formula.span.source != 0;
    if (is_written) said = {&formula, wanted};
    std::optional<Argument> argument = by_connective(from, formula, wanted, said);
    if (argument && (is_written || formula.connective == Connective::Atom))
      argument->claims.push_back({&formula, wanted});
    return argument;
  }

  std::optional<Argument> by_connective(const Set& from, const Formula& formula, bool wanted, const Claim& said) {
    if (formula.connective == Connective::Not) return argue(from, *formula.left, !wanted, said);
    if (formula.connective == Connective::And || formula.connective == Connective::Or) {
      const bool swap = formula.left->is_temporal() && !formula.right->is_temporal();
      const Formula& first = swap ? *formula.right : *formula.left;
      const Formula& second = swap ? *formula.left : *formula.right;
      const bool needs_both = (formula.connective == Connective::And) == wanted;
      return needs_both ? both(from, first, second, wanted, said) : either(from, first, second, wanted, said);
    }
    if (formula.connective == Connective::Until && formula.mode != ctl_.mode()) {
      return Arguing(ctl_.under(formula.mode), exploration_).by_connective(from, formula, wanted, said);
    }
    if (formula.connective == Connective::Until && (formula.quantifier == Quantifier::Some) == wanted) {
      return wanted ? reach(from, formula, said) : avoid(from, formula, said);
    }
    const Set candidates = ctl_.under(nullptr).some_fair(from & ctl_.where(formula, wanted));
    if (candidates.empty()) return std::nullopt;
    Argument argument{.run = {{space_.pick(candidates, space_.none())}}, .shortest = true};
    if (formula.connective == Connective::Until)
      argument.closures.push_back({said, &formula, closure(argument.run.states[0], formula)});
    return argument;
  }

  std::optional<Argument> either(const Set& from, const Formula& first, const Formula& second, bool wanted,
                                 const Claim& said) {
    std::optional<Argument> best = argue(from, first, wanted, said);
    if (!best) return argue(from, second, wanted, said);
    if (best->run.states.size() == 1) return best;
    std::optional<Argument> other;
    const bool compared = optionally([&] { other = argue(from, second, wanted, said); });
    const bool shortest = compared && best->shortest && (!other || other->shortest);
    if (other && other->run.states.size() < best->run.states.size()) best = std::move(other);
    best->shortest = shortest;
    return best;
  }

  std::optional<Argument> both(const Set& from, const Formula& first, const Formula& second, bool wanted,
                               const Claim& said) {
    std::optional<Argument> main = argue(from & ctl_.where(first, wanted), second, wanted, said);
    if (main) attach(*main, 0, first, wanted, said);
    return main;
  }

  /// Adds the reasons for a claim that is known to be true at a step: to the run itself if that can go on from
  /// there, and otherwise as a branch.
  void attach(Argument& main, std::size_t step, const Formula& formula, bool wanted, const Claim& said) {
    if (formula.is_true()) return;
    Argument side = formula.connective == Connective::Atom
                        ? Argument{{{main.run.states[step]}}, {{&formula, wanted}}}
                        : argue(main.run.states[step], formula, wanted, said).value();
    const auto shift = [&](Claim claim) {
      return Claim{claim.formula, claim.holds, claim.first + step, std::max(claim.last, claim.last + step)};
    };
    const bool goes_on = step + 1 == main.run.states.size() && !main.run.loop && (step == 0 || side.mode == main.mode);
    if (side.run.states.size() > 1 && !goes_on) {
      const Claim claim =
          side.claims.empty() || side.claims.back().formula->span.source == 0 ? said : side.claims.back();
      main.branches.push_back({{claim.formula, claim.holds, step, step}, std::move(side)});
      return;
    }
    if (side.run.states.size() > 1) {
      main.shortest = side.shortest && step == 0;
      main.run.append(side.run);
      main.mode = side.mode;
    }
    for (const Claim& claim : side.claims) main.claims.push_back(shift(claim));
    for (auto& branch : side.branches) main.branches.push_back({shift(branch.claim), std::move(branch.argument)});
    for (auto& each : side.closures) main.closures.push_back({shift(each.claim), each.until, std::move(each.states)});
  }

  /// A claim for a stretch of steps. If it needs reasons of its own, they are given for one step.
  void claim_along(Argument& argument, std::size_t first, std::size_t end, const Formula& formula, bool wanted,
                   const Claim& said, bool for_ever = false) {
    if (first >= end || formula.is_true()) return;
    const Formula* plain = &formula;
    for (; plain->connective == Connective::Not && plain->span.source == 0; plain = plain->left) wanted = !wanted;
    argument.claims.push_back({plain, wanted, first, for_ever ? Claim::for_ever : end - 1});
    if (plain->is_temporal()) attach(argument, for_ever ? *argument.run.loop : first, *plain, wanted, said);
  }

  /// A shortest path through `way` to a fair state of `goal`.
  Path<Set> path_to(const Set& from, const Set& way, const Set& goal) {
    const auto search = [&](const Set& target) -> Path<Set> {
      if (target.empty()) return {};
      const bool shared = ctl_.mode() == nullptr && from == space_.initial() && way == space_.universe();
      return shared ? shortest_path(space_, exploration_, target, way)
                    : shortest_path(space_, from, target, way | target);
    };
    Path<Set> path = search(goal);
    return path.states.empty() || !ctl_.some_fair(path.states.back()).empty() ? path : search(ctl_.fair_part(goal));
  }

  /// Follows the layers for a number of steps, or until a state of `stop`.
  Path<Set> walk(const Set& from, const Formula& until, std::uint32_t steps, const Set& stop) {
    const auto layers = ctl_.layers(until);
    const Set start = from & layers.after(0, until.window);
    if (start.empty()) return {};
    Path<Set> path{{space_.pick(start, space_.none())}};
    for (std::uint32_t step = 1; step <= steps && !path.states.back().intersects(stop); ++step) {
      path.states.push_back(
          space_.pick(space_.successors(path.states.back()) & layers.after(step, until.window), path.states.back()));
    }
    return path;
  }

  /// E[a U b] holds.
  std::optional<Argument> reach(const Set& from, const Formula& until, const Claim& said) {
    const Set way = ctl_.where(*until.left);
    const Set goal = ctl_.where(*until.right);
    Argument argument;
    if (until.window.low == 0) {
      argument = {.run = path_to(from, way, goal), .shortest = true};
      if (argument.run.states.empty() || argument.run.states.size() - 1 > until.window.high) return std::nullopt;
    } else {
      argument = {.run = walk(from, until, until.window.low, space_.none()),
                  .shortest = until.window.low == until.window.high};
      if (argument.run.states.empty()) return std::nullopt;
      argument.run.append(path_to(argument.run.states.back(), way, goal));
    }
    argument.mode = ctl_.mode();
    const std::size_t last = argument.run.states.size() - 1;
    attach(argument, last, *until.right, true, said);
    claim_along(argument, 0, last, *until.left, true, said);
    return argument;
  }

  /// A[a U b] fails: a stops before b comes, or b does not come in time, or never does.
  std::optional<Argument> avoid(const Set& from, const Formula& until, const Claim& said) {
    const Window window = until.window;
    const Set stopped = ctl_.where(*until.left, false);
    const Set waiting = ctl_.where(*until.right, false);
    Argument argument{.shortest = window.bounded() && stopped.empty()};
    Set start = from;
    if (window.bounded() || window.low > 0) {
      argument.run = walk(from, until, window.bounded() ? window.high : window.low, stopped);
      if (argument.run.states.empty()) return std::nullopt;
      start = argument.run.states.back();
    }
    if (!window.bounded() && (argument.run.states.empty() || !start.intersects(stopped))) {
      Path<Set> rest = path_to(start, waiting, stopped & waiting);
      argument.shortest = window.low == 0 && !rest.states.empty();
      if (rest.states.empty()) {
        const Set region = ctl_.never_settled(until);
        if (!start.intersects(region)) return std::nullopt;
        rest = ctl_.lasso(start, region);
      }
      if (argument.run.states.empty()) argument.run.states = {rest.states.front()};
      argument.run.append(rest);
    }
    argument.mode = ctl_.mode();
    const std::size_t last = argument.run.states.size() - 1;
    const bool finite = !argument.run.loop;
    if (finite && last >= window.low) attach(argument, last, *until.right, false, said);
    if (finite && last < window.high) attach(argument, last, *until.left, false, said);
    claim_along(argument, window.low, last, *until.right, false, said, !finite);
    return argument;
  }

  /// The states that paths from a state visit before the until is settled for them, if that is cheap to know.
  std::optional<Set> closure(const Set& state, const Formula& until) {
    const bool some = until.quantifier == Quantifier::Some;
    std::optional<Set> result;
    optionally([&] {
      const Set way = some ? ctl_.where(*until.left) : ctl_.where(*until.right, false);
      Set layer = state;
      for (std::uint32_t step = 0; step < until.window.low; ++step)
        layer = space_.successors(layer & ctl_.where(*until.left));
      Set visited = until.window.bounded() ? layer : space_.descendants(layer & way, way);
      for (std::uint32_t step = until.window.low; step < until.window.high; ++step) {
        const Set more = visited | layer | space_.successors(visited & way);
        if (more == visited) break;
        visited = more;
      }
      result = ctl_.fair_part(some || until.window.low == until.window.high ? visited : visited & way);
    });
    return result;
  }

  /// Runs what only improves the argument, if it costs no more than a part of what the check has cost so far.
  bool optionally(const std::function<void()>& job) {
    constexpr Budget::Work least_allowance = 1 << 20;
    return space_.budget().attempt(least_allowance + (space_.budget().work() - start_) / 4, job);
  }

  Space& space_;
  Ctl<Space>& ctl_;
  Wave<Space>& exploration_;
  Budget::Work start_ = space_.budget().work();
};

}  // namespace quia::fixpoint
