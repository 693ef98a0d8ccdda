#include "model/timed/query.hpp"

namespace quia::timed {
namespace {

bool is_eventually(const Formula& formula, Quantifier quantifier) {
  return formula.connective == Connective::Until && formula.quantifier == quantifier && formula.left->is_true() &&
         formula.window == Window{} && formula.mode == nullptr;
}

/// Adds a conjunct of the goal, or the one `E[]` beside them.
bool absorb(const Formula& formula, bool positive, Query& query, const System& system, Network& network) {
  const auto signed_term = [&](const Formula& plain) {
    const TermId term = term_of(plain, system, network);
    return positive ? term : network.terms.negation(term);
  };
  const auto is_plain = [](const Formula& each) { return !each.is_temporal() && each.modal == nullptr; };
  if (is_plain(formula)) {
    query.goal = network.terms.make(Code::And, query.goal.value_or(one), signed_term(formula));
    return true;
  }
  if (formula.connective == Connective::Not) return absorb(*formula.left, !positive, query, system, network);
  if (formula.connective == (positive ? Connective::And : Connective::Or))
    return absorb(*formula.left, positive, query, system, network) &&
           absorb(*formula.right, positive, query, system, network);
  if (positive || query.lasting || !is_eventually(formula, Quantifier::All) || !is_plain(*formula.right)) return false;
  query.lasting = signed_term(*formula.right);
  return true;
}

}  // namespace

TermId term_of(Expr atom, const System& system, const Network& network) {
  return atom == true_expr ? one : atom == false_expr ? zero : network.atoms[system.expressions[atom].index];
}

TermId term_of(const Formula& formula, const System& system, Network& network) {
  if (formula.connective == Connective::Atom) return term_of(formula.atom, system, network);
  const TermId left = term_of(*formula.left, system, network);
  if (formula.connective == Connective::Not) return network.terms.negation(left);
  return network.terms.make(formula.connective == Connective::And ? Code::And : Code::Or, left,
                            term_of(*formula.right, system, network));
}

std::optional<Query> query_of(const Formula& formula, const System& system, Network& network) {
  Query query;
  const Formula* body = &formula;
  for (; body->connective == Connective::Not; body = body->left) query.seeks = !query.seeks;
  if (is_eventually(*body, Quantifier::Some)) {
    query.goal = one;
    return absorb(*body->right, true, query, system, network) ? std::optional(query) : std::nullopt;
  }
  query.seeks = !query.seeks;
  return body->connective == Connective::Until && absorb(*body, false, query, system, network) ? std::optional(query)
                                                                                               : std::nullopt;
}

}  // namespace quia::timed
