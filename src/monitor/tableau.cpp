#include "monitor/monitor.hpp"

namespace quia {
namespace {

/// A symbolic tableau (Clarke, Grumberg and Hamaguchi, CAV 1994) in negation normal form and with acceptance on
/// steps (Rozier and Vardi, FM 2011). A bit of the future is an obligation: if it is set, its formula must hold from
/// this state on. So atoms may speak of inputs and next values, and a state with no obligation is done.
class Tableau {
 public:
  explicit Tableau(Encoding& encoding)
      : encoding_(encoding), circuit_(encoding.circuit()), formulas_(encoding.system().formulas) {}

  Monitor build(const Formula& ltl, bool with_compassion) {
    obligation(&ltl, false);
    monitor_.initial.front() = ~monitor_.initial.front();
    while (!pending_.empty()) {
      const auto define = std::move(pending_.back());
      pending_.pop_back();
      monitor_.rules.push_back(define());
    }
    for (const auto& [trigger, response] : encoding_.system().compassion) {
      if (with_compassion) add_compassion(trigger.condition, response.condition);
    }
    return std::move(monitor_);
  }

  /// A condition on the present step under which the formula has this truth value.
  Lit holds(const Formula* formula, bool wanted) {
    return memoized(holds_, {formula->id, wanted}, [&] { return unfold(*formula, wanted); });
  }

 private:
  using Key = std::pair<std::uint32_t, bool>;

  Bit add_bit(bool initially) {
    monitor_.bits.push_back(encoding_.spare_bit(monitor_.bits.size()));
    const Bit bit = encoding_.bits()[monitor_.bits.back()];
    monitor_.initial.push_back(bit.now ^ !initially);
    encoding_.budget().spend(64);
    return bit;
  }

  Lit unfold(const Formula& formula, bool wanted) {
    if (formula.connective == Connective::Atom) return encoding_.predicate(formula.atom) ^ !wanted;
    if (formula.connective == Connective::Not) return holds(formula.left, !wanted);
    const auto both = [&](Lit x, Lit y) { return wanted ? circuit_.both(x, y) : circuit_.either(x, y); };
    const auto either = [&](Lit x, Lit y) { return wanted ? circuit_.either(x, y) : circuit_.both(x, y); };
    if (formula.window.high == 0) return holds(formula.right, wanted);
    const Lit a = holds(formula.left, wanted);
    if (formula.connective == Connective::And) return both(a, holds(formula.right, wanted));
    if (formula.connective == Connective::Or) return either(a, holds(formula.right, wanted));

    const Window rest = formula.window.advanced();
    const bool future = formula.connective == Connective::Until;
    const Formula* remainder = rest.high == 0 ? formula.right
                               : future       ? formulas_.until(Quantifier::None, formula.left, formula.right, rest)
                                              : formulas_.since(formula.left, formula.right, rest);
    const Lit deferred = future ? obligation(remainder, wanted) : memory(remainder, wanted);
    if (formula.window.low > 0) return both(a, deferred);
    const Lit b = holds(formula.right, wanted);
    if (future && wanted && !formula.window.bounded()) monitor_.justice.push_back(circuit_.implies(deferred, b));
    return either(b, both(a, deferred));
  }

  /// Promises the truth value for the next state.
  Lit obligation(const Formula* formula, bool wanted) {
    if (formula->connective == Connective::Not) return obligation(formula->left, !wanted);
    return memoized(obligations_, {formula->id, wanted}, [&] {
      const Bit bit = add_bit(false);
      monitor_.done = circuit_.both(monitor_.done, ~bit.now);
      pending_.emplace_back([=, this] { return circuit_.implies(bit.now, holds(formula, wanted)); });
      return bit.next;
    });
  }

  /// Recalls the truth value in the previous state, where before the first state everything is false.
  Lit memory(const Formula* formula, bool wanted) {
    if (!formula->has_future && !wanted) return ~memory(formula, true);
    return memoized(memories_, {formula->id, wanted}, [&] {
      const Bit bit = add_bit(!wanted);
      pending_.emplace_back([=, this] {
        const Lit now = holds(formula, wanted);
        return formula->has_future ? circuit_.implies(bit.next, now) : circuit_.same(bit.next, now);
      });
      return bit.now;
    });
  }

  /// A bit guesses the point after which the trigger never holds; that turns compassion into justice.
  void add_compassion(Expr trigger, Expr response) {
    const Bit quiet = add_bit(false);
    monitor_.rules.push_back(circuit_.implies(quiet.now, circuit_.both(quiet.next, ~encoding_.predicate(trigger))));
    monitor_.justice.push_back(circuit_.either(quiet.now, encoding_.predicate(response)));
    monitor_.done = false_lit;
  }

  Encoding& encoding_;
  Circuit& circuit_;
  Formulas& formulas_;
  Monitor monitor_;
  HashMap<Key, Lit> holds_;
  HashMap<Key, Lit> obligations_;
  HashMap<Key, Lit> memories_;
  std::vector<std::function<Lit()>> pending_;
};

}  // namespace

Monitor violations_of(const Formula& ltl, Encoding& encoding, bool with_compassion) {
  return Tableau(encoding).build(ltl, with_compassion);
}

Lit truth_of(const Formula& condition, Encoding& encoding) { return Tableau(encoding).holds(&condition, true); }

}  // namespace quia
