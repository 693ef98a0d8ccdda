#pragma once

/// How a cause is told, in text and in pictures alike.

#include "quia/causes.hpp"

namespace quia::stories {

/// An event's name, and which occurrence of it this is if there are several.
std::string occurrence(const Cause& cause, std::size_t place);
/// The places that are shown: all of a short story or in full, and otherwise those that matter.
std::vector<std::size_t> shown(const Cause& cause, bool full);
/// The order among some places, without the pairs that follow from others.
std::vector<std::pair<std::size_t, std::size_t>> order_among(const Cause& cause,
                                                             const std::vector<std::size_t>& places);
/// Those that prevent the effect, or else those that undo it, in words.
std::vector<std::string> exceptions(const Cause& cause, bool undoing);

/// Causes that differ only in what is folded away are told once.
struct Family {
  std::vector<std::size_t> members;
  /// Such as "Cause 2: 5 events, in 20 orders".
  std::string heading;
};

std::vector<Family> families(const std::vector<Cause>& causes, bool full);

}  // namespace quia::stories
