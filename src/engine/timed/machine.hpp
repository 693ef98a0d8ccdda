#pragma once

#include <deque>

#include "base/budget.hpp"
#include "engine/timed/abstraction.hpp"
#include "engine/timed/interpreter.hpp"

namespace quia::timed {

/// A network laid out for search: code for its labels, its edges by location and by partner, and its states as bits.
/// Threads share it.
class Machine {
 public:
  struct Transition {
    Choice choice;
    Address cell = 0;
    std::int32_t to = 0;
    Program::Condition guard;
    Program::Entry update = Program::nothing;
    /// The code that gives its channel, or else that channel's address.
    Program::Entry channel_code = Program::nothing;
    Address channel = 0;
    bool sends = false;
    /// Whether it leaves a committed location.
    bool committed = false;
    /// The synchronisation vectors that it sets off.
    std::vector<std::uint32_t> leads;
  };
  using Transitions = std::vector<const Transition*>;

  struct Place {
    /// The edges that set a move off; of those, the ones that may send on an urgent channel.
    Transitions active;
    Transitions urgent;
    /// The invariant: its constant upper bounds, and the rest.
    Region uppers;
    Program::Entry invariant = Program::nothing;
    std::span<const Abstraction::Entry> limits;
    bool committed = false;
    bool stops_time = false;
  };

  /// A process that can answer on a channel, or has a part in a vector, with its edges for that by location.
  struct Partner {
    std::uint32_t process = 0;
    Address cell = 0;
    bool weak = false;
    std::vector<Transitions> edges;
  };

  /// Where a cell's value, less its least, is kept.
  struct Field {
    Address cell = 0;
    std::int32_t low = 0;
    std::uint32_t word = 0;
    std::uint32_t shift = 0;
    std::uint32_t mask = 0;
  };

  struct Component {
    Address cell;
    std::vector<Place> places;
  };

  Machine(const Network& source, const Ranges& ranges, const Needs& needs, const Budget& allowed);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  const Network& network;
  const Budget& budget;
  Abstraction abstraction;
  Program program;
  Program::Condition horizon;
  std::vector<Component> processes;
  /// Those that read a clock somewhere, and those that have an invariant or can stop time.
  std::vector<const Component*> clocked;
  std::vector<const Component*> pressed;
  /// By channel.
  std::vector<std::vector<Partner>> receivers;
  std::vector<std::vector<Partner>> vectors;
  std::optional<Partner> observer;
  /// The vectors in which every part is weak, so that none leads.
  std::vector<std::uint32_t> leaderless;
  bool has_urgent_channels = false;

  std::vector<Field> fields;
  /// By address; the mask is zero for what is not kept.
  std::vector<Field> field_at;
  std::uint32_t key_size = 0;
  std::vector<Address> metas;

 private:
  void pack(const Ranges& ranges);

  std::deque<Transition> transitions_;
};

}  // namespace quia::timed
