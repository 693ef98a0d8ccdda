#pragma once

#include <map>

#include "engine/fixpoint/ctl.hpp"
#include "engine/symbolic/space.hpp"
#include "quia/model.hpp"

namespace quia {

/// Gives the formula for a text that stands for a set of states. Throws InputError.
using ReadSet = std::function<const Formula*(const std::string&)>;

/// The reachable states, cut up step by step as in ecco (Pommereau, Thomas and Gaucherel, PNSE 2022).
/// A step may throw InputError, and then leaves it half done.
struct Partition {
  std::map<std::size_t, dd::Bdd> parts;
  std::vector<std::pair<std::string, dd::Bdd>> formulas;
  std::size_t next_number = 1;

  Partition() = default;
  /// The whole universe, in one part.
  explicit Partition(const symbolic::Space& space);

  void apply(const Cut& cut, fixpoint::Ctl<symbolic::Space>& ctl, const ReadSet& read);
  /// If no part is chosen, all are.
  void split(const std::string& name, const dd::Bdd& states, const std::vector<std::size_t>& chosen,
             fixpoint::Ctl<symbolic::Space>& ctl);
};

ComponentGraph component_graph(const Partition& partition, symbolic::Space& space, const std::vector<VariableId>& over);

}  // namespace quia
