#include "explain/component_graph.hpp"

#include <fmt/core.h>

#include "engine/fixpoint/components.hpp"
#include "engine/symbolic/description.hpp"
#include "explain/narration.hpp"
#include "explain/sets.hpp"
#include "explain/traces.hpp"

namespace quia {
namespace {

using dd::Bdd;
using Sets = fixpoint::Ctl<symbolic::Space>;

constexpr std::size_t most_components = 500;

class Splitter {
 public:
  Splitter(Partition& partition, Sets& ctl)
      : ctl_(ctl),
        space_(ctl.space()),
        dead_(space_.dead_ends()),
        parts_(partition.parts),
        next_number_(partition.next_number),
        formulas_(partition.formulas) {}

  void apply(const Cut& cut, const ReadSet& read) {
    require_parts(cut.components);
    cut.by.empty() ? merge(cut.components) : split(cut.components, cutter_for(cut.by, read));
  }

  void split_by(const std::string& name, const Bdd& states, const std::vector<std::size_t>& chosen) {
    require_parts(chosen);
    split(chosen, noted(name, states));
  }

 private:
  /// Gives the sets to cut a component by, one after another.
  using Cutter = std::function<std::vector<Bdd>(const Bdd& component)>;

  [[noreturn]] static void refuse_size() {
    throw InputError({}, fmt::format("this makes more than {} components", most_components),
                     "split by formulas first, and then only chosen components, as in `3: SCC`");
  }

  void require_parts(const std::vector<std::size_t>& numbers) const {
    for (const std::size_t number : numbers) {
      if (!parts_.contains(number))
        throw InputError({}, fmt::format("there is no component {}", number),
                         "run the steps before this one to see the numbers");
    }
  }

  static Cutter fixed(const std::vector<Bdd>& sets) {
    return [sets](const Bdd&) { return sets; };
  }

  /// The graph will say how much of each component lies in this set.
  Cutter noted(const std::string& name, const Bdd& states) {
    const auto earlier = std::ranges::find(formulas_, name, &std::pair<std::string, Bdd>::first);
    (earlier == formulas_.end() ? formulas_.emplace_back() : *earlier) = {name, states};
    return fixed({states});
  }

  Cutter cutter_for(const std::string& by, const ReadSet& read) {
    const Bdd& all = space_.universe();
    if (by == "INIT") return fixed({space_.initial()});
    if (by == "DEAD") return fixed({dead_});
    if (by == "ATTRACTORS") return fixed({space_.descendants(representatives(), all)});
    if (by == "BASINS") return fixed(basins());
    if (by == "HULL") return [this](const Bdd& part) { return std::vector{fixpoint::hull(space_, part, dead_)}; };
    if (by == "SCC")
      return [this](const Bdd& part) { return fixpoint::cyclic_components(space_, part, dead_, most_components + 1); };
    if (by == "ENTRY") return [&](const Bdd& part) { return std::vector{space_.successors(all - part)}; };
    if (by == "EXIT") return [&](const Bdd& part) { return std::vector{space_.predecessors(all - part)}; };
    if (by.starts_with("BASIN(")) {
      // ecco's basin: the ancestors that lie on no cycle and between none, and cannot leave that set.
      const Bdd past = space_.ancestors(ctl_.where(*read(by.substr(by.find('(')))), all);
      const Bdd acyclic = past - fixpoint::hull(space_, past, dead_);
      return fixed({acyclic - space_.ancestors(all - acyclic, all)});
    }
    return noted(by, ctl_.where(*read(by)));
  }

  Bdd representatives() { return fixpoint::attractor_representatives(space_, space_.universe(), space_.bit_sets()); }

  std::vector<Bdd> basins() {
    Bdd rest = representatives();
    if (space_.count(rest) > static_cast<std::int64_t>(most_components)) refuse_size();
    std::vector<Bdd> found;
    while (!rest.empty()) {
      found.push_back(space_.ancestors(space_.pick(rest, space_.none()), space_.universe()));
      rest -= found.back();
    }
    return found;
  }

  void split(const std::vector<std::size_t>& numbers, const Cutter& cutter) {
    std::vector<std::size_t> chosen = numbers;
    for (const auto& [number, states] : parts_) {
      if (numbers.empty()) chosen.push_back(number);
    }
    for (const std::size_t number : chosen) split_one(number, cutter);
  }

  void split_one(std::size_t number, const Cutter& cutter) {
    if (!parts_.contains(number)) return;
    std::vector<Bdd> pieces{parts_[number]};
    for (const Bdd& set : cutter(parts_[number])) {
      for (const Bdd& piece : std::exchange(pieces, {})) {
        for (const Bdd& half : {piece & set, piece - set}) {
          if (!half.empty()) pieces.push_back(half);
        }
      }
      if (parts_.size() + pieces.size() - 1 > most_components) refuse_size();
    }
    if (pieces.size() == 1) return;
    parts_.erase(number);
    for (Bdd& piece : pieces) parts_[next_number_++] = std::move(piece);
  }

  void merge(const std::vector<std::size_t>& numbers) {
    Bdd all = space_.none();
    for (const std::size_t number : numbers) all |= parts_[number];
    if (numbers.empty() || all == parts_[numbers.front()]) return;
    for (const std::size_t number : numbers) parts_.erase(number);
    parts_[next_number_++] = all;
  }

  Sets& ctl_;
  symbolic::Space& space_;
  Bdd dead_;
  std::map<std::size_t, Bdd>& parts_;
  std::size_t& next_number_;
  std::vector<std::pair<std::string, Bdd>>& formulas_;
};

ComponentGraph::Node node_of(const Partition& partition, std::size_t number, symbolic::Space& space,
                             const std::vector<VariableId>& over) {
  const Bdd& states = partition.parts.at(number);
  const System& system = space.diagrams().encoding().system();
  const std::string constants =
      state_set_of(system, {.common = symbolic::constants_in(space, states, over), .count = 1}).description;
  const Bdd one = space.pick(states, space.none());
  ComponentGraph::Node result{number, described_briefly(space, states, over), constants == "TRUE" ? "" : constants,
                              states.intersects(space.initial()), states.intersects(space.dead_ends())};
  result.is_cycle = one != states && !result.has_dead && space.ancestors(one, states) == states &&
                    space.descendants(one, states) == states;
  for (const auto& [text, set] : partition.formulas) {
    using Extent = ComponentGraph::Extent;
    result.satisfies.push_back(!states.intersects(set)   ? Extent::None
                               : states.intersects(~set) ? Extent::Some
                                                         : Extent::All);
  }
  return result;
}

}  // namespace

Partition::Partition(const symbolic::Space& space) {
  if (!space.universe().empty()) parts[next_number++] = space.universe();
}

void Partition::apply(const Cut& cut, Sets& ctl, const ReadSet& read) { Splitter(*this, ctl).apply(cut, read); }

void Partition::split(const std::string& name, const Bdd& states, const std::vector<std::size_t>& chosen, Sets& ctl) {
  Splitter(*this, ctl).split_by(name, states, chosen);
}

ComponentGraph component_graph(const Partition& partition, symbolic::Space& space,
                               const std::vector<VariableId>& over) {
  const System& system = space.diagrams().encoding().system();
  ComponentGraph result;
  for (const auto& [text, states] : partition.formulas) result.formulas.push_back(text);
  for (const auto& [number, states] : partition.parts) result.nodes.push_back(node_of(partition, number, space, over));
  std::map<std::pair<std::size_t, std::size_t>, Bdd> arrivals;
  for (const auto& [from, states] : partition.parts) {
    std::map<std::size_t, ComponentGraph::Edge> edges;
    for (std::size_t event = 0; event < system.events.size(); ++event) {
      const Bdd outside = space.successors_by(event, states) - states;
      for (const auto& [to, targets] : partition.parts) {
        if (!outside.intersects(targets)) continue;
        edges.try_emplace(to, ComponentGraph::Edge{from, to}).first->second.events.push_back(step_by(system, event));
        arrivals.try_emplace({from, to}, space.none()).first->second |= outside & targets;
      }
    }
    for (auto& [to, edge] : edges) result.edges.push_back(std::move(edge));
  }
  for (const auto& [ends, entries] : arrivals) {
    const Bdd onward = space.successors(space.descendants(entries, partition.parts.at(ends.second)));
    for (const ComponentGraph::Edge& edge : result.edges) {
      if (edge.from == ends.second && !onward.intersects(partition.parts.at(edge.to)))
        result.impossible_paths.push_back({ends.first, ends.second, edge.to});
    }
  }
  return result;
}

}  // namespace quia
