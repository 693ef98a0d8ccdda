#pragma once

#include <map>

#include "engine/timed/store.hpp"

namespace quia::timed {

/// Symbolic states with their arcs. Two are one only if each simulates the other, so that every cycle stands for an
/// infinite run. Closing one by inclusion would not be sound (Laarman et al., CAV 2013).
class ZoneGraph {
 public:
  /// What a search wants to know of an arc.
  using Marks = std::uint64_t;
  /// With `is_leg`, the stepper has just arrived there.
  using Emit = std::function<void(const Symbolic&, Marks, bool is_leg)>;
  /// Is called with the state loaded, and gives the same successors each time.
  using Successors = std::function<void(const Symbolic&, const Emit&)>;

  /// A Stumble at a node.
  struct Mishap : Stumble {
    StateId node;
  };

  ZoneGraph(Stepper& stepper, zone::Width width, Budget& budget, Successors successors)
      : stepper_(stepper), judge_(zone::Workbench::make(width)), budget_(budget), successors_(std::move(successors)) {}

  /// Returns no_state if a node that is settled simulates it.
  StateId add(const Symbolic& state);
  /// Adds the states in which the network starts, and gives the path to each.
  std::map<StateId, Path> add_starts(const std::vector<std::vector<std::int32_t>>& starts);
  /// Nothing of interest can be reached from there.
  void settle(StateId node) { infos_[node].settled = true; }
  [[nodiscard]] bool is_settled(StateId node) const { return infos_[node].settled; }
  struct Arcs {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
  };
  /// Finds the node's arcs, unless they are known. Throws Mishap.
  Arcs expand(StateId node);
  [[nodiscard]] Arc arc(std::uint32_t index) const { return arcs_[index]; }
  [[nodiscard]] Marks marks(LabelId label) const { return Marks{labels_[label][1]} << 32 | labels_[label][2]; }
  [[nodiscard]] StateId size() const { return static_cast<StateId>(infos_.size()); }
  /// Leaves it in the stepper.
  const Symbolic& load(StateId node);

  /// As far as it is known.
  [[nodiscard]] Graph graph() const;
  /// Adds the legs along a route to a path that ends at its start. If an arc is no leg, it stops and returns its place.
  std::optional<std::size_t> extend(Path& path, const Route& route);

 private:
  struct Info {
    Arcs arcs;
    bool expanded = false;
    bool settled = false;
  };

  Stepper& stepper_;
  std::unique_ptr<zone::Workbench> judge_;
  Budget& budget_;
  Successors successors_;
  Store store_;
  Growing<Info> infos_;
  Growing<Arc> arcs_;
  /// Which successor it is, and the marks.
  Sequences labels_;
  Kept loaded_;
};

}  // namespace quia::timed
