#include "logic/formula.hpp"

#include "logic/modal.hpp"

#include <algorithm>

namespace quia {

const Formula* Formulas::make(Formula formula) {
  const bool is_modal = formula.connective == Connective::Modal;
  const bool temporal = formula.connective == Connective::Until || formula.connective == Connective::Since;
  formula.has_quantifier = formula.quantifier != Quantifier::None || is_modal;
  formula.has_linear = temporal && !formula.has_quantifier;
  formula.has_future = formula.connective == Connective::Until || is_modal;
  formula.has_past = formula.connective == Connective::Since;
  for (const Formula* operand : {formula.left, formula.right}) {
    if (operand == nullptr) continue;
    formula.has_quantifier |= operand->has_quantifier;
    formula.has_linear |= operand->has_linear;
    formula.has_future |= operand->has_future;
    formula.has_past |= operand->has_past;
  }
  const auto id_of = [](const Formula* operand) { return operand != nullptr ? operand->id : 0; };
  const auto shape = (formula.mode != nullptr ? formula.mode->id << 8 : 0) |
                     static_cast<std::uint32_t>(formula.connective) << 2 |
                     static_cast<std::uint32_t>(formula.quantifier);
  const std::uint32_t leaf =
      is_modal ? modal_ids_.try_emplace({formula.modal, formula.node}, modal_ids_.size()).first->second
               : formula.atom.id;
  const std::array key{shape, formula.window.low, formula.window.high, leaf, id_of(formula.left), id_of(formula.right)};
  formula.id = ids_.try_emplace(key, ids_.size()).first->second;
  return &formulas_.emplace_back(formula);
}

const Formula* Formulas::atom(Expr expr, Span span) { return make({.atom = expr, .span = span}); }

const Formula* Formulas::negation(const Formula* a) {
  if (a->connective == Connective::Atom && a->atom == false_expr) return truth();
  return make({.connective = Connective::Not, .left = a});
}

const Formula* Formulas::until(Quantifier quantifier, const Formula* a, const Formula* b, Window window,
                               const PathMode* mode) {
  return make({.connective = Connective::Until,
               .quantifier = quantifier,
               .window = window,
               .mode = mode,
               .left = a,
               .right = b});
}

const PathMode* Formulas::keep(PathMode mode) {
  mode.id = static_cast<std::uint32_t>(modes_.size() + 1);
  return &modes_.emplace_back(std::move(mode));
}

const Modal* Formulas::keep(Modal modal) {
  return modals_.emplace_back(std::make_shared<Modal>(std::move(modal))).get();
}

const Formula* Formulas::modal(const Modal* modal, std::uint32_t node) {
  return make({.connective = Connective::Modal, .modal = modal, .node = node});
}

std::vector<const Formula*> PathMode::formulas() const {
  std::vector<const Formula*> all;
  for (const Condition& condition : justice) all.push_back(condition.states);
  for (const auto& [trigger, response] : compassion) all.insert(all.end(), {trigger.states, response.states});
  return all;
}

const Formula* Formulas::since(const Formula* a, const Formula* b, Window window) {
  return make({.connective = Connective::Since, .window = window, .left = a, .right = b});
}

const Formula* Formulas::written_at(const Formula* formula, Span span) {
  Formula& copy = formulas_.emplace_back(*formula);
  copy.span = span;
  return &copy;
}

std::vector<Expr> atoms_of(const Formula& formula) {
  std::vector<Expr> atoms;
  HashSet<std::uint32_t> seen;
  for (std::vector<const Formula*> pending{&formula}; !pending.empty();) {
    const Formula* each = pending.back();
    pending.pop_back();
    if (each == nullptr || !seen.insert(each->id).second) continue;
    if (each->connective == Connective::Atom) atoms.push_back(each->atom);
    pending.insert(pending.end(), {each->right, each->left});
    for (std::size_t id = 0; each->modal != nullptr && id < each->modal->nodes.size(); ++id)
      pending.push_back(each->modal->nodes[id].state);
    if (each->mode != nullptr) std::ranges::copy(each->mode->formulas(), std::back_inserter(pending));
  }
  return atoms;
}

}  // namespace quia
