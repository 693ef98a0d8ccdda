#include "api/state.hpp"
#include "base/files.hpp"
#include "engine/symbolic/compaction.hpp"
#include "explain/computation_tree.hpp"
#include "explain/influences.hpp"
#include "explain/state_graph.hpp"
#include "explain/traces.hpp"
#include "export/smv.hpp"

#include <fmt/core.h>

namespace quia {
namespace {

std::unique_ptr<Model::State> read(const std::string& name, const LoadOptions& options,
                                   const std::function<std::string()>& text) {
  auto state = std::make_unique<Model::State>();
  state->budget = Budget(options.limits.seconds, options.limits.bytes, options.limits.cancel, options.limits.progress);
  state->guarded([&] {
    state->budget.announce("reading the model");
    const Span file = state->sources.add(name, text());
    const std::string format = options.format.empty() ? extension_of(name) : extension_of("model." + options.format);
    state->reading = read_model(format, state->sources, file,
                                {options.definitions, options.switched_off, options.synchronous}, state->budget);
    for (const Remark& warning : state->reading->warnings) state->warnings.push_back(state->located(warning));

    if (!options.initial.empty()) {
      const Expr initial = state->condition(options.initial, "<init>");
      const Expressions::Node& node = state->system().expressions[initial];
      if (node.uses_input || node.uses_next)
        throw InputError({}, "the initial states cannot depend on inputs or next values");
      state->system().initially = {{}, {{initial}}};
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
  return Model(read(path, options, [&] { return read_file(path); }));
}

Model Model::from_text(const std::string& name, std::string text, const LoadOptions& options) {
  return Model(read(name, options, [&] { return std::move(text); }));
}

void Model::set_limits(const Limits& limits) {
  state_->budget = Budget(limits.seconds, limits.bytes, limits.cancel, limits.progress);
}

const std::vector<Diagnostic>& Model::warnings() const { return state_->warnings; }

ReplayReport Model::replay(const std::vector<Trace>& traces) {
  ReplayReport report{{{}, warnings()}};
  state_->guarded([&] {
    Engine& engine = state_->engine();
    for (const Trace& trace : traces) {
      ReplayReport::Outcome& outcome =
          report.traces.emplace_back(ReplayReport::Outcome{std::max<std::size_t>(trace.steps.size(), 1) - 1});
      const auto run = run_of(trace, engine.encoding(), engine.stepper());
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
    if (options.trace != nullptr) run = run_of(*options.trace, engine.encoding(), engine.stepper());
    if (const Mismatch* mismatch = run ? std::get_if<Mismatch>(&*run) : nullptr) {
      throw InputError(mismatch->span, fmt::format("the trace is no run of this model: at step {}, {}", mismatch->step,
                                                   mismatch->message));
    }
    state_->budget.announce("listing states");
    graph = explore_graph(options, run ? &std::get<Run>(*run) : nullptr, engine.encoding(), engine.stepper());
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
  state_->guarded([&] { graph = influences_in(state_->system()); });
  return graph;
}

std::string Model::to_smv(const Questions& questions) {
  std::string text;
  state_->guarded([&] {
    std::vector<Property> properties = state_->properties(questions, true);
    for (Property& property : properties) {
      state_->require_defined(property);
      if (property.error) throw InputError(*property.error);
    }
    text = export_smv(state_->system(), properties, state_->sources);
  });
  return text;
}

}  // namespace quia
