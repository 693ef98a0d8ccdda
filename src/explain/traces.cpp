#include "explain/traces.hpp"

#include <fmt/format.h>

#include <map>

namespace quia {
namespace {

/// Reads a trace step by step. Throws InputError at what the model does not have.
class TraceReader {
 public:
  TraceReader(const Trace& trace, Encoding& encoding, Stepper& stepper)
      : trace_(trace), encoding_(encoding), system_(encoding.system()), stepper_(stepper) {
    for (VariableId id = 0; id < system_.variables.size(); ++id) ids_[system_.variables[id].name] = id;
    for (const std::string& symbol : system_.symbols) symbols_.emplace(symbol, first_symbol + std::ssize(symbols_));
  }

  [[nodiscard]] VariableId variable(const std::string& name) const {
    const auto found = ids_.find(name);
    if (found == ids_.end()) throw InputError({}, fmt::format("the model has no variable `{}`", name));
    return found->second;
  }

  Moment first(const Step& step) {
    Moment moment;
    for (const Variable& each : system_.variables) moment.values.push_back(each.domain.value_at(0));
    const std::vector<VariableId> given = apply(step.changes, moment, false);
    for (VariableId id = 0; id < system_.variables.size(); ++id) {
      const Variable& each = system_.variables[id];
      if (!each.is_input() && !std::ranges::binary_search(given, id))
        throw InputError(each.span, fmt::format("`{}` has no value", each.name));
    }
    return moment;
  }

  Moment after(Moment& before, const Step& step) {
    Moment moment = before;
    apply(step.changes, moment, false);
    const std::vector<VariableId> inputs = apply(step.inputs, before, true);
    const std::string& label = step.rule.empty() ? step.event : step.rule;
    std::vector<std::uint32_t> events;
    for (std::uint32_t event = 0; event < system_.events.size(); ++event) {
      if (label.empty() || system_.events[event].answers_to(label)) events.push_back(event);
    }
    if (events.empty()) throw InputError({}, fmt::format("the model has no event `{}`", label));
    before.event = events.front();
    if (events.size() > 1 || std::ssize(inputs) < std::ranges::count_if(system_.variables, &Variable::is_input))
      fill_in(before, moment, inputs, events);
    return moment;
  }

 private:
  std::vector<VariableId> apply(const std::vector<Step::Setting>& settings, Moment& moment, bool inputs) {
    std::vector<VariableId> given;
    for (const auto& [signal, value] : settings) {
      const VariableId id = given.emplace_back(variable(trace_.signals.at(signal).name));
      const Variable& target = system_.variables[id];
      if (target.is_input() != inputs)
        throw InputError(target.span, fmt::format("`{}` is {}an input", target.name, inputs ? "not " : ""));
      const std::optional<Integer> number = read(value, target.domain.type());
      if (!number || !target.domain.code_of(*number)) {
        throw InputError(target.span,
                         fmt::format("`{}` has a value outside {}", target.name, system_.text(target.domain)));
      }
      moment.values[id] = *number;
    }
    std::ranges::sort(given);
    return given;
  }

  [[nodiscard]] std::optional<Integer> read(const Value& value, Type type) const {
    if (std::holds_alternative<bool>(value) != (type.sort == Sort::Boolean)) return std::nullopt;
    if (const bool* truth = std::get_if<bool>(&value)) return *truth ? 1 : 0;
    if (const auto* number = std::get_if<std::int64_t>(&value))
      return type.sort == Sort::Word || *number < first_symbol ? std::optional<Integer>(*number) : std::nullopt;
    const std::string_view text = std::get<std::string>(value);
    if (const auto symbol = symbols_.find(text); symbol != symbols_.end() && type.has_symbols()) return symbol->second;
    const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
    if (type.sort != Sort::Word || digits.empty() || digits.size() > type.width ||
        digits.find_first_not_of("0123456789") != std::string_view::npos)
      return std::nullopt;
    return Integer::parse(digits, 10) * (text.starts_with('-') ? -1 : 1);
  }

  void fill_in(Moment& before, const Moment& after, const std::vector<VariableId>& inputs,
               const std::vector<std::uint32_t>& events) {
    Frame now = stepper_.encode(before);
    std::vector<Lit> required{stepper_.is_state(stepper_.encode(after), &Bit::next), false_lit};
    for (const std::uint32_t event : events)
      required.back() = encoding_.circuit().either(required.back(), encoding_.fires(event));
    for (BitId id = 0; id < now.size(); ++id) {
      const Bit& bit = encoding_.bits()[id];
      if (std::ranges::binary_search(inputs, bit.variable)) required.push_back(bit.now ^ !now[id]);
    }
    if (!stepper_.step(now, required)) return;  // the replay will say what is wrong
    const Moment found = stepper_.decode(now);
    before.event = found.event;
    for (VariableId id = 0; id < system_.variables.size(); ++id) {
      if (system_.variables[id].is_input()) before.values[id] = found.values[id];
    }
  }

  const Trace& trace_;
  Encoding& encoding_;
  const System& system_;
  Stepper& stepper_;
  std::map<std::string_view, VariableId> ids_;
  std::map<std::string_view, std::int64_t> symbols_;
};

/// The state that a step of a graph's trace leads to. The run is told by which event.
Moment graph_moment(const System& system, Run& run, const Step& step) {
  if (run.moments.empty()) {
    if (step.changes.size() != 1 || step.changes.front().value != shown_value(system, 0, system.initial_state()))
      throw InputError({}, "this is not the initial state");
    return {system.values_at(system.initial_state())};
  }
  const Integer from = run.moments.back().values.front();
  const Value to = step.changes.empty() ? shown_value(system, 0, from) : step.changes.front().value;
  for (const Arc arc : system.transitions->moves(static_cast<StateId>(from.small()))) {
    const Event& event = system.events[arc.label];
    const bool fits = step.event.empty() || (event.name == step.event && event.tags == step.tags);
    if (!fits || shown_value(system, 0, arc.state) != to) continue;
    run.moments.back().event = arc.label;
    return {system.values_at(arc.state)};
  }
  throw InputError({}, fmt::format("no step{} leads to this state", step.event.empty() ? "" : " by " + step.event));
}

}  // namespace

std::vector<Signal> signals_of(const System& system) {
  std::vector<Signal> signals;
  if (system.transitions) return {{system.variables.front().name, Signal::Kind::State}};
  for (const Variable& variable : system.variables) {
    const Type type = variable.domain.type();
    const auto kind = type.sort == Sort::Boolean ? (system.uses_signs ? Signal::Kind::Switch : Signal::Kind::Boolean)
                      : type.has_symbols()       ? Signal::Kind::Symbol
                                                 : Signal::Kind::Number;
    signals.push_back({variable.name, kind, type.width, variable.is_input(), variable.description});
  }
  return signals;
}

Value shown_value(const System& system, VariableId variable, const Integer& value) {
  constexpr std::int64_t exact_in_a_double = std::int64_t{1} << 53;
  if (system.transitions) {
    const std::string name = system.transitions->name(static_cast<StateId>(value.small()));
    const bool is_number = !name.empty() && name.size() < 11 &&
                           name.find_first_not_of("0123456789") == std::string::npos &&
                           (name.size() == 1 || name[0] != '0');
    return is_number ? Value(std::int64_t{std::stoll(name)}) : Value(name);
  }
  const Type type = system.variables[variable].domain.type();
  if (type.sort == Sort::Boolean) return value != 0;
  if (type.has_symbols() && value >= first_symbol) return system.text(type, value);
  return value > -exact_in_a_double && value < exact_in_a_double ? Value(value.small()) : Value(value.to_string());
}

Step step_by(const System& system, std::size_t index) {
  const Event& event = system.events[index];
  if (!system.runs_may_end) return {.event = system.events.size() > 1 ? event.name : ""};
  if (system.transitions && event.tags.empty()) return {.event = event.name};
  return {.event = system.event_name(index), .rule = event.name, .tags = event.tags};
}

std::string caption_of(const System& system, std::size_t event) {
  const Step step = step_by(system, event);
  return step.event != step.rule || step.tags.empty() ? step.event
                                                      : fmt::format("{} [{}]", step.rule, fmt::join(step.tags, ", "));
}

Step step_between(const System& system, const Moment* before, const Moment& after) {
  Step step = before != nullptr ? step_by(system, before->event) : Step{};
  for (VariableId id = 0; id < system.shown_variables(); ++id) {
    if (system.variables[id].is_input()) {
      if (before != nullptr) step.inputs.push_back({id, shown_value(system, id, before->values[id])});
    } else if (before == nullptr || before->values[id] != after.values[id]) {
      step.changes.push_back({id, shown_value(system, id, after.values[id])});
    }
  }
  return step;
}

Trace trace_of(const System& system, const Run& run) {
  Trace trace{.signals = signals_of(system), .loop = run.loop};
  const Moment* before = nullptr;
  for (const Moment& moment : run.moments) {
    trace.steps.push_back(step_between(system, std::exchange(before, &moment), moment));
    trace.dead_end = moment.event == Moment::stutter;
    if (trace.dead_end) break;
  }
  if (trace.dead_end) trace.loop.reset();
  for (const VariableId id : run.drifting) trace.drifting.push_back(system.variables[id].name);
  return trace;
}

StateGraph graph_of(const System& system, const Excerpt& excerpt) {
  StateGraph graph;
  const std::vector<Signal> signals = signals_of(system);
  for (const VariableId id : excerpt.variables) graph.signals.push_back(signals[id]);
  for (const Valuation& values : excerpt.states) {
    StateGraph::Node& node = graph.nodes.emplace_back(StateGraph::Node{.initial = graph.nodes.size() < excerpt.roots});
    for (const VariableId id : excerpt.variables) node.values.push_back(shown_value(system, id, values[id]));
  }
  for (const auto& [from, to, label] : excerpt.edges) graph.edges.push_back({from, to, {label}});
  return graph;
}

std::variant<Run, Mismatch> run_of(const Trace& trace, Engine& engine) {
  const System& system = engine.system();
  std::optional<TraceReader> reader;
  if (!system.transitions) reader.emplace(trace, engine.encoding(), engine.stepper());
  Run run;
  std::optional<Mismatch> unreadable;
  try {
    if (trace.steps.empty()) throw InputError({}, "the trace has no steps");
    for (std::size_t i = 0; reader && i < trace.drifting.size(); ++i)
      run.drifting.push_back(reader->variable(trace.drifting[i]));
    std::ranges::sort(run.drifting);
    for (const Step& step : trace.steps)
      run.moments.push_back(!reader               ? graph_moment(system, run, step)
                            : run.moments.empty() ? reader->first(step)
                                                  : reader->after(run.moments.back(), step));
    run.loop = trace.loop;
    if (trace.dead_end) {
      run.moments.push_back(run.moments.back());
      run.moments[run.moments.size() - 2].event = Moment::stutter;
    }
  } catch (const InputError& error) {
    unreadable = Mismatch{run.moments.size(), error.what(), error.remark().span};
  }
  const std::optional<Mismatch> broken = run.moments.empty() ? std::nullopt : replay(system, run, engine.budget());
  if (broken || unreadable) return broken ? *broken : *unreadable;
  return run;
}

}  // namespace quia
