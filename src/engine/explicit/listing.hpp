#pragma once

#include <memory>

#include "base/graph.hpp"
#include "model/answer.hpp"
#include "model/system.hpp"

namespace quia::enumerated {

/// An event, with the inputs that it read and the choices that it made.
struct Label {
  std::uint32_t event;
  std::string name;
  /// Whether it meets each of the scope's observed conditions.
  std::vector<bool> observed;
};

/// Which states to list.
struct Scope {
  static constexpr StateId most_ever = 10'000'000;

  /// Empty for all.
  EventSet events;
  /// Instead of the initial states.
  const Moment* start = nullptr;
  /// Past this many, states are left open.
  StateId most_states = most_ever;
  /// Conditions on steps, which labels must tell apart.
  std::vector<Expr> observed;

  [[nodiscard]] bool allows(std::size_t event) const { return events.empty() || events[event]; }
};

/// The states of any model, listed one by one.
class Listing {
 public:
  virtual ~Listing() = default;

  const System& system;
  Budget& budget;
  std::shared_ptr<const Graph> graph;
  std::vector<Label> labels;
  std::vector<StateId> initial;
  /// The states from this one on were found, but not their steps.
  StateId first_open = no_state;
  /// Those that its states give values to.
  std::vector<VariableId> variables;

  /// The atom speaks of the state alone.
  [[nodiscard]] virtual BitSet satisfying(Expr atom) const = 0;
  [[nodiscard]] virtual Valuation values(StateId state) const = 0;
  /// The state of a moment, or no_state.
  [[nodiscard]] virtual StateId find(const Moment& moment) const = 0;
  /// The route starts in an initial state, unless it continues from a moment. Its labels may be Moment::stutter.
  [[nodiscard]] virtual Run run_along(const Route& route, const Moment* first) const = 0;

  /// Throws LimitReached if some states are open.
  void require_whole() const;
  /// For each label, whether its event is in the set.
  [[nodiscard]] std::vector<bool> labels_of(const EventSet& events) const;
  [[nodiscard]] Excerpt excerpt(const std::vector<StateId>& roots,
                                const std::vector<std::pair<StateId, Arc>>& steps) const;

 protected:
  Listing(const System& listed, Budget& allowed) : system(listed), budget(allowed) {}
};

/// Of a system that has transitions.
std::unique_ptr<Listing> list_graph(const System& system, const Scope& scope, Budget& budget);

}  // namespace quia::enumerated
