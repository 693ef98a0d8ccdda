#include "support/naive.hpp"

#include <fmt/core.h>

#include <map>

namespace quia::test::naive {
namespace {

using Edges = std::vector<Graph::Edge>;

template <class Function>
States zip(const States& a, const States& b, const Function& function) {
  States result(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) result[i] = function(a[i], b[i]);
  return result;
}

States both(const States& a, const States& b) { return zip(a, b, std::logical_and()); }
States either(const States& a, const States& b) { return zip(a, b, std::logical_or()); }
States complement(States a) {
  a.flip();
  return a;
}

bool connect(const std::string& op, bool a, bool b) {
  return op == "!" ? !a : op == "&" ? a && b : op == "|" ? a || b : op == "->" ? !a || b : a == b;
}
bool is_connective(const std::string& op) { return op.find_first_of("!&|>") != std::string::npos; }

/// The edges inside each strongly connected component, by Kosaraju's two passes.
std::map<int, Edges> components(int size, const Edges& edges) {
  std::vector<std::vector<int>> out(size);
  std::vector<std::vector<int>> in(size);
  for (const auto& edge : edges) {
    out[edge.from].push_back(edge.to);
    in[edge.to].push_back(edge.from);
  }
  std::vector<int> label(size, -1);
  std::vector<int> finished;
  const std::function<void(int, int, const std::vector<std::vector<int>>&)> visit = [&](int node, int mark,
                                                                                        const auto& links) {
    if (label[node] >= 0) return;
    label[node] = mark;
    for (const int other : links[node]) visit(other, mark, links);
    if (&links == &out) finished.push_back(node);
  };
  for (int node = 0; node < size; ++node) visit(node, 0, out);
  label.assign(size, -1);
  for (auto node = finished.rbegin(); node != finished.rend(); ++node) visit(*node, *node, in);
  std::map<int, Edges> result;
  for (const auto& edge : edges) {
    if (label[edge.from] == label[edge.to]) result[label[edge.from]].push_back(edge);
  }
  return result;
}

void mark_fair_cycles(const Graph& graph, const Edges& edges, bool with_compassion, States& marked) {
  for (auto& [root, inside] : components(graph.size, edges)) {
    unsigned marks = 0;
    for (const auto& edge : inside) marks |= edge.marks;
    if ((marks & graph.justice) != graph.justice) continue;
    unsigned unanswered = 0;
    for (const auto& [trigger, response] : graph.compassion)
      unanswered |= with_compassion && (marks & response) == 0 ? marks & trigger : 0;
    if (std::erase_if(inside, [&](const auto& edge) { return (edge.marks & unanswered) != 0; }) > 0) {
      mark_fair_cycles(graph, inside, true, marked);
    } else {
      marked[root] = true;
    }
  }
}

Formula make(const std::string& op, std::vector<Formula> operands) { return {op, std::move(operands)}; }
Formula truth() {
  return {.atom = {"TRUE", [](const Transition&) { return 1; }}};
}
Formula negated(const Formula& formula) { return make("!", {formula}); }

/// Spells an LTL formula with X, U, Y and S alone.
Formula basic(Formula formula) {
  for (Formula& operand : formula.operands) operand = basic(operand);
  const std::string op = formula.op;
  if (op.empty() || is_connective(op) || op == "X" || op == "Y") return formula;
  const Formula& a = formula.operands.front();
  const Formula& b = formula.operands.back();
  const auto windowed = [&](const char* name, const Formula& left, const Formula& right) {
    return basic({name, {left, right}, {}, formula.window});
  };
  if (op == "Z") return negated(make("Y", {negated(a)}));
  if (op == "F" || op == "O") return windowed(op == "F" ? "U" : "S", truth(), a);
  if (op == "G" || op == "H") return negated(windowed(op == "G" ? "U" : "S", truth(), negated(a)));
  if (op == "V" || op == "T") return negated(windowed(op == "V" ? "U" : "S", negated(a), negated(b)));
  if (!formula.window) return formula;
  Formula result = b;
  for (int step = formula.window->second; step > 0; --step) {
    result = make("&", {a, make(op == "U" ? "X" : "Y", {result})});
    if (step > formula.window->first) result = make("|", {b, result});
  }
  return result;
}

/// A node of the product gives each temporal operator a bit: of the future, what is true here; of the past, what was
/// true before. An edge exists where the bits at its two ends agree with the step.
class Tableau {
 public:
  explicit Tableau(const Formula& formula) { number(formula); }
  [[nodiscard]] int bits() const { return static_cast<int>(index_.size()); }
  [[nodiscard]] unsigned mask_of(const char* ops) const {
    unsigned mask = 0;
    for (const auto& [text, entry] : index_)
      mask |= std::string_view(ops).find(entry.second) != std::string_view::npos ? 1U << entry.first : 0;
    return mask;
  }

  struct Visit {
    Transition step;
    unsigned here;
    unsigned next;
    bool consistent = true;
    unsigned fulfilled = 0;
  };

  bool value(const Formula& formula, Visit& visit) const {
    if (formula.op.empty()) return formula.atom.value(visit.step) != 0;
    const bool a = value(formula.operands.front(), visit);
    const bool b = formula.operands.size() > 1 && value(formula.operands.back(), visit);
    if (is_connective(formula.op)) return connect(formula.op, a, b);
    const unsigned bit = bit_.at(&formula);
    const bool future = formula.op == "X" || formula.op == "U";
    const bool beside = ((future ? visit.next : visit.here) & bit) != 0;
    const bool single = formula.operands.size() == 1;
    const bool result = single ? beside : b || (a && beside);
    visit.consistent &= (((future ? visit.here : visit.next) & bit) != 0) == (single ? a : result);
    if (b || !result) visit.fulfilled |= bit;
    return result;
  }

 private:
  void number(const Formula& formula) {
    if (!formula.op.empty() && !is_connective(formula.op))
      bit_[&formula] = 1U << index_.try_emplace(formula.text(), bits(), formula.op).first->second.first;
    for (const Formula& operand : formula.operands) number(operand);
  }

  std::map<std::string, std::pair<int, std::string>> index_;
  std::map<const Formula*, unsigned> bit_;
};

}  // namespace

States Graph::predecessors(const States& targets) const {
  States result(size);
  for (const Edge& edge : edges) result[edge.from] = result[edge.from] || targets[edge.to];
  return result;
}

States Graph::until(const States& way, States goal) const {
  for (States before; before != goal;) goal = either(before = goal, both(way, predecessors(goal)));
  return goal;
}

States Graph::lasting(const States& inside, bool with_compassion) const {
  Edges kept = edges;
  std::erase_if(kept, [&](const Edge& edge) { return !inside[edge.from] || !inside[edge.to]; });
  States marked(size);
  mark_fair_cycles(*this, kept, with_compassion, marked);
  return until(inside, marked);
}

std::vector<int> Graph::distances(const States& sources) const {
  std::vector<int> distance(size);
  for (int node = 0; node < size; ++node) distance[node] = sources[node] ? 0 : -1;
  for (int round = 0; std::ranges::count(distance, round) > 0; ++round) {
    for (const Edge& edge : edges) {
      if (distance[edge.from] == round && distance[edge.to] < 0) distance[edge.to] = round + 1;
    }
  }
  return distance;
}

States Model::where(const Term& term) const {
  States result;
  for (const State& state : states) result.push_back(term.value({&state, nullptr, 0, 0}) != 0);
  return result;
}

std::string Formula::text() const {
  if (op.empty()) return atom.text;
  const std::string a = operands.front().text();
  const std::string b = operands.back().text();
  const bool branching = op.size() == 2 && (op[0] == 'A' || op[0] == 'E');
  const std::string bounds =
      !window ? "" : fmt::format(fmt::runtime(branching ? " {}..{}" : "[{},{}]"), window->first, window->second);
  if (branching && op[1] == 'U') return fmt::format("{}[{} {}U{} {}]", op[0], a, window ? "B" : "", bounds, b);
  if (branching && window) return fmt::format("({}B{}{} {})", op[0], op[1], bounds, a);
  return operands.size() == 1 ? fmt::format("({}{} {})", op, bounds, a) : fmt::format("({} {}{} {})", a, op, bounds, b);
}

States satisfying(const Model& model, const Formula& ctl) {
  if (ctl.op.empty()) return model.where(ctl.atom);
  const Graph& graph = model.graph;
  const States all(graph.size, true);
  const bool as_ecco = !model.ends.empty();
  const States fair = graph.lasting(all, as_ecco);
  const States a = satisfying(model, ctl.operands.front());
  const States b = ctl.operands.size() > 1 ? satisfying(model, ctl.operands.back()) : a;
  if (is_connective(ctl.op)) return zip(a, b, [&](bool x, bool y) { return connect(ctl.op, x, y); });
  const auto next = [&](bool some, const States& set) {
    const States result =
        some ? graph.predecessors(both(set, fair)) : complement(graph.predecessors(both(complement(set), fair)));
    return as_ecco ? both(result, complement(model.ends)) : result;
  };
  const auto until = [&](bool some, const States& way, const States& goal) {
    if (!ctl.window && some) return graph.until(way, both(goal, fair));
    if (!ctl.window)
      return complement(either(graph.until(complement(goal), both(fair, complement(either(way, goal)))),
                               graph.lasting(complement(goal), as_ecco)));
    States result = goal;
    for (int step = ctl.window->second; step > 0; --step)
      result = either(both(way, next(some, result)), step > ctl.window->first ? goal : States(graph.size));
    return some ? both(result, fair) : either(result, complement(fair));
  };
  const bool some = ctl.op[0] == 'E';
  const States result = ctl.op[1] == 'X'   ? next(some, a)
                        : ctl.op[1] == 'G' ? complement(until(!some, all, complement(a)))
                                           : until(some, ctl.op[1] == 'U' ? a : all, b);
  return as_ecco ? both(result, fair) : result;
}

bool holds_on_all_runs(const Model& model, const Formula& ltl) {
  constexpr int model_marks = 8;
  const Formula root = make("X", {basic(ltl)});  // its bit, the lowest, is the truth of the formula
  const Tableau tableau(root);
  const unsigned count = 1U << tableau.bits();
  Graph product{static_cast<int>(model.graph.size * count),
                {},
                model.graph.justice | tableau.mask_of("U") << model_marks,
                model.graph.compassion};
  for (const auto& edge : model.graph.edges) {
    for (unsigned pair = 0; pair < count * count; ++pair) {
      Tableau::Visit visit{model.transition(edge), pair % count, pair / count};
      tableau.value(root, visit);
      if (visit.consistent)
        product.edges.push_back({static_cast<int>(edge.from * count + visit.here),
                                 static_cast<int>(edge.to * count + visit.next),
                                 edge.marks | visit.fulfilled << model_marks});
    }
  }
  const States fair = product.lasting(States(product.size, true), true);
  for (unsigned node = 0; node < fair.size(); ++node) {
    if (fair[node] && model.initial[node / count] && (node % count & (1 | tableau.mask_of("YS"))) == 0) return false;
  }
  return true;
}

Formula random_ctl(Dice& dice, const std::function<Term()>& atom, int depth) {
  if (depth == 0 || dice.one_in(8)) return {.atom = atom()};
  Formula formula{
      dice.any_of<std::string>({"!", "&", "|", "->", "<->", "EX", "AX", "EF", "AF", "EG", "AG", "AG", "EU", "AU"})};
  const bool binary = formula.op != "!" && (is_connective(formula.op) || formula.op[1] == 'U');
  for (int i = 0; i < (binary ? 2 : 1); ++i) formula.operands.push_back(random_ctl(dice, atom, depth - 1));
  if (const int low = dice.below(3); !is_connective(formula.op) && formula.op[1] != 'X' && dice.one_in(4))
    formula.window = {low, low + dice.below(3)};
  return formula;
}

Formula random_ltl(Dice& dice, const std::function<Term()>& atom, int operators) {
  if (operators == 0) return {.atom = atom()};
  Formula formula{dice.any_of<std::string>(
      {"!", "&", "|", "->", "<->", "X", "F", "G", "G", "F", "U", "V", "Y", "Z", "O", "H", "S", "T"})};
  if (operators > 1 && formula.op.find_first_of("FGUOHS") == 0 && dice.one_in(3)) formula.window = {dice.below(3), 2};
  operators -= formula.window ? 2 : is_connective(formula.op) ? 0 : 1;
  const bool binary = formula.op.find_first_of("&|>UVST") != std::string::npos;
  const int left = binary ? dice.below(operators + 1) : operators;
  formula.operands.push_back(random_ltl(dice, atom, left));
  if (binary) formula.operands.push_back(random_ltl(dice, atom, operators - left));
  return formula;
}

}  // namespace quia::test::naive
