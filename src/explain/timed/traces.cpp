#include "explain/timed/traces.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

#include "base/text.hpp"

namespace quia::timed {
namespace {

std::string text_of(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  return std::holds_alternative<bool>(value) ? fmt::to_string(std::get<bool>(value))
                                             : fmt::to_string(std::get<std::int64_t>(value));
}

/// On one line, where a comment would swallow what follows it.
std::string label_of(const TimedAutomaton::Label& label) {
  std::string text = label.text;
  for (std::size_t at = 0; (at = text.find("//", at)) != std::string::npos;) text.erase(at, text.find('\n', at) - at);
  return std::string(trimmed(on_one_line(text)));
}

void append(std::string& text, const char* joint, const std::string& more) {
  text += (text.empty() || more.empty() ? "" : joint) + more;
}

}  // namespace

Narrator::Narrator(const Network& network, const std::vector<TimedAutomaton>& automata, Budget& budget)
    : semantics(network, budget), network_(network), automata_(automata) {
  const auto add = [&](Address address, Signal::Kind kind) {
    cells_.push_back(address);
    signals_.push_back({network.cells[address].name, kind, kind == Signal::Kind::Number ? 32U : 1U});
  };
  for (const Process& process : network.processes) add(process.cell, Signal::Kind::Location);
  for (Address address = 0; std::cmp_less(address, network.cells.size()); ++address) {
    const Cell& cell = network.cells[address];
    if (cell.kind <= Cell::Kind::Meta) add(address, cell.is_boolean ? Signal::Kind::Boolean : Signal::Kind::Number);
  }
  for (const Address clock : std::span(network.clocks).subspan(1)) add(clock, Signal::Kind::Clock);
}

Value Narrator::value_in(const Configuration& state, std::size_t signal) const {
  const std::int32_t value = state.cells[cells_[signal]];
  switch (signals_[signal].kind) {
    case Signal::Kind::Location: return network_.processes[signal].locations[value].name;
    case Signal::Kind::Boolean: return value != 0;
    case Signal::Kind::Number: return std::int64_t{value};
    default:
      return state.clocks[value].is_whole() ? Value(state.clocks[value].whole_part().small())
                                            : Value(state.clocks[value].to_string());
  }
}

Step Narrator::step_by(const Move& move) const {
  Step step;
  for (const Choice choice : move) {
    const Process& process = network_.processes[choice.process];
    const Edge& edge = network_.edge(choice);
    const std::vector<TimedAutomaton::Edge>& drawn = automata_[process.automaton].edges;
    Step::Edge told{process.name,
                    edge.written,
                    process.locations[edge.from].name,
                    process.locations[edge.to].name,
                    edge.selected,
                    label_of(drawn[edge.written].guard),
                    label_of(drawn[edge.written].sync),
                    label_of(drawn[edge.written].update)};
    for (const std::uint32_t branch : edge.branches) {
      append(told.guard, " && ", label_of(drawn[branch].guard));
      append(told.sync, "", label_of(drawn[branch].sync));
      append(told.update, ", ", label_of(drawn[branch].update));
    }
    step.event += fmt::format("{}{}: {} -> {}", step.event.empty() ? "" : " | ", told.process, told.from, told.to);
    step.edges.push_back(std::move(told));
  }
  return step;
}

Step Narrator::step_between(const Configuration* before, const Move& move, const Configuration& after) const {
  Step step = step_by(move);
  if (before != nullptr) step.delay = (after.now - before->now).to_string();
  for (std::size_t signal = 0; signal < signals_.size(); ++signal) {
    const bool is_same =
        before != nullptr && before->cells[cells_[signal]] == after.cells[cells_[signal]] &&
        (signals_[signal].kind != Signal::Kind::Clock || value_in(*before, signal) == value_in(after, signal));
    if (!is_same) step.changes.push_back({signal, value_in(after, signal)});
  }
  return step;
}

Remark Narrator::fault() const {
  const auto& [remark, move] = semantics.fault.value();
  return {remark.span, fmt::format("on {}, {}", step_by(move).event, remark.message), remark.hint};
}

Trace Narrator::trace_of(const Run& run) {
  if (const std::optional<Breach> breach = replay(semantics, network_, run, states))
    throw std::logic_error(fmt::format("a trace does not replay: at step {}, {}", breach->step, breach->reason));
  Trace trace{.signals = signals_,
              .steps = {step_between(nullptr, {}, states.front())},
              .loop = run.loop,
              .end = static_cast<Trace::End>(run.end)};
  for (std::size_t step = 0; step < run.steps.size(); ++step)
    trace.steps.push_back(step_between(&states[step], run.steps[step].move, states[step + 1]));
  return trace;
}

std::optional<Breach> Narrator::check(const Trace& trace) {
  if (trace.steps.empty()) return Breach{0, "it has no steps"};
  std::map<std::size_t, std::string> claimed;
  const auto claim = [&](const Step& step) -> std::optional<std::string> {
    for (const auto& [theirs, value] : step.changes) {
      const auto own = std::ranges::find(signals_, trace.signals[theirs].name, &Signal::name);
      if (own == signals_.end()) return fmt::format("the model has no `{}`", trace.signals[theirs].name);
      const std::optional<Rational> time =
          own->kind == Signal::Kind::Clock ? Rational::parse(text_of(value)) : std::nullopt;
      claimed[own - signals_.begin()] = time ? time->to_string() : text_of(value);
    }
    return std::nullopt;
  };
  const auto difference = [&](const Configuration& state) -> std::optional<std::string> {
    for (const auto& [signal, text] : claimed) {
      if (const std::string found = text_of(value_in(state, signal)); found != text)
        return fmt::format("`{}` would be {}, and not {}", signals_[signal].name, found, text);
    }
    return std::nullopt;
  };

  if (const auto problem = claim(trace.steps.front())) return Breach{0, *problem};
  Run run{.loop = trace.loop, .end = static_cast<Run::End>(trace.end)};
  for (const Process& process : network_.processes) {
    const auto given = claimed.find(run.start.size());
    const auto named = given == claimed.end() ? process.locations.end()
                                              : std::ranges::find(process.locations, given->second, &Location::name);
    run.start.push_back(named == process.locations.end()
                            ? network_.cells[process.cell].value
                            : static_cast<std::int32_t>(named - process.locations.begin()));
  }
  std::optional<Configuration> state = semantics.start(run.start);
  if (const auto problem = state ? difference(*state) : "that is not an initial state") return Breach{0, *problem};
  for (std::size_t number = 1; number < trace.steps.size(); ++number) {
    const Step& step = trace.steps[number];
    const std::optional<Rational> delay = step.delay.empty() ? Rational() : Rational::parse(step.delay);
    if (!delay) return Breach{number, fmt::format("`{}` is not a delay", step.delay)};
    if (const auto problem = claim(step)) return Breach{number, *problem};
    state = semantics.after(*state, *delay);
    if (!state) return Breach{number, fmt::format("a delay of {} is not allowed", step.delay)};
    const bool only_waits = step.event.empty() && step.edges.empty() && !difference(*state);
    std::vector<Semantics::Step> fitting =
        only_waits ? std::vector<Semantics::Step>{{{}, *state}} : semantics.steps(*state);
    std::erase_if(fitting, [&](const Semantics::Step& each) {
      const Step own = step_by(each.move);
      const auto is_same = [](const Step::Edge& a, const Step::Edge& b) {
        return std::tie(a.process, a.from, a.to) == std::tie(b.process, b.from, b.to);
      };
      return (!step.event.empty() && own.event != step.event) ||
             (!step.edges.empty() && !std::ranges::equal(own.edges, step.edges, is_same));
    });
    const auto taken =
        std::ranges::find_if(fitting, [&](const Semantics::Step& each) { return !difference(each.target); });
    if (taken == fitting.end())
      return Breach{number, fitting.empty() ? "its edges cannot be taken then" : *difference(fitting.front().target)};
    run.steps.push_back({*delay, taken->move});
    state = std::move(taken->target);
  }
  return replay(semantics, network_, run, states);
}

}  // namespace quia::timed
