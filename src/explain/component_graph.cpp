#include "explain/component_graph.hpp"

#include <fmt/core.h>

#include <map>

#include "engine/fixpoint/components.hpp"
#include "engine/symbolic/checker.hpp"
#include "engine/symbolic/description.hpp"
#include "explain/narration.hpp"
#include "explain/sets.hpp"
#include "explain/traces.hpp"

namespace quia {
namespace {

using dd::Bdd;

constexpr std::size_t most_components = 500;

class Partition {
 public:
  using Read = std::function<const Formula*(const std::string&)>;

  Partition(Engine& engine, const SetOptions& options, const Read& read)
      : system_(engine.encoding().system()),
        ctl_(engine.explored().ctl()),
        space_(ctl_.space()),
        read_(read),
        over_(variables_named(options.over, engine.encoding())),
        dead_(space_.dead_ends()) {
    if (!space_.universe().empty()) parts_[next_number_++] = space_.universe();
  }

  void apply(const Cut& cut) {
    std::vector<std::size_t> chosen = cut.components;
    for (const std::size_t number : chosen) {
      if (!parts_.contains(number))
        throw InputError({}, fmt::format("there is no component {}", number),
                         "run the steps before this one to see the numbers");
    }
    if (cut.by.empty()) return merge(chosen);
    for (const auto& [number, states] : parts_) {
      if (cut.components.empty()) chosen.push_back(number);
    }
    const Cutter cutter = cutter_for(cut.by);
    for (const std::size_t number : chosen) split(number, cutter);
  }

  ComponentGraph graph() {
    ComponentGraph result;
    for (const auto& [text, states] : formulas_) result.formulas.push_back(text);
    for (const auto& [number, states] : parts_) result.nodes.push_back(node(number, states));
    std::map<std::pair<std::size_t, std::size_t>, Bdd> arrivals;
    for (const auto& [from, states] : parts_) {
      std::map<std::size_t, ComponentGraph::Edge> edges;
      for (std::size_t event = 0; event < system_.events.size(); ++event) {
        const Bdd outside = space_.successors_by(event, states) - states;
        for (const auto& [to, targets] : parts_) {
          if (!outside.intersects(targets)) continue;
          edges.try_emplace(to, ComponentGraph::Edge{from, to}).first->second.events.push_back(step_by(system_, event));
          arrivals.try_emplace({from, to}, space_.none()).first->second |= outside & targets;
        }
      }
      for (auto& [to, edge] : edges) result.edges.push_back(std::move(edge));
    }
    for (const auto& [ends, entries] : arrivals) {
      const Bdd onward = space_.successors(space_.descendants(entries, parts_[ends.second]));
      for (const ComponentGraph::Edge& edge : result.edges) {
        if (edge.from == ends.second && !onward.intersects(parts_[edge.to]))
          result.impossible_paths.push_back({ends.first, ends.second, edge.to});
      }
    }
    return result;
  }

 private:
  /// Gives the sets to cut a component by, one after another.
  using Cutter = std::function<std::vector<Bdd>(const Bdd& component)>;

  [[noreturn]] static void refuse_size() {
    throw InputError({}, fmt::format("this makes more than {} components", most_components),
                     "split by formulas first, and then only chosen components, as in `3: SCC`");
  }

  Cutter cutter_for(const std::string& by) {
    const auto fixed = [](const std::vector<Bdd>& sets) { return [sets](const Bdd&) { return sets; }; };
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
      const Bdd past = space_.ancestors(ctl_.where(*read_(by.substr(by.find('(')))), all);
      const Bdd acyclic = past - fixpoint::hull(space_, past, dead_);
      return fixed({acyclic - space_.ancestors(all - acyclic, all)});
    }
    const Bdd states = ctl_.where(*read_(by));
    if (std::ranges::count(formulas_, by, &std::pair<std::string, Bdd>::first) == 0) formulas_.emplace_back(by, states);
    return fixed({states});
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

  void split(std::size_t number, const Cutter& cutter) {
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

  ComponentGraph::Node node(std::size_t number, const Bdd& states) {
    constexpr Budget::Work describing = 1 << 21;
    Description description{.exact = false, .count = space_.count(states)};
    space_.budget().attempt(describing, [&] { description = symbolic::describe(space_, states, over_); });
    const std::string constants =
        state_set_of(system_, {.common = symbolic::constants_in(space_, states, over_), .count = 1}).description;
    const Bdd one = space_.pick(states, space_.none());
    ComponentGraph::Node result{number, state_set_of(system_, description), constants == "TRUE" ? "" : constants,
                                states.intersects(space_.initial()), states.intersects(dead_)};
    result.is_cycle = one != states && !result.has_dead && space_.ancestors(one, states) == states &&
                      space_.descendants(one, states) == states;
    for (const auto& [text, set] : formulas_) {
      using Extent = ComponentGraph::Extent;
      result.satisfies.push_back(!states.intersects(set)   ? Extent::None
                                 : states.intersects(~set) ? Extent::Some
                                                           : Extent::All);
    }
    return result;
  }

  const System& system_;
  fixpoint::Ctl<symbolic::Space>& ctl_;
  symbolic::Space& space_;
  const Read& read_;
  std::vector<VariableId> over_;
  Bdd dead_;
  std::map<std::size_t, Bdd> parts_;
  std::size_t next_number_ = 1;
  std::vector<std::pair<std::string, Bdd>> formulas_;
};

}  // namespace

ComponentGraph component_graph(Engine& engine, const SetOptions& options,
                               const std::function<const Formula*(const std::string&)>& read) {
  Partition partition(engine, options, read);
  for (const Cut& cut : options.cuts) partition.apply(cut);
  return partition.graph();
}

}  // namespace quia
