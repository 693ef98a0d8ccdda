#include <fmt/core.h>
#include <strings.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <random>
#include <span>

#include "options.hpp"
#include "prompt.hpp"
#include "quia/patterns.hpp"
#include "terminal.hpp"

namespace quia::cli {
namespace {

void print(std::FILE* stream, const std::string& text) { std::fwrite(text.data(), 1, text.size(), stream); }

void print_messages(const Messages& messages) {
  const TextStyle style = style_for(STDERR_FILENO);
  std::fflush(stdout);
  for (const Diagnostic& warning : messages.warnings) print(stderr, to_text(warning, "warning", style));
  for (const Diagnostic& error : messages.errors) print(stderr, to_text(error, "error", style));
}

class Commands {
 public:
  explicit Commands(Options options) : options_(std::move(options)), style_(style_for(STDOUT_FILENO)) {
    style_.full = options_.full;
  }

  Status run() {
    if (options_.run) return options_.run();
    if (options_.command == Options::Command::Patterns) return patterns();
    if (!options_.interactive) options_.load.limits.cancel = &catch_interrupts();
    if (!options_.interactive)
      options_.load.limits.progress = [this](const std::string& activity) { progress_.show(activity); };
    Model model = load_reporting();
    switch (options_.command) {
      case Options::Command::Check: return check(model);
      case Options::Command::States: return states(model);
      case Options::Command::Convert: return convert(model);
      case Options::Command::Replay: return show(model.replay(load_traces(options_.trace)));
      case Options::Command::Draw: return draw(model);
      case Options::Command::Why: return why(model);
      case Options::Command::Compare: return compare(model);
      case Options::Command::Suggest: return suggestions(model);
      default: return simulate(model);
    }
  }

 private:
  /// A lone --process of two models belongs to whichever is in CCS.
  [[nodiscard]] Model load(const std::string& path, bool is_other) const {
    LoadOptions load = options_.load;
    const bool takes_one = options_.other.empty() || options_.processes.size() == 2 || extension(path) == "ccs" ||
                           extension(path) == "caal";
    if (takes_one && !options_.processes.empty())
      load.process = is_other ? options_.processes.back() : options_.processes.front();
    return Model::load(path, load);
  }

  /// A report from an earlier run must not pass for this one's.
  [[nodiscard]] Model load_reporting() const {
    try {
      return load(options_.model, false);
    } catch (const Error& error) {
      if (!options_.junit.empty()) save_text(to_junit({{{error.diagnostic()}}}, options_.model), options_.junit);
      throw;
    }
  }

  static std::string extension(const std::string& path) {
    std::string text = std::filesystem::path(path).extension();
    std::ranges::transform(text, text.begin(),
                           [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
    return text.erase(0, 1);
  }

  [[nodiscard]] std::string extension() const { return extension(options_.output); }

  void finish(const Messages& messages, const std::string& output) {
    progress_.clear();
    print(stdout, output);
    if (!options_.json) print_messages(messages);
  }

  template <class Report>
  Status show(const Report& report) {
    finish(report, options_.json ? to_json(report) : to_text(report, style_));
    return report.status();
  }

  /// A trace that cannot be saved is an error, but must not cost the verdicts.
  static void save(const Trace& trace, const std::string& path, Messages& messages) {
    try {
      save_trace(trace, path);
    } catch (const Error& error) {
      messages.errors.push_back(error.diagnostic());
    }
  }

  Status check(Model& model) {
    CheckReport report = model.check(options_.questions);
    std::string written;
    for (std::size_t number = 1; number <= report.properties.size() && !options_.output.empty(); ++number) {
      if (!report.properties[number - 1].trace) continue;
      std::filesystem::path path = options_.output;
      if (report.properties.size() > 1)
        path.replace_filename(fmt::format("{}-{}{}", path.stem().string(), number, path.extension().string()));
      save(*report.properties[number - 1].trace, path, report);
      if (report.errors.empty()) written += fmt::format("Saved {}\n", path.string());
    }
    try {
      if (!options_.junit.empty()) save_text(to_junit(report, options_.model), options_.junit);
    } catch (const Error& error) {
      report.errors.push_back(error.diagnostic());
    }
    finish(report, options_.json ? to_json(report) : to_text(report, style_) + written);
    return report.status();
  }

  Status states(Model& model) {
    constexpr std::size_t rows_on_screen = 100;
    constexpr std::size_t rows_in_a_file = 1'000'000;
    const bool saves = !options_.output.empty();
    options_.sets.thorough = options_.full || !options_.sets.over.empty();
    options_.sets.rows = saves || (options_.list && options_.full) ? rows_in_a_file
                         : options_.list                           ? rows_on_screen
                                                                   : 0;
    StatesReport report = model.states(options_.questions, options_.sets);
    if (saves && report.sets.size() > 1) throw Error({.message = "--csv saves one set: give at most one formula"});
    if (auto& table = report.sets.empty() ? report.table : report.sets.front().table; saves && table) {
      if (!table->complete)
        throw Error({.message = fmt::format("the set has more than {} rows", rows_in_a_file),
                     .hint = "choose variables with --over"});
      save_text(to_csv(*table), options_.output);
      if (!options_.list) table.reset();
    }
    return show(report);
  }

  Status saved(const Messages& messages) {
    finish(messages, options_.json ? to_json(messages) : fmt::format("Saved {}\n", options_.output));
    return messages.errors.empty() ? Status::Fine : Status::BadInput;
  }

  Status convert(Model& model) {
    ExportOptions wanted{extension(), options_.questions, options_.minimise, options_.equivalence.weak,
                         options_.technique};
    const std::string text = model.convert(wanted);
    if (wanted.format == "xml") {
      wanted.format = "q";
      const std::string queries = model.convert(wanted);
      const std::string path = std::filesystem::path(options_.output).replace_extension("q");
      require_inputs_kept(options_, {options_.model}, {path});
      save_text(queries, path);
      if (!options_.json) print(stdout, fmt::format("Saved {}\n", path));
    }
    save_text(text, options_.output);
    return saved({{}, model.warnings()});
  }

  Status suggestions(Model& model) {
    std::optional<Model> other;
    if (!options_.other.empty()) other = load(options_.other, true);
    options_.suggest.names = {options_.model, options_.other};
    return show(suggest(model, other ? &*other : nullptr, options_.suggest));
  }

  Status patterns() {
    const PatternReport report = describe_pattern(options_.sentence);
    if (options_.output.empty() || !report.errors.empty()) return show(report);
    if (!report.sentence || !report.sentence->observer)
      throw Error({.message = "there is no observer to draw", .hint = "give a sentence that is not a branching one"});
    save_picture(to_dot({*report.sentence->observer}), options_.output);
    finish(report,
           options_.json ? to_json(report) : to_text(report, style_) + fmt::format("Saved {}\n", options_.output));
    return report.status();
  }

  Status compare(Model& model) {
    Model other = load(options_.other.empty() ? options_.model : options_.other, true);
    return show(model.compare(other, options_.equivalence));
  }

  void save(const WhyReport& report) const {
    const auto is_failure = [](const Explanation& each) {
      return !each.verdict || each.verdict->result == Result::Fails;
    };
    if (std::ranges::count_if(report.explanations, is_failure) != 1)
      throw Error(
          {.message = "a file holds the causes of one thing", .hint = "name an effect, or one property that fails"});
    const Explanation& told = *std::ranges::find_if(report.explanations, is_failure);
    const std::string effect = told.verdict ? told.verdict->text + " fails" : told.effect;
    const bool is_tree = extension() == "xml" || (!options_.why.faults.empty() && !options_.why.projection);
    if (is_tree && options_.why.faults.empty()) throw Error({.message = "a fault tree needs --faults"});
    if (is_tree ? !told.cut_sets : options_.why.projection && !told.projection)
      throw Error({.message = "there is nothing to save: " + told.incomplete});
    if (extension() == "xml") return save_text(to_open_psa(*told.cut_sets, effect), options_.output);
    if (extension() == "aut") return save_text(to_aut(*told.projection), options_.output);
    if (options_.why.projection && told.projection->nodes.size() > options_.graph.most_states)
      throw Error(
          {.message = fmt::format("the projection has {} states, too many to read", told.projection->nodes.size()),
           .hint = "save it as .aut, or draw it with a higher --max-states"});
    save_picture(is_tree                   ? to_dot(*told.cut_sets, effect)
                 : options_.why.projection ? to_dot(*told.projection)
                                           : to_dot(told),
                 options_.output);
  }

  Status why(Model& model) {
    options_.why.full = options_.full;
    options_.why.projection |= extension() == "aut";
    if (options_.why.projection && options_.output.empty())
      throw Error({.message = "--projection needs a file, with -o"});
    WhyReport report = model.why(options_.questions, options_.why);
    try {
      if (!options_.output.empty() && report.errors.empty()) save(report);
    } catch (const Error& error) {
      report.errors.push_back(error.diagnostic());
    }
    if (options_.command == Options::Command::Draw && report.errors.empty()) {
      for (const Explanation& told : report.explanations) {
        if (!told.incomplete.empty())
          report.warnings.push_back({.message = "the causes are incomplete: " + told.incomplete});
        for (const std::string& note : told.notes) report.warnings.push_back({.message = note});
      }
      saved(report);
      return std::ranges::any_of(report.explanations, &Explanation::stopped) ? Status::Undecided : Status::Fine;
    }
    finish(report, options_.json ? to_json(report)
                                 : to_text(report, style_) + (options_.output.empty() || !report.errors.empty()
                                                                  ? ""
                                                                  : fmt::format("Saved {}\n", options_.output)));
    return report.status();
  }

  Status draw_components(Model& model) {
    const StatesReport report = model.states({}, options_.sets);
    if (report.components && report.components->nodes.size() > options_.graph.most_states) {
      throw Error(
          {.message = fmt::format("the graph has {} components, too many to read", report.components->nodes.size()),
           .hint = "`quia states` takes the same splits and prints tables"});
    }
    if (report.components) save_picture(to_dot(*report.components), options_.output);
    finish(report, options_.json ? to_json(report)
                                 : to_text(report, style_) +
                                       (report.components ? fmt::format("Saved {}\n", options_.output) : ""));
    return report.status();
  }

  /// The trace to draw: a saved one, or that of the one property asked about.
  Verdict subject(Model& model, Messages& messages) const {
    if (!options_.trace.empty()) {
      Verdict verdict{.trace = load_traces(options_.trace).front()};
      const ReplayReport::Outcome outcome = model.replay({*verdict.trace}).traces.front();
      if (outcome.broken_step)
        throw Error({.message = fmt::format("the trace is no run of this model: at step {}, {}", *outcome.broken_step,
                                            outcome.problem.message)});
      return verdict;
    }
    const std::size_t asked = options_.questions.texts.size() + options_.questions.stored.size();
    if (asked > 1 || (asked == 0 && options_.alone))
      throw Error({.message = "name one trace to draw, with -p, -n or --trace"});
    if (asked == 0) return {};
    CheckReport report = model.check(options_.questions);
    Verdict& verdict = report.properties.front();
    if (!report.errors.empty() && !verdict.trace) throw Error(report.errors.front());
    messages.errors = report.errors;
    if (verdict.result == Result::Unknown) throw Stopped(verdict.reason);
    messages.warnings = report.warnings;
    const Diagnostic nothing{.message = verdict.result == Result::Computed
                                            ? "a value has no run to draw"
                                            : "the property does not fail, so there is no counterexample to draw",
                             .hint = "--witness shows why a CTL property or a query holds"};
    if (!verdict.trace && options_.alone) throw Error(nothing);
    if (!verdict.trace) messages.warnings.push_back(nothing);
    if (verdict.result <= Result::Fails) verdict.text += verdict.result == Result::Fails ? " fails" : " holds";
    return std::move(verdict);
  }

  Status draw(Model& model) {
    Messages messages{{}, model.warnings()};
    if (!options_.sets.cuts.empty()) return draw_components(model);
    if (options_.causes || options_.why.projection || !options_.why.effect.empty() || !options_.why.faults.empty())
      return why(model);
    if (options_.influences || options_.tree) {
      const std::vector<std::string>& formulas = options_.questions.texts;
      if (formulas.size() > 1) throw Error({.message = "a tree is marked by one formula"});
      save_picture(options_.influences ? to_dot(model.influences())
                                       : to_dot(model.tree(*options_.tree, formulas.empty() ? "" : formulas.front(),
                                                           options_.graph.most_states)),
                   options_.output);
      return saved(messages);
    }
    const Verdict verdict = subject(model, messages);
    const std::vector<TimedAutomaton> automata = model.automata();
    if (options_.alone) {
      save_picture(to_dot(verdict.trace.value(), verdict.evidence, verdict.text), options_.output);
    } else if (!automata.empty()) {
      if (options_.graph.all || options_.graph.depth)
        throw Error({.message = "a timed model is drawn as its automata, with no --all or --depth"});
      save_picture(to_dot(automata, verdict.trace ? &*verdict.trace : nullptr), options_.output);
    } else {
      options_.graph.trace = verdict.trace ? &*verdict.trace : nullptr;
      StateGraph graph = model.graph(options_.graph);
      graph.title = verdict.text;
      save_picture(to_dot(graph), options_.output);
    }
    return saved(messages);
  }

  Status simulate(Model& model) {
    constexpr std::uint64_t seeds = 1'000'000;
    const std::uint64_t seed = options_.seed ? *options_.seed : std::random_device()() % seeds;
    Messages messages{{}, model.warnings()};
    Status status = Status::Fine;
    Walk walk(model, seed);
    try {
      if (options_.interactive) converse(walk, options_.constraint, options_.json ? stderr : stdout);
      for (std::size_t step = 0; step <= options_.steps && !options_.interactive; ++step) {
        if (walk.step_at_random(options_.constraint)) continue;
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
    if (!options_.output.empty()) save(trace, options_.output, messages);
    const std::string repeat =
        options_.interactive || options_.seed ? "" : fmt::format("--seed {} repeats this run.\n", seed);
    finish(messages, options_.json ? to_json(messages, trace) : to_text(trace, style_) + repeat);
    return messages.errors.empty() ? status : Status::BadInput;
  }

  Options options_;
  TextStyle style_;
  ProgressLine progress_;
};

Status run(int argc, const char* const* argv) {
  CheckReport failure;
  try {
    std::optional<Options> options = parse_options(argc, argv);
    return options ? Commands(std::move(*options)).run() : Status::Fine;
  } catch (const Error& error) {
    failure.errors.push_back(error.diagnostic());
  } catch (const std::exception& stopped) {
    failure.warnings.push_back({.message = fmt::format("stopped with no answer: {}", stopped.what())});
  }
  const std::span arguments(argv, static_cast<std::size_t>(argc));
  if (std::ranges::count(arguments, std::string_view("--json")) > 0) {
    print(stdout, to_json(failure));
  } else {
    print_messages(failure);
  }
  return failure.errors.empty() ? Status::Undecided : Status::BadInput;
}

}  // namespace
}  // namespace quia::cli

int main(int argc, char** argv) {
  const quia::Status status = quia::cli::run(argc, argv);
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return static_cast<int>(status);
  std::perror("error: cannot write the output");
  return static_cast<int>(quia::Status::BadInput);
}
