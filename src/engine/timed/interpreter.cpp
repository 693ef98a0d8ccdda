#include "engine/timed/interpreter.hpp"

#include <algorithm>

#include "base/budget.hpp"

namespace quia::timed {
namespace {

using Op = Program::Op;

constexpr std::uint32_t most_turns = 50'000'000;
constexpr std::uint32_t turns_between_looks = 1 << 16;

}  // namespace

Interpreter::Interpreter(const Network& network, const Program& program, const Budget& budget)
    : memory(program.memory), network_(network), program_(program), budget_(budget) {
  for (const Cell& cell : network.cells) slots_.push_back({cell.low, cell.high, cell.is_state()});
}

void Interpreter::fail(const Program::Instruction& instruction) const {
  const Term& term = network_.terms[instruction.origin];
  if (instruction.op == Op::Fail) throw Fault(term.span, network_.terms.message(term));
  if (instruction.op == Op::Index) throw index_fault(term, memory[instruction.a]);
  if (instruction.op >= Op::Rate) throw clock_fault(term, memory[instruction.c]);
  throw arithmetic_fault(term, memory[instruction.b]);
}

void Interpreter::require_time(std::uint64_t turns) const {
  if (turns >= most_turns) throw LimitReached("a function of the model does not end within 50 million turns");
  budget_.require_time();
}

inline bool Interpreter::put(const Program::Instruction& instruction, Address address, std::int32_t value) {
  const Slot& slot = slots_[address];
  if (value < slot.low || value > slot.high) [[unlikely]] {
    if (network_.overflow_disables) return false;
    throw network_.range_fault(network_.terms[instruction.origin].span, address, value);
  }
  if (slot.is_state && memory[address] != value) write(address, value);
  memory[address] = value;
  return true;
}

bool Interpreter::execute(Program::Entry entry) {
  const Program::Instruction* const code = program_.code.data();
  std::int32_t* const m = memory.data();
  // The cell of a clock holds its number.
  const auto clock = [&](Address operand) { return static_cast<ClockId>(m[m[operand]]); };
  const auto turn = [this, first = turns_] {
    if (++turns_ % turns_between_looks == 0) require_time(turns_ - first);
  };
  returns_.clear();
  for (const Program::Instruction* next = code + entry;;) {
    const Program::Instruction& now = *next++;
    const auto [op, a, b, c, origin] = now;
    switch (op) {
      case Op::Yes: result = m[a]; return true;
      case Op::No: return false;
      case Op::Set: m[c] = m[a]; break;
      case Op::Fetch: m[c] = m[m[a] + b]; break;
      case Op::Put:
        if (!put(now, c, m[a])) return false;
        break;
      case Op::PutAt:
        if (!put(now, m[c] + b, m[a])) return false;
        break;
      case Op::Index: {
        const Term& array = network_.terms[origin];
        if (m[a] < array.first || m[a] > array.last) fail(now);
        m[c] = (m[a] - array.first) * b;
        break;
      }
      case Op::Add:
        if (__builtin_add_overflow(m[a], m[b], &m[c])) fail(now);
        break;
      case Op::Subtract:
        if (__builtin_sub_overflow(m[a], m[b], &m[c])) fail(now);
        break;
      case Op::Apply: {
        const std::optional<std::int32_t> outcome = apply(network_.terms[origin].code, m[a], m[b]);
        if (!outcome) fail(now);
        m[c] = *outcome;
        break;
      }
      case Op::Repeat: turn(); [[fallthrough]];
      case Op::Jump: next = code + c; break;
      case Op::IfEqual:
        if (m[a] == m[b]) next = code + c;
        break;
      case Op::IfUnequal:
        if (m[a] != m[b]) next = code + c;
        break;
      case Op::IfLess:
        if (m[a] < m[b]) next = code + c;
        break;
      case Op::IfAtLeast:
        if (m[a] >= m[b]) next = code + c;
        break;
      case Op::Call:
        turn();
        returns_.push_back(std::exchange(next, code + c));
        break;
      case Op::Return:
        next = returns_.back();
        returns_.pop_back();
        break;
      case Op::Copy:
        for (std::int32_t offset = 0; offset < network_.terms[origin].value; ++offset)
          put(now, m[a] + offset, m[m[b] + offset]);
        break;
      case Op::Same: m[c] = std::equal(m + m[a], m + m[a] + network_.terms[origin].value, m + m[b]) ? 1 : 0; break;
      case Op::Fail: fail(now);
      case Op::Count: m[c] = static_cast<std::int32_t>(constraints.size()); break;
      case Op::Drop: constraints.resize(m[a]); break;
      case Op::AtMost:
      case Op::Below:
        constraints.push_back({clock(a), clock(b), op == Op::Below ? zone::below(m[c]) : zone::at_most(m[c])});
        break;
      case Op::Rate:
        if (m[c] < 0 || m[c] > 1) fail(now);
        if (m[c] == 0) stopped.push_back(clock(a));
        break;
      case Op::SetClock:
        if (m[c] < 0) fail(now);
        updates.push_back({clock(a), {clock(b), m[c]}});
        break;
    }
  }
}

}  // namespace quia::timed
