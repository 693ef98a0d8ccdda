#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

/// What quia answers, as plain data. Counts are decimal strings, since they pass 2^64.
namespace quia {

struct Diagnostic {
  std::string file;
  /// Zero if it has no place. Columns count characters.
  int line = 0;
  int column = 0;
  int length = 0;
  std::string source_line;
  std::string message;
  std::string hint;
};

/// Bad input.
class Error : public std::runtime_error {
 public:
  explicit Error(Diagnostic diagnostic) : std::runtime_error(diagnostic.message), diagnostic_(std::move(diagnostic)) {}
  [[nodiscard]] const Diagnostic& diagnostic() const { return diagnostic_; }

 private:
  Diagnostic diagnostic_;
};

/// A limit ended a call that had no partial answer to give.
class Stopped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Messages {
  std::vector<Diagnostic> errors;
  std::vector<Diagnostic> warnings;
};

/// A string is a symbol, or the digits of a number too large for a double to hold exactly.
using Value = std::variant<bool, std::int64_t, std::string>;

struct Signal {
  /// A switch is a Boolean that is written with a sign, as in `Tr+`. A graph has one signal, its state.
  /// A timed model has a Location for each process, under the process's name. A Clock's value is a whole number, or a
  /// string such as "3/2".
  enum class Kind : std::uint8_t { Boolean, Switch, Number, Symbol, State, Location, Clock };

  std::string name;
  Kind kind = Kind::Boolean;
  std::uint32_t width = 1;
  bool is_input = false;
  std::string description;
};

struct Step {
  struct Setting {
    std::size_t signal;
    Value value;
  };
  /// An edge of a timed automaton. Its labels are as written, on one line; `select` gives the values chosen.
  struct Edge {
    std::string process;
    /// Its place among the edges of its automaton, from 0.
    std::size_t number = 0;
    std::string from;
    std::string to;
    std::string select;
    std::string guard;
    std::string sync;
    std::string update;
  };

  /// What led here. Empty in the first step, and where the model has only one way to move.
  std::string event;
  std::vector<Setting> inputs;
  /// The variables that differ from the step before; in the first step, all.
  std::vector<Setting> changes;
  std::vector<std::string> notes;
  /// In a model of rules, `event` may be a tag. These are the rule's own name and all its tags.
  std::string rule;
  std::vector<std::string> tags;
  /// The values that make the property fail, changed or not.
  std::vector<Setting> marks;
  /// In a timed trace, after its first step: the time that passes before the event, as "2" or "3/2", and the edges
  /// taken, in the order of their updates. The last step may have a delay and no event.
  std::string delay;
  std::vector<Edge> edges;
};

struct Trace {
  /// How a timed run goes on for ever: by waiting, not at all, or in a loop that takes bounded or unbounded time.
  enum class End : std::uint8_t { Open, Waits, Stuck, Zeno, Loop };

  /// Where a sentence is violated: the steps at which its scope opens and closes, and the times of its window. In an
  /// untimed trace a time is the number of a step.
  struct Shade {
    std::size_t opens = 0;
    std::optional<std::size_t> closes;
    /// Empty if there is no window, or it has no end.
    std::string from;
    std::string to;
  };

  std::vector<Signal> signals;
  std::vector<Step> steps;
  /// An earlier step with the same state as the last, but for the clocks.
  std::optional<std::size_t> loop;
  /// Variables that cannot affect the property, and would take too long to repeat: the loop closes on all others.
  std::vector<std::string> drifting;
  bool shortest = false;
  /// Whether the run is complete, since its last state has no successor.
  bool dead_end = false;
  End end = End::Open;
  std::optional<Shade> shade;
};

struct StateSet {
  std::string count;
  /// A condition in the model's language.
  std::string description;
  /// If false, the description is only what the states have in common.
  bool exact = true;
  /// Whether only the variables that can affect the property are counted.
  bool partial = false;
};

struct StateGraph {
  struct Node {
    /// For each signal; an input's means nothing.
    std::vector<Value> values;
    bool initial = false;
    bool reachable = true;
    bool dead = false;
    /// It has successors that are not in the graph.
    bool cut = false;
    /// The steps of the highlighted trace at which it is visited.
    std::vector<std::size_t> steps;
    /// In a computation tree: whether it lies on a branch that satisfies the formula.
    bool marked = false;
  };
  struct Edge {
    std::size_t from;
    std::size_t to;
    std::vector<std::string> events;
    bool highlighted = false;
    /// In a computation tree: its branches satisfy the formula only as far as they are drawn.
    bool tentative = false;
  };

  std::vector<Signal> signals;
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::string title;
};

/// The reason for a claim about one step of a trace: a further trace, a set of states, or a part of the graph.
struct Evidence {
  std::size_t step = 0;
  std::string claim;
  std::string explanation;
  std::optional<StateSet> states;
  std::optional<Trace> trace;
  std::vector<Evidence> evidence;
  std::optional<StateGraph> part;
};

enum class Result : std::uint8_t { Holds, Fails, Computed, Unknown, Error };

struct Verdict {
  /// ctl, ltl, psl, invariant, compute, mu, query, pattern or equivalence.
  std::string kind;
  std::string name;
  std::string instance;
  std::string text;
  Result result = Result::Unknown;
  std::string value;
  std::string reason;
  /// A counterexample; a witness if the property holds; or the run that leads to an error in a timed model.
  std::optional<Trace> trace;
  std::vector<Evidence> evidence;
  /// Of a sentence: how it is violated, or that it holds for a poor reason.
  std::string story;
  /// What decided it, for a model with variables: bdd, bmc, induction, ic3, explicit or simulation.
  std::string engine;
};

/// The exit statuses of the command line.
enum class Status : std::uint8_t { Fine = 0, Failed = 1, BadInput = 2, Undecided = 3 };

struct CheckReport : Messages {
  std::vector<Verdict> properties;
  /// False if the model has no fair run, or if a limit came before that was known.
  bool has_run = true;
  /// A run to a state with no successor.
  std::optional<Trace> dead_end;

  [[nodiscard]] Status status() const;
};

struct StateTable {
  std::vector<Signal> signals;
  std::vector<std::vector<Value>> rows;
  /// False if there are more rows than were asked for.
  bool complete = true;
};

/// A partition of the reachable states, and the steps that cross it.
struct ComponentGraph {
  enum class Extent : std::uint8_t { None, Some, All };
  struct Node {
    /// It stays the same for as long as the states do.
    std::size_t number = 0;
    StateSet states;
    /// The variables that have one value throughout.
    std::string constants;
    bool has_initial = false;
    bool has_dead = false;
    /// Whether it has several states, which can all reach each other inside it.
    bool is_cycle = false;
    /// For each of `formulas`, how many of its states satisfy it.
    std::vector<Extent> satisfies;
  };
  struct Edge {
    std::size_t from;
    std::size_t to;
    /// The rules or processes that cross, each with its tags.
    std::vector<Step> events;
  };

  std::vector<std::string> formulas;
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  /// Paths of two edges that no run can follow.
  std::vector<std::array<std::size_t, 3>> impossible_paths;
};

struct StatesReport : Messages {
  struct Selection {
    std::string text;
    std::string states;
    std::string initial_states;
    /// Left out where they would cost much more than the counts did.
    std::optional<StateSet> description;
    std::optional<StateSet> initial_description;
    std::optional<StateTable> table;
  };
  struct Attractor {
    StateSet states;
    /// The states that can reach it, and those among them that can reach no other.
    std::string basin;
    std::string exclusive_basin;
  };

  /// A count is empty if a limit came first; `reason` then says which.
  std::string reachable;
  std::string initial;
  std::string dead;
  std::vector<Selection> sets;
  std::string attractors;
  std::vector<Attractor> first_attractors;
  /// The variables that descriptions and tables are about; empty for all.
  std::vector<std::string> over;
  /// The reachable states, if a table was asked for and no formula given.
  std::optional<StateTable> table;
  std::optional<ComponentGraph> components;
  std::string reason;

  [[nodiscard]] Status status() const;
};

struct CompareReport : Messages {
  /// Such as "weakly bisimilar".
  std::string relation;
  std::array<std::string, 2> names;
  Result result = Result::Unknown;
  /// If they differ: a formula that holds of one alone, and which one that is.
  std::string formula;
  std::size_t satisfied_by = 0;
  std::string reason;

  [[nodiscard]] Status status() const;
};

struct ReplayReport : Messages {
  struct Outcome {
    std::size_t steps = 0;
    /// The first step that the model does not allow, and why not.
    std::optional<std::size_t> broken_step;
    Diagnostic problem;
    /// For a lasso.
    std::optional<bool> fair;
  };

  std::vector<Outcome> traces;

  [[nodiscard]] Status status() const;
};

/// Which variable has a say in how which other changes.
struct InfluenceGraph {
  enum class Sign : std::uint8_t { Positive = 1, Negative = 2, Mixed = 3 };
  struct Edge {
    std::size_t from;
    std::size_t to;
    Sign sign;
  };

  std::vector<Signal> signals;
  std::vector<Edge> edges;
};

}  // namespace quia
