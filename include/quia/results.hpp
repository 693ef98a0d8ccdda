#pragma once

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
  enum class Kind : std::uint8_t { Boolean, Number, Symbol };

  std::string name;
  Kind kind = Kind::Boolean;
  std::uint32_t width = 1;
  bool is_input = false;
};

struct Step {
  struct Setting {
    std::size_t signal;
    Value value;
  };

  /// What led here. Empty in the first step, and where the model has only one way to move.
  std::string event;
  std::vector<Setting> inputs;
  /// The variables that differ from the step before; in the first step, all.
  std::vector<Setting> changes;
  std::vector<std::string> notes;
};

struct Trace {
  std::vector<Signal> signals;
  std::vector<Step> steps;
  /// An earlier step with the same state as the last.
  std::optional<std::size_t> loop;
  /// Variables that cannot affect the property, and would take too long to repeat: the loop closes on all others.
  std::vector<std::string> drifting;
  bool shortest = false;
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

/// The reason for a claim about one step of a trace: a further trace, or a set of states.
struct Evidence {
  std::size_t step = 0;
  std::string claim;
  std::string explanation;
  std::optional<StateSet> states;
  std::optional<Trace> trace;
  std::vector<Evidence> evidence;
};

enum class Result : std::uint8_t { Holds, Fails, Computed, Unknown, Error };

struct Verdict {
  /// ctl, ltl, psl, invariant or compute.
  std::string kind;
  std::string name;
  std::string instance;
  std::string text;
  Result result = Result::Unknown;
  std::string value;
  std::string reason;
  /// A counterexample, or a witness if the property holds.
  std::optional<Trace> trace;
  std::vector<Evidence> evidence;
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

struct StatesReport : Messages {
  struct Selection {
    std::string text;
    std::string states;
    std::string initial_states;
  };

  /// A count is empty if a limit came first; `reason` then says which.
  std::string reachable;
  std::string initial;
  std::string dead;
  std::vector<Selection> sets;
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
  };
  struct Edge {
    std::size_t from;
    std::size_t to;
    std::vector<std::string> events;
    bool highlighted = false;
  };

  std::vector<Signal> signals;
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::string title;
};

}  // namespace quia
