#pragma once

#include <string_view>

#include "quia/automata.hpp"
#include "quia/causes.hpp"
#include "quia/patterns.hpp"
#include "quia/results.hpp"

/// Results as text, JSON, waveforms and pictures.
namespace quia {

struct TextStyle {
  bool colour = false;
  std::size_t width = 120;
  /// Whether the middle of a long trace is shown too.
  bool full = false;
};

std::string to_text(const Diagnostic& diagnostic, std::string_view severity, const TextStyle& style = {});
std::string to_text(const Value& value);
/// What a step changes, on one line.
std::string to_text(const Step& step, const std::vector<Signal>& signals);
std::string to_text(const Trace& trace, const TextStyle& style = {});
/// A report's text leaves out its errors and warnings.
std::string to_text(const CheckReport& report, const TextStyle& style = {});
std::string to_text(const StatesReport& report, const TextStyle& style = {});
std::string to_text(const ReplayReport& report, const TextStyle& style = {});

std::string to_text(const WhyReport& report, const TextStyle& style = {});
std::string to_text(const CompareReport& report, const TextStyle& style = {});
std::string to_text(const PatternReport& report, const TextStyle& style = {});

std::string to_json(const Messages& messages);
std::string to_json(const Messages& messages, const Trace& trace);
std::string to_json(const CheckReport& report);
std::string to_json(const StatesReport& report);
std::string to_json(const ReplayReport& report);
std::string to_json(const WhyReport& report);
std::string to_json(const CompareReport& report);
std::string to_json(const PatternReport& report);

/// A test case for each property. One that is unknown is skipped.
std::string to_junit(const CheckReport& report, const std::string& suite);

/// A step takes one unit of time. A timed trace keeps its own times, scaled to whole numbers.
std::string to_vcd(const Trace& trace);
std::string to_csv(const StateTable& table);
/// States are numbered in the graph's order, and the first is the initial one.
std::string to_aut(const StateGraph& graph);
/// A fault tree in the Open-PSA Model Exchange Format.
std::string to_open_psa(const EventSets& cut_sets, const std::string& effect);
std::string to_dot(const StateGraph& graph);
std::string to_dot(const ComponentGraph& graph);
std::string to_dot(const InfluenceGraph& graph);
/// The causes as partial orders.
std::string to_dot(const Explanation& explanation);
/// A fault tree.
std::string to_dot(const EventSets& cut_sets, const std::string& effect);
/// A trace on its own, with the evidence that hangs on it. A timed one is a timeline with a lane for each process.
/// One that has a shade is a timeline too, with its scope and window shaded.
std::string to_dot(const Trace& trace, const std::vector<Evidence>& evidence, const std::string& title);
/// In their file's own layout where it has one. The edges that the trace takes, in any instance, stand out.
std::string to_dot(const std::vector<TimedAutomaton>& automata, const Trace* highlighted = nullptr);

/// These choose the format by the extension, replace the file whole or not at all, and throw Error.
/// A trace is saved as .json or .vcd; a picture as .dot, or through Graphviz as .svg, .png or .pdf.
void save_trace(const Trace& trace, const std::string& path);
void save_picture(const std::string& dot, const std::string& path);
void save_text(const std::string& text, const std::string& path);
/// The traces in a saved trace, or in the JSON of a check or a simulation.
std::vector<Trace> load_traces(const std::string& path);

}  // namespace quia
