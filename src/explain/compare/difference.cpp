#include "explain/compare/difference.hpp"

#include <fmt/format.h>

#include <map>

#include "base/sequences.hpp"

namespace quia {
namespace {

/// Two systems side by side in one graph, with their formulas.
class Comparison {
 public:
  Comparison(const Lts& first, const Lts& second, bool weak, Budget& budget) : weak_(weak), budget_(budget) {
    HashMap<std::string, LabelId> numbers{{"tau", 0}};
    for (const Lts* lts : {&first, &second}) {
      std::vector<LabelId> own;
      for (const std::string& name : lts->labels) {
        own.push_back(weak && own.size() == lts->silent ? 0 : numbers.try_emplace(name, numbers.size()).first->second);
        if (own.back() == labels_.size()) labels_.push_back(name);
      }
      const StateId offset = starts_[lts == &first ? 0 : 1] = graph_.size();
      for (StateId state = 0; state < lts->graph.size(); ++state, graph_.end_state()) {
        for (const Arc arc : lts->graph.out(state)) graph_.add({own[arc.label], offset + arc.state});
      }
    }
    if (!weak) return;
    WeakSteps steps = weak_steps(graph_, 0, budget);
    graph_ = std::move(steps.graph);
    starts_ = {steps.images[starts_[0]], steps.images[starts_[1]]};
  }

  std::optional<Difference> difference(Likeness likeness) {
    const Bisimulation bisimulation(graph_, budget_);
    std::vector<StateId> classes = bisimulation.classes();
    if (classes[starts_[0]] == classes[starts_[1]]) return std::nullopt;
    if (likeness.kind == Likeness::Kind::Bisimulation)
      return Difference{parting(bisimulation, starts_[0], starts_[1]), true};
    graph_ = quotient(graph_, classes, budget_);
    for (const bool of_first : {true, false}) {
      const StateId leader = classes[starts_[of_first ? 0 : 1]];
      const StateId follower = classes[starts_[of_first ? 1 : 0]];
      const std::string formula =
          likeness.kind == Likeness::Kind::Traces ? missing_trace(leader, follower) : unmatched(leader, follower);
      if (!formula.empty()) return Difference{formula, of_first};
      if (likeness.one_way) break;
    }
    return std::nullopt;
  }

 private:
  /// A diamond over the conjunction of the parts, or a box over their disjunction.
  std::string modality(bool box, LabelId label, std::vector<std::string> parts) {
    const std::string& name = labels_[label];
    const auto is_plain = [](char byte) {
      return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_' || byte == '\'';
    };
    const bool bare = !name.empty() && std::ranges::all_of(name, is_plain) && name != "true" && name != "false" &&
                      name != "not" && std::isupper(static_cast<unsigned char>(name.front())) == 0;
    sort_unique(parts);
    std::string body = fmt::to_string(fmt::join(parts, box ? " or " : " and "));
    if (parts.size() != 1) body = !parts.empty() ? "(" + body + ")" : box ? "ff" : "tt";
    budget_.spend(body.size());
    const std::size_t count = weak_ ? 2 : 1;
    return std::string(count, box ? '[' : '<') + (bare ? name : '"' + name + '"') +
           std::string(count, box ? ']' : '>') + body;
  }

  /// A formula of the least depth that holds in `a` and not in `b` (after Cleaveland, CAV 1990).
  std::string parting(const Bisimulation& bisimulation, StateId a, StateId b) {
    const std::uint32_t rounds = bisimulation.rounds_to_part(a, b);
    return memoized(formulas_, {bisimulation.class_after(rounds, a), bisimulation.class_after(rounds, b)}, [&] {
      const auto kind_of = [&](Arc arc) { return bisimulation.class_after(rounds - 1, arc.state); };
      // Of the moves that cannot be answered, take the one with the fewest kinds of answer.
      std::optional<std::tuple<std::size_t, bool, Arc>> best;
      std::map<StateId, StateId> answers;
      for (const bool box : {false, true}) {
        for (const Arc move : graph_.out(box ? b : a)) {
          std::map<StateId, StateId> kinds;
          for (const Arc answer : graph_.out(box ? a : b, move.label)) kinds.emplace(kind_of(answer), answer.state);
          budget_.spend(8 * kinds.size());
          if (kinds.contains(kind_of(move)) || (best && std::get<0>(*best) <= kinds.size())) continue;
          best = {kinds.size(), box, move};
          answers = std::move(kinds);
        }
      }
      const auto [size, box, move] = best.value();
      std::vector<std::string> parts;
      for (const auto& [kind, state] : answers)
        parts.push_back(box ? parting(bisimulation, state, move.state) : parting(bisimulation, move.state, state));
      return modality(box, move.label, std::move(parts));
    });
  }

  /// A shortest trace of the leader that the follower lacks, by the subset construction on the follower.
  std::string missing_trace(StateId leader, StateId follower) {
    Sequences seen;
    seen.add(std::array{leader, follower});
    std::vector<Arc> parents(1);
    for (StateId done = 0; done < seen.size(); ++done) {
      const std::vector<StateId> now = seen.copy(done);
      for (const Arc move : graph_.out(now.front())) {
        std::vector<StateId> next;
        for (std::size_t i = 1; i < now.size(); ++i)
          std::ranges::transform(graph_.out(now[i], move.label), std::back_inserter(next), &Arc::state);
        budget_.spend(16 + 4 * next.size());
        if (next.empty()) {
          std::string formula = modality(false, move.label, {});
          for (StateId at = done; at != 0; at = parents[at].state)
            formula = modality(false, parents[at].label, {formula});
          return formula;
        }
        sort_unique(next);
        if ((weak_ && move.label == 0) || std::ranges::binary_search(next, move.state)) continue;
        next.insert(next.begin(), move.state);
        if (seen.add(next).second) parents.push_back({move.label, done});
      }
    }
    return {};
  }

  /// Why the follower cannot simulate the leader. A pair is lost once some move has only lost answers.
  std::string unmatched(StateId leader, StateId follower) {
    Sequences pairs;
    pairs.add(std::array{leader, follower});
    Graph game;  // an arc's label is the number of the leader's move
    for (; game.size() < pairs.size(); game.end_state()) {
      const std::vector<StateId> pair = pairs.copy(game.size());
      for (LabelId move = 0; move < graph_.out(pair[0]).size() && pair[0] != pair[1]; ++move) {
        const Arc arc = graph_.out(pair[0])[move];
        for (const Arc answer : graph_.out(pair[1], arc.label))
          game.add({move, pairs.add(std::array{arc.state, answer.state}).first});
        budget_.spend(16);
      }
    }
    std::vector<LabelId> winning(game.size(), no_state);
    std::vector<StateId> lost;
    const auto review = [&](StateId pair, LabelId move) {
      budget_.spend(8);
      const auto is_lost = [&](Arc answer) { return winning[answer.state] != no_state; };
      if (winning[pair] == no_state && std::ranges::all_of(game.out(pair, move), is_lost))
        winning[lost.emplace_back(pair)] = move;
    };
    for (StateId pair = 0; pair < game.size(); ++pair) {
      for (LabelId move = 0; move < graph_.out(pairs[pair][0]).size() && pairs[pair][0] != pairs[pair][1]; ++move)
        review(pair, move);
    }
    for (std::size_t done = 0; done < lost.size(); ++done) {
      for (const Arc arc : game.in(lost[done], budget_)) review(arc.state, arc.label);
    }
    const std::function<std::string(StateId)> reason = [&](StateId pair) {
      return memoized(formulas_, {pairs[pair][0], pairs[pair][1]}, [&] {
        std::vector<std::string> parts;
        for (const Arc answer : game.out(pair, winning[pair])) parts.push_back(reason(answer.state));
        return modality(false, graph_.out(pairs[pair][0])[winning[pair]].label, std::move(parts));
      });
    };
    return winning[0] == no_state ? "" : reason(0);
  }

  bool weak_;
  Budget& budget_;
  Graph graph_;
  std::vector<std::string> labels_{"tau"};
  std::array<StateId, 2> starts_{};
  HashMap<std::pair<StateId, StateId>, std::string> formulas_;
};

}  // namespace

std::optional<Difference> difference(const Lts& first, const Lts& second, Likeness likeness, Budget& budget) {
  return Comparison(first, second, likeness.weak, budget).difference(likeness);
}

}  // namespace quia
