#pragma once

#include "model/timed/terms.hpp"

namespace quia::timed {

using Address = std::int32_t;
using ClockId = std::uint32_t;

/// One scalar. Arrays and structures are runs of cells, and clocks and channels have cells so that they can be in them.
struct Cell {
  /// A Meta is left out when states are compared. A Local is written before it is read, within a step.
  enum class Kind : std::uint8_t { Variable, Meta, Location, Constant, Local, Clock, Channel };

  Kind kind = Kind::Local;
  std::string name;
  std::int32_t low = INT32_MIN;
  std::int32_t high = INT32_MAX;
  /// The first value; or the number of the clock or channel.
  std::int32_t value = 0;
  bool is_boolean = false;
  /// Of a reference: the addresses that it is given.
  std::vector<TermId> referents;

  [[nodiscard]] bool is_state() const { return kind <= Kind::Location; }
};

struct Channel {
  bool urgent = false;
  bool broadcast = false;
  /// Internal edges have 0.
  int priority = 0;
};

struct Location {
  std::string name;
  TermId invariant = one;
  bool initial = false;
  bool urgent = false;
  bool committed = false;
  /// Of the invariant.
  Span span;
};

struct Edge {
  /// An edge that Joins is taken only as a part of a synchronisation vector.
  enum class Role : std::uint8_t { Internal, Sends, Receives, Joins };

  std::int32_t from = 0;
  std::int32_t to = 0;
  Role role = Role::Internal;
  TermId guard = one;
  /// The address of a channel; for Joins, the constant number of an event.
  TermId channel = zero;
  TermId update = zero;
  /// Its place in its template, and the values that `select` chose.
  std::uint32_t written = 0;
  std::string selected;
  /// The places of the edges by which it goes on from branch points.
  std::vector<std::uint32_t> branches;
};

struct Process {
  std::string name;
  /// The cell that holds its location.
  Address cell = 0;
  std::size_t automaton = 0;
  int priority = 0;
  std::vector<Location> locations;
  std::vector<Edge> edges;
};

/// A part of one of TChecker's synchronisation vectors. A weak one takes part only if it can.
struct Participant {
  std::uint32_t process = 0;
  std::int32_t event = 0;
  bool weak = false;
};

/// An edge of a process.
struct Choice {
  std::uint32_t process = 0;
  std::uint32_t edge = 0;

  bool operator==(const Choice&) const = default;
};
/// Edges that are taken together, in the order of their updates.
using Move = std::vector<Choice>;

/// A network of timed automata.
struct Network {
  Terms terms;
  /// The first is the clock that is always zero.
  std::vector<Cell> cells{{.kind = Cell::Kind::Clock}};
  std::vector<Address> clocks{0};
  std::vector<Channel> channels;
  std::vector<Process> processes;
  std::vector<std::vector<Participant>> vectors;
  bool has_priorities = false;
  bool has_stopwatches = false;
  /// Whether assigning a value out of range disables the edge, as in TChecker. Otherwise it is a Fault.
  bool overflow_disables = false;
  /// Whether the last process watches the others: each move begins with one of its edges. No state is needed in which
  /// it is in its sink.
  bool has_observer = false;
  std::int32_t observer_sink = -1;
  /// What each variable of a property's formula stands for.
  std::vector<TermId> atoms;

  [[nodiscard]] const Edge& edge(Choice choice) const { return processes[choice.process].edges[choice.edge]; }
  [[nodiscard]] const Channel& channel_at(Address address) const { return channels[cells[address].value]; }
  [[nodiscard]] std::vector<std::int32_t> first_values() const;
  [[nodiscard]] Fault range_fault(Span span, Address address, std::int32_t value) const;
};

/// Each choice of an initial location for every process.
std::vector<std::vector<std::int32_t>> starts_of(const Network& network);

/// For a negative value of a clock, or a rate other than 0 and 1.
Fault clock_fault(const Term& term, std::int32_t value);

}  // namespace quia::timed
