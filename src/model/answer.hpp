#pragma once

#include "logic/formula.hpp"
#include "model/run.hpp"

namespace quia {

/// A set of states in few words: those that meet `common` and, if there are any, one of the `alternatives`.
struct Description {
  /// The variable's code lies in one of the intervals.
  struct Condition {
    VariableId variable;
    std::vector<std::pair<Integer, Integer>> codes;
  };
  using Conjunction = std::vector<Condition>;

  Conjunction common;
  std::vector<Conjunction> alternatives;
  /// False if the set has no short description; then `common` is only what its states share.
  bool exact = true;
  Integer count;
  /// Whether only the variables that can influence the property are counted and described.
  bool partial = false;
};

/// A subformula has this truth value at each of some moments of a run.
struct Claim {
  static constexpr std::size_t for_ever = SIZE_MAX;

  const Formula* formula;
  bool holds;
  std::size_t first = 0;
  std::size_t last = 0;
};

/// Why a formula has its truth value: a run, and what hangs on its moments. It is a tree-like counterexample
/// (Clarke, Jha, Lu and Veith, LICS 2002), with closed sets where a claim is about all paths.
template <class Path, class States>
struct BasicArgument {
  /// A claim that a further run, from the claim's moment, supports.
  struct Branch {
    Claim claim;
    BasicArgument argument;
  };
  /// A claim about all paths, and the states that those paths can visit before it is settled.
  struct Closure {
    Claim claim;
    const Formula* until;
    States states;
  };

  Path run;
  std::vector<Claim> claims;
  std::vector<Branch> branches;
  std::vector<Closure> closures;
  bool shortest = false;
  /// The paths that the run is one of; null for all.
  const PathMode* mode = nullptr;
};

using Argument = BasicArgument<Run, std::optional<Description>>;

/// A few states, and steps among them.
struct Excerpt {
  struct Edge {
    std::size_t from;
    std::size_t to;
    std::string label;
  };

  /// The values of the other variables mean nothing.
  std::vector<VariableId> variables;
  /// The first `roots` of them are where it starts.
  std::vector<Valuation> states;
  std::size_t roots = 0;
  std::vector<Edge> edges;
};

/// What a play of the mu-calculus game adds to an argument's run.
struct Commentary {
  struct Note {
    std::size_t step;
    Span formula;
    bool holds;
  };

  std::vector<Note> notes;
  /// Where the run ends but the formula depends on several ways on: the steps that decide it, if they are few.
  std::optional<Excerpt> part;
  std::size_t part_size = 0;
};

/// What an engine says of a property.
struct Answer {
  bool holds = true;
  /// Instead of a verdict: a number, "infinity" or "undefined".
  std::optional<std::string> value;
  /// The counterexample, or the witness if one was asked for.
  std::optional<Argument> argument;
  Commentary commentary;
  /// Set if a formula of CTL was refuted by one run: the formula of LTL that means the same.
  const Formula* as_ltl = nullptr;
  /// Where a finite counterexample counts only if it goes on fairly: how it does, from its last state.
  std::optional<Run> continuation;
  std::string engine;
};

}  // namespace quia
