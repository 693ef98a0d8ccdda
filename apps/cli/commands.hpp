#pragma once

#include "console.hpp"
#include "options.hpp"

namespace quia::cli {

/// Runs any command but `serve` and `batch`. These all throw Error, and Stopped.
Status run_command(Options options);

Status why(Model& model, Options& options, Console& console);
Status draw(Model& model, Options& options, Console& console);

}  // namespace quia::cli
