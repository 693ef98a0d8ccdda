#pragma once

#include "engine/engine.hpp"
#include "engine/symbolic/space.hpp"
#include "quia/model.hpp"

namespace quia {

/// Answers questions about sets of reachable states. Each call fills in a part of the report, and may throw what the
/// budget throws.
class Census {
 public:
  /// Throws InputError if the options name a variable that the model lacks.
  static std::unique_ptr<Census> make(Engine& engine, const SetOptions& options);
  virtual ~Census() = default;

  virtual void count(StatesReport& report) = 0;
  virtual void select(const Formula& ctl, StatesReport::Selection& selection) = 0;
  virtual void find_attractors(StatesReport& report) = 0;
};

/// With a bounded effort. If that is not enough, the description is not exact.
StateSet described_briefly(const symbolic::Space& space, const dd::Bdd& states, const std::vector<VariableId>& over);

/// Leaves an error in the property, unless it stands for a set of states.
void require_set(Property& property);

/// The variables with these names; an array or an instance stands for all that it holds. Throws InputError.
std::vector<VariableId> variables_named(const std::vector<std::string>& names, const Encoding& encoding);

}  // namespace quia
