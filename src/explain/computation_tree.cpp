#include "explain/computation_tree.hpp"

#include <fmt/core.h>

#include "engine/symbolic/checker.hpp"
#include "engine/symbolic/expression_of.hpp"
#include "explain/simulator.hpp"
#include "explain/traces.hpp"
#include "logic/fragments.hpp"
#include "model/run_truth.hpp"

namespace quia {
namespace {

class TreeBuilder {
 public:
  TreeBuilder(Engine& engine, std::size_t depth, std::size_t most_states)
      : engine_(engine), system_(engine.encoding().system()), depth_(depth), most_states_(most_states) {}

  StateGraph build(const Formula* marking) {
    if (marking != nullptr) path_ = marking->has_quantifier ? outermost_path(*marking) : marking;
    graph_.signals = signals_of(system_);
    for (const Move& move : moves(nullptr)) {
      const std::size_t root = graph_.nodes.size();
      grow(move.to, true);
      graph_.nodes[root].initial = true;
    }
    return std::move(graph_);
  }

 private:
  enum class Mark : std::uint8_t { No, SoFar, Yes };

  /// The formula with its outermost quantifiers dropped, and the CTL beneath them turned into conditions on states.
  const Formula* outermost_path(const Formula& formula) {
    Formulas& f = system_.formulas;
    switch (formula.connective) {
      case Connective::Atom: return &formula;
      case Connective::Modal: throw InputError(formula.span, "a tree is marked by a formula of CTL or LTL");
      case Connective::Not: return f.negation(outermost_path(*formula.left));
      case Connective::And: return f.both(outermost_path(*formula.left), outermost_path(*formula.right));
      case Connective::Or: return f.either(outermost_path(*formula.left), outermost_path(*formula.right));
      default: break;
    }
    if (formula.mode != nullptr) mode_ = formula.mode;
    return f.until(Quantifier::None, as_atom(*formula.left), as_atom(*formula.right), formula.window);
  }

  const Formula* as_atom(const Formula& formula) {
    if (!formula.is_temporal()) return &formula;
    auto& ctl = engine_.explored().ctl();
    symbolic::ExpressionOf expression_of(ctl.space().diagrams(), system_.expressions,
                                         [&](VariableId id) { return system_.expression_for(id); });
    return system_.formulas.atom(expression_of(ctl.where(formula)));
  }

  std::vector<Move> moves(const Frame* state) {
    return moves_from(state, true_lit, most_states_ + 1, engine_.encoding(), engine_.stepper());
  }

  /// `allowed` says that the way here kept to the events of the formula's quantifier.
  Mark grow(const Frame& state, bool allowed) {
    if (graph_.nodes.size() == most_states_) {
      throw InputError({}, fmt::format("the tree has more than {} nodes, too many to read", most_states_),
                       "choose one state with --init, draw fewer steps, or raise --max-states");
    }
    const std::size_t id = graph_.nodes.size();
    run_.moments.push_back(engine_.stepper().decode(state));
    StateGraph::Node& node = graph_.nodes.emplace_back();
    for (VariableId each = 0; each < system_.variables.size(); ++each)
      node.values.push_back(shown_value(system_, each, run_.moments.back().values[each]));
    const std::vector<Move> onward = moves(&state);
    const bool is_last = run_.moments.size() > depth_;
    node.dead = onward.empty();
    node.cut = is_last && !node.dead;

    Mark best = Mark::No;
    bool stuck = true;
    for (const Move& move : onward) {
      const std::uint32_t event = (run_.moments.back() = engine_.stepper().decode(move.from)).event;
      const bool may_fire = mode_ == nullptr || mode_->events[event];
      stuck &= !may_fire;
      if (is_last) continue;
      const std::size_t child = graph_.nodes.size();
      const Mark mark = grow(move.to, allowed && may_fire);
      graph_.edges.push_back({id, child, {caption_of(system_, event)}, mark != Mark::No, mark == Mark::SoFar});
      best = std::max(best, mark);
    }
    if (allowed && (is_last || stuck)) best = judged(stuck);
    graph_.nodes[id].marked = best != Mark::No;
    run_.moments.pop_back();
    return best;
  }

  [[nodiscard]] Mark judged(bool stuck) const {
    if (path_ == nullptr || (stuck && !system_.runs_may_end)) return Mark::No;
    Run branch = run_;
    if (stuck) {
      branch.loop = branch.moments.size() - 1;
      branch.moments.push_back(branch.moments.back());
    }
    const std::optional<bool> truth = truth_on(system_, branch, *path_);
    return truth ? (*truth ? Mark::Yes : Mark::No) : is_safety(*path_) ? Mark::SoFar : Mark::No;
  }

  Engine& engine_;
  System& system_;
  std::size_t depth_;
  std::size_t most_states_;
  const Formula* path_ = nullptr;
  const PathMode* mode_ = nullptr;
  Run run_;
  StateGraph graph_;
};

}  // namespace

StateGraph computation_tree(Engine& engine, std::size_t depth, const Formula* marking, std::size_t most_states) {
  return TreeBuilder(engine, depth, most_states).build(marking);
}

}  // namespace quia
