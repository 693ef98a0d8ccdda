// The mark to beat on rules and networks: a plain dedicated program on BuDDy, with a FORCE order and chaining.
// It borrows quia's readers, circuit and first order, and so is timed on its diagrams alone.
//
//     baseline MODEL [FORMULA]...

#include <bdd.h>
#include <fmt/core.h>

#include <map>
#include <span>

#include "base/files.hpp"
#include "engine/symbolic/variable_order.hpp"
#include "read/reader.hpp"

namespace {

using namespace quia;

/// Where the guard holds, the variables of the cube take its values. That needs no next-state variables.
struct Move {
  bdd guard;
  bdd values;
  bdd variables;
  std::size_t event;
  int lowest = 0;
};

class Baseline {
 public:
  explicit Baseline(Encoding& encoding) : encoding_(encoding) {
    // Of the two directions of the order, and three orders of chaining, these were the fastest on the whole.
    symbolic::VariableOrder order = symbolic::structural_orders(encoding, encoding.machine(), {}).front();
    std::ranges::reverse(order);
    for (const symbolic::Block& block : order) {
      for (const BitId id : block) variable_.emplace(id, variable_.size());
    }
    bdd_setvarnum(static_cast<int>(variable_.size()));
    for (std::size_t event = 0; event < encoding.machine().actions.size(); ++event) add_moves(event);
    std::ranges::stable_sort(moves_, std::greater{}, &Move::lowest);

    initial = reachable = build(encoding.circuit().all(encoding.machine().initial));
    chain(reachable,
          [&](const Move& move) { return bdd_appex(reachable, move.guard, bddop_and, move.variables) & move.values; });
    dead = stuck(nullptr);
  }

  bdd where(const Formula& formula) {
    if (formula.connective == Connective::Atom) return reachable & build(encoding_.predicate(formula.atom));
    const bdd a = where(*formula.left);
    if (formula.connective == Connective::Not) return reachable - a;
    const bdd b = where(*formula.right);
    if (formula.connective != Connective::Until) return formula.connective == Connective::And ? a & b : a | b;
    const PathMode* mode = formula.mode;
    const bool some = formula.quantifier == Quantifier::Some;
    const bool next = formula.window == Window::one_step();
    if (formula.has_linear || (formula.window.bounded() && !next) || (mode != nullptr && !mode->formulas().empty())) {
      throw std::runtime_error("the baseline knows only plain CTL");
    }
    if (next) return some ? a & before(b, mode) : a - before(reachable - b, mode);
    if (some) return until(a, b, mode);
    const bdd waiting = reachable - b;
    const bdd ends = mode != nullptr ? stuck(mode) : dead;
    bdd lasting = waiting;
    for (bdd old = bddfalse; old.id() != lasting.id();) lasting = (old = lasting) & (ends | before(lasting, mode));
    return reachable - lasting - until(waiting, waiting - a, mode);
  }

  bdd initial;
  bdd reachable;
  bdd dead;

 private:
  bdd build(Lit lit) {
    if (lit.is_constant()) return lit == true_lit ? bddtrue : bddfalse;
    if (!built_.contains(lit.gate())) {
      const auto [kind, readers, label, in] = encoding_.circuit().gate(lit);
      built_[lit.gate()] = kind == Circuit::Kind::Leaf ? bdd_ithvar(variable_.at(bit_of(label)))
                                                       : bdd_ite(build(in[0]), build(in[1]), build(in[2]));
    }
    return lit.negated() ? !built_[lit.gate()] : built_[lit.gate()];
  }

  void add_moves(std::size_t event) {
    std::vector<Move> cases{{bddtrue, bddtrue, bddtrue, event}};
    for (const Rule& rule : encoding_.machine().actions[event].rules) {
      for (const Move& move : std::exchange(cases, {})) {
        if (!rule.function) {
          cases.push_back(move);
          cases.back().guard &= build(rule.holds);
          continue;
        }
        const int index = variable_.at(rule.sets.front());
        for (const bool value : {false, true}) {
          const bdd guard = move.guard & build(*rule.function ^ !value);
          const bdd literal = value ? bdd_ithvar(index) : bdd_nithvar(index);
          if (guard.id() != bddfalse.id())
            cases.push_back({guard, move.values & literal, move.variables & bdd_ithvar(index), event,
                             std::max(move.lowest, index)});
        }
      }
    }
    moves_.insert(moves_.end(), cases.begin(), cases.end());
  }

  static bool allows(const PathMode* mode, const Move& move) { return mode == nullptr || mode->events[move.event]; }

  void chain(bdd& states, const std::function<bdd(const Move&)>& found) const {
    for (bdd old = bddfalse; old.id() != states.id() && states.id() != bddtrue.id();) {
      old = states;
      for (const Move& move : moves_) states |= found(move);
    }
  }

  bdd until(const bdd& way, bdd goal, const PathMode* mode) const {
    chain(goal, [&](const Move& move) {
      return allows(mode, move) ? bdd_restrict(goal, move.values) & move.guard & way : bddfalse;
    });
    return goal;
  }

  bdd before(const bdd& states, const PathMode* mode) const {
    bdd found = bddfalse;
    for (const Move& move : moves_)
      found |= allows(mode, move) ? bdd_restrict(states, move.values) & move.guard : bddfalse;
    return found & reachable;
  }

  bdd stuck(const PathMode* mode) const {
    bdd states = reachable;
    for (const Move& move : moves_) states -= allows(mode, move) ? move.guard : bddfalse;
    return states;
  }

  Encoding& encoding_;
  std::map<BitId, int> variable_;
  std::map<std::uint32_t, bdd> built_;
  std::vector<Move> moves_;
};

void run(std::span<char*> arguments) {
  if (arguments.size() < 2) throw std::runtime_error("usage: baseline MODEL [FORMULA]...");
  Sources sources;
  Budget budget;
  const auto reading =
      read_model(extension_of(arguments[1]), arguments[1], *open_file(arguments[1]), sources, {}, budget);
  if (!reading->system.runs_may_end) throw std::runtime_error("the baseline knows only rules and networks");
  Encoding encoding(reading->system, budget);

  bdd_init(1 << 19, 1 << 17);
  bdd_setcacheratio(4);
  bdd_setmaxincrease(1 << 23);
  bdd_gbc_hook(nullptr);
  Baseline baseline(encoding);
  fmt::print("{} reachable, {} dead\n", bdd_satcount(baseline.reachable), bdd_satcount(baseline.dead));
  for (const char* text : arguments.subspan(2)) {
    const Property property = reading->read_property(sources.add("formula", text));
    if (property.error) throw InputError(*property.error);
    const bdd states = baseline.where(*property.formula);
    fmt::print("{} states, {} initial: {}\n", bdd_satcount(states), bdd_satcount(states & baseline.initial), text);
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    run({argv, static_cast<std::size_t>(argc)});
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return EXIT_FAILURE;
  }
}
