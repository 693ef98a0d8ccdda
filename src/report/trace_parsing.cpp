/// Reads traces back from JSON: saved ones, those in reports, and those typed by hand.

#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "report/json.hpp"
#include "report/timed.hpp"

namespace quia {
namespace {

using Json = nlohmann::json;

std::string parse_time(const Json& json, std::string_view what) {
  const std::string text = json.is_string() ? json.get<std::string>() : json.dump();
  // A decimal may have been rounded on its way.
  const auto delay = text.find('.') == std::string::npos ? Rational::parse(text) : std::nullopt;
  if (!delay)
    throw std::invalid_argument(
        fmt::format("the {} {} is not a whole number or a fraction such as \"3/2\"", what, json.dump()));
  return delay->to_string();
}

Trace::Shade parse_shade(const Json& json, std::size_t steps) {
  Trace::Shade shade{json.at("opens")};
  if (json.contains("closes")) shade.closes = json.at("closes").get<std::size_t>();
  if (json.contains("from")) shade.from = parse_time(json.at("from"), "time");
  if (json.contains("to")) shade.to = parse_time(json.at("to"), "time");
  if (std::max(shade.opens, shade.closes.value_or(0)) >= steps)
    throw std::invalid_argument("`shade` names a step that the trace does not have");
  return shade;
}

Step::Edge parse_edge(const Json& json) {
  return {json.at("process"),       json.value("number", std::size_t{0}),
          json.at("from"),          json.at("to"),
          json.value("select", ""), json.value("guard", ""),
          json.value("sync", ""),   json.value("update", "")};
}

/// Gives a timed trace's signals their kinds. One that was typed by hand may name its processes only in its edges.
void classify(Trace& trace) {
  std::set<std::string> movers;
  for (const Step& step : trace.steps) {
    for (const Step::Edge& edge : step.edges) movers.insert(edge.process);
  }
  for (const Step& step : trace.steps) {
    for (const auto& [index, value] : step.changes) {
      Signal& signal = trace.signals[index];
      if (signal.kind != Signal::Kind::Boolean || std::holds_alternative<bool>(value)) continue;
      const bool is_number = std::holds_alternative<std::int64_t>(value);
      signal.kind = movers.contains(signal.name) ? Signal::Kind::Location
                    : is_number                  ? Signal::Kind::Number
                                                 : Signal::Kind::Symbol;
      signal.width = is_number ? 32 : 1;
    }
  }
}

Trace parse_trace(const Json& json) {
  Trace trace;
  std::map<std::pair<std::string, bool>, std::size_t> signals;
  std::vector<std::optional<Value>> state;
  const auto settings = [&](const Json& values, bool inputs) {
    std::vector<Step::Setting> found;
    for (const auto& [name, each] : values.get_ref<const Json::object_t&>()) {
      if (each.is_number_float()) throw std::invalid_argument(fmt::format("`{}` is not a whole number", name));
      const bool fits = each.is_number() && (!each.is_number_unsigned() || each.get<std::uint64_t>() <= INT64_MAX);
      const Value value = each.is_boolean() ? Value(each.get<bool>())
                          : fits            ? Value(each.get<std::int64_t>())
                                            : Value(each.is_number() ? each.dump() : each.get<std::string>());
      const auto [signal, fresh] = signals.try_emplace({name, inputs}, signals.size());
      if (fresh) trace.signals.push_back({.name = name, .is_input = inputs});
      state.resize(signals.size());
      if (std::exchange(state[signal->second], value) != value || inputs) found.push_back({signal->second, value});
    }
    return found;
  };
  for (const auto& [key, kind] : {std::pair("processes", Signal::Kind::Location), {"clocks", Signal::Kind::Clock}}) {
    for (const std::string& name : json.value(key, std::vector<std::string>())) {
      if (json.at("steps").at(0).at("state").contains(name) &&
          signals.try_emplace({name, false}, signals.size()).second)
        trace.signals.push_back({name, kind});
    }
  }
  for (const Json& step : json.at("steps").get_ref<const Json::array_t&>()) {
    trace.steps.push_back({step.value("event", ""), settings(step.value("inputs", Json::object()), true),
                           settings(step.at("state"), false), step.value("notes", std::vector<std::string>()),
                           step.value("rule", ""), step.value("tags", std::vector<std::string>())});
    Step& added = trace.steps.back();
    if (step.contains("delay")) added.delay = parse_time(step.at("delay"), "delay");
    for (const Json& edge : step.value("edges", Json::array())) added.edges.push_back(parse_edge(edge));
    for (const std::string& name : step.value("marks", std::vector<std::string>())) {
      const auto signal = signals.find({name, false});
      if (signal != signals.end() && state[signal->second])
        added.marks.push_back({signal->second, *state[signal->second]});
    }
  }
  if (json.contains("loop")) trace.loop = std::min(json.at("loop").get<std::size_t>(), trace.steps.size());
  if (json.contains("shade")) trace.shade = parse_shade(json.at("shade"), trace.steps.size());
  trace.drifting = json.value("drifting", trace.drifting);
  trace.shortest = json.value("shortest", false);
  const std::string end = json.value("end", "");
  if (!timed::is_timed(trace)) {
    trace.dead_end = end == "stuck";
    return trace;
  }
  const auto* const named = std::ranges::find(end_names, end);
  if (named == end_names.end()) throw std::invalid_argument("`end` must be waits, stuck, zeno or loop");
  trace.end = static_cast<Trace::End>(named - end_names.begin());
  classify(trace);
  return trace;
}

}  // namespace

bool nests_deeper_than(int levels, const Json& json) {
  const auto goes_on = [&](const Json& part) { return nests_deeper_than(levels - 1, part); };
  return json.is_structured() && (levels == 0 || std::any_of(json.begin(), json.end(), goes_on));
}

std::vector<Trace> parse_traces(const std::string& text, const std::string& path) {
  constexpr int deepest = 5000;
  std::vector<Trace> traces;
  try {
    const Json json = Json::parse(text);
    if (nests_deeper_than(deepest, json)) throw std::invalid_argument("it nests too deeply");
    if (json.value("version", trace_version) > trace_version)
      throw std::invalid_argument("it was saved by a later version of quia");
    if (json.contains("steps")) traces.push_back(parse_trace(json));
    if (json.contains("trace")) traces.push_back(parse_trace(json.at("trace")));
    for (const Json& property : json.value("properties", Json::array())) {
      if (property.contains("trace")) traces.push_back(parse_trace(property.at("trace")));
    }
    if (json.contains("dead_end")) traces.push_back(parse_trace(json.at("dead_end")));
    if (traces.empty()) throw std::invalid_argument("it has no steps");
  } catch (const Json::exception& error) {
    const std::string_view reason = error.what();
    throw Error({.message = fmt::format("{} is not a trace:{}", path, reason.substr(reason.find(']') + 1)),
                 .hint = "save one with `quia check --save FILE.json`"});
  } catch (const std::invalid_argument& error) {
    throw Error({.message = fmt::format("cannot read a trace from {}: {}", path, error.what())});
  }
  return traces;
}

}  // namespace quia
