#include "engine/symbolic/variable_order.hpp"

#include <list>
#include <numeric>

#include "engine/symbolic/priority.hpp"

namespace quia::symbolic {
namespace {

constexpr std::uint32_t widest_block = 5;

using Order = std::vector<std::uint32_t>;
using Edge = std::vector<std::uint32_t>;

/// Blocks are vertices, and each rule is an edge on the blocks that it mentions, in depth-first order.
struct Hypergraph {
  std::vector<Block> blocks;
  std::vector<Edge> edges;
  /// By block: for one bit of a wide number, its weight.
  std::vector<std::optional<std::uint32_t>> weights;
};

Hypergraph hypergraph_of(const Encoding& encoding, const Machine& machine, const std::vector<Lit>& roots) {
  const Circuit& circuit = encoding.circuit();
  std::vector<std::vector<std::uint32_t>> supports;
  HashSet<Lit> seen;
  const auto add = [&](Lit lit) {
    if (seen.insert(lit).second) supports.push_back(circuit.support(lit));
    encoding.budget().spend(16);
    // A cone can be far more work than is counted for it.
    encoding.budget().require_time();
  };
  const std::vector<Lit> conditions = common_conditions(encoding, machine);
  const HashSet<Lit> common(conditions.begin(), conditions.end());
  for (const Action& action : machine.actions) {
    // A guarded command is one edge, but for what most others share with it, such as yielding to a priority.
    std::vector<std::uint32_t> own;
    for (const Rule& rule : action.rules) {
      if (!encoding.system().runs_may_end || machine.actions.size() == 1 || common.contains(rule.holds)) {
        add(rule.holds);
      } else {
        std::ranges::copy(circuit.support(rule.holds), std::back_inserter(own));
      }
    }
    supports.push_back(std::move(own));
    encoding.budget().require_time();
  }
  std::ranges::for_each(roots, add);

  std::vector<bool> used(encoding.bits().size());
  for (const BitId id : machine.state) used[id] = true;
  for (const auto& support : supports) {
    for (const std::uint32_t label : support) used[bit_of(label)] = true;
  }
  // The bits of a wide number go their own ways, so that they can interleave with those of others.
  Hypergraph graph;
  std::vector<std::uint32_t> block_of(used.size(), UINT32_MAX);
  VariableId last = Bit::no_variable;
  for (BitId id = 0; id < used.size(); ++id) {
    const VariableId variable = encoding.bits()[id].variable;
    if (!used[id] || variable == Bit::no_variable) continue;
    const Domain& domain = encoding.system().variables[variable].domain;
    const bool wide = domain.list().empty() && domain.width() > widest_block;
    if (wide || std::exchange(last, variable) != variable) graph.blocks.emplace_back();
    graph.weights.resize(graph.blocks.size(), wide ? std::optional(encoding.bits()[id].weight) : std::nullopt);
    graph.blocks.back().insert(graph.blocks.back().begin(), id);
    block_of[id] = static_cast<std::uint32_t>(graph.blocks.size() - 1);
  }
  std::vector<std::size_t> last_edge(graph.blocks.size(), SIZE_MAX);
  for (const auto& support : supports) {
    Edge& edge = graph.edges.emplace_back();
    for (const std::uint32_t label : support) {
      const std::uint32_t block = block_of[bit_of(label)];
      if (block != UINT32_MAX && std::exchange(last_edge[block], graph.edges.size()) != graph.edges.size())
        edge.push_back(block);
    }
  }
  std::erase_if(graph.edges, [](const Edge& edge) { return edge.size() < 2; });
  return graph;
}

/// Each new block goes right after the one that was met before it (Fujii, Ootomo and Hori, ICCAD 1993).
Order interleaved(const Hypergraph& graph) {
  std::list<std::uint32_t> order;
  std::vector<std::optional<std::list<std::uint32_t>::iterator>> places(graph.blocks.size());
  for (const Edge& edge : graph.edges) {
    const auto placed = std::ranges::find_if(edge, [&](std::uint32_t block) { return places[block].has_value(); });
    auto before = placed == edge.end() ? order.end() : *places[*placed];
    for (const std::uint32_t block : edge) {
      if (!places[block]) places[block] = order.insert(before, block);
      before = std::next(*places[block]);
    }
  }
  for (std::uint32_t block = 0; block < places.size(); ++block) {
    if (!places[block]) order.push_back(block);
  }
  return {order.begin(), order.end()};
}

double total_span(const Hypergraph& graph, const Order& order) {
  std::vector<std::uint32_t> position(order.size());
  for (std::uint32_t place = 0; place < order.size(); ++place) position[order[place]] = place;
  double total = 0;
  for (const Edge& edge : graph.edges) {
    const auto [first, last] = std::ranges::minmax(edge, {}, [&](std::uint32_t block) { return position[block]; });
    total += (position[last] - position[first]) / static_cast<double>(edge.size());
  }
  return total;
}

/// FORCE (Aloul, Markov and Sakallah, GLSVLSI 2003), with the pull of an edge shared among its blocks.
Order forced(const Hypergraph& graph, Order order, const Budget& budget) {
  Order best = order;
  double best_span = total_span(graph, best);
  std::vector<double> position(order.size());
  for (int stale = 0, round = 0; stale < 5 && round < 100; ++round) {
    budget.require_time();
    for (std::uint32_t place = 0; place < order.size(); ++place) position[order[place]] = place;
    std::vector<double> pull(order.size());
    std::vector<double> weight(order.size());
    for (const Edge& edge : graph.edges) {
      const double share = 1.0 / static_cast<double>(edge.size());
      double centre = 0;
      for (const std::uint32_t block : edge) centre += position[block] * share;
      for (const std::uint32_t block : edge) {
        pull[block] += centre * share;
        weight[block] += share;
      }
    }
    std::ranges::stable_sort(order, {}, [&](std::uint32_t block) {
      return weight[block] > 0 ? pull[block] / weight[block] : position[block];
    });
    const double span = total_span(graph, order);
    stale = span < best_span ? 0 : stale + 1;
    if (stale == 0) std::tie(best, best_span) = std::pair(order, span);
  }
  return best;
}

/// The classic order for a data path: all narrow variables, then the wide ones bit by bit, most significant first.
Order control_then_data(const Hypergraph& graph, Order order) {
  std::ranges::stable_sort(order, std::greater{},
                           [&](std::uint32_t block) { return graph.weights[block].value_or(UINT32_MAX); });
  return order;
}

}  // namespace

std::vector<VariableOrder> structural_orders(const Encoding& encoding, const Machine& machine,
                                             const std::vector<Lit>& roots) {
  const Hypergraph graph = hypergraph_of(encoding, machine, roots);
  Order declared(graph.blocks.size());
  std::iota(declared.begin(), declared.end(), 0);
  const Order depth_first = interleaved(graph);
  std::vector<Order> candidates{forced(graph, declared, encoding.budget()),
                                forced(graph, depth_first, encoding.budget())};
  if (total_span(graph, candidates[1]) < total_span(graph, candidates[0])) std::swap(candidates[0], candidates[1]);
  candidates.insert(candidates.begin() + 1, depth_first);
  candidates.push_back(declared);
  candidates.insert(candidates.begin() + 1, control_then_data(graph, candidates.front()));
  std::vector<VariableOrder> orders;
  for (auto each = candidates.begin(); each != candidates.end(); ++each) {
    if (std::find(candidates.begin(), each, *each) != each) continue;
    VariableOrder& order = orders.emplace_back();
    for (const std::uint32_t block : *each) order.push_back(graph.blocks[block]);
  }
  return orders;
}

}  // namespace quia::symbolic
