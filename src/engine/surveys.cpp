/// The part of Engine that lists states one by one.

#include "engine/engine.hpp"
#include "engine/explicit/checker.hpp"
#include "engine/explicit/unfolding.hpp"
#include "engine/symbolic/checker.hpp"
#include "engine/symbolic/description.hpp"
#include "logic/modal.hpp"

namespace quia {

using enumerated::Scope;

enumerated::Checker& Engine::listed() {
  if (!system_.runs_may_end) throw InputError({}, "the explicit engine does not take SMV models");
  // A process is listed anew when another is chosen.
  if (listed_ && system_.transitions &&
      listed_->listing().values(listed_->listing().initial.front()).front() != system_.initial_state())
    listed_.reset();
  if (listed_) return *listed_;
  auto listing = system_.transitions
                     ? enumerated::list_graph(system_, {}, budget_)
                     : std::make_unique<enumerated::Unfolding>(*encoding_, *stepper_, encoding_->machine(), Scope{});
  return *(listed_ = std::make_unique<enumerated::Checker>(std::move(listing)));
}

/// A process may have infinitely many states, and a modal formula may still be decided by a few of them.
Answer Engine::check_graph(const Property& property, bool wants_witness) {
  const Formula& formula = *property.formula;
  const auto needs_all = [](const Modal::Node& node) {
    return node.state != nullptr && node.state->connective != Connective::Atom;
  };
  const bool is_local = formula.modal != nullptr && std::ranges::none_of(formula.modal->nodes, needs_all);
  for (StateId most = 1 << 8;
       is_local && !listed_ && system_.transitions->whole() == nullptr && most < Scope::most_ever / 8; most *= 16) {
    const auto listing = enumerated::list_graph(system_, {.most_states = most}, budget_);
    const auto where = [&](const Formula& leaf) { return listing->satisfying(leaf.atom); };
    if (std::optional<Answer> answer = check_modal(*listing, formula, where, wants_witness)) return std::move(*answer);
  }
  return listed().check(property, wants_witness);
}

/// Diagrams give a path; only the game on listed states also gives loops and branches.
void Engine::improve_modal_argument(const Formula& modal, Answer& answer, bool wants_witness) {
  constexpr StateId few = 50'000;
  budget_.attempt(1 << 25, [&] {
    if (!is_small(std::nullopt, few)) return;
    const Survey all = survey(std::nullopt, {});
    Answer played = check_modal(*all.listing, modal, all.where, wants_witness).value();
    if (played.holds != answer.holds) throw std::logic_error("two engines disagree");
    answer = std::move(played);
  });
}

Engine::Group Engine::group_around(const std::optional<std::vector<Expr>>& atoms) {
  if (!atoms) return whole_model();
  std::vector<Lit> roots;
  for (const Expr atom : *atoms) roots.push_back(encoding_->predicate(atom));
  // Labels and pictures name values, so a variable is kept whole.
  for (std::size_t before = SIZE_MAX;;) {
    Group group = group_for(roots, true);
    if (std::exchange(before, std::ranges::count(group.cone, true)) ==
        static_cast<std::size_t>(std::ranges::count(group.cone, true)))
      return group;
    for (const BitId id : encoding_->machine().state) {
      if (group.cone[id]) std::ranges::copy(encoding_->code(encoding_->bits()[id].variable), std::back_inserter(roots));
    }
    sort_unique(roots);
  }
}

bool Engine::is_small(const std::optional<std::vector<Expr>>& atoms, StateId most) {
  constexpr Budget::Work patience = 1 << 27;
  Integer count = Integer(most) + 1;
  if (system_.transitions) return true;
  budget_.attempt(patience, [&] {
    const symbolic::Space& space = checker_for(group_around(atoms)).explored();
    count = space.count(space.universe());
  });
  return count <= most;
}

Survey Engine::survey(const std::optional<std::vector<Expr>>& atoms, const Scope& scope) {
  if (system_.transitions) {
    const auto checker = std::make_shared<enumerated::Checker>(enumerated::list_graph(system_, scope, budget_));
    return {{checker, &checker->listing()},
            [checker](const Formula& formula) { return checker->ctl().where(formula); }};
  }
  const Group group = group_around(atoms);
  const auto listing =
      std::make_shared<enumerated::Unfolding>(*encoding_, *stepper_, cones_->slice(group.cone, true), scope);
  listing->require_whole();
  const auto where = [this, group, listing](const Formula& formula) {
    if (formula.connective == Connective::Atom) return listing->satisfying(formula.atom);
    symbolic::Checker& checker = checker_for(group);
    symbolic::Diagrams& diagrams = checker.explored().diagrams();
    const dd::Bdd set = checker.ctl().where(formula);
    BitSet states = listing->graph->none();
    for (StateId state = 0; state < listing->graph->size(); ++state) {
      budget_.spend(32);
      states.bits[state] =
          diagrams.manager().holds(set, [&](dd::Variable each) { return listing->bit(state, diagrams.bit(each)); });
    }
    return states;
  };
  const auto describe = [this, group, listing](const std::vector<StateId>& states) {
    const symbolic::Space& space = checker_for(group).explored();
    dd::Bdd set = space.none();
    for (const StateId state : states) {
      std::vector<dd::Literal> literals;
      for (const dd::Variable each : space.variables())
        literals.push_back({{each}, listing->bit(state, space.diagrams().bit(each))});
      set |= space.diagrams().manager().conjunction(std::move(literals));
    }
    return symbolic::describe(space.among(space.initial()), set);
  };
  return {listing, where, describe};
}

}  // namespace quia
