#pragma once

#include <map>

#include "quia/model.hpp"

/// Sets of states as values, and component graphs that are made of them.
namespace quia {

/// Some of the reachable states of an untimed model. A set never changes, is cheap to copy, and may outlive its model.
///
/// A call on a set is a call on its model: it runs under the model's limits, throws as the model's calls do, and must
/// not overlap with another. Only copying and destroying may be done from any thread.
class States {
 public:
  /// Where a listing has got to. It starts empty.
  using Bookmark = std::vector<std::uint32_t>;

  static States reachable(Model& model);
  static States initial(Model& model);
  static States dead_ends(Model& model);
  /// The states of all terminal components, dead ends included.
  static States attractors(Model& model);
  /// Where a formula of CTL or the mu-calculus, or a branching sentence, holds.
  static States where(Model& model, const std::string& formula);

  /// These throw Error for sets of different models. The complement is taken among the reachable states.
  States operator&(const States& other) const;
  States operator|(const States& other) const;
  States operator-(const States& other) const;
  States operator~() const;
  bool operator==(const States& other) const;

  /// One step away. A dead end has no successor.
  [[nodiscard]] States successors() const;
  [[nodiscard]] States predecessors() const;
  /// Any number of steps away, none included.
  [[nodiscard]] States future() const;
  [[nodiscard]] States past() const;
  /// Those of its states that lie on or between cycles inside it.
  [[nodiscard]] States hull() const;

  [[nodiscard]] bool empty() const;
  [[nodiscard]] std::string count() const;
  /// As a condition, if it has a short one that is soon found. `over` chooses variables; empty for all.
  [[nodiscard]] StateSet describe(const std::vector<std::string>& over = {}) const;
  /// At most `most` rows, with no row twice. With a bookmark, they follow those that it was last used for.
  [[nodiscard]] StateTable table(std::size_t most, const std::vector<std::string>& over = {},
                                 Bookmark* bookmark = nullptr) const;

  /// The set as numbers, for a model that is loaded from the same text with the same options by the same version.
  [[nodiscard]] std::vector<std::uint32_t> pack() const;
  /// Throws Error unless the numbers stand for reachable states of this model.
  static States unpack(Model& model, const std::vector<std::uint32_t>& packed);

 private:
  friend struct Components;
  friend struct Model::Sets;
  struct Held;
  using Sets = Model::Sets;
  explicit States(std::shared_ptr<const Held> held) : held_(std::move(held)) {}
  static Sets& sets_of(Model& model);
  [[nodiscard]] Sets& sets() const;

  std::shared_ptr<const Held> held_;
};

/// A partition of the reachable states of a model with variables. Each step gives a new one, in which a component
/// keeps its number if its states are the same.
struct Components {
  States reachable;
  std::map<std::size_t, States> parts;
  /// What it has been split by, each with its name.
  std::vector<std::pair<std::string, States>> formulas;
  std::size_t next_number = 1;

  /// All states in component 1.
  static Components whole(Model& model);

  /// Splits or merges.
  [[nodiscard]] Components after(const Cut& cut) const;
  /// Splits the chosen components, or all if none is chosen, by a set. It replaces an earlier one of that name.
  [[nodiscard]] Components split(const std::string& name, const States& by,
                                 const std::vector<std::size_t>& chosen = {}) const;
  /// `over` chooses the variables that describe a component; empty for all.
  [[nodiscard]] ComponentGraph graph(const std::vector<std::string>& over = {}) const;
};

}  // namespace quia
