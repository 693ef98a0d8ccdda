#pragma once

#include "logic/patterns/observer.hpp"
#include "model/timed/query.hpp"
#include "model/timed/run.hpp"

namespace quia::timed {

/// A copy of a network with a last process that joins every move, and what to seek in it. Any run that one of the
/// queries finds violates the requirement. `slots` are terms of the network.
struct Watched {
  Watched(Network original, const patterns::Requirement& requirement, const std::vector<TermId>& slots);

  /// The state of a found run, counting from 0, in which the observer started its clock.
  [[nodiscard]] std::size_t window_start(const Run& run) const;

  Network network;
  std::vector<Query> queries;

 private:
  Address add_cell(Cell cell);
  void add_flags(const patterns::Requirement& requirement, Process& process);
  void add_observer(const patterns::Observer& observer, Process& process);
  TermId all_of(const patterns::Literals& literals);

  std::vector<TermId> slots_;
};

}  // namespace quia::timed
