#pragma once

#include "quia/model.hpp"
#include "quia/suggest.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Validator;
}  // namespace CLI

namespace quia::cli {

struct Options {
  enum class Command : std::uint8_t {
    Check,
    States,
    Draw,
    Simulate,
    Replay,
    Convert,
    Why,
    Compare,
    Suggest,
    Patterns,
    Serve,
    Batch
  };

  /// Set for a command that keeps its own options.
  std::function<Status()> run;

  std::string model;
  LoadOptions load;
  Questions questions;
  /// Where a picture or a trace goes.
  std::string output;
  /// A saved trace to read.
  std::string trace;
  SetOptions sets;
  GraphOptions graph;
  std::optional<std::size_t> tree;
  WhyOptions why;
  /// The second model to compare, and the processes of both.
  std::string other;
  std::vector<std::string> processes;

  /// A sentence or a formula, for `patterns`.
  std::string sentence;
  std::string junit;
  std::string technique;
  SuggestOptions suggest;

  std::size_t steps = 10;
  std::optional<std::uint64_t> seed;
  std::string constraint;

  Command command = Command::Check;
  Equivalence equivalence;
  bool json = false;
  bool full = false;
  bool list = false;
  bool influences = false;
  bool alone = false;
  bool causes = false;
  bool minimise = false;
  bool interactive = false;
};

/// In lower case, without the dot.
std::string extension_of(const std::string& path);

/// CLI11's own checks print the largest double, all 309 digits of it.
CLI::Validator positive_number();

/// The options of every command that opens one model.
void add_common(CLI::App& app, Options& options);

/// Throws Error if one of the outputs is one of the requirement files, or of the other inputs.
void require_inputs_kept(const Options& options, std::vector<std::string> inputs,
                         const std::vector<std::string>& outputs);

/// These add a command's options, and return what runs it once they are parsed.
std::function<Status()> add_serve(CLI::App& app);
std::function<Status()> add_batch(CLI::App& app);

/// Returns nothing if it has printed the help or the version. Throws Error.
std::optional<Options> parse_options(int argc, const char* const* argv);

}  // namespace quia::cli
