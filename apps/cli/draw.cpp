/// `quia draw`, and `quia why`, which saves the same pictures of causes.

#include <fmt/core.h>

#include <algorithm>

#include "commands.hpp"

namespace quia::cli {
namespace {

void save_causes(const WhyReport& report, const Options& options) {
  const auto is_failure = [](const Explanation& each) {
    return !each.verdict || each.verdict->result == Result::Fails;
  };
  if (std::ranges::count_if(report.explanations, is_failure) != 1)
    throw Error(
        {.message = "a file holds the causes of one thing", .hint = "name an effect, or one property that fails"});
  const Explanation& told = *std::ranges::find_if(report.explanations, is_failure);
  const std::string effect = told.verdict ? told.verdict->text + " fails" : told.effect;
  const std::string format = extension_of(options.output);
  const bool is_tree = format == "xml" || (!options.why.faults.empty() && !options.why.projection);
  if (is_tree && options.why.faults.empty()) throw Error({.message = "a fault tree needs --faults"});
  if (is_tree ? !told.cut_sets : options.why.projection && !told.projection)
    throw Error({.message = "there is nothing to save: " + told.incomplete});
  if (format == "xml") return save_text(to_open_psa(*told.cut_sets, effect), options.output);
  if (format == "aut") return save_text(to_aut(*told.projection), options.output);
  if (options.why.projection && told.projection->nodes.size() > options.graph.most_states)
    throw Error(
        {.message = fmt::format("the projection has {} states, too many to read", told.projection->nodes.size()),
         .hint = "save it as .aut, or draw it with a higher --max-states"});
  save_picture(is_tree                  ? to_dot(*told.cut_sets, effect)
               : options.why.projection ? to_dot(*told.projection)
                                        : to_dot(told),
               options.output);
}

Status draw_components(Model& model, const Options& options, Console& console) {
  const StatesReport report = model.states({}, options.sets);
  if (report.components) {
    if (const std::size_t size = report.components->nodes.size(); size > options.graph.most_states)
      throw Error({.message = fmt::format("the graph has {} components, too many to read", size),
                   .hint = "`quia states` takes the same splits and prints tables"});
    save_picture(to_dot(*report.components), options.output);
    console.note_saved(options.output);
  }
  return console.show(report);
}

/// The trace to draw: a saved one, or that of the one property asked about.
Verdict subject_of(Model& model, const Options& options, Messages& messages) {
  if (!options.trace.empty()) {
    Verdict verdict{.trace = load_traces(options.trace).front()};
    const ReplayReport::Outcome outcome = model.replay({*verdict.trace}).traces.front();
    if (outcome.broken_step)
      throw Error({.message = fmt::format("the trace is no run of this model: at step {}, {}", *outcome.broken_step,
                                          outcome.problem.message)});
    return verdict;
  }
  const std::size_t asked = options.questions.texts.size() + options.questions.stored.size();
  if (asked > 1 || (asked == 0 && options.alone))
    throw Error({.message = "name one trace to draw, with -p, -n or --trace"});
  if (asked == 0) return {};
  CheckReport report = model.check(options.questions);
  Verdict& verdict = report.properties.front();
  if (!report.errors.empty() && !verdict.trace) throw Error(report.errors.front());
  messages.errors = report.errors;
  if (verdict.result == Result::Unknown) throw Stopped(verdict.reason);
  messages.warnings = report.warnings;
  const Diagnostic nothing{.message = verdict.result == Result::Computed
                                          ? "a value has no run to draw"
                                          : "the property does not fail, so there is no counterexample to draw",
                           .hint = "--witness shows why a CTL property or a query holds"};
  if (!verdict.trace && options.alone) throw Error(nothing);
  if (!verdict.trace) messages.warnings.push_back(nothing);
  if (verdict.result <= Result::Fails) verdict.text += verdict.result == Result::Fails ? " fails" : " holds";
  return std::move(verdict);
}

/// In DOT.
std::string picture_of(Model& model, const Options& options, Messages& messages) {
  if (options.influences) return to_dot(model.influences());
  if (options.tree) {
    const std::vector<std::string>& formulas = options.questions.texts;
    if (formulas.size() > 1) throw Error({.message = "a tree is marked by one formula"});
    return to_dot(model.tree(*options.tree, formulas.empty() ? "" : formulas.front(), options.graph.most_states));
  }
  const Verdict verdict = subject_of(model, options, messages);
  if (options.alone) return to_dot(verdict.trace.value(), verdict.evidence, verdict.text);
  GraphOptions wanted = options.graph;
  wanted.trace = verdict.trace ? &*verdict.trace : nullptr;
  if (const std::vector<TimedAutomaton> automata = model.automata(); !automata.empty()) {
    if (wanted.all || wanted.depth)
      throw Error({.message = "a timed model is drawn as its automata, with no --all or --depth"});
    return to_dot(automata, wanted.trace);
  }
  StateGraph graph = model.graph(wanted);
  graph.title = verdict.text;
  return to_dot(graph);
}

}  // namespace

Status why(Model& model, Options& options, Console& console) {
  options.why.full = options.full;
  options.why.projection |= extension_of(options.output) == "aut";
  if (options.why.projection && options.output.empty()) throw Error({.message = "--projection needs a file, with -o"});
  WhyReport report = model.why(options.questions, options.why);
  if (!options.output.empty() && report.errors.empty() && try_saving(report, [&] { save_causes(report, options); }))
    console.note_saved(options.output);
  if (options.command != Options::Command::Draw || !report.errors.empty()) return console.show(report);
  for (const Explanation& told : report.explanations) {
    if (!told.incomplete.empty())
      report.warnings.push_back({.message = "the causes are incomplete: " + told.incomplete});
    for (const std::string& note : told.notes) report.warnings.push_back({.message = note});
  }
  console.show_messages(report);
  return std::ranges::any_of(report.explanations, &Explanation::stopped) ? Status::Undecided : Status::Fine;
}

Status draw(Model& model, Options& options, Console& console) {
  if (!options.sets.cuts.empty()) return draw_components(model, options, console);
  if (options.causes || options.why.projection || !options.why.effect.empty() || !options.why.faults.empty())
    return why(model, options, console);
  Messages messages{{}, model.warnings()};
  save_picture(picture_of(model, options, messages), options.output);
  console.note_saved(options.output);
  return console.show_messages(messages);
}

}  // namespace quia::cli
