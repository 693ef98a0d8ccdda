#include "model/run_truth.hpp"

#include <algorithm>
#include <map>

#include "base/sequences.hpp"
#include "model/evaluator.hpp"

namespace quia {
namespace {

/// Kleene's three values, so that conjunction is the minimum.
enum Truth : std::uint8_t { no, perhaps, yes };

/// A truth value for each position. From `start` on they repeat for ever, with the length of the run's loop.
struct Timeline {
  std::vector<Truth> values;
  std::size_t start = 0;

  [[nodiscard]] std::size_t place_of(std::size_t position) const {
    return position < values.size() ? position : start + (position - start) % (values.size() - start);
  }
  [[nodiscard]] Truth at(std::size_t position) const { return values[place_of(position)]; }
};

/// Model checking a path (Markey and Schnoebelen, CONCUR 2003). A finite run is a lasso whose loop is one unknown
/// moment.
class PathChecker {
 public:
  PathChecker(const System& system, const Run& run)
      : system_(system),
        run_(run),
        evaluator_(system.expressions),
        start_(run.loop.value_or(run.moments.size())),
        period_(run.loop ? run.moments.size() - 1 - *run.loop : 1) {}

  const Timeline& operator()(const Formula& formula) {
    if (const auto known = timelines_.find(formula.id); known != timelines_.end()) return known->second;
    Timeline timeline = compute(formula);
    return timelines_[formula.id] = std::move(timeline);
  }

 private:
  template <class ValueAt>
  [[nodiscard]] Timeline tabulate(std::size_t start, const ValueAt& value_at) const {
    Timeline timeline{std::vector<Truth>(start + period_), start};
    for (std::size_t position = 0; position < start + period_; ++position)
      timeline.values[position] = value_at(position);
    return timeline;
  }

  Truth atom_at(Expr atom, std::size_t position) {
    const Expressions::Node& node = system_.expressions[atom];
    const std::size_t needed = position + (node.uses_input || node.uses_next ? 1 : 0);
    if (node.op == Op::Constant) return atom == true_expr ? yes : no;
    if (needed >= run_.moments.size()) return perhaps;
    evaluator_.at(run_.moments[position], run_.moments[needed].values);
    return evaluator_.holds(atom) ? yes : no;
  }

  Timeline compute(const Formula& formula) {
    if (formula.connective == Connective::Atom) {
      return tabulate(start_, [&](std::size_t at) { return atom_at(formula.atom, at); });
    }
    const Timeline& a = (*this)(*formula.left);
    if (formula.connective == Connective::Not) {
      return tabulate(a.start, [&](std::size_t at) { return static_cast<Truth>(yes - a.at(at)); });
    }
    const Timeline& b = (*this)(*formula.right);
    const std::size_t start = std::max(a.start, b.start);
    if (formula.connective == Connective::And || formula.connective == Connective::Or) {
      const bool least = formula.connective == Connective::And;
      return tabulate(
          start, [&](std::size_t at) { return least ? std::min(a.at(at), b.at(at)) : std::max(a.at(at), b.at(at)); });
    }
    return until_or_since(formula.connective == Connective::Until, a, b, formula.window);
  }

  /// It is at least as true as some level if the nearest b of that level in the window comes before a falls below it.
  [[nodiscard]] Timeline until_or_since(bool future, const Timeline& a, const Timeline& b, Window window) const {
    const std::size_t settled = std::max(a.start, b.start);
    // The past repeats only once all that the window sees of it does.
    const std::size_t start = settled + (future ? 0 : window.bounded() ? window.high : window.low + period_);
    Timeline result{std::vector<Truth>(start + period_, no), start};
    for (const Truth level : {perhaps, yes}) {
      const auto to_goal = distances(future, start, [&](std::size_t at) { return b.at(at) >= level; });
      const auto to_break = distances(future, start, [&](std::size_t at) { return a.at(at) < level; });
      for (std::size_t at = future ? 0 : window.low; at < start + period_; ++at) {
        const std::size_t steps = window.low + to_goal[result.place_of(future ? at + window.low : at - window.low)];
        if (steps < never && steps <= to_break[at] && (!window.bounded() || steps <= window.high))
          result.values[at] = level;
      }
    }
    return result;
  }

  /// The steps from each position to the nearest that passes the test, or `never` at least. A second turn of the loop
  /// lets the first see all of it.
  template <class Test>
  [[nodiscard]] std::vector<std::size_t> distances(bool future, std::size_t start, const Test& passes) const {
    std::vector<std::size_t> steps(start + 2 * period_);
    std::size_t last = never;
    for (std::size_t done = 0; done < steps.size(); ++done) {
      const std::size_t at = future ? steps.size() - 1 - done : done;
      steps[at] = last = passes(at) ? 0 : last + 1;
    }
    return steps;
  }

  static constexpr std::size_t never = SIZE_MAX / 2;

  const System& system_;
  const Run& run_;
  Evaluator evaluator_;
  std::size_t start_;
  std::size_t period_;
  std::map<std::uint32_t, Timeline> timelines_;
};

/// Follows a formula down to the values that give it its truth.
class Blame {
 public:
  Blame(const System& system, const Run& run)
      : system_(system), run_(run), truths_(system, run), evaluator_(system.expressions) {}

  std::vector<std::pair<std::size_t, VariableId>> found;

  void operator()(const Formula& formula, std::size_t at, Truth truth) {
    if (truths_(formula).at(at) != truth || !seen_.emplace(formula.id, settled(formula, at)).second) return;
    if (formula.connective == Connective::Not) return (*this)(*formula.left, at, static_cast<Truth>(yes - truth));
    if (formula.connective == Connective::Atom) return blame_atom(formula.atom, at);
    if (formula.connective == Connective::And || formula.connective == Connective::Or) {
      (*this)(*formula.left, at, truth);
      return (*this)(*formula.right, at, truth);
    }
    // An until is settled where its right side first holds, or its left side first fails.
    const bool future = formula.connective == Connective::Until;
    const std::size_t reach =
        future ? formula.window.low + truths_(formula).values.size() + truths_(*formula.right).values.size() : at;
    for (std::size_t distance = 0; distance <= std::min<std::size_t>(reach, formula.window.high); ++distance) {
      const std::size_t step = future ? at + distance : at - distance;
      const bool open = distance >= formula.window.low;
      if (open) (*this)(*formula.right, step, truth);
      if ((open && truths_(*formula.right).at(step) == yes) || distance == formula.window.high) return;
      (*this)(*formula.left, step, truth);
      if (truths_(*formula.left).at(step) == no) return;
    }
  }

 private:
  /// The first position from which the formula has the same future and the same past.
  std::size_t settled(const Formula& formula, std::size_t at) {
    const Timeline& timeline = truths_(formula);
    return at < timeline.values.size()
               ? at
               : timeline.start + (at - timeline.start) % (timeline.values.size() - timeline.start);
  }

  void blame_atom(Expr atom, std::size_t at) {
    const std::size_t last = run_.moments.size() - 1;
    if (run_.loop && at >= last) at = *run_.loop + (at - *run_.loop) % (last - *run_.loop);
    if (at > last) return;
    evaluator_.at(run_.moments[at], run_.moments[std::min(at + 1, last)].values);
    HashSet<Expr> visited;
    for (std::vector<Expr> pending{atom}; !pending.empty();) {
      const Expr expr = pending.back();
      pending.pop_back();
      if (!visited.insert(expr).second) continue;
      const Expressions::Node& node = system_.expressions[expr];
      if (node.op == Op::Variable || node.op == Op::Next)
        found.emplace_back(at + (node.uses_input || node.uses_next ? 1 : 0), node.index);
      const bool is_connective = (node.op == Op::And || node.op == Op::Or) && node.type.sort == Sort::Boolean;
      for (std::size_t i = 0; i < node.arity(); ++i) {
        const Expr operand = node.in[i];
        const bool matters = node.op == Op::Ite ? i == 0 || (i == 1) == evaluator_.holds(node.in[0])
                                                : !is_connective || agrees(operand, expr);
        if (matters) pending.push_back(operand);
      }
    }
  }

  bool agrees(Expr operand, Expr whole) {
    try {
      return evaluator_.holds(operand) == evaluator_.holds(whole);
    } catch (const InputError&) {
      return false;  // it is undefined, and the other operand decides
    }
  }

  const System& system_;
  const Run& run_;
  PathChecker truths_;
  Evaluator evaluator_;
  HashSet<std::pair<std::uint32_t, std::size_t>> seen_;
};

}  // namespace

void shorten_violation(const System& system, Run& run, const Formula& ltl) {
  run.shorten_stem();
  if (Run shorter = run; !run.loop && shorter.moments.size() > 1) {
    shorter.moments.pop_back();
    if (truth_on(system, shorter, ltl) == false) run = std::move(shorter);
  }
}

std::vector<std::pair<std::size_t, VariableId>> to_blame(const System& system, const Run& run, const Formula& ltl) {
  Blame blame(system, run);
  blame(ltl, 0, no);
  sort_unique(blame.found);
  return std::move(blame.found);
}

std::optional<bool> truth_on(const System& system, const Run& run, const Formula& ltl) {
  const Truth truth = PathChecker(system, run)(ltl).at(0);
  return truth == perhaps ? std::nullopt : std::optional(truth == yes);
}

}  // namespace quia
