#pragma once

#include <random>

#include "engine/timed/exploration.hpp"

namespace quia::timed {

/// Random walks of growing length. They find deep states of models that are too wide to search (Kiviriga, Larsen and
/// Nyman, 2021). The seed is fixed, so each run gives the same trace.
class Probe {
 public:
  Probe(const Machine& machine, zone::Width width, const std::vector<std::vector<std::int32_t>>& starts)
      : stepper_(machine, width), horizon_(machine.horizon), starts_(starts) {}

  /// Goes on for so many steps. Faults are left to the search.
  std::optional<Trail> walk(std::size_t steps, const Program::Condition& goal);

 private:
  bool step();
  bool land(std::uint32_t option, std::uint32_t options);

  Stepper stepper_;
  const Program::Condition& horizon_;
  const std::vector<std::vector<std::int32_t>>& starts_;
  std::minstd_rand dice_{1};  // NOLINT(bugprone-random-generator-seed)
  Trail trail_;
  std::size_t walks_ = 0;
  std::vector<std::uint32_t> untried_;
  Kept here_;
};

}  // namespace quia::timed
