#pragma once

#include "base/budget.hpp"
#include "engine/timed/program.hpp"
#include "zone/zone.hpp"

namespace quia::timed {

/// Constraints on the network's clocks that hold together.
using Region = std::vector<zone::Constraint>;

struct ClockUpdate {
  ClockId clock;
  zone::Origin origin;
};

/// Runs a program on a memory of its own. What concerns clocks is not done, but added to these lists.
/// Throws Fault, and LimitReached for a loop that does not end or outlasts the time limit.
class Interpreter {
 public:
  struct Write {
    Address address;
    std::int32_t before;
  };

  Interpreter(const Network& network, const Program& program, const Budget& budget);

  /// Whether a condition can hold, or an update can be made.
  bool run(Program::Entry entry) { return entry == Program::nothing || execute(entry); }
  std::int32_t value(Program::Entry entry) { return execute(entry), result; }
  void write(Address address, std::int32_t value) {
    writes.push_back({address, std::exchange(memory[address], value)});
  }
  /// Takes the writes back.
  void undo() {
    for (; !writes.empty(); writes.pop_back()) memory[writes.back().address] = writes.back().before;
  }
  /// Makes room for what has been compiled since.
  void catch_up() { memory.insert(memory.end(), program_.memory.begin() + std::ssize(memory), program_.memory.end()); }

  std::vector<std::int32_t> memory;
  /// Of the code that last ran to its end.
  std::int32_t result = 0;
  Region constraints;
  std::vector<ClockUpdate> updates;
  std::vector<ClockId> stopped;
  /// Those to the state.
  std::vector<Write> writes;

 private:
  struct Slot {
    std::int32_t low;
    std::int32_t high;
    bool is_state;
  };

  bool execute(Program::Entry entry);
  void require_time(std::uint64_t turns) const;
  bool put(const Program::Instruction& instruction, Address address, std::int32_t value);
  [[noreturn]] void fail(const Program::Instruction& instruction) const;

  const Network& network_;
  const Program& program_;
  const Budget& budget_;
  /// Of loops and calls, in all runs.
  std::uint64_t turns_ = 0;
  std::vector<Slot> slots_;
  std::vector<const Program::Instruction*> returns_;
};

}  // namespace quia::timed
