#pragma once

#include <boost/describe.hpp>

#include "quia/model.hpp"
#include "quia/suggest.hpp"

/// The structs that cross to Python, and the fields that cross with them. python/quia/results.py has their classes.
namespace quia {

/// The name of a result's class. Options have none: they arrive as dictionaries.
template <class T>
constexpr const char* python_class = nullptr;

/// Counts are decimal strings here and integers in Python, where an unknown one is None.
template <auto Member>
constexpr bool is_count = false;

#define QUIA_OPTIONS(Type, ...) BOOST_DESCRIBE_STRUCT(Type, (), (__VA_ARGS__))
#define QUIA_RESULT(Type, Class, ...) \
  QUIA_OPTIONS(Type, __VA_ARGS__)     \
  template <>                         \
  inline constexpr const char* python_class<Type> = #Class;
#define QUIA_COUNT(member) \
  template <>              \
  inline constexpr bool is_count<member> = true;

BOOST_DESCRIBE_ENUM(Signal::Kind, Boolean, Switch, Number, Symbol, State, Location, Clock)
BOOST_DESCRIBE_ENUM(Trace::End, Open, Waits, Stuck, Zeno, Loop)
BOOST_DESCRIBE_ENUM(Result, Holds, Fails, Computed, Unknown, Error)
BOOST_DESCRIBE_ENUM(Status, Fine, Failed, BadInput, Undecided)
BOOST_DESCRIBE_ENUM(ComponentGraph::Extent, None, Some, All)
BOOST_DESCRIBE_ENUM(InfluenceGraph::Sign, Positive, Negative, Mixed)
BOOST_DESCRIBE_ENUM(Equivalence::Kind, Bisimulation, Simulation, Traces)
BOOST_DESCRIBE_ENUM(Suggestion::Kind, Safety, Liveness, Reachability)

QUIA_OPTIONS(LoadOptions, format, definitions, initial, switched_off, compact, synchronous, process)
QUIA_OPTIONS(Questions, files, texts, stored, witness, engine)
QUIA_OPTIONS(Cut, by, components)
QUIA_OPTIONS(SetOptions, over, thorough, attractors)
QUIA_OPTIONS(GraphOptions, all, depth, most_states)
QUIA_OPTIONS(WhyOptions, effect, most_causes, most_removals, words, faults, full, projection)
QUIA_OPTIONS(Equivalence, kind, weak)
QUIA_OPTIONS(ExportOptions, format, questions, minimise, weak, technique)
QUIA_OPTIONS(SuggestOptions, most, names)
QUIA_OPTIONS(TextStyle, full)

QUIA_RESULT(Diagnostic, Diagnostic, file, line, column, length, source_line, message, hint)
QUIA_RESULT(Signal, Signal, name, kind, width, is_input, description)
QUIA_RESULT(Step::Edge, TimedEdge, process, number, from, to, select, guard, sync, update)
QUIA_RESULT(Step, Step, event, inputs, changes, notes, rule, tags, marks, delay, edges)
QUIA_RESULT(Trace::Shade, Shade, opens, closes, from, to)
QUIA_RESULT(Trace, Trace, signals, steps, loop, drifting, shortest, dead_end, end, shade)
QUIA_RESULT(StateSet, Description, count, description, exact, partial)
QUIA_RESULT(StateTable, StateTable, signals, rows, complete)
QUIA_RESULT(StateGraph::Node, Node, values, initial, reachable, dead, cut, steps, marked)
QUIA_RESULT(StateGraph::Edge, Edge, from, to, events, highlighted, tentative)
QUIA_RESULT(StateGraph, StateGraph, signals, nodes, edges, title)
QUIA_RESULT(InfluenceGraph::Edge, Influence, from, to, sign)
QUIA_RESULT(InfluenceGraph, InfluenceGraph, signals, edges)
QUIA_RESULT(ComponentGraph::Node, Component, number, states, constants, has_initial, has_dead, is_cycle, satisfies)
QUIA_RESULT(ComponentGraph::Edge, Crossing, from, to, events)
QUIA_RESULT(ComponentGraph, ComponentGraph, formulas, nodes, edges, impossible_paths)
QUIA_RESULT(Evidence, Evidence, step, claim, explanation, states, trace, evidence, part)
QUIA_RESULT(Verdict, Verdict, kind, name, instance, text, result, value, reason, trace, evidence, story, engine)
QUIA_RESULT(CheckReport, CheckReport, errors, warnings, properties, has_run, dead_end)
QUIA_RESULT(StatesReport::Selection, Selection, text, states, initial_states, description, initial_description)
QUIA_RESULT(StatesReport::Attractor, Attractor, states, basin, exclusive_basin)
QUIA_RESULT(StatesReport, StatesReport, errors, warnings, reachable, initial, dead, sets, attractors, first_attractors,
            over, components, reason)
QUIA_RESULT(Cause::Exception, Unless, events, after, before, always)
QUIA_RESULT(Cause, Cause, events, order, deciding, watched, words, unless, from, witness, gaps, paddings)
QUIA_RESULT(EventSets, EventSets, sets, complete)
QUIA_RESULT(Explanation, Explanation, verdict, effect, notes, causes, incomplete, stopped, already, run, exits,
            necessary, removals, cut_sets, words, projection, avoiding, vacuous)
QUIA_RESULT(WhyReport, WhyReport, errors, warnings, explanations)
QUIA_RESULT(CompareReport, CompareReport, errors, warnings, relation, names, result, formula, satisfied_by, reason)
QUIA_RESULT(ReplayReport::Outcome, Replay, steps, broken_step, problem, fair)
QUIA_RESULT(ReplayReport, ReplayReport, errors, warnings, traces)
QUIA_RESULT(Suggestion, Suggestion, kind, pattern, sentence, formula, holds_in, failure)
QUIA_RESULT(SuggestReport, SuggestReport, errors, warnings, suggestions, names, incomplete, stopped)

QUIA_COUNT(&StateSet::count)
QUIA_COUNT(&Cause::words)
QUIA_COUNT(&StatesReport::reachable)
QUIA_COUNT(&StatesReport::initial)
QUIA_COUNT(&StatesReport::dead)
QUIA_COUNT(&StatesReport::attractors)
QUIA_COUNT(&StatesReport::Selection::states)
QUIA_COUNT(&StatesReport::Selection::initial_states)
QUIA_COUNT(&StatesReport::Attractor::basin)
QUIA_COUNT(&StatesReport::Attractor::exclusive_basin)

}  // namespace quia
