#include "options.hpp"

#include <CLI/CLI.hpp>
#include <array>
#include <filesystem>

namespace quia::cli {

std::string extension_of(const std::string& path) {
  return CLI::detail::to_lower(std::filesystem::path(path).extension()).erase(0, 1);
}

CLI::Validator positive_number() {
  return {[](const std::string& text) {
            double number = 0;
            const bool is_positive = CLI::detail::lexical_cast(text, number) && number > 0;
            return is_positive ? "" : "expected a number above 0, but found `" + text + "`";
          },
          ""};
}

void require_inputs_kept(const Options& options, std::vector<std::string> inputs,
                         const std::vector<std::string>& outputs) {
  inputs.insert(inputs.end(), options.questions.files.begin(), options.questions.files.end());
  for (const std::string& input : inputs) {
    for (std::error_code missing; const std::string& output : outputs) {
      if (std::filesystem::equivalent(input, output, missing))
        throw Error({.message = "this would overwrite " + input, .hint = "give the output another name"});
    }
  }
}

void add_common(CLI::App& app, Options& options) {
  const auto define = [&](const std::vector<std::string>& settings) {
    for (const std::string& setting : settings) {
      const std::size_t sign = setting.find('=');
      options.load.definitions.emplace_back(setting.substr(0, sign),
                                            sign == std::string::npos ? "1" : setting.substr(sign + 1));
    }
  };
  const std::string group = "Options of every command";
  app.add_flag("--json", options.json, "Print one JSON object")->group(group);
  app.add_flag("--full", options.full, "Shorten nothing")->group(group);
  app.add_option("--timeout", options.load.limits.seconds, "Stop after this long, and keep the verdicts found")
      ->check(positive_number())
      ->option_text("SECONDS")
      ->group(group);
  app.add_option("--memory", options.load.limits.bytes, "Use no more than this, as in 500M or 4G")
      ->transform(CLI::AsSizeValue(false))
      ->option_text("SIZE")
      ->group(group);
  app.add_option_function<std::vector<std::string>>("-D", define, "Set a macro, or a constant of an UPPAAL model")
      ->allow_extra_args(false)
      ->option_text("NAME=VALUE")
      ->group(group);
  app.add_option("--init", options.load.initial, "Start from these states instead")
      ->option_text("FORMULA")
      ->group(group);
  app.add_option("--process", options.processes, "Start from this CCS process")
      ->allow_extra_args(false)
      ->option_text("NAME")
      ->group(group);
  app.add_option("--off", options.load.switched_off, "Leave out the rules with this name or tag")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->option_text("NAME")
      ->group(group);
  app.add_flag("--compact", options.load.compact, "Hide the states in which a constraint is enabled")->group(group);
  app.add_flag("--synchronous", options.load.synchronous, "Update all of a Boolean network at once")->group(group);
  app.add_option("--format", options.load.format, "The model's language, if its extension does not say")
      ->option_text("NAME")
      ->group(group);
  app.add_option("--threads", options.load.limits.threads, "Use at most this many threads")
      ->check(positive_number())
      ->option_text("N")
      ->group(group);
  app.add_option_function<std::string>(
         "--engine",
         [&](const std::string& name) {
           options.questions.engine = name;
           options.sets.enumerate = name == "explicit";
         },
         "Use just one engine; by default they compete. It never changes a verdict")
      ->check(CLI::IsMember({"auto", "bdd", "bmc", "induction", "ic3", "k-liveness", "explicit", "simulation"}))
      ->option_text("NAME")
      ->group(group);
}

namespace {

using Command = Options::Command;

void add_questions(CLI::App& app, Questions& questions) {
  app.add_option("-p,--property", questions.texts, "A formula or a sentence; may be repeated")
      ->allow_extra_args(false)
      ->option_text("FORMULA");
  app.add_option("-n,--stored", questions.stored, "A property of the model, by name or number")
      ->allow_extra_args(false)
      ->option_text("NAME");
}

std::vector<std::size_t> component_numbers(const std::string& list) {
  std::vector<std::size_t> numbers;
  for (const std::string& item : CLI::detail::split(list, ',')) {
    if (!CLI::detail::lexical_cast(CLI::detail::trim_copy(item), numbers.emplace_back()))
      throw CLI::ValidationError("expected component numbers, as in 2,5");
  }
  return numbers;
}

/// Splits and merges take effect in the order in which they are given.
void add_cuts(CLI::App& app, SetOptions& sets) {
  const auto split = [&](const std::string& text) {
    const std::size_t colon = text.find_first_not_of("0123456789, ");
    const bool chosen = colon > 0 && colon < text.size() && text[colon] == ':';
    sets.cuts.push_back(
        chosen ? Cut{CLI::detail::trim_copy(text.substr(colon + 1)), component_numbers(text.substr(0, colon))}
               : Cut{text});
    if (sets.cuts.back().by.empty()) throw CLI::ValidationError("--split needs a formula");
  };
  const auto merge = [&](const std::string& text) { sets.cuts.push_back({"", component_numbers(text)}); };
  app.add_option_function<std::string>(
         "--split", split,
         "Split the components by a formula, or by INIT, DEAD, SCC, HULL, BASINS...; `2,3: F` splits only those")
      ->trigger_on_parse()
      ->option_text("FORMULA");
  app.add_option_function<std::string>("--merge", merge, "Merge these components")
      ->trigger_on_parse()
      ->option_text("N,N");
  app.add_option("--over", sets.over, "Describe and list only these variables")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->option_text("NAME,NAME");
}

void add_causes(CLI::App& app, WhyOptions& why) {
  app.add_option("--effect", why.effect, "What to explain: a formula that holds in some states")
      ->excludes("-p", "-n")
      ->option_text("FORMULA");
  // A comma between brackets is part of a label.
  const auto add_faults = [&](const std::vector<std::string>& lists) {
    for (const std::string& list : lists) {
      why.faults.emplace_back();
      for (int depth = 0; const char byte : list) {
        depth += byte == '(' || byte == '[' || byte == '{' ? 1 : byte == ')' || byte == ']' || byte == '}' ? -1 : 0;
        if (byte == ',' && depth == 0)
          why.faults.emplace_back();
        else
          why.faults.back() += byte;
      }
    }
    for (std::string& fault : why.faults) CLI::detail::trim(fault);
    std::erase(why.faults, "");
  };
  app.add_option_function<std::vector<std::string>>(
         "--faults", add_faults, "The faults, for cut sets and a fault tree; `fail*` names all that start so")
      ->allow_extra_args(false)
      ->option_text("NAME,NAME");
  app.add_option("--max-causes", why.most_causes, "Stop after this many (50)")
      ->check(CLI::Range(1, 1'000'000))
      ->option_text("N");
  app.add_flag("--projection", why.projection, "Give the part of the model that the causes pass through");
}

void add_own(Command command, CLI::App& app, Options& options) {
  const auto add_save = [&] {
    app.add_option("--save", options.output, "Save the trace as .json or .vcd")->option_text("FILE");
  };
  const auto add_witness = [&] {
    app.add_flag("--witness", options.questions.witness, "Show why a CTL property holds");
  };
  const auto add_files = [&] {
    app.add_option("FILE", options.questions.files, "Files of formulas or sentences")->option_text("...");
    add_questions(app, options.questions);
  };
  const CLI::Validator count(
      [](const std::string& text) {
        const bool is_count = !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
        return is_count ? "" : "expected a whole number from 0 up, but found `" + text + "`";
      },
      "");
  switch (command) {
    case Command::Check:
      app.add_option("--junit", options.junit, "Save the report as JUnit XML too")->option_text("FILE");
      add_save();
      add_witness();
      return add_files();
    case Command::States:
      app.add_flag("--attractors", options.sets.attractors, "Count the attractors, and describe the first few");
      app.add_flag("--list", options.list, "List the states of each set");
      app.add_option("--csv", options.output, "Save the states of one set")->option_text("FILE");
      add_cuts(app, options.sets);
      return add_files();
    case Command::Why:
      add_files();
      add_causes(app, options.why);
      app.add_option("--words", options.why.words, "List every cause of at most N events")
          ->check(count)
          ->option_text("N");
      app.add_option("--max-sets", options.why.most_removals, "Give at most this many sets of events to remove (10)")
          ->check(count)
          ->option_text("N");
      app.add_option("-o,--output", options.output, "Save a picture; the projection as .aut; or the fault tree as .xml")
          ->option_text("FILE");
      return;
    case Command::Compare:
      app.add_option("OTHER", options.other, "The other model, unless --process names two of this one")
          ->option_text(" ");
      app.add_flag("--weak", options.equivalence.weak, "Pass over silent steps");
      app.add_flag_callback(
          "--traces", [&] { options.equivalence.kind = Equivalence::Kind::Traces; },
          "Compare traces, not bisimilarity");
      app.add_flag_callback(
             "--simulation", [&] { options.equivalence.kind = Equivalence::Kind::Simulation; },
             "Ask whether each simulates the other")
          ->excludes("--traces");
      return;
    case Command::Convert:
      app.add_option("-o,--output", options.output, "A .smv, .xml, .aut or .dot file")->required()->option_text("FILE");
      app.add_option("--technique", options.technique,
                     "For UPPAAL: formula, flag or observer; else the cheapest that suits")
          ->option_text("NAME");
      app.add_flag("--minimise,--minimize", options.minimise, "Merge bisimilar states");
      app.add_flag("--weak", options.equivalence.weak, "Merge weakly bisimilar ones too")->needs("--minimise");
      return add_files();
    case Command::Draw:
      app.add_option("-o,--output", options.output, "A .svg, .png, .pdf or .dot file")->required()->option_text("FILE");
      add_questions(app, options.questions);
      add_witness();
      app.add_option("--trace", options.trace, "Highlight a saved trace")->excludes("-p", "-n")->option_text("FILE");
      app.add_flag("--all", options.graph.all, "Draw every valuation, the unreachable ones in grey");
      app.add_option("--depth", options.graph.depth, "Draw only this many steps from the start, or from the trace")
          ->check(count)
          ->excludes("--all")
          ->option_text("N");
      app.add_flag("--alone", options.alone, "Draw the trace without the graph")->excludes("--all", "--depth");
      add_cuts(app, options.sets);
      app.add_option("--tree", options.tree, "Draw the runs of N steps, and mark those that satisfy the formula")
          ->check(count)
          ->excludes("--all", "--depth", "--alone", "--trace", "-n")
          ->option_text("N");
      app.add_flag("--influences", options.influences, "Draw which variable influences which")
          ->excludes("--all", "--depth", "--alone", "--trace", "-n", "-p", "--tree");
      for (const char* cut : {"--split", "--merge"})
        app.get_option(cut)->excludes("--all", "--depth", "--alone", "--trace", "-n", "-p", "--tree", "--influences");
      app.add_flag("--causes", options.causes, "Draw the causes of the property's failure");
      add_causes(app, options.why);
      for (const char* cause : {"--causes", "--effect", "--faults", "--projection"})
        app.get_option(cause)->excludes("--all", "--depth", "--alone", "--trace", "--split", "--merge", "--tree",
                                        "--influences");
      app.add_option("--max-states", options.graph.most_states, "Refuse a larger graph (100)")
          ->check(CLI::Range(1, 1'000'000))
          ->option_text("N");
      return;
    case Command::Simulate:
      app.add_option("-k,--steps", options.steps, "How many random steps to take (10)")->check(count)->option_text("N");
      app.add_option("-c,--constraint", options.constraint, "Enter only states that satisfy this")
          ->option_text("FORMULA");
      app.add_option("--seed", options.seed, "Repeat an earlier random run")->check(count)->option_text("N");
      app.add_flag("-i,--interactive", options.interactive, "Choose each step at a prompt");
      return add_save();
    case Command::Suggest:
      app.add_option("--against", options.other, "Find properties that tell the model from this one")
          ->option_text("OTHER");
      app.add_option("--most", options.suggest.most, "List this many of each kind (5)")
          ->check(CLI::Range(1, 1000))
          ->option_text("N");
      return;
    case Command::Patterns:
      app.add_option("TEXT", options.sentence, "A sentence to explain, or a formula to read back")->option_text(" ");
      app.add_option("-o,--output", options.output, "Draw its observer")->option_text("FILE");
      app.add_flag("--json", options.json, "Print one JSON object");
      return;
    case Command::Serve: options.run = add_serve(app); return;
    case Command::Batch: options.run = add_batch(app); return;
    case Command::Replay:
      app.add_option("TRACE", options.trace, "A saved trace, or the JSON of a check")->required()->option_text(" ");
  }
}

[[noreturn]] void refuse_command(const std::string& word) {
  const std::string listing = "`quia --help` lists the commands";
  if (word.empty() || word.starts_with('-'))
    throw Error({.message = "expected a command first, as in `quia check MODEL`", .hint = listing});
  throw Error({.message = "`" + word + "` is not a command",
               .hint = extension_of(word).empty() ? listing : "to check a model, run `quia check " + word + "`"});
}

}  // namespace

std::optional<Options> parse_options(int argc, const char* const* argv) {
  const std::array<std::tuple<Command, std::string, const char*>, 12> commands{{
      {Command::Check, "check", "Check the properties given, or else those in the model"},
      {Command::States, "states", "Count the states, and those that satisfy each formula"},
      {Command::Why, "why", "Give the causes of an effect, or of each property's failure"},
      {Command::Draw, "draw", "Draw the state graph, a counterexample, or causes"},
      {Command::Simulate, "simulate", "Step through the model, at random or by choice"},
      {Command::Replay, "replay", "Check a saved trace against the model"},
      {Command::Compare, "compare", "Decide whether two models behave alike, and say why not"},
      {Command::Convert, "convert", "Write the model as .aut, DOT, SMV, AIGER or UPPAAL's XML"},
      {Command::Suggest, "suggest", "Find properties that hold, or that tell two models apart"},
      {Command::Patterns, "patterns", "List the sentences, explain one, or read a formula back"},
      {Command::Serve, "serve", "Open the workbench in a browser"},
      {Command::Batch, "batch", "Run many checks, on this machine or on Slurm"},
  }};
  Options options;
  CLI::App app("quia checks a model and says why.", "quia");
  app.set_version_flag("--version", "quia " QUIA_VERSION);
  app.require_subcommand(1);
  for (const auto& [command, name, summary] : commands) {
    CLI::App& sub = *app.add_subcommand(name, summary);
    if (argc < 2 || argv[1] != name) continue;
    options.command = command;
    const bool has_model = command < Command::Patterns;
    if (has_model) sub.add_option("MODEL", options.model, "The model's file")->required()->option_text(" ");
    add_own(command, sub, options);
    if (has_model) add_common(sub, options);
  }
  try {
    app.parse(argc, argv);
    // One hard candidate must not hold up the rest for ever.
    if (options.command == Command::Suggest && options.load.limits.seconds == 0) options.load.limits.seconds = 60;
    if (options.processes.size() > (options.command == Command::Compare ? 2U : 1U))
      throw CLI::ValidationError("--process is given too often");
    if (options.command == Command::Compare && options.other.empty() && options.processes.size() < 2)
      throw CLI::ValidationError("name another model, or two processes with --process");
    if (!options.why.effect.empty() && !options.questions.files.empty())
      throw CLI::ValidationError("give an effect or properties, and not both");
    require_inputs_kept(options, {options.model, options.other, options.trace}, {options.output, options.junit});
    return options;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    const std::string first = argc < 2 ? "" : argv[1];
    if (app.get_subcommands().empty() || app.get_subcommands().front()->get_name() != first) refuse_command(first);
    throw Error({.message = error.what(), .hint = "see `quia " + first + " --help`"});
  }
}

}  // namespace quia::cli
