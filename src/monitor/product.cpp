#include "monitor/product.hpp"

#include "circuit/determinising.hpp"
#include "monitor/monitor.hpp"

namespace quia {
namespace {

/// Makes the step a function. A choice becomes an input, and what cannot be solved for stays as a condition on steps.
class Builder {
 public:
  Builder(Encoding& encoding, Machine machine, const Monitor& monitor)
      : encoding_(encoding), machine_(std::move(machine)), monitor_(monitor), bits_(encoding.bits()) {
    for (std::size_t index = 0; index < machine_.actions.size(); ++index) fires_.push_back(encoding.fires(index));
    if (System& system = encoding.system(); system.runs_may_end) stuck_ = ~encoding.predicate(system.can_move());
    product_.always = encoding.circuit().all(monitor.rules);
    encoding.budget().spend(encoding.circuit().size());
    circuit_ = encoding.circuit();
  }

  Product build(const std::vector<Lit>& goals, const std::vector<Lit>& justice) {
    product_.bits = machine_.state;
    product_.bits.insert(product_.bits.end(), monitor_.bits.begin(), monitor_.bits.end());
    add_latches();
    add_inputs();
    add_steps();
    for (std::size_t index = 0; index < product_.bits.size(); ++index) {
      Lit& next = netlist_.latches[index].next;
      next = whole_(bits_[product_.bits[index]].next) ^ (next == true_lit);
    }
    netlist_.step = circuit_.both(starts_well_, whole_(circuit_.all(conditions_)));
    for (const Lit goal : goals) netlist_.bad.push_back(circuit_.both(starts_well_, whole_(goal)));
    for (const Lit condition : justice) netlist_.justice.push_back(whole_(condition));
    product_.duties = goals.empty() ? justice : goals;
    product_.stuck = whole_(stuck_);
    const std::vector<bool> live = netlist_.live_gates();
    for (BitId id = 0; id < bits_.size(); ++id) {
      if (bits_[id].is_input && live[choice(id).gate()])
        product_.inputs.emplace_back(bits_[id].now, whole_(bits_[id].now));
    }
    return std::move(product_);
  }

 private:
  /// A bit with no fixed first value reads an input while the latch `begun` is false. For now, a latch's `next` says
  /// whether it holds its bit's complement.
  void add_latches() {
    std::vector<Lit> initial = machine_.initial;
    initial.insert(initial.end(), monitor_.initial.begin(), monitor_.initial.end());
    const HashSet<Lit> fixed = take_units(initial);
    const auto is_fixed = [&](BitId id) { return fixed.contains(bits_[id].now) || fixed.contains(~bits_[id].now); };
    const Lit begun = initial.empty() && std::ranges::all_of(product_.bits, is_fixed) ? true_lit : circuit_.leaf(0);
    Substitution first(circuit_);
    Substitution later(circuit_);
    for (const BitId id : product_.bits) {
      const Lit now = bits_[id].now;
      Netlist::Latch& latch = netlist_.add_latch();
      latch.next = Lit::of(fixed.contains(now));
      Lit value = latch.now ^ fixed.contains(now);
      later.bind(now, value);
      if (!is_fixed(id)) {
        first.bind(now, netlist_.add_input());
        value = circuit_.mux(begun, value, first(now));
      }
      whole_.bind(now, product_.values.emplace_back(value));
    }
    if (begun != true_lit) netlist_.latches.push_back({begun, true_lit});
    starts_well_ = circuit_.either(begun, first(circuit_.all(initial)));
    for (const Lit fact : machine_.invariant) netlist_.known.push_back(circuit_.implies(begun, later(fact)));
  }

  /// Returns the literals of leaves that the conjuncts force, and leaves the rest of them.
  HashSet<Lit> take_units(std::vector<Lit>& conjuncts) {
    HashSet<Lit> units;
    for (;;) {
      Substitution forced(circuit_);
      const std::size_t before = units.size();
      for (const Lit lit : conjuncts) {
        if (circuit_.is_leaf(lit) && units.insert(lit).second) forced.bind(lit, true_lit);
      }
      if (units.size() == before) return units;
      encoding_.budget().spend(4 * conjuncts.size());
      conjuncts = circuit_.conjuncts(forced(circuit_.all(conjuncts)));
    }
  }

  Lit choice(BitId id) {
    return memoized(choices_, id, [&] { return netlist_.add_input(); });
  }

  /// Defines the leaves that a rule sets, so that it is met if that can be had cheaply. Returns what is left of it.
  Lit resolve(const Rule& rule, Lit Bit::*copy, Substitution& definitions) {
    std::vector<Lit> leaves;
    std::vector<Lit> inputs;
    for (const BitId id : rule.sets) {
      leaves.push_back(bits_[id].*copy);
      inputs.push_back(choice(id));
    }
    const std::optional<std::vector<Lit>> solved = memoized(
        solved_, {rule.holds, rule.sets.front()}, [&] { return determinised(circuit_, rule.holds, leaves, inputs); });
    for (std::size_t i = 0; i < leaves.size(); ++i) definitions.define(leaves[i], solved ? (*solved)[i] : inputs[i]);
    return solved ? true_lit : rule.holds;
  }

  void add_inputs() {
    const Bits& selector = encoding_.selector();
    for (BitId id = 0; id < bits_.size(); ++id) {
      if (!bits_[id].is_input) continue;
      const Lit idle = Lit::of(id < selector.size() && (machine_.actions.size() >> id & 1) != 0);
      whole_.define(bits_[id].now, circuit_.mux(id < selector.size() ? stuck_ : false_lit, idle, choice(id)));
    }
    for (const Rule& rule : machine_.actions.empty() ? std::span<const Rule>() : machine_.actions.front().rules) {
      if (sets_inputs(rule)) conditions_.push_back(resolve(rule, &Bit::now, whole_));
    }
  }

  [[nodiscard]] bool sets_inputs(const Rule& rule) const {
    return !rule.sets.empty() && bits_[rule.sets.front()].is_input;
  }

  void add_steps() {
    std::vector<Lit> nexts;
    for (const Bit& bit : bits_) nexts.push_back(bit.now);
    std::vector<Lit> ways{stuck_};
    for (std::size_t index = 0; const Action& action : machine_.actions) {
      encoding_.budget().spend(64 + 16 * action.rules.size());
      Substitution after(circuit_);
      HashSet<BitId> set;
      std::vector<Lit> left;
      for (const Rule& rule : action.rules) {
        set.insert(rule.sets.begin(), rule.sets.end());
        if (rule.function) {
          after.define(bits_[rule.sets.front()].next, *rule.function);
        } else if (!sets_inputs(rule)) {
          left.push_back(rule.sets.empty() ? rule.holds : resolve(rule, &Bit::next, after));
        }
      }
      for (const BitId id : action.writes) {
        if (!set.contains(id)) after.define(bits_[id].next, choice(id));
      }
      const Lit fires = circuit_.both(fires_[index++], ~stuck_);
      for (const BitId id : action.writes) nexts[id] = circuit_.mux(fires, after(bits_[id].next), nexts[id]);
      ways.push_back(circuit_.both(fires, after(circuit_.all(left))));
    }
    for (const BitId id : monitor_.bits) nexts[id] = choice(id);
    for (const BitId id : product_.bits) whole_.define(bits_[id].next, nexts[id]);
    conditions_.insert(conditions_.end(), {circuit_.any(ways), product_.always});
  }

  Encoding& encoding_;
  Machine machine_;
  const Monitor& monitor_;
  const std::vector<Bit>& bits_;
  std::vector<Lit> fires_;
  Lit stuck_ = false_lit;
  Product product_;
  Netlist& netlist_ = product_.netlist;
  /// It starts as a copy of the encoding's, so that it has the same literals.
  Circuit& circuit_ = netlist_.circuit;
  Substitution whole_{circuit_};
  HashMap<BitId, Lit> choices_;
  HashMap<std::pair<Lit, BitId>, std::optional<std::vector<Lit>>> solved_;
  std::vector<Lit> conditions_;
  Lit starts_well_ = true_lit;
};

/// The part of the machine that the roots and the monitor depend on.
Machine slice(Encoding& encoding, const Cones& cones, std::vector<Lit> roots, const Monitor& monitor) {
  System& system = encoding.system();
  if (system.runs_may_end) roots.push_back(encoding.predicate(system.can_move()));
  roots.insert(roots.end(), monitor.rules.begin(), monitor.rules.end());
  return cones.slice(cones.of(std::move(roots)), false);
}

}  // namespace

bool must_go_on(const Violation& violation, const Encoding& encoding) {
  const Machine& machine = encoding.machine();
  const bool may_block = !encoding.system().runs_may_end && !machine.is_total();
  return violation.ltl != nullptr && (may_block || !machine.justice.empty() || violation.with_compassion);
}

Product product_for_conditions(Encoding& encoding, const Cones& cones, std::span<const Violation> violations) {
  std::vector<Lit> goals;
  for (const Violation& violation : violations) {
    const Lit violated = ~truth_of(*violation.condition, encoding);
    goals.push_back(violation.on_steps ? violated : encoding.under(SIZE_MAX, violated));
  }
  const Monitor none;
  Product product = Builder(encoding, slice(encoding, cones, goals, none), none).build(goals, {});
  Netlist& netlist = product.netlist;
  for (std::size_t goal = 0; goal < goals.size(); ++goal) {
    if (violations[goal].on_steps) netlist.bad[goal] = netlist.circuit.both(netlist.step, netlist.bad[goal]);
  }
  return product;
}

Product product_for_prefix(Encoding& encoding, const Cones& cones, const Formula& ltl) {
  const Monitor monitor = violations_of(ltl, encoding, false);
  return Builder(encoding, slice(encoding, cones, {}, monitor), monitor).build({monitor.done}, {});
}

Product product_for_lasso(Encoding& encoding, const Cones& cones, const Formula& ltl, bool with_compassion,
                          const std::vector<bool>* start) {
  const Monitor monitor = violations_of(ltl, encoding, with_compassion);
  std::vector<Lit> justice = encoding.machine().justice;
  justice.insert(justice.end(), monitor.justice.begin(), monitor.justice.end());
  Machine machine = slice(encoding, cones, justice, monitor);
  if (start != nullptr) {
    machine.initial.clear();
    for (const BitId id : machine.state) machine.initial.push_back(encoding.bits()[id].now ^ !(*start)[id]);
  }
  return Builder(encoding, std::move(machine), monitor).build({}, justice);
}

}  // namespace quia
