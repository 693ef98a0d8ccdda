#include "report/json.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "report/json_object.hpp"
#include "report/layout.hpp"

namespace quia::json {

std::string json_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

namespace {

std::string diagnostic_json(const Diagnostic& diagnostic) {
  Object object;
  if (diagnostic.line > 0)
    object.text("file", diagnostic.file).plain("line", diagnostic.line).plain("column", diagnostic.column);
  return object.text("message", diagnostic.message).text_if_any("hint", diagnostic.hint).close();
}

std::string value_json(const Value& value) {
  const bool* truth = std::get_if<bool>(&value);
  const auto* symbol = std::get_if<std::string>(&value);
  return truth != nullptr ? fmt::to_string(*truth) : symbol != nullptr ? json_string(*symbol) : to_text(value);
}

}  // namespace

std::string set_json(const StateSet& set) {
  return Object()
      .text("count", set.count)
      .text("description", set.description)
      .plain("exact", set.exact)
      .plain("partial", set.partial)
      .close();
}

namespace {

std::string table_json(const StateTable& table) {
  const auto row_json = [](const std::vector<Value>& row) {
    std::vector<std::string> cells(row.size());
    std::ranges::transform(row, cells.begin(), value_json);
    return fmt::format("[{}]", fmt::join(cells, ", "));
  };
  return Object()
      .array(
          "columns", table.signals, [](const Signal& each) { return json_string(each.name); }, ", ")
      .array("rows", table.rows, row_json)
      .plain("complete", table.complete)
      .close();
}

std::string components_json(const ComponentGraph& graph) {
  const auto node_json = [](const ComponentGraph::Node& node) {
    const auto extent = [](ComponentGraph::Extent each) { return json_string(layout::extent_name(each)); };
    return Object()
        .plain("number", node.number)
        .raw("states", set_json(node.states))
        .text("constants", node.constants)
        .plain("initial", node.has_initial)
        .plain("dead", node.has_dead)
        .plain("cycle", node.is_cycle)
        .array("satisfies", node.satisfies, extent, ", ")
        .close();
  };
  const auto edge_json = [](const ComponentGraph::Edge& edge) {
    const auto event_json = [](const Step& step) {
      return Object()
          .text("name", step.rule.empty() ? step.event : step.rule)
          .array_if_any("tags", step.tags, json_string)
          .close();
    };
    return Object()
        .plain("from", edge.from)
        .plain("to", edge.to)
        .array("events", edge.events, event_json, ", ")
        .close();
  };
  const auto path_json = [](const std::array<std::size_t, 3>& path) {
    return fmt::format("[{}]", fmt::join(path, ", "));
  };
  return Object()
      .array("formulas", graph.formulas, json_string, ", ")
      .array("nodes", graph.nodes, node_json)
      .array("edges", graph.edges, edge_json)
      .array("impossible_paths", graph.impossible_paths, path_json, ", ")
      .close();
}

std::string timed_edge_json(const Step::Edge& edge) {
  return Object()
      .text("process", edge.process)
      .plain("number", edge.number)
      .text("from", edge.from)
      .text("to", edge.to)
      .text_if_any("select", edge.select)
      .text_if_any("guard", edge.guard)
      .text_if_any("sync", edge.sync)
      .text_if_any("update", edge.update)
      .close();
}

std::string shade_json(const Trace::Shade& shade) {
  return Object()
      .plain("opens", shade.opens)
      .plain("closes", shade.closes)
      .text_if_any("from", shade.from)
      .text_if_any("to", shade.to)
      .close();
}

Object& add_trace(Object& object, const Trace& trace) {
  // Values alone would not tell a reader which names these are.
  for (const auto& [key, kind] : {std::pair("processes", Signal::Kind::Location), {"clocks", Signal::Kind::Clock}}) {
    std::vector<std::string> names;
    for (const Signal& signal : trace.signals) {
      if (signal.kind == kind) names.push_back(signal.name);
    }
    object.array_if_any(key, names, json_string);
  }
  std::vector<std::string> keys;
  for (const Signal& signal : trace.signals) keys.push_back(json_string(signal.name) + ": ");
  std::vector<std::string> members(keys.size());
  const auto updated = [&](const std::vector<Step::Setting>& settings, bool inputs) {
    for (const auto& [signal, value] : settings) members[signal] = keys[signal] + value_json(value);
    std::string json = "{";
    for (std::size_t signal = 0; signal < members.size(); ++signal) {
      if (trace.signals[signal].is_input == inputs && !members[signal].empty())
        json.append(json.size() > 1 ? ", " : "").append(members[signal]);
    }
    return json + "}";
  };
  object.array(
      "steps", trace.steps,
      [&](const Step& step) {
        Object entry;
        entry.text_if_any("event", step.event)
            .text_if_any("delay", step.delay)
            .array_if_any("edges", step.edges, timed_edge_json)
            .text_if_any("rule", step.rule == step.event ? "" : step.rule)
            .array_if_any("tags", step.tags, json_string);
        if (!step.inputs.empty()) entry.raw("inputs", updated(step.inputs, true));
        entry.array_if_any("marks", step.marks,
                           [&](const Step::Setting& mark) { return json_string(trace.signals[mark.signal].name); });
        return entry.raw("state", updated(step.changes, false)).array_if_any("notes", step.notes, json_string).close();
      },
      ",\n    ");
  object.plain("loop", trace.loop).array_if_any("drifting", trace.drifting, json_string);
  const Trace::End end = trace.dead_end ? Trace::End::Stuck : trace.end;
  object.text_if_any("end", std::string(end_names.at(static_cast<std::size_t>(end))));
  object.if_any("shade", trace.shade, shade_json);
  return trace.shortest ? object.plain("shortest", true) : object;
}

}  // namespace

std::string trace_json(const Trace& trace) {
  Object object;
  return add_trace(object, trace).close();
}

namespace {

std::string part_json(const StateGraph& graph) {
  const auto state_json = [&](const StateGraph::Node& node) {
    std::vector<std::string> members;
    for (const Value& value : node.values)
      members.push_back(json_string(graph.signals[members.size()].name) + ": " + value_json(value));
    return fmt::format("{{{}}}", fmt::join(members, ", "));
  };
  const auto edge_json = [](const StateGraph::Edge& edge) {
    return Object().plain("from", edge.from).text("event", edge.events.front()).plain("to", edge.to).close();
  };
  return Object().array("states", graph.nodes, state_json, ", ").array("steps", graph.edges, edge_json, ", ").close();
}

std::string evidence_json(const Evidence& evidence) {
  Object object;
  object.plain("step", evidence.step).text("claim", evidence.claim).text_if_any("explanation", evidence.explanation);
  object.if_any("states", evidence.states, set_json)
      .if_any("trace", evidence.trace, trace_json)
      .if_any("part", evidence.part, part_json);
  return object.array_if_any("evidence", evidence.evidence, evidence_json).close();
}

}  // namespace

Object verdict_object(const Verdict& verdict) {
  Object object;
  object.text("kind", verdict.kind)
      .text_if_any("name", verdict.name)
      .text_if_any("instance", verdict.instance)
      .text("text", verdict.text);
  object.text("result", layout::result_name(verdict.result))
      .text_if_any("value", verdict.value)
      .text_if_any("reason", verdict.reason)
      .text_if_any("story", verdict.story)
      .text_if_any("engine", verdict.engine);
  if (verdict.trace) object.raw("trace", trace_json(*verdict.trace));
  return object.array_if_any("evidence", verdict.evidence, evidence_json);
}

Object with_messages(const Messages& messages) {
  Object object;
  object.array("errors", messages.errors, diagnostic_json).array("warnings", messages.warnings, diagnostic_json);
  return object;
}

}  // namespace quia::json

namespace quia {

using namespace json;

std::string to_json(const Messages& messages) { return with_messages(messages).close() + "\n"; }

std::string to_json(const Messages& messages, const Trace& trace) {
  return with_messages(messages).raw("trace", trace_json(trace)).close() + "\n";
}

std::string to_json(const CheckReport& report) {
  Object object = with_messages(report);
  object.array("properties", report.properties, [](const Verdict& each) { return verdict_object(each).close(); });
  if (report.dead_end) object.raw("dead_end", trace_json(*report.dead_end));
  return object.close() + "\n";
}

std::string to_json(const StatesReport& report) {
  Object object = with_messages(report);
  object.text_if_any("reachable", report.reachable)
      .text_if_any("initial", report.initial)
      .text_if_any("dead", report.dead)
      .text_if_any("reason", report.reason);
  object.array("sets", report.sets, [](const StatesReport::Selection& set) {
    return Object()
        .text("text", set.text)
        .text_if_any("states", set.states)
        .text_if_any("initial_states", set.initial_states)
        .if_any("description", set.description, set_json)
        .if_any("initial_description", set.initial_description, set_json)
        .if_any("table", set.table, table_json)
        .close();
  });
  object.text_if_any("attractors", report.attractors)
      .array_if_any("first_attractors", report.first_attractors, [](const StatesReport::Attractor& each) {
        return Object()
            .raw("states", set_json(each.states))
            .text_if_any("basin", each.basin)
            .text_if_any("exclusive_basin", each.exclusive_basin)
            .close();
      });
  object.if_any("table", report.table, table_json).if_any("components", report.components, components_json);
  return object.close() + "\n";
}

std::string to_json(const ReplayReport& report) {
  const auto outcome_json = [](const ReplayReport::Outcome& outcome) {
    Object object;
    object.plain("valid", !outcome.broken_step)
        .plain("steps", outcome.steps)
        .plain("fair", outcome.fair)
        .plain("broken_step", outcome.broken_step);
    if (outcome.broken_step) object.raw("problem", diagnostic_json(outcome.problem));
    return object.close();
  };
  return with_messages(report).array("traces", report.traces, outcome_json).close() + "\n";
}

std::string to_json(const CompareReport& report) {
  Object object = with_messages(report);
  object.text("relation", report.relation)
      .text("result", layout::result_name(report.result))
      .text_if_any("reason", report.reason);
  if (report.result == Result::Fails)
    object.text("formula", report.formula).text("satisfied_by", report.satisfied_by == 0 ? "first" : "second");
  return object.close() + "\n";
}

std::string saved_trace_json(const Trace& trace) {
  Object object;
  return add_trace(object.text("format", "quia-trace").plain("version", trace_version), trace).close() + "\n";
}

}  // namespace quia
