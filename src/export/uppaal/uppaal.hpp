#pragma once

#include "model/property.hpp"
#include "model/system.hpp"
#include "model/timed/blueprint.hpp"
#include "model/timed/network.hpp"
#include "quia/automata.hpp"

namespace quia::uppaal {

/// A timed model, and what only its reader knows. The two functions are those of `Reading`.
struct Original {
  timed::Network& network;
  const System& system;
  const std::vector<TimedAutomaton>& automata;
  std::function<std::optional<std::string>(std::string_view text, bool is_global)> strictly_spelt;
  std::function<timed::Blueprint(bool gets_monitors, const std::vector<std::uint32_t>& watched)> blueprint;
};

struct Files {
  std::string model;
  std::string queries;
};

/// The model with whatever its properties need, and queries that all hold exactly if the properties do.
/// Throws InputError if the technique does not suit one, or at what UPPAAL cannot say.
Files write(const Original& original, const std::vector<Property>& properties, std::string_view technique);

}  // namespace quia::uppaal
