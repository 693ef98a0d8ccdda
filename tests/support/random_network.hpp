#pragma once

#include "support/support.hpp"

/// Small networks of timed automata, as plain data that owes nothing to the product's own.
namespace quia::test::network {

constexpr int most_processes = 3;
constexpr int most_clocks = 3;
constexpr int most_variables = 2;
/// Of a constant that a clock is compared with.
constexpr int largest_bound = 3;
/// Of a variable, of what a clock is set to, and in size of what a difference is compared with.
constexpr int largest_value = 2;
/// A `select` chooses below it, and an array of channels is this long.
constexpr int choices = 2;

struct Term {
  /// Successor is a variable plus one, wrapping round.
  enum class Kind : std::uint8_t { Constant, Variable, Successor, Selected };

  Kind kind = Kind::Constant;
  /// The constant, or which variable.
  int number = 0;
};

enum class Relation : std::uint8_t { Less, AtMost, Equal, AtLeast, Greater, Unequal };

struct Condition {
  /// And with no parts is true.
  enum class Kind : std::uint8_t { And, Or, Not, At, Variable, Clock, Difference, Deadlock };

  Kind kind = Kind::And;
  /// The process, the variable, the clock, or the place in Network::differences.
  int subject = 0;
  Relation relation = Relation::Equal;
  /// For At, the location.
  Term bound;
  std::vector<Condition> parts;
};

Condition operator!(Condition condition);
Condition operator&(Condition a, Condition b);
Condition operator|(Condition a, Condition b);

struct Update {
  bool of_clock = false;
  int subject = 0;
  Term value;
};

struct Edge {
  int from = 0;
  int to = 0;
  Condition guard;
  std::vector<Update> updates;
  std::optional<int> channel;
  bool sends = false;
  /// Into an array of channels.
  Term index;
  bool selects = false;
};

struct Location {
  Condition invariant;
  bool urgent = false;
  bool committed = false;
};

/// It starts in its first location.
struct Process {
  std::vector<Location> locations;
  std::vector<Edge> edges;
  /// No less than that of the process before.
  int priority = 0;
};

struct Channel {
  bool broadcast = false;
  bool urgent = false;
  bool is_array = false;
  /// From -1 to 1, where 0 is the default level.
  int priority = 0;
};

struct Network {
  std::vector<Process> processes;
  /// For each clock, the process that declares it, or none if it is shared.
  std::vector<std::optional<int>> clocks;
  /// Their initial values.
  std::vector<int> variables;
  std::vector<Channel> channels;
  /// The pairs of clocks whose difference may be tested.
  std::vector<std::pair<int, int>> differences;

  [[nodiscard]] std::string xta() const;
  /// As a query spells them.
  [[nodiscard]] std::string text(const Condition& condition) const;
  [[nodiscard]] std::string clock_name(int clock) const;
  [[nodiscard]] static std::string variable_name(int variable);
};

/// The dice also choose which features of the language it uses.
Network random_network(Dice& dice);

struct Atoms {
  bool clocks = false;
  bool deadlock = false;
};
/// Over locations, variables, and the further atoms that are allowed.
Condition random_condition(Dice& dice, const Network& network, Atoms atoms, int depth);

}  // namespace quia::test::network
