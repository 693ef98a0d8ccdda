#include "logic/fragments.hpp"

namespace quia {
namespace {

class Quantifying {
 public:
  explicit Quantifying(Formulas& formulas) : formulas_(formulas) {}

  /// A CTL formula whose truth is `wanted` exactly where some path gives the LTL formula that truth.
  const Formula* operator()(const Formula& ltl, bool wanted) {
    if (!ltl.is_temporal()) return &ltl;
    return memoized(done_, {&ltl, wanted}, [&] {
      const Formula* result = rewrite(ltl, wanted);
      return result != nullptr ? formulas_.written_at(result, ltl.span) : nullptr;
    });
  }

 private:
  const Formula* rewrite(const Formula& ltl, bool wanted) {
    if (ltl.connective == Connective::Not) {
      const Formula* operand = (*this)(*ltl.left, !wanted);
      return operand != nullptr ? formulas_.negation(operand) : nullptr;
    }
    // A path can be asked for only one temporal thing at a time, and only where it is last.
    if (ltl.connective == Connective::Until) {
      const bool only_last = wanted || (ltl.left->is_true() && ltl.window.low == ltl.window.high);
      if (ltl.left->is_temporal() || (!only_last && ltl.right->is_temporal())) return nullptr;
    } else if ((ltl.connective == Connective::And) == wanted && ltl.left->is_temporal() && ltl.right->is_temporal()) {
      return nullptr;
    }
    const Formula* left = (*this)(*ltl.left, wanted);
    const Formula* right = (*this)(*ltl.right, wanted);
    if (left == nullptr || right == nullptr) return nullptr;
    if (ltl.connective == Connective::And) return formulas_.both(left, right);
    if (ltl.connective == Connective::Or) return formulas_.either(left, right);
    return formulas_.until(wanted ? Quantifier::Some : Quantifier::All, left, right, ltl.window);
  }

  Formulas& formulas_;
  HashMap<std::pair<const Formula*, bool>, const Formula*> done_;
};

/// Null if a quantifier ranges over only some paths, or the formula is modal.
const Formula* without_quantifiers(Formulas& formulas, const Formula* ctl,
                                   HashMap<const Formula*, const Formula*>& done) {
  if (!ctl->is_temporal()) return ctl;
  if (ctl->mode != nullptr || ctl->modal != nullptr || ctl->has_past) return nullptr;
  return memoized(done, ctl, [&]() -> const Formula* {
    const Formula* left = without_quantifiers(formulas, ctl->left, done);
    const Formula* right = ctl->right != nullptr ? without_quantifiers(formulas, ctl->right, done) : left;
    if (left == nullptr || right == nullptr) return nullptr;
    const Connective connective = ctl->connective;
    return formulas.written_at(connective == Connective::Not   ? formulas.negation(left)
                               : connective == Connective::And ? formulas.both(left, right)
                               : connective == Connective::Or
                                   ? formulas.either(left, right)
                                   : formulas.until(Quantifier::None, left, right, ctl->window),
                               ctl->span);
  });
}

}  // namespace

const Formula* as_ltl(Formulas& formulas, const Formula& ctl) {
  HashMap<const Formula*, const Formula*> done;
  const Formula* ltl = without_quantifiers(formulas, &ctl, done);
  const Formula* back = ltl != nullptr ? as_ctl(formulas, *ltl) : nullptr;
  return back != nullptr && back->id == ctl.id ? ltl : nullptr;
}

const Formula* kept_for_ever(Formulas& formulas, const Formula& ltl) {
  const Formula* core = &ltl;
  bool negated = false;
  for (; core->connective == Connective::Not; core = core->left) negated = !negated;
  if (!negated || core->connective != Connective::Until || core->window != Window{} || !core->left->is_true() ||
      core->right->is_temporal())
    return nullptr;
  return core->right->connective == Connective::Not ? core->right->left : formulas.negation(core->right);
}

const Formula* as_ctl(Formulas& formulas, const Formula& ltl) {
  return ltl.has_past ? nullptr : Quantifying(formulas)(ltl, false);
}

bool is_safety(const Formula& ltl) {
  HashSet<std::pair<std::uint32_t, bool>> seen;
  for (std::vector<std::pair<const Formula*, bool>> pending{{&ltl, true}}; !pending.empty();) {
    const auto [each, positive] = pending.back();
    pending.pop_back();
    if (each == nullptr || !seen.emplace(each->id, positive).second) continue;
    if (positive && each->connective == Connective::Until && !each->window.bounded()) return false;
    pending.emplace_back(each->left, positive != (each->connective == Connective::Not));
    pending.emplace_back(each->right, positive);
  }
  return true;
}

}  // namespace quia
