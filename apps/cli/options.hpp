#pragma once

#include "quia/model.hpp"

namespace quia::cli {

struct Options {
  enum class Command : std::uint8_t { Check, States, Draw, Simulate, Replay, Convert };

  Command command = Command::Check;
  std::string model;
  LoadOptions load;
  Questions questions;
  bool json = false;
  bool full = false;
  /// Where a picture or a trace goes.
  std::string output;
  /// A saved trace to read.
  std::string trace;

  SetOptions sets;
  bool list = false;

  GraphOptions graph;
  std::optional<std::size_t> tree;
  bool influences = false;
  bool alone = false;

  std::size_t steps = 10;
  std::optional<std::uint64_t> seed;
  std::string constraint;
  bool interactive = false;
};

/// Returns nothing if it has printed the help or the version. Throws Error.
std::optional<Options> parse_options(int argc, const char* const* argv);

}  // namespace quia::cli
