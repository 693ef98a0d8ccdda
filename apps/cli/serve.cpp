#include "options.hpp"

namespace quia::cli {

std::function<Status()> add_serve(CLI::App& /*app*/) {
  return []() -> Status { throw Error({.message = "this command is not built yet"}); };
}

}  // namespace quia::cli
