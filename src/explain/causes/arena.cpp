#include "explain/causes/arena.hpp"

#include "base/sequences.hpp"
#include "engine/explicit/game.hpp"
#include "engine/explicit/product.hpp"
#include "logic/fragments.hpp"

namespace quia::causes {
namespace {

using enumerated::Listing;
using Memory = std::vector<std::uint32_t>;

/// An automaton beside the listing. Its guesses are not the model's nondeterminism, so it is followed in all at once.
class Watcher {
 public:
  virtual ~Watcher() = default;
  /// Whether the effect holds in the state, with this memory.
  virtual bool enter(StateId state, Sequences::Words memory) = 0;
  /// Adds what is remembered after a step from there.
  virtual void follow(LabelId label, Memory& memory) = 0;

  /// Once the effect holds, it does for good.
  Arena beside(const Listing& listing) {
    Arena arena;
    Sequences memories;
    const std::uint32_t for_good = memories.add(std::array{no_state}).first;
    HashMap<std::uint64_t, StateId> numbers;
    const auto number = [&](StateId state, std::uint32_t memory) {
      const auto [known, fresh] = numbers.try_emplace(std::uint64_t{memory} << 32 | state, numbers.size());
      if (fresh) arena.origins.push_back(state);
      if (fresh) arena.memories.push_back(memory);
      return known->second;
    };
    for (const StateId state : listing.initial)
      arena.initial.push_back(number(state, memories.add(std::array{0U}).first));
    Graph graph;
    for (Memory next; graph.size() < arena.origins.size(); graph.end_state()) {
      const StateId state = arena.origins[graph.size()];
      const std::uint32_t memory = arena.memories[graph.size()];
      const bool holds = memory == for_good || enter(state, memories[memory]);
      arena.effect.bits.push_back(holds);
      for (const Arc arc : listing.graph->out(state)) {
        listing.budget.spend(16);
        next.clear();
        if (!holds) follow(arc.label, next);
        sort_unique(next);
        graph.add({arc.label, number(arc.state, holds ? for_good : memories.add(next).first)});
      }
    }
    arena.graph = std::make_shared<Graph>(std::move(graph));
    return arena;
  }
};

/// The part of a formula of CTL or the mu-calculus that a single run can refute. What lies beyond is a set of states.
class Course : public Watcher {
 public:
  Course(const Survey& survey, System& system, const BitSet* loop)
      : survey_(survey), listing_(*survey.listing), formulas_(system.formulas), loop_(loop) {}

  Arena arena(const Formula& formula) {
    if (formula.modal != nullptr) {
      game_.emplace(listing_, *formula.modal, formula.node, survey_.where);
      add(*formula.modal, formula.node);
    } else {
      const BitSet fair = survey_.where(*formulas_.until(Quantifier::Some, formulas_.truth(), formulas_.truth()));
      add(formula, false);
      for (Node& node : nodes_) node.effect = node.effect ? std::optional(*node.effect & fair) : std::nullopt;
    }
    Arena found = needs_memory() ? beside(listing_) : Arena{listing_.graph, listing_.initial, listing_.graph->none()};
    for (StateId state = 0; found.origins.empty() && state < found.graph->size(); ++state)
      found.effect.bits[state] = enter(state, std::array{0U});
    found.is_about_liveness = is_about_liveness_;
    return found;
  }

  bool enter(StateId state, Sequences::Words memory) override {
    active_.assign(memory.begin(), memory.end());
    for (std::size_t done = 0; done < active_.size(); ++done) {
      const Node& node = nodes_[active_[done]];
      if (!node.admits(state)) continue;
      if (node.effect && node.effect->has(state)) return true;
      const auto activate = [&](std::uint32_t next) {
        if (std::ranges::count(active_, next) == 0) active_.push_back(next);
      };
      std::ranges::for_each(node.at_once, activate);
      // A dead end repeats, except for modalities.
      const auto is_allowed = [&](Arc arc) { return node.labels[arc.label]; };
      if (!game_ && node.is_step() && std::ranges::none_of(listing_.graph->out(state), is_allowed))
        activate(node.after_step);
    }
    std::erase_if(active_, [&](std::uint32_t id) { return !nodes_[id].is_step() || !nodes_[id].admits(state); });
    return false;
  }

  void follow(LabelId label, Memory& memory) override {
    for (const std::uint32_t id : active_) {
      if (nodes_[id].labels[label]) memory.push_back(nodes_[id].after_step);
    }
  }

 private:
  struct Node {
    std::optional<BitSet> guard;
    std::optional<BitSet> effect;
    std::vector<std::uint32_t> at_once;
    std::vector<bool> labels;
    std::uint32_t after_step = no_state;

    [[nodiscard]] bool is_step() const { return after_step != no_state; }
    [[nodiscard]] bool admits(StateId state) const { return !guard || guard->has(state); }
  };

  /// An invariant needs none, and its effect can then be undone.
  [[nodiscard]] bool needs_memory() const {
    const auto step = std::ranges::find_if(nodes_, &Node::is_step);
    return std::ranges::count_if(nodes_, &Node::is_step) != 1 || step->after_step != 0 ||
           std::ranges::count(step->labels, false) > 0 ||
           std::ranges::any_of(nodes_, [](const Node& node) { return node.guard.has_value(); });
  }

  std::uint32_t fresh() {
    nodes_.emplace_back();
    return static_cast<std::uint32_t>(nodes_.size() - 1);
  }

  BitSet where(const Formula& formula, bool wanted) const {
    return wanted ? survey_.where(formula) : ~survey_.where(formula);
  }

  std::uint32_t add(const Formula& formula, bool wanted) {
    if (formula.connective == Connective::Not) return add(*formula.left, !wanted);
    const std::uint32_t id = fresh();
    Node node;
    const bool is_junction =
        formula.is_temporal() && (formula.connective == Connective::And || formula.connective == Connective::Or);
    const bool is_plain =
        formula.connective == Connective::Until && (formula.mode == nullptr || formula.mode->formulas().empty());
    const bool waits = is_plain && formula.window == Window{};
    if (is_junction && (formula.connective == Connective::Or) == wanted) {
      node.at_once = {add(*formula.left, wanted), add(*formula.right, wanted)};
    } else if (is_junction) {
      node.guard = where(formula.right->is_temporal() ? *formula.left : *formula.right, wanted);
      node.at_once = {add(formula.right->is_temporal() ? *formula.right : *formula.left, wanted)};
    } else if (waits && wanted && formula.quantifier == Quantifier::Some) {
      node.at_once = {add(*formula.right, true), add_step(formula, id, true)};
    } else if (waits && !wanted && formula.quantifier == Quantifier::All) {
      is_about_liveness_ = true;
      const Formula* possible = formulas_.until(Quantifier::Some, formula.left, formula.right, {}, formula.mode);
      node.guard = where(*formula.right, false);
      node.effect = loop_ != nullptr ? *loop_ & where(formula, false) : where(*possible, false);
      node.at_once = {add_step(formula, id, false)};
    } else if (is_plain && formula.window == Window::one_step() && wanted == (formula.quantifier == Quantifier::Some)) {
      if (!wanted) node.effect = where(*formula.left, false);
      node.at_once = {add_step(formula, add(*formula.right, wanted), true)};
    } else {
      node.effect = where(formula, wanted);
    }

    nodes_[id] = std::move(node);
    return id;
  }

  std::uint32_t add_step(const Formula& until, std::uint32_t target, bool guarded) {
    const EventSet events = until.mode != nullptr ? until.mode->events : EventSet(listing_.system.events.size(), true);
    const std::uint32_t id = fresh();
    nodes_[id] = {.labels = listing_.labels_of(events), .after_step = target};
    if (guarded && !until.left->is_true()) nodes_[id].guard = survey_.where(*until.left);
    return id;
  }

  std::uint32_t add(const Modal& modal, Modal::Id at) {
    if (const auto known = numbers_.find(at); known != numbers_.end()) return known->second;
    const std::uint32_t id = numbers_[at] = fresh();
    const Modal::Node& own = modal[at];
    Node node;
    const auto goes_on = [&](Modal::Id each) {
      return modal[each].is_universal() || modal[each].kind == Modal::Kind::Greatest || is_owed(modal, each);
    };
    if (own.kind == Modal::Kind::Or && goes_on(own.operands[0]) != goes_on(own.operands[1])) {
      const std::size_t side = goes_on(own.operands[0]) ? 0 : 1;
      node.guard = ~game_->holds(own.operands[1 - side]);
      node.at_once = {add(modal, own.operands[side])};

    } else if (own.kind == Modal::Kind::Box) {
      node = {.labels = listing_.labels_of(own.events), .after_step = add(modal, own.operands.front())};
    } else if (goes_on(at)) {
      for (const Modal::Id operand : own.operands) node.at_once.push_back(add(modal, operand));
      if (own.kind == Modal::Kind::Least)
        node.effect = (loop_ != nullptr ? *loop_ : no_way_out(modal, at)) - game_->holds(at);
    } else {
      node.effect = ~game_->holds(at);
    }
    nodes_[id] = std::move(node);
    return id;
  }

  /// A least fixpoint that recurs only through boxes says that something must come.
  static bool is_owed(const Modal& modal, Modal::Id at) {
    const std::vector<Modal::Id> block =
        modal[at].kind == Modal::Kind::Least ? modal.blocks(at).back() : std::vector<Modal::Id>{};
    return !block.empty() &&
           std::ranges::none_of(block, [&](Modal::Id id) { return modal[id].kind == Modal::Kind::Diamond; });
  }

  /// What is owed is paid by a step that a box does not follow, or by the other side of a disjunction.
  BitSet no_way_out(const Modal& modal, Modal::Id at) {
    is_about_liveness_ = true;
    const std::vector<Modal::Id> block = modal.blocks(at).back();
    BitSet paid = listing_.graph->none();
    for (const Modal::Id id : block) {
      for (const Modal::Id operand : modal[id].operands) {
        if (modal[id].kind == Modal::Kind::Or && !std::ranges::binary_search(block, operand))
          paid = paid | game_->holds(operand);
      }
      const auto pays = [&](Arc arc) { return !modal[id].events[listing_.labels[arc.label].event]; };
      for (StateId state = 0; modal[id].is_step() && state < listing_.graph->size(); ++state)
        paid.bits[state] |= std::ranges::any_of(listing_.graph->out(state), pays);
    }
    return ~listing_.graph->closure(paid, false, listing_.budget);
  }

  const Survey& survey_;
  const Listing& listing_;
  Formulas& formulas_;
  const BitSet* loop_;
  std::optional<enumerated::Game> game_;
  std::vector<Node> nodes_;
  HashMap<Modal::Id, std::uint32_t> numbers_;
  Memory active_;
  bool is_about_liveness_ = false;
};

/// Any formula of LTL, by its tableau.
class Tableau : public Watcher {
 public:
  Tableau(const Survey& survey, System& system, const Formula& ltl, const BitSet* loop)
      : listing_(*survey.listing),
        safety_(is_safety(ltl)),
        loop_(loop),
        product_(listing_, safety_ || loop != nullptr ? ltl : *system.formulas.negation(&ltl)),
        fair_(
            survey.where(*system.formulas.until(Quantifier::Some, system.formulas.truth(), system.formulas.truth()))) {}

  bool enter(StateId state, Sequences::Words memory) override {
    state_ = state;
    memory_.assign(memory.begin(), memory.end());
    if (!fair_.has(state)) return false;
    const auto can_accept = [&](std::uint32_t each) { return product_.can_accept(each, state); };
    if (!safety_)
      return loop_ != nullptr ? loop_->has(state) && std::ranges::any_of(memory, can_accept)
                              : std::ranges::none_of(memory, can_accept);
    // The automaton reads a state only as it is left. The violation is there already if it does not matter how.
    const auto is_violation = [&](LabelId label, bool repeats) {
      Memory now = memory_;
      for (std::size_t done = 0; done < (repeats ? now.size() : memory_.size()); ++done) {
        for (const Automaton::Transition& each : product_.transitions(now[done], state, label)) {
          if (product_.is_done(each.target)) return true;
          if (std::ranges::count(now, each.target) == 0) now.push_back(each.target);
        }
      }
      return false;
    };
    const std::span<const Arc> arcs = listing_.graph->out(state);
    return is_violation(Moment::stutter, arcs.empty()) &&
           std::ranges::all_of(arcs, [&](Arc arc) { return is_violation(arc.label, false); });
  }

  void follow(LabelId label, Memory& memory) override {
    for (const std::uint32_t each : memory_)
      std::ranges::transform(product_.transitions(each, state_, label), std::back_inserter(memory),
                             &Automaton::Transition::target);
  }

 private:
  const Listing& listing_;
  bool safety_;
  const BitSet* loop_;
  enumerated::Product product_;
  BitSet fair_;
  StateId state_ = 0;
  Memory memory_;
};

}  // namespace

Arena arena_of(const Survey& survey, const Formula& effect) {
  return {survey.listing->graph, survey.listing->initial, survey.where(effect)};
}

const Formula* violation_of(System& system, const Property& property) {
  bool positive = true;
  const auto core = [&](const Formula* formula) {
    for (; formula->connective == Connective::Not; formula = formula->left) positive = !positive;
    return formula;
  };
  const Formula* until = core(property.formula);
  if (positive || until->connective != Connective::Until || until->quantifier == Quantifier::All ||
      until->mode != nullptr || until->window != Window{} || !until->left->is_true())
    return nullptr;
  const Formula* goal = core(until->right);
  if (goal->is_temporal() || system.expressions[goal->atom].uses_input) return nullptr;
  return positive ? system.formulas.atom(system.expressions.negation(goal->atom)) : goal;
}

Arena arena_of(const Survey& survey, System& system, const Property& property, const BitSet* loop) {
  const Formula& formula = *property.formula;
  Formulas& f = system.formulas;
  const bool of_steps = std::ranges::any_of(atoms_of(formula), [&](Expr atom) {
    return system.expressions[atom].uses_input || system.expressions[atom].uses_next;
  });
  const bool is_invariant = property.question == Property::Question::Invariant;
  if (is_invariant && !of_steps) return arena_of(survey, *f.atom(system.expressions.negation(formula.atom)));
  const bool needs_tableau = of_steps || (is_safety(formula) && violation_of(system, property) == nullptr);
  const Formula* branching = property.question == Property::Question::Branching ? &formula
                             : needs_tableau                                    ? nullptr
                                                                                : as_ctl(f, formula);
  if (branching != nullptr) return Course(survey, system, loop).arena(*branching);
  const Formula& ltl = is_invariant ? *f.negation(f.until(Quantifier::None, f.truth(), f.negation(&formula))) : formula;
  Arena arena = Tableau(survey, system, ltl, loop).beside(*survey.listing);
  arena.is_about_liveness = !is_safety(ltl);
  return arena;
}

}  // namespace quia::causes
