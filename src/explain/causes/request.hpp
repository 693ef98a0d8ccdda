#pragma once

#include "model/system.hpp"
#include "quia/model.hpp"

namespace quia::causes {

/// It occurs when one of its events does; or, if it has none, in any state or step that meets its condition.
struct Fault {
  std::string name;
  EventSet events;
  Expr condition;
};

struct Request : WhyOptions {
  /// `read` gives the condition for a fault that names no event. Throws InputError.
  Request(const WhyOptions& options, System& system, const std::function<Expr(const std::string&)>& read);

  /// Where the states listed are not the model's own: the trace along a route through them.
  std::function<Trace(const Route&)> tell;
  std::vector<Fault> resolved;
  /// The conditions of those faults that have one: all, and those that read an input.
  std::vector<Expr> conditions;
  std::vector<Expr> step_conditions;
};

}  // namespace quia::causes
