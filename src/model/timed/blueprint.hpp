#pragma once

#include <string>
#include <vector>

namespace quia::timed {

/// A network in its author's own words, for whoever must add to them.
struct Blueprint {
  /// An UPPAAL document.
  std::string xml;
  /// What starts no name of the model's.
  std::string prefix;
  /// For each process that was asked about, a condition that tells it from the others of its template, within that
  /// template. It is empty if there are no others.
  std::vector<std::string> identities;
};

}  // namespace quia::timed
