#include "explain/influences.hpp"

#include <fmt/core.h>

#include <map>

#include "explain/traces.hpp"

namespace quia {
namespace {

using Sign = InfluenceGraph::Sign;

constexpr std::size_t most_edges = 2000;

Sign opposite(Sign sign) {
  return sign == Sign::Mixed ? sign : sign == Sign::Positive ? Sign::Negative : Sign::Positive;
}

class Collector {
 public:
  explicit Collector(const Expressions& expressions) : e_(expressions) {}

  void add(const Assignment& assignment, Expr condition) {
    target_ = assignment.variable;
    visit(assignment.value, Sign::Positive);
    visit(condition, direction(assignment));
  }

  std::map<std::pair<VariableId, VariableId>, unsigned> edges;

 private:
  /// Whether the assignment raises its variable or lowers it.
  [[nodiscard]] Sign direction(const Assignment& assignment) const {
    const Expressions::Node& node = e_[assignment.value];
    if (assignment.value == true_expr || assignment.value == false_expr)
      return assignment.value == true_expr ? Sign::Positive : Sign::Negative;
    const bool steps = (node.op == Op::Add || node.op == Op::Subtract) && e_[node.in[0]].op == Op::Variable &&
                       e_[node.in[0]].index == target_ && e_.is_constant(node.in[1]);
    return !steps ? Sign::Mixed : (node.op == Op::Add) == (e_.value(node.in[1]) > 0) ? Sign::Positive : Sign::Negative;
  }

  void visit(Expr expr, Sign sign) {
    if (!seen_.insert({expr.id, target_, static_cast<std::uint32_t>(sign)}).second) return;
    const Expressions::Node& node = e_[expr];
    if ((node.op == Op::Variable || node.op == Op::Next) && node.index != target_)
      edges[{node.index, target_}] |= static_cast<unsigned>(sign);
    for (std::size_t i = 0; i < node.arity(); ++i) {
      const bool keeps = node.op == Op::And || node.op == Op::Or || node.op == Op::Add || node.op == Op::Union ||
                         (node.op == Op::Ite && i > 0) || (node.op == Op::Less && i == 1) ||
                         (node.op == Op::Subtract && i == 0);
      const bool flips = node.op == Op::Not || node.op == Op::Less || node.op == Op::Subtract;
      visit(node.in[i], keeps ? sign : flips ? opposite(sign) : Sign::Mixed);
    }
  }

  const Expressions& e_;
  VariableId target_ = 0;
  HashSet<std::array<std::uint32_t, 3>> seen_;
};

}  // namespace

InfluenceGraph influences_in(const System& system) {
  Collector collector(system.expressions);
  for (const Event& event : system.events) {
    for (const Assignment& assignment : event.step.assignments) collector.add(assignment, event.condition);
  }
  for (const Assignment& assignment : system.always.assignments) collector.add(assignment, true_expr);
  if (collector.edges.size() > most_edges)
    throw InputError({}, fmt::format("there are more than {} influences, too many to read", most_edges));
  InfluenceGraph graph{signals_of(system)};
  for (const auto& [ends, signs] : collector.edges)
    graph.edges.push_back({ends.first, ends.second, static_cast<Sign>(signs)});
  return graph;
}

}  // namespace quia
