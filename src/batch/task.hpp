#pragma once

#include "quia/batch.hpp"

namespace quia::batch {

using Check = StudyReport::Check;

/// One check of a study: all that another process needs to run it.
struct Task {
  std::string model;
  Questions questions;
  LoadOptions load;
  /// Names its results. It stands for what is asked, but not for the limits or for what the files hold.
  std::string key;
};

/// The tasks of a study, each once. Adds a pending check for each to the report. Throws Error.
std::vector<Task> tasks_of(const Study& study, StudyReport& report);

}  // namespace quia::batch
