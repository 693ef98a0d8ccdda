#include <fmt/core.h>

#include <sstream>

#include "api/state.hpp"
#include "base/files.hpp"
#include "base/watchdog.hpp"
#include "engine/symbolic/compaction.hpp"
#include "explain/compare/difference.hpp"
#include "explain/computation_tree.hpp"
#include "explain/influences.hpp"
#include "explain/state_graph.hpp"
#include "explain/traces.hpp"

namespace quia {
namespace {

std::unique_ptr<Model::State> read(const std::string& name, const LoadOptions& options,
                                   const std::function<std::unique_ptr<std::istream>()>& open) {
  auto state = std::make_unique<Model::State>();
  const Limits& limits = options.limits;
  state->set_limits(limits);
  const bool is_watched = limits.overrun && (limits.seconds > 0 || limits.bytes > 0);
  const std::jthread watcher = is_watched ? watchdog(state->budget, limits.overrun) : std::jthread();
  state->guarded([&] {
    state->budget.announce("reading the model");

    const std::string format = options.format.empty() ? extension_of(name) : extension_of("model." + options.format);
    state->reading = read_model(format, name, *open(), state->sources,
                                {options.definitions, options.switched_off, options.synchronous}, state->budget);
    for (const Remark& warning : std::exchange(state->reading->warnings, {}))
      state->warnings.push_back(state->located(warning));
    System& system = state->system();
    system.process = options.process;
    if (!options.process.empty() && !system.transitions)
      throw InputError({}, "only a CCS model has processes to choose from");
    if (!options.process.empty()) system.transitions->start(options.process);
    if (options.compact && (system.transitions || state->is_timed())) throw InputError({}, "--compact is for rules");
    if (!options.initial.empty() && state->is_timed()) throw InputError({}, "a timed model starts where its file says");

    if (!options.initial.empty()) {
      const Expr initial = state->condition(options.initial, "<init>").atom;
      const Expressions::Node& node = state->system().expressions[initial];
      if (node.uses_input || node.uses_next)
        throw InputError({}, "the initial states cannot depend on inputs or next values");
      system.initially = {{}, {{initial}}};
      if (system.transitions) {
        if (node.op != Op::Equal) throw InputError({}, "a graph starts from one state", "write --init 'id = 3'");
        system.start = system.expressions.value(node.in[system.expressions.is_constant(node.in[0]) ? 0 : 1]).small();
      }
    }
    if (options.compact) symbolic::compact(state->system(), state->budget);
  });
  return state;
}

}  // namespace

Model::Model(std::unique_ptr<State> state) : state_(std::move(state)) {}
Model::Model(Model&& other) noexcept = default;
Model& Model::operator=(Model&& other) noexcept = default;
Model::~Model() = default;

Model Model::load(const std::string& path, const LoadOptions& options) {
  return Model(read(path, options, [&] { return open_file(path); }));
}

Model Model::from_text(const std::string& name, std::string text, const LoadOptions& options) {
  return Model(read(name, options, [&] { return std::make_unique<std::istringstream>(std::move(text)); }));
}

void Model::set_limits(const Limits& limits) { state_->set_limits(limits); }

const std::vector<Diagnostic>& Model::warnings() const { return state_->warnings; }

ReplayReport Model::replay(const std::vector<Trace>& traces) {
  ReplayReport report{{{}, warnings()}};
  state_->guarded([&] {
    for (const Trace& trace : traces) {
      ReplayReport::Outcome& outcome =
          report.traces.emplace_back(ReplayReport::Outcome{std::max<std::size_t>(trace.steps.size(), 1) - 1});
      if (state_->is_timed()) {
        if (const std::optional<timed::Breach> breach = state_->judge().narrator.check(trace))
          std::tie(outcome.broken_step, outcome.problem.message) = std::pair(breach->step, breach->reason);
        continue;
      }
      const auto run = run_of(trace, state_->engine());
      if (const auto* mismatch = std::get_if<Mismatch>(&run)) {
        outcome.broken_step = mismatch->step;
        outcome.problem = state_->located({mismatch->span, mismatch->message});
      } else if (trace.loop) {
        outcome.fair = !check_fairness(state_->system(), std::get<Run>(run), true);
      }
    }
  });
  return report;
}

StateGraph Model::graph(const GraphOptions& options) {
  StateGraph graph;
  state_->guarded([&] {
    Engine& engine = state_->engine();
    std::optional<std::variant<Run, Mismatch>> run;
    if (options.trace != nullptr) run = run_of(*options.trace, engine);
    if (const Mismatch* mismatch = run ? std::get_if<Mismatch>(&*run) : nullptr) {
      throw InputError(mismatch->span, fmt::format("the trace is no run of this model: at step {}, {}", mismatch->step,
                                                   mismatch->message));
    }
    state_->budget.announce("listing states");
    graph = explore_graph(options, run ? &std::get<Run>(*run) : nullptr, engine);
  });
  return graph;
}

StateGraph Model::tree(std::size_t depth, const std::string& formula, std::size_t most_states) {
  StateGraph graph;
  state_->guarded([&] {
    const Formula* marking = formula.empty() ? nullptr : state_->sound_property(formula, "<property>").formula;
    graph = computation_tree(state_->engine(), depth, marking, most_states);
    graph.title = formula;
  });
  return graph;
}

InfluenceGraph Model::influences() {
  InfluenceGraph graph;
  state_->guarded([&] {
    if (state_->is_timed()) throw InputError({}, "influences are not drawn for a timed model");
    if (state_->system().transitions) throw InputError({}, "a graph has no variables to influence each other");
    graph = influences_in(state_->system());
  });
  return graph;
}

std::vector<TimedAutomaton> Model::automata() const { return state_->reading->automata; }

CompareReport Model::compare(Model& other, const Equivalence& equivalence) {
  const Likeness likeness{static_cast<Likeness::Kind>(equivalence.kind), equivalence.weak};
  const std::array relations{"bisimilar", "simulation equivalent", "trace equivalent"};
  CompareReport report{{{}, warnings()},
                       fmt::format("{} {}", likeness.weak ? "weakly" : "strongly",
                                   relations.at(static_cast<std::size_t>(likeness.kind)))};
  std::vector<Lts> sides;
  for (std::size_t side = 0; State * each : {state_.get(), other.state_.get()}) {
    report.names.at(side++) = each->system().process.empty() ? each->sources.name({1}) : each->system().process;
    if (report.reason.empty())
      each->guarded(
          [&] { report.reason = each->stopped_by([&] { sides.push_back(each->behaviour()); }).value_or(""); });
  }
  report.warnings.insert(report.warnings.end(), other.warnings().begin(), other.warnings().end());
  const auto decide = [&] {
    const std::optional<Difference> found = difference(sides[0], sides[1], likeness, state_->budget);
    report.result = found ? Result::Fails : Result::Holds;
    if (found) std::tie(report.formula, report.satisfied_by) = std::pair(found->formula, found->of_first ? 0 : 1);
  };
  if (report.reason.empty()) state_->guarded([&] { report.reason = state_->stopped_by(decide).value_or(""); });
  return report;
}

}  // namespace quia
