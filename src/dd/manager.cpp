#include "dd/manager.hpp"

#include <algorithm>

#include "base/hash_map.hpp"
#include "base/room.hpp"
#include "dd/operations.hpp"
#include "dd/sifting.hpp"

namespace quia::dd {
namespace {

constexpr Budget::Work sifting_credit = 300'000;
/// Sifting sees sizes alone. Exploring by saturation passes through sets far less regular than its result, and a small
/// gain on one of them does not make up for events that become less local. Backwards, holding back did not pay.
constexpr double gain_worth_locality = 0.125;

/// Visits each node under the edge once, marking with the spare top bit of its level.
template <class Visit>
void visit_nodes(const Store& store, Edge root, const Visit& visit) {
  constexpr Level mark = Level{1} << 31;
  std::vector<Edge> seen;
  const auto reach = [&](Edge edge) {
    Node& node = store.node(edge);
    if (node.level >= terminal_level) return;
    seen.push_back(edge);
    node.level |= mark;
  };
  reach(root);
  for (std::size_t done = 0; done < seen.size(); ++done) {  // NOLINT(modernize-loop-convert): it grows
    const Node& node = store.node(seen[done]);
    reach(node.low);
    reach(node.high);
  }
  for (const Edge edge : seen) store.node(edge).level &= ~mark;
  for (const Edge edge : seen) visit(store.level(edge));
}

}  // namespace

Variable Manager::add_block(std::uint32_t count) {
  const Variable first = variable_count();
  for (Variable variable = first; variable < first + count; ++variable) {
    position_.push_back(variable);
    order_.push_back(variable);
    block_length_.push_back(variable == first ? count : 0);
  }
  return first;
}

Variable Manager::add_on_top(std::uint32_t count) {
  const Variable first = variable_count();
  for (std::uint32_t i = 0; i < count; ++i) add_block(1);
  std::rotate(order_.begin(), order_.end() - count, order_.end());
  for (std::uint32_t place = 0; place < order_.size(); ++place) position_[order_[place]] = place;
  for (std::uint32_t index = 1; index < store_.end(); ++index) {
    if (Level& level = store_.node(index << 1).level; level != free_level) level += 2 * count;
  }
  store_.rehash();
  return first;
}

/// An operation that outgrows what the order was last tuned for is abandoned, and tried again after sifting.
template <class Operation>
Bdd Manager::run(const Operation& operation, double least_gain) {
  if (store_.is_crowded()) maintain(least_gain);
  if (store_.is_large()) {
    // Large tables should not double while garbage could make room.
    if (const Edge result = within(store_.capacity() - store_.used(), operation); result != no_edge)
      return {this, result};
    store_.collect();
  }
  for (std::size_t room = std::max(4 * reorder_at_, store_.capacity());; room *= 4) {
    if (const Edge result = within(room, operation); result != no_edge) return {this, result};
    reorder(least_gain);
    reorder_at_ = std::max(reorder_at_, room / 2);
  }
}

template <class Operation>
Edge Manager::within(std::size_t nodes, const Operation& operation) {
  try {
    store_.allow_up_to(store_.used() + nodes);
    return operation();
  } catch (const Overgrown&) {
    return no_edge;
  }
}

void Manager::maintain(double least_gain) {
  store_.collect();
  // A long computation on small diagrams repays a better order too.
  const Budget::Work price = last_sifting_work_ + 20 * store_.used();
  const bool overdue = store_.work() - work_at_reorder_ > 16 * price + sifting_work_;
  if (store_.used() >= reorder_at_ || overdue) reorder(least_gain);
  // With no room to grow, each operation would start with a collection.
  if (store_.is_crowded()) store_.require_room_to_grow();
}

void Manager::reorder(double least_gain) {
  store_.collect();
  // Sifting gets about as much time as the operations have had, so it cannot swamp a check that the order does not
  // matter to.
  const Budget::Work earned = store_.work() * 3 / 2 + sifting_credit;
  if (order_.empty() || earned < sifting_work_ + 4 * store_.used()) return;
  std::vector<Block> blocks;
  for (std::uint32_t place = 0; place < order_.size(); place += block_length_[order_[place]]) {
    blocks.push_back({2 * place, 2 * block_length_[order_[place]]});
  }
  // It lists the nodes, and has a bit for each pair of blocks.
  if (!budget().has_room(store_.used() * sizeof(Node) + blocks.size() * blocks.size() / 8)) return;
  last_sifting_work_ = 0;
  blocks = sift(store_, std::move(blocks), earned - sifting_work_, least_gain, last_sifting_work_);
  sifting_work_ += last_sifting_work_;
  work_at_reorder_ = store_.work();
  // An order that was cut short has not earned a rest.
  if (!budget().expired()) reorder_at_ = std::max(2 * store_.used(), least_worth_sifting);

  std::vector<Variable> order;
  for (const Block block : blocks) {
    order.insert(order.end(), order_.begin() + block.first / 2, order_.begin() + (block.first + block.length) / 2);
  }
  order_ = std::move(order);
  for (std::uint32_t place = 0; place < order_.size(); ++place) position_[order_[place]] = place;
}

Bdd Manager::literal(Copy copy) { return conjunction({{copy, true}}); }

Bdd Manager::conjunction(std::vector<Literal> literals) {
  return run([&] {
    std::ranges::sort(literals, std::greater{}, [&](Literal each) { return level_of(each.copy); });
    Edge edge = true_edge;
    for (const auto [copy, value] : literals) {
      if (store_.level(edge) == level_of(copy)) continue;
      edge = store_.make(level_of(copy), value ? false_edge : edge, value ? edge : false_edge);
    }
    return edge;
  });
}

Bdd Manager::cube(std::span<const Copy> copies) {
  std::vector<Literal> literals;
  for (const Copy copy : copies) literals.push_back({copy, true});
  return conjunction(std::move(literals));
}

Bdd Bdd::operator&(const Bdd& other) const {
  return manager_->run([&] { return operations::conjoin(manager_->store_, edge_, other.edge_); });
}

Bdd Bdd::operator^(const Bdd& other) const {
  return manager_->run([&] { return operations::exclusive_or(manager_->store_, edge_, other.edge_); });
}

bool Bdd::intersects(const Bdd& other) const { return operations::intersects(manager_->store_, edge_, other.edge_); }

Bdd Manager::ite(const Bdd& condition, const Bdd& then, const Bdd& otherwise) {
  return run([&] { return operations::ite(store_, condition.edge_, then.edge_, otherwise.edge_); });
}

Bdd Manager::and_exists(const Bdd& f, const Bdd& g, const Bdd& cube) {
  return run([&] { return operations::and_exists(store_, f.edge_, g.edge_, cube.edge_); });
}

Bdd Manager::image(const Bdd& states, const Bdd& relation, const Bdd& cube) {
  return run([&] { return operations::image(store_, states.edge_, relation.edge_, cube.edge_); });
}

Bdd Manager::preimage(const Bdd& states, const Bdd& relation, const Bdd& cube) {
  return run([&] { return operations::preimage(store_, states.edge_, relation.edge_, cube.edge_); });
}

Bdd Manager::prime(const Bdd& states, const Bdd& cube) {
  return run([&] { return operations::prime(store_, states.edge_, cube.edge_); });
}

Bdd Manager::restrict(const Bdd& f, const Bdd& care) {
  return run([&] { return operations::restrict(store_, f.edge_, care.edge_); });
}

Sweep Manager::sweep_of(EventGroup& group) {
  if (group.key == 0) group.key = std::exchange(next_key_, next_key_ + group.events.size());
  std::vector<Sweep::Event> events;
  for (const auto& [relation, cube, gated] : group.events) events.push_back({relation.edge_, cube.edge_, gated});
  return {store_, std::move(events), group.gate.edge_, group.forward, group.key};
}

Bdd Manager::step(const Bdd& states, EventGroup& group) {
  return run([&] { return sweep_of(group).step(states.edge_); });
}

void Manager::saturate(Bdd& states, const Bdd& within, EventGroup& group) {
  const double least_gain = group.forward ? gain_worth_locality : 0;
  for (bool finished = false; !finished;) {
    states = run([&] { return sweep_of(group).saturate(states.edge_, within.edge_, finished); }, least_gain);
  }
}

Manager::Split Manager::split(const Bdd& f) {
  const auto [low, high] = store_.cofactors(f.edge_, store_.level(f.edge_));
  return {copy_at(store_.level(f.edge_)), {this, low}, {this, high}};
}

Bdd Manager::and_exists_within(const Bdd& f, const Bdd& g, const Bdd& cube, std::size_t nodes) {
  if (store_.is_crowded()) maintain();
  const Edge result = within(nodes, [&] { return operations::and_exists(store_, f.edge_, g.edge_, cube.edge_); });
  return result == no_edge ? Bdd() : Bdd(this, result);
}

std::size_t Manager::size(const Bdd& f) {
  std::size_t nodes = 0;
  visit_nodes(store_, f.edge_, [&](Level) { ++nodes; });
  return nodes;
}

std::vector<Copy> Manager::support(const Bdd& f) {
  std::vector<bool> seen(2 * order_.size());
  std::vector<Copy> copies;
  std::size_t nodes = 0;
  visit_nodes(store_, f.edge_, [&](Level level) {
    if (!seen[level]) copies.push_back(copy_at(level));
    seen[level] = true;
    ++nodes;
  });
  budget().spend(nodes);
  return copies;
}

Integer Manager::count(const Bdd& f, std::span<const Variable> variables) const {
  // For each position, how many of the variables lie at or below it.
  std::vector<unsigned> below(order_.size() + 1);
  for (const Variable variable : variables) below[position_[variable]] = 1;
  for (std::size_t place = order_.size(); place-- > 0;) below[place] += below[place + 1];

  HashMap<Edge, Integer> known;
  const std::function<Integer(Edge, unsigned)> over = [&](Edge edge, unsigned width) -> Integer {
    if ((edge & 1) != 0) return Integer::power_of_two(width) - over(edge ^ 1, width);
    if (edge == false_edge) return 0;
    const Node& node = store_.node(edge);
    const unsigned own = below[node.level / 2];
    if (node.level % 2 == 1 || own == below[node.level / 2 + 1])
      throw std::logic_error("a set depends on a variable that is not counted");
    auto found = known.find(edge);
    if (found == known.end()) {
      budget().spend(1);
      Integer sum = over(node.low, own - 1) + over(node.high, own - 1);
      ask_room_to_add(known, budget());
      found = known.emplace(edge, std::move(sum)).first;
    }
    return found->second << (width - own);
  };
  return over(f.edge_, below[0]);
}

bool Manager::holds(const Bdd& f, const std::function<bool(Variable)>& value_of) const {
  Edge edge = f.edge_;
  while (edge != true_edge && edge != false_edge) {
    const auto [low, high] = store_.cofactors(edge, store_.level(edge));
    edge = value_of(copy_at(store_.level(edge)).variable) ? high : low;
  }
  return edge == true_edge;
}

void Manager::satisfy(const Bdd& f, std::vector<bool>& values) const {
  for (Edge edge = f.edge_; edge != true_edge;) {
    const Variable variable = copy_at(store_.level(edge)).variable;
    const auto [low, high] = store_.cofactors(edge, store_.level(edge));
    values[variable] = low == false_edge || (values[variable] && high != false_edge);
    edge = values[variable] ? high : low;
  }
}

}  // namespace quia::dd
