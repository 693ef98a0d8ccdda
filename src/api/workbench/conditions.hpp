#pragma once

#include "api/state.hpp"

namespace quia::workbench {

/// The simplest things that can be said of a variable, a process or a graph's labels, in the model's language.
struct Conditions {
  std::string name;
  std::string description;
  std::vector<std::string> texts;
};

/// Read off the declarations, with no search. A large type gives only its first values.
std::vector<Conditions> conditions_of(Model::State& state);

}  // namespace quia::workbench
