#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "quia/automata.hpp"
#include "quia/causes.hpp"
#include "quia/results.hpp"

namespace quia {

struct Limits {
  /// Zero for no limit.
  double seconds = 0;
  /// For the whole process. Zero for three quarters of the machine's memory.
  std::size_t bytes = 0;
  /// Set it, from any thread or a signal handler, to stop.
  const std::atomic<bool>* cancel = nullptr;
  /// Called many times a second with what is being done.
  std::function<void(const std::string&)> progress;
  /// Zero for one on each core. No answer depends on it.
  unsigned threads = 0;
  /// While a model is read under `seconds` or `bytes`, another thread calls this with the reason, the moment that any
  /// limit or `cancel` strikes. It must not throw. A program that ends there waits neither for a table to finish
  /// growing, nor for all that was read to be freed.
  std::function<void(const std::string&)> overrun;
};

struct LoadOptions {
  /// An extension, such as "smv". If empty, the file's own.
  std::string format;
  /// Macros that override the file's #define.
  std::vector<std::pair<std::string, std::string>> definitions;
  /// A condition that replaces the initial states.
  std::string initial;
  /// Rules to leave out, by name or tag.
  std::vector<std::string> switched_off;
  /// Whether the states in which a constraint is enabled are hidden.
  bool compact = false;
  /// Whether a Boolean network updates all its variables at once.
  bool synchronous = false;
  Limits limits;
  /// The CCS process to start from.
  std::string process;
};

/// Properties, in any usual spelling. If there are none at all, those stored in the model are meant.
struct Questions {
  std::vector<std::string> files;
  std::vector<std::string> texts;
  /// Stored properties, each by its name or its number from 1.
  std::vector<std::string> stored;
  /// Whether a CTL property that holds is given a witness.
  bool witness = false;
  /// For a model with variables: bdd, bmc, induction, ic3 or explicit. If it is empty or auto, they all compete.
  std::string engine;
};

/// One step in the making of a component graph.
struct Cut {
  /// A CTL formula, or one of INIT, DEAD, SCC, HULL, ENTRY, EXIT, ATTRACTORS, BASINS and BASIN(formula).
  /// If it is empty, the components are merged.
  std::string by;
  /// By number. To split, none means all.
  std::vector<std::size_t> components;
};

struct SetOptions {
  /// The variables that descriptions and tables are about; empty for all.
  std::vector<std::string> over;
  /// How many states of each set to list.
  std::size_t rows = 0;
  /// Whether to describe each set whatever that costs, and at greater length.
  bool thorough = false;
  bool attractors = false;
  /// If there are any, they make a component graph.
  std::vector<Cut> cuts;
  /// Whether to count by listing the states one by one, which gives counts alone.
  bool enumerate = false;
};

struct GraphOptions {
  /// Every valuation, and not only the reachable ones.
  bool all = false;
  /// Only the states within this many steps of the start, or of the trace.
  std::optional<std::size_t> depth;
  std::size_t most_states = 100;
  /// A run of the model to highlight.
  const Trace* trace = nullptr;
};

struct WhyOptions {
  /// A state formula. If it is empty, each property is explained instead.
  std::string effect;
  std::size_t most_causes = 50;
  /// Of the sets whose removal makes the effect unreachable.
  std::size_t most_removals = 10;
  /// Lists the causes of at most this many events one by one.
  std::optional<std::size_t> words;
  /// Events, or conditions on states and inputs. A name that ends in `*` stands for all that start so.
  std::vector<std::string> faults;
  /// Whether to give each cause's paddings whole, and a run that avoids the effect.
  bool full = false;
  bool projection = false;
};

struct Equivalence {
  enum class Kind : std::uint8_t { Bisimulation, Simulation, Traces };

  Kind kind = Kind::Bisimulation;
  /// Whether silent steps are passed over.
  bool weak = false;
};

struct ExportOptions {
  /// smv, aut or dot; xml for an UPPAAL model, and q for the queries that go with it.
  std::string format;
  /// For smv, xml and q.
  Questions questions;
  /// For aut and dot: whether to merge bisimilar states, and weakly bisimilar ones too.
  bool minimise = false;
  bool weak = false;
  /// For xml and q, how sentences are checked: formula, flag or observer. If empty, the first that suits each.
  std::string technique;
};

class States;
class Walk;

/// A loaded model. It keeps what one call has computed for the next, and shares nothing with other models.
/// Calls throw Error for bad input, and Stopped if a limit leaves them with no answer at all.
class Model {
 public:
  static Model load(const std::string& path, const LoadOptions& options = {});
  /// `name` is shown in diagnostics, and its extension picks the language.
  static Model from_text(const std::string& name, std::string text, const LoadOptions& options = {});
  Model(Model&& other) noexcept;
  Model& operator=(Model&& other) noexcept;
  ~Model();

  /// Limits run from when they are set, over all the calls that follow.
  void set_limits(const Limits& limits);
  [[nodiscard]] const std::vector<Diagnostic>& warnings() const;

  CheckReport check(const Questions& questions = {});
  /// Counts the states, and those that satisfy each CTL formula. Stored properties count only if they are named.
  StatesReport states(const Questions& questions = {}, const SetOptions& options = {});
  ReplayReport replay(const std::vector<Trace>& traces);
  StateGraph graph(const GraphOptions& options = {});
  /// The runs of `depth` steps from the initial states. If a formula is given, the branches that satisfy its outermost
  /// path operator are marked.
  StateGraph tree(std::size_t depth, const std::string& formula = {}, std::size_t most_states = 100);
  InfluenceGraph influences();
  /// Those that have an instance. It is empty unless the model is timed.
  [[nodiscard]] std::vector<TimedAutomaton> automata() const;
  /// The causes of an effect, or else of each property's failure.
  WhyReport why(const Questions& questions = {}, const WhyOptions& options = {});
  /// The other model's limits apply to listing its own states.
  CompareReport compare(Model& other, const Equivalence& equivalence = {});
  /// The model in another tool's format.
  std::string convert(const ExportOptions& options);

  /// Opaque outside the library.
  struct State;
  [[nodiscard]] State& state() const { return *state_; }

 private:
  friend class States;
  friend class Walk;
  struct Sets;
  explicit Model(std::unique_ptr<State> state);
  /// Both are shared with the model's sets of states, which may outlive it.
  std::shared_ptr<State> state_;
  std::shared_ptr<Sets> sets_;
};

/// Steps through a model, which must outlive it. It starts before the initial state.
///
/// A constraint is a condition on the state to be entered and on the inputs of the step. One that uses `next` is a
/// condition on the step, as in TRANS. An empty one allows everything.
class Walk {
 public:
  Walk(Model& model, std::uint64_t seed);
  Walk(Walk&& other) noexcept;
  Walk& operator=(Walk&& other) noexcept;
  ~Walk();

  /// Returns false if there is no such step.
  bool step_at_random(const std::string& constraint = {});
  /// Some of the possible steps, each as the changes that it makes.
  std::vector<Step> options(std::size_t most, const std::string& constraint = {});
  /// Takes one of the options last listed.
  void choose(std::size_t option);
  /// Returns false if there was no step to take back.
  bool undo();
  [[nodiscard]] Trace trace() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace quia
