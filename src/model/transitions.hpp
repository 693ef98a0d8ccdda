#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/graph.hpp"
#include "logic/formula.hpp"

namespace quia {

/// The steps of a model that has bare states instead of variables. An arc's label is one of the system's events.
class Transitions {
 public:
  virtual ~Transitions() = default;

  /// The initial state: of the process with this name, or of the model if the name is empty. Throws InputError.
  virtual StateId start(const std::string& process) = 0;
  /// Sorted, and valid until the next call. Throws LimitReached.
  virtual std::span<const Arc> moves(StateId state) = 0;
  /// A state's number in the file, or its name.
  [[nodiscard]] virtual std::string name(StateId state) const = 0;
  [[nodiscard]] virtual std::optional<StateId> find(const std::string& /*name*/) const { return std::nullopt; }
  /// All the steps, if they are already listed.
  [[nodiscard]] virtual const Graph* whole() const { return nullptr; }
  /// A number for each event. From this state on, events with different numbers never affect each other.
  /// Empty if that is not known.
  virtual std::vector<std::uint32_t> independent_parts(StateId /*state*/) { return {}; }
};

/// A graph, as a file gives it.
class StoredGraph : public Transitions {
 public:
  Graph graph;
  StateId initial = 0;
  /// The file's own numbers, where they are not the states'; or else its names, where it has no numbers.
  std::vector<std::uint64_t> numbers;
  std::vector<std::string> names;

  StateId start(const std::string& process) override {
    if (!process.empty()) throw InputError({}, "only a CCS model has processes to choose from");
    return initial;
  }
  std::span<const Arc> moves(StateId state) override { return graph.out(state); }
  [[nodiscard]] std::string name(StateId state) const override {
    return names.empty() ? std::to_string(numbers.empty() ? state : numbers[state]) : names[state];
  }
  [[nodiscard]] std::optional<StateId> find(const std::string& wanted) const override {
    for (StateId state = 0; state < graph.size(); ++state) {
      if (name(state) == wanted) return state;
    }
    return std::nullopt;
  }
  [[nodiscard]] const Graph* whole() const override { return &graph; }
};

}  // namespace quia
