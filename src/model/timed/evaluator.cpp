#include "model/timed/evaluator.hpp"

#include <algorithm>

namespace quia::timed {

void Evaluator::store(Span span, Address address, std::int32_t value) {
  overflowed = value < network_.cells[address].low || value > network_.cells[address].high;
  if (overflowed) throw network_.range_fault(span, address, value);
  state_.cells[address] = value;
}

void Evaluator::loop(const Term& term) {
  for (bool forced = term.value != 0; forced || (*this)(term.in[0]) != 0; forced = false) {
    budget_.spend(16);
    (*this)(term.in[1]);
    if (leaving_ == Code::Return) return;
    if (std::exchange(leaving_, std::nullopt) == Code::Break) return;
    (*this)(term.in[2]);
  }
}

std::int32_t Evaluator::on_clocks(const Term& term) {
  const ClockId x = network_.cells[(*this)(term.in[0])].value;
  const ClockId y = network_.cells[(*this)(term.in[1])].value;
  const std::int32_t number = (*this)(term.in[2]);
  if (term.code == Code::Bound) {
    const Rational slack = number - (state_.clocks[x] - state_.clocks[y]);
    if (on_bound && state_.running[x] != state_.running[y]) on_bound(state_.running[x] ? slack : 0 - slack);
    return slack > 0 || (slack == 0 && term.value == 0) ? 1 : 0;
  }
  if (number < 0 || (term.code == Code::Rate && number > 1)) throw clock_fault(term, number);
  if (term.code == Code::Rate && number == 0) stopped.push_back(x);
  if (term.code == Code::SetClock) {
    state_.clocks[x] = state_.clocks[y] + number;
    if (!state_.running.empty()) state_.running[x] = state_.running[y];
  }
  return 1;
}

std::int32_t Evaluator::operator()(TermId id) {
  const Term& term = network_.terms[id];
  const auto operand = [&](std::size_t index) { return (*this)(term.in[index]); };
  const auto number = [](bool truth) { return truth ? 1 : 0; };
  switch (term.code) {
    case Code::Constant: return term.value;
    case Code::Not: return number(operand(0) == 0);
    case Code::And: return number(operand(0) != 0 && operand(1) != 0);
    case Code::Or: return number(operand(0) != 0 || operand(1) != 0);
    case Code::Conditional: return operand(operand(0) != 0 ? 1 : 2);
    case Code::Sequence: operand(0); return leaving_ ? 0 : operand(1);
    case Code::Loop: loop(term); return 0;
    case Code::Call:
      budget_.spend(16);
      operand(0);
      leaving_.reset();
      return 0;
    case Code::Return:
    case Code::Break:
    case Code::Continue: leaving_ = term.code; return 0;
    case Code::Fail: throw Fault(term.span, network_.terms.message(term));
    case Code::SetClock:
    case Code::Bound:
    case Code::Rate: return on_clocks(term);
    case Code::Deadlock: return number(is_deadlocked());
    default: break;
  }
  const std::int32_t a = operand(0);
  const std::int32_t b = operand(1);
  const auto cell = [&](Address address) {
    if (on_load) on_load(network_.cells[address], term.span);
    return state_.cells[address];
  };
  switch (term.code) {
    case Code::Load: return cell(a);
    case Code::Element:
      if (b < term.first || b > term.last) throw index_fault(term, b);
      return a + (b - term.first) * term.value;
    case Code::Assign: store(term.span, a, b); return b;
    case Code::Copy:
      for (std::int32_t offset = 0; offset < term.value; ++offset) store(term.span, a + offset, cell(b + offset));
      return 0;
    case Code::Same:
      for (std::int32_t offset = 0; offset < term.value; ++offset) {
        if (cell(a + offset) != cell(b + offset)) return 0;
      }
      return 1;
    default: break;
  }
  const std::optional<std::int32_t> result = apply(term.code, a, b);
  if (!result) throw arithmetic_fault(term, b);
  return *result;
}

}  // namespace quia::timed
