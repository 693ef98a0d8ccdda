#include "commands.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <random>

#include "prompt.hpp"
#include "quia/patterns.hpp"

namespace quia::cli {
namespace {

/// A lone --process of two models belongs to whichever is in CCS.
Model load_model(const Options& options, const std::string& path, bool is_other) {
  LoadOptions load = options.load;
  const bool takes_one = options.other.empty() || options.processes.size() == 2 || extension_of(path) == "ccs" ||
                         extension_of(path) == "caal";
  if (takes_one && !options.processes.empty())
    load.process = is_other ? options.processes.back() : options.processes.front();
  return Model::load(path, load);
}

/// A formula without its -p, or without its quotes, is taken for the name of a file.
void refuse_stray_formulas(const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    const bool may_be_formula = extension_of(file).empty() || file.find(' ') != std::string::npos;
    if (std::error_code failure; may_be_formula && !std::filesystem::exists(file, failure) && !failure)
      throw Error({.message = fmt::format("cannot read {}: there is no such file", file),
                   .hint = "a formula goes after -p, in quotes"});
  }
}

Status check(Model& model, const Options& options, Console& console) {
  CheckReport report = model.check(options.questions);
  for (std::size_t number = 1; number <= report.properties.size() && !options.output.empty(); ++number) {
    const std::optional<Trace>& trace = report.properties[number - 1].trace;
    if (!trace) continue;
    std::filesystem::path path = options.output;
    if (report.properties.size() > 1)
      path.replace_filename(fmt::format("{}-{}{}", path.stem().string(), number, path.extension().string()));
    if (try_saving(report, [&] { save_trace(*trace, path); })) console.note_saved(path);
  }
  if (!options.junit.empty()) try_saving(report, [&] { save_text(to_junit(report, options.model), options.junit); });
  return console.show(report);
}

Status states(Model& model, Options& options, Console& console) {
  constexpr std::size_t rows_on_screen = 100;
  constexpr std::size_t rows_in_a_file = 1'000'000;
  const bool saves = !options.output.empty();
  options.sets.thorough = options.full || !options.sets.over.empty();
  options.sets.rows = saves || (options.list && options.full) ? rows_in_a_file : options.list ? rows_on_screen : 0;
  StatesReport report = model.states(options.questions, options.sets);
  if (saves && report.sets.size() > 1) throw Error({.message = "--csv saves one set: give at most one formula"});
  if (auto& table = report.sets.empty() ? report.table : report.sets.front().table; saves && table) {
    if (!table->complete)
      throw Error({.message = fmt::format("the set has more than {} rows", rows_in_a_file),
                   .hint = "choose variables with --over"});
    save_text(to_csv(*table), options.output);
    if (!options.list) table.reset();
  }
  return console.show(report);
}

Status convert(Model& model, const Options& options, Console& console) {
  ExportOptions wanted{extension_of(options.output), options.questions, options.minimise, options.equivalence.weak,
                       options.technique};
  const std::string text = model.convert(wanted);
  if (wanted.format == "xml") {
    const auto queries_of = [](std::filesystem::path path) { return path.replace_extension("q").string(); };
    wanted.format = "q";
    const std::string queries = model.convert(wanted);
    const std::string path = queries_of(options.output);
    // The user has not named this file, and the model's own queries may be in it.
    require_inputs_kept(options, {options.model, queries_of(options.model)}, {path});
    save_text(queries, path);
    console.note_saved(path);
  }
  save_text(text, options.output);
  console.note_saved(options.output);
  return console.show_messages({{}, model.warnings()});
}

Status suggestions(Model& model, Options& options, Console& console) {
  std::optional<Model> other;
  if (!options.other.empty()) other = load_model(options, options.other, true);
  options.suggest.names = {options.model, options.other};
  return console.show(suggest(model, other ? &*other : nullptr, options.suggest));
}

Status patterns(const Options& options, Console& console) {
  const PatternReport report = describe_pattern(options.sentence);
  if (!options.output.empty() && report.errors.empty()) {
    if (!report.sentence || !report.sentence->observer)
      throw Error({.message = "there is no observer to draw", .hint = "give a sentence that is not a branching one"});
    save_picture(to_dot({*report.sentence->observer}), options.output);
    console.note_saved(options.output);
  }
  return console.show(report);
}

Status compare(Model& model, const Options& options, Console& console) {
  Model other = load_model(options, options.other.empty() ? options.model : options.other, true);
  return console.show(model.compare(other, options.equivalence));
}

Status simulate(Model& model, const Options& options, Console& console) {
  constexpr std::uint64_t seeds = 1'000'000;
  const std::uint64_t seed = options.seed ? *options.seed : std::random_device()() % seeds;
  Messages messages{{}, model.warnings()};
  Status status = Status::Fine;
  Walk walk(model, seed);
  try {
    if (options.interactive) converse(walk, options.constraint, options.json ? stderr : stdout);
    for (std::size_t step = 0; step <= options.steps && !options.interactive; ++step) {
      if (walk.step_at_random(options.constraint)) continue;
      const bool constrained = !walk.options(1).empty();
      const std::string what = step == 0 ? "no initial state" : fmt::format("no step after step {}", step - 1);
      messages.warnings.push_back({.message = fmt::format("there is {}{}", what,
                                                          constrained ? " that satisfies the constraint"
                                                          : step > 0  ? ": it is a dead end"
                                                                      : "")});
      break;
    }
  } catch (const Stopped& stopped) {
    messages.warnings.push_back({.message = stopped.what()});
    status = Status::Undecided;
  } catch (const Error& error) {
    if (walk.trace().steps.empty()) throw;
    messages.errors.push_back(error.diagnostic());
  }
  const Trace trace = walk.trace();
  if (!options.output.empty()) try_saving(messages, [&] { save_trace(trace, options.output); });
  const std::string repeat =
      options.interactive || options.seed ? "" : fmt::format("--seed {} repeats this run.\n", seed);
  console.show_run(messages, trace, repeat);
  return messages.errors.empty() ? status : Status::BadInput;
}

Status run_on_model(Options& options, Console& console) {
  refuse_stray_formulas(options.questions.files);
  if (!options.interactive) console.watch(options.load.limits);
  options.load.limits.overrun = [&](const std::string& reason) {
    std::_Exit(exit_status(showing_failure(console, [&] {
      return with_junit_on_failure(options.junit, options.model, [&]() -> Status { throw Stopped(reason); });
    })));
  };
  // It is never freed: for a large model that would take seconds past the time limit.
  static Model& model = *new Model(load_model(options, options.model, false));
  switch (options.command) {
    case Options::Command::Check: return check(model, options, console);
    case Options::Command::States: return states(model, options, console);
    case Options::Command::Convert: return convert(model, options, console);
    case Options::Command::Replay: return console.show(model.replay(load_traces(options.trace)));
    case Options::Command::Draw: return draw(model, options, console);
    case Options::Command::Why: return why(model, options, console);
    case Options::Command::Compare: return compare(model, options, console);
    case Options::Command::Suggest: return suggestions(model, options, console);
    default: return simulate(model, options, console);
  }
}

}  // namespace

Status run_command(Options options) {
  Console console(options.json, options.full);
  if (options.command == Options::Command::Patterns) return patterns(options, console);
  return with_junit_on_failure(options.junit, options.model, [&] { return run_on_model(options, console); });
}

}  // namespace quia::cli
