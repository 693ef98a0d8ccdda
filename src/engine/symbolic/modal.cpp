#include "engine/symbolic/modal.hpp"

namespace quia::symbolic {

using Kind = Modal::Kind;

ModalSolver::ModalSolver(const Space& space, const Formula& modal, const fixpoint::Where<Bdd>& where)
    : space_(space), modal_(*modal.modal), root_(modal.node), values_(modal_.nodes.size()) {
  for (const std::vector<Id>& block : modal_.blocks(root_)) {
    if (const Formula* leaf = modal_[block.front()].state) values_[block.front()] = where(*leaf);
    std::vector<Id> fixpoints;
    std::ranges::copy_if(block, std::back_inserter(fixpoints), [&](Id id) { return modal_[id].is_fixpoint(); });
    iterate(fixpoints);
    HashMap<Id, Bdd> known;
    for (const Id id : block) values_[id] = value(id, known);
  }
}

Space& ModalSolver::steps_of(Id node) {
  EventSet others = modal_[node].events;
  others.flip();
  if (!steps_.contains(others)) steps_.emplace(others, space_.without(others));
  return steps_.at(others);
}

/// Applies a box or a diamond, once or any number of times.
Bdd ModalSolver::before(Id step, const Bdd& states, bool repeatedly) {
  const Bdd& all = space_.universe();
  const bool dual = modal_[step].is_universal();
  const Bdd targets = dual ? all - states : states;
  const Bdd sources = repeatedly ? steps_of(step).ancestors(targets, all) : steps_of(step).predecessors(targets);
  return dual ? all - sources : sources;
}

Bdd ModalSolver::value(Id node, HashMap<Id, Bdd>& known) {
  if (values_[node].valid()) return values_[node];
  return memoized(known, node, [&] {
    const Modal::Node& own = modal_[node];
    const Bdd first = value(own.operands.front(), known);
    if (own.is_step()) return before(node, first, false);
    const Bdd second = value(own.operands.back(), known);
    return own.is_universal() ? first & second : first | second;
  });
}

Bdd ModalSolver::unfolded(Id fixpoint) {
  HashMap<Id, Bdd> known;
  const Id body = modal_[fixpoint].operands.front();
  const bool greatest = modal_[fixpoint].kind == Kind::Greatest;
  for (std::size_t side = 0; side < 2 && modal_[body].kind == (greatest ? Kind::And : Kind::Or); ++side) {
    const Id step = modal_[body].operands[side];
    if (modal_[step].kind == (greatest ? Kind::Box : Kind::Diamond) && modal_[step].operands.front() == fixpoint)
      return before(step, value(modal_[body].operands[1 - side], known), true);
  }
  return value(body, known);
}

/// The fixpoints are sorted from the outermost. Neighbours of one kind are solved together.
void ModalSolver::iterate(std::span<const Id> fixpoints) {
  if (fixpoints.empty()) return;
  const Kind kind = modal_[fixpoints.front()].kind;
  const std::size_t count =
      std::ranges::find_if(fixpoints, [&](Id id) { return modal_[id].kind != kind; }) - fixpoints.begin();
  for (const Id id : fixpoints.first(count)) values_[id] = kind == Kind::Greatest ? space_.universe() : space_.none();
  for (bool changed = true; std::exchange(changed, false);) {
    space_.budget().spend(16);
    iterate(fixpoints.subspan(count));
    for (const Id id : fixpoints.first(count)) {
      const Bdd next = unfolded(id);
      changed |= std::exchange(values_[id], next) != next;
    }
  }
}

fixpoint::Path<Bdd> ModalSolver::refutation(const Bdd& failing) {
  struct Visit {
    Id node;
    Bdd states;
    std::size_t parent;
  };
  std::deque<Visit> visits;
  std::deque<std::size_t> queue;
  std::vector<Bdd> seen = values_;
  const auto add = [&](Id node, const Bdd& states, std::size_t parent, bool by_step) {
    if ((states - seen[node]).empty()) return;
    queue.insert(by_step ? queue.end() : queue.begin(), visits.size());
    visits.push_back({node, states - seen[node], parent});
    seen[node] |= states;
  };
  add(root_, failing, 0, false);
  const auto ends = [&](std::size_t visit) {
    return modal_[visits[visit].node].kind == Kind::State || modal_[visits[visit].node].kind == Kind::Diamond;
  };
  while (!queue.empty() && !ends(queue.front())) {
    const std::size_t at = queue.front();
    queue.pop_front();
    const Visit& visit = visits[at];
    const Modal::Node& own = modal_[visit.node];
    for (const Id operand : own.operands) {
      // Both sides of a disjunction fail, and the one that is no leaf says more.
      const bool is_guard =
          own.kind == Kind::Or && (operand == own.operands.front()) == (modal_[own.operands.back()].state == nullptr);
      if (!is_guard)
        add(operand, own.is_step() ? steps_of(visit.node).successors(visit.states) : visit.states, at, own.is_step());
    }
  }
  std::size_t at = queue.empty() ? 0 : queue.front();
  fixpoint::Path<Bdd> path{{space_.pick(visits[at].states, space_.none())}};
  for (; at != 0; at = visits[at].parent) {
    const Visit& parent = visits[visits[at].parent];
    if (!modal_[parent.node].is_step()) continue;
    Space& steps = steps_of(parent.node);
    path.states.push_back(space_.pick(steps.predecessors(path.states.back()) & parent.states, path.states.back()));
    path.duties.emplace_back(steps.duty(std::nullopt, space_.none()));
  }
  std::ranges::reverse(path.states);
  std::ranges::reverse(path.duties);
  return path;
}

Bdd Space::satisfying(const Formula& modal, const fixpoint::Where<Bdd>& where) const {
  return ModalSolver(*this, modal, where).holds();
}

}  // namespace quia::symbolic
