#include "engine/explicit/game.hpp"

#include "base/room.hpp"

namespace quia::enumerated {

template <class Visit>
void Game::for_successors(Position from, const Visit& visit) const {
  const Modal::Node& node = modal_[from.node];
  if (!node.is_step()) {
    for (const Id operand : node.operands) visit(Position{operand, from.state}, Moment::stutter);
    return;
  }
  for (const Arc arc : graph_.out(from.state)) {
    if (labels_[from.node][arc.label]) visit(Position{node.operands.front(), arc.state}, arc.label);
  }
}

/// The visit is also given the move that leads from the predecessor.
template <class Visit>
void Game::for_predecessors(Position to, const Visit& visit) const {
  for (const Id parent : parents_[to.node]) {
    if (!modal_[parent].is_step()) {
      visit(Position{parent, to.state}, to.node);
      continue;
    }
    for (const Arc arc : graph_.in(to.state, listing_.budget)) {
      if (labels_[parent][arc.label]) visit(Position{parent, arc.state}, to.state);
    }
  }
}

/// Breadth first, so that winning plays are short.
template <class IsOpen, class Settle>
void Game::spread(Positions& decided, const IsOpen& is_open, const Settle& settle) {
  for (std::size_t done = 0; done < decided.size(); ++done) {
    listing_.budget.spend(4);
    const Player winner = winners_[decided[done].node][decided[done].state];
    for_predecessors(decided[done], [&](Position from, std::uint32_t move) {
      if (!is_open(from) || (owner(from.node) != winner && --moves_[from.node][from.state] > 0)) return;
      moves_[from.node][from.state] = move;
      winners_[from.node][from.state] = winner;
      settle(from);
      decided.push_back(from);
    });
  }
}

template <class Test>
void Game::drop_if(Positions& positions, const Test& test) const {
  const auto dropped = std::ranges::remove_if(positions, [&](Position each) {
    listing_.budget.spend(1);
    return test(each);
  });
  positions.truncate(positions.size() - dropped.size());
}

Game::Game(const Listing& listing, const Modal& modal, Id root, const fixpoint::Where<BitSet>& where, bool assumed)
    : listing_(listing),
      graph_(*listing.graph),
      modal_(modal),
      parents_(modal.nodes.size()),
      labels_(parents_.size()),
      winners_(parents_.size()),
      moves_(parents_.size()),
      depths_(parents_.size()) {
  const std::vector<std::vector<Id>> blocks = modal.blocks(root);
  Positions decided;
  for (const std::vector<Id>& block : blocks) {
    for (const Id node : block) seed(node, where, assumed, decided);
  }
  const auto is_open = [&](Position each) { return winners_[each.node][each.state] == Player::Nobody; };
  spread(decided, is_open, [](Position) {});
  for (const std::vector<Id>& block : blocks) {
    decided.truncate(0);
    for (const Id node : block) {
      for (StateId state = 0; state < graph_.size(); ++state) {
        listing_.budget.spend(1);
        if (is_open({node, state})) decided.push_back({node, state});
      }
    }
    if (decided.empty()) continue;
    const auto has = [&](Modal::Kind kind) {
      return std::ranges::any_of(block, [&](Id node) { return modal[node].kind == kind; });
    };
    if (has(Modal::Kind::Least) && has(Modal::Kind::Greatest)) {
      for (const Id node : block) {
        ask_room(graph_.size() * sizeof(std::uint32_t), listing_.budget);
        listing_.budget.spend(graph_.size());
        depths_[node].resize(graph_.size());
      }
      solve(copy_of(decided), 1);
      for (const Id node : block) depths_[node] = {};
    } else {
      concede(decided, has(Modal::Kind::Greatest) ? Player::Prover : Player::Refuter);
    }
    // Inside the block nothing is left to decide.
    drop_if(decided, [&](Position each) {
      return std::ranges::all_of(parents_[each.node],
                                 [&](Id parent) { return std::ranges::binary_search(block, parent); });
    });
    spread(decided, is_open, [](Position) {});
  }
}

void Game::seed(Id node, const fixpoint::Where<BitSet>& where, bool assumed, Positions& decided) {
  const Modal::Node& own = modal_[node];
  for (const Id operand : own.operands) parents_[operand].push_back(node);
  if (own.is_step()) labels_[node] = listing_.labels_of(own.events);
  ask_room(graph_.size() * (sizeof(Player) + sizeof(std::uint32_t)), listing_.budget);
  winners_[node].resize(graph_.size());
  if (own.state == nullptr) moves_[node].resize(graph_.size());
  const BitSet given = own.state != nullptr ? where(*own.state) : BitSet{};
  const bool reads_steps =
      own.is_step() || (own.state != nullptr && !listing_.system.expressions.is_constant(own.state->atom));
  for (StateId state = 0; state < graph_.size(); ++state) {
    listing_.budget.spend(2);
    const bool is_assumed = reads_steps && state >= listing_.first_open;
    if (own.state == nullptr) for_successors({node, state}, [&](Position, LabelId) { ++moves_[node][state]; });
    if (own.state == nullptr && moves_[node][state] > 0) continue;
    const bool holds = is_assumed ? assumed : own.state != nullptr ? given.has(state) : own.is_universal();
    winners_[node][state] = holds ? Player::Prover : Player::Refuter;
    decided.push_back({node, state});
  }
}

/// Every endless play in the region is the winner's, who therefore only has to stay in it.
void Game::concede(const Positions& region, Player winner) {
  for (const Position each : region) {
    listing_.budget.spend(2);
    if (owner(each.node) != winner) continue;
    for_successors(each, [&](Position next, LabelId) {
      if (winners_[next.node][next.state] == Player::Nobody)
        moves_[each.node][each.state] = modal_[each.node].is_step() ? next.state : next.node;
    });
  }
  for (const Position each : region) {
    listing_.budget.spend(1);
    winners_[each.node][each.state] = winner;
  }
}

Game::Positions Game::copy_of(const Positions& positions) const {
  Positions copy;
  copy.reserve(positions.size());
  for (const Position each : positions) {
    listing_.budget.spend(1);
    copy.push_back(each);
  }
  return copy;
}

void Game::set_depth(const Positions& region, std::uint32_t depth) {
  for (const Position each : region) {
    listing_.budget.spend(1);
    depths_[each.node][each.state] = depth;
  }
}

/// Takes out of the region the targets, and all from which the player can force a play into them.
void Game::attract(Positions targets, Player player, Positions& region, std::uint32_t depth) {
  const auto is_inside = [&](Position each) {
    return !depths_[each.node].empty() && depths_[each.node][each.state] == depth;
  };
  const auto take_out = [&](Position each) { depths_[each.node][each.state] = depth - 1; };
  set_depth(region, depth);
  for (const Position each : region) {
    listing_.budget.spend(4);
    if (owner(each.node) == player) continue;
    std::uint32_t& count = moves_[each.node][each.state] = 0;
    for_successors(each, [&](Position next, LabelId) { count += is_inside(next) ? 1 : 0; });
  }
  for (const Position each : targets) {
    listing_.budget.spend(1);
    winners_[each.node][each.state] = player;
    take_out(each);
  }
  spread(targets, is_inside, take_out);
  drop_if(region, [&](Position each) { return !is_inside(each); });
}

/// Every position of the region has a move inside it.
void Game::solve(Positions region, std::uint32_t depth) {
  while (!region.empty()) {
    // The region is sorted by node, so its first fixpoints are the outermost.
    Positions outermost;
    for (const Position each : region) {
      listing_.budget.spend(1);
      if (!modal_[each.node].is_fixpoint()) continue;
      if (!outermost.empty() && modal_[each.node].kind != modal_[outermost[0].node].kind) break;
      outermost.push_back(each);
    }
    const Player player = modal_[outermost[0].node].kind == Modal::Kind::Greatest ? Player::Prover : Player::Refuter;
    Positions rest = copy_of(region);
    attract(std::move(outermost), player, rest, depth);
    solve(copy_of(rest), depth + 1);
    drop_if(rest, [&](Position each) { return winners_[each.node][each.state] == player; });
    if (rest.empty()) break;
    attract(std::move(rest), other(player), region, depth);
  }
  set_depth(region, 0);
}

BitSet Game::holds(Id node) const {
  BitSet states = graph_.none();
  for (StateId state = 0; state < graph_.size(); ++state) states.bits[state] = holds(node, state);
  return states;
}

/// The winner's one move, or all of the loser's.
std::vector<std::pair<Game::Position, LabelId>> Game::onward(Position from) const {
  std::vector<std::pair<Position, LabelId>> moves;
  const Modal::Node& node = modal_[from.node];
  const bool chooses = owner(from.node) == winners_[from.node][from.state] && !node.is_fixpoint();
  for_successors(from, [&](Position next, LabelId label) {
    if (!chooses || (moves.empty() && moves_[from.node][from.state] == (node.is_step() ? next.state : next.node)))
      moves.emplace_back(next, label);
  });
  return moves;
}

Commentary Game::play(Id node, Route& route) const {
  Commentary commentary;
  const bool truth = holds(node, route.end());
  HashSet<Id> noted{node};
  const auto note = [&](Id id) {
    const Modal::Node& own = modal_[id];
    const bool tells = own.state != nullptr ? own.state->connective != Connective::Atom ||
                                                  !listing_.system.expressions.is_constant(own.state->atom)
                                            : own.kind == (truth ? Modal::Kind::Box : Modal::Kind::Diamond) ||
                                                  own.kind == (truth ? Modal::Kind::Greatest : Modal::Kind::Least);
    if (tells && own.span.source != 0 && noted.insert(id).second)
      commentary.notes.push_back({route.arcs.size(), own.span, truth != own.negated});
  };
  HashMap<std::uint64_t, std::size_t> visits;
  for (Position at{node, route.end()};;) {
    const auto [earlier, fresh] = visits.try_emplace(at.key(), route.arcs.size());
    if (!fresh) {
      if (earlier->second < route.arcs.size()) route.loop = earlier->second;
      return commentary;
    }
    note(at.node);
    auto moves = onward(at);
    std::erase_if(moves, [&](const auto& move) {
      const bool ends = move.second == Moment::stutter && onward(move.first).empty();
      if (ends) note(move.first.node);
      return ends;
    });
    if (moves.size() > 1) add_part(at, commentary);
    if (moves.size() != 1) return commentary;
    at = moves.front().first;
    if (moves.front().second != Moment::stutter) route.arcs.push_back({moves.front().second, at.state});
  }
}

void Game::add_part(Position from, Commentary& commentary) const {
  constexpr std::size_t most_shown = 40;
  std::vector<std::pair<StateId, Arc>> steps;
  HashSet<std::pair<StateId, std::uint64_t>> counted;
  HashSet<std::uint64_t> seen{from.key()};
  std::vector<Position> queue{from};
  for (std::size_t done = 0; done < queue.size(); ++done) {
    listing_.budget.spend(16);
    for (const auto& [next, label] : onward(queue[done])) {
      const Arc arc{label, next.state};
      if (label != Moment::stutter && counted.emplace(queue[done].state, arc.rank()).second &&
          steps.size() < most_shown)
        steps.emplace_back(queue[done].state, arc);
      if (seen.insert(next.key()).second) queue.push_back(next);
    }
  }
  commentary.part_size = counted.size();
  if (!steps.empty()) commentary.part = listing_.excerpt({from.state}, steps);
}

}  // namespace quia::enumerated
