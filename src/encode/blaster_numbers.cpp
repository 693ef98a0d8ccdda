#include <algorithm>
#include <bit>

#include "encode/blaster.hpp"

namespace quia {
namespace {

constexpr std::int64_t least_integer = std::numeric_limits<std::int32_t>::min();
constexpr std::int64_t greatest_integer = std::numeric_limits<std::int32_t>::max();

std::size_t width_for(std::int64_t low, std::int64_t high) {
  const auto magnitude = [](std::int64_t value) { return static_cast<std::uint64_t>(value < 0 ? ~value : value); };
  return std::min<std::size_t>(1 + std::bit_width(std::max(magnitude(low), magnitude(high))), integer_width);
}

}  // namespace

Blaster::Number Blaster::bounded(Bits bits, std::int64_t low, std::int64_t high) {
  if (low < least_integer || high > greatest_integer) return bounded(std::move(bits), least_integer, greatest_integer);
  if (low == high) return constant(low);
  bits = arithmetic::resized(std::move(bits), width_for(low, high), true);
  if (low >= 0) bits.back() = false_lit;
  return {std::move(bits), low, high};
}

Blaster::Number Blaster::constant(std::int64_t value) {
  if (value >= first_symbol) value -= first_symbol;
  return {arithmetic::constant(value, width_for(value, value)), value, value};
}

Lit Blaster::less(const Number& a, const Number& b) {
  if (a.high < b.low || a.low >= b.high) return Lit::of(a.high < b.low);
  const std::size_t width = std::max(a.bits.size(), b.bits.size());
  return arithmetic::less(circuit_, arithmetic::resized(a.bits, width, true), arithmetic::resized(b.bits, width, true),
                          true);
}

const Blaster::Number& Blaster::number(Expr expr) {
  return *memoized(number_of_, expr, [&] {
    Number result = make_number(expr);
    budget_.spend(4 * result.bits.size());
    return &numbers_.emplace_back(std::move(result));
  });
}

Blaster::Number Blaster::make_number(Expr expr) {
  const Expressions::Node& node = expressions_[expr];
  const bool is_word = node.type.sort == Sort::Word;
  if (node.op == Op::Constant || node.op == Op::Undefined) {
    const Integer value = node.op == Op::Constant ? expressions_.value(expr) : 0;
    return is_word ? Number{arithmetic::constant(value, node.type.width)} : constant(value.small());
  }
  if (node.op == Op::Variable || node.op == Op::Next) return is_word ? Number{bits_of(node)} : variable_number(node);
  if (node.op == Op::Ite) {
    if (const auto arm = only_arm(node)) return number(*arm);
    const Number& then = number(node.in[1]);
    const Number& otherwise = number(node.in[2]);
    const std::size_t width = std::max(then.bits.size(), otherwise.bits.size());
    return {arithmetic::mux(circuit_, truth(node.in[0]), arithmetic::resized(then.bits, width, true),
                            arithmetic::resized(otherwise.bits, width, true)),
            std::min(then.low, otherwise.low), std::max(then.high, otherwise.high)};
  }
  if (is_word) return {word_operation(node)};
  const Number& a = number(node.in[0]);
  if (node.op != Op::Extract) return integer_operation(node.op, a, number(node.in[1]));
  const Type word = expressions_.type(node.in[0]);
  const std::int64_t count = std::int64_t{1} << std::min(word.width, integer_width + 1);
  const std::int64_t low = word.is_signed ? -count / 2 : 0;
  return bounded(arithmetic::resized(a.bits, integer_width, word.is_signed), low, low + count - 1);
}

Blaster::Number Blaster::variable_number(const Expressions::Node& node) {
  const Domain& values = domain(node.index);
  if (values.list().empty()) {
    const std::int64_t low = values.value_at(0).small();
    const std::int64_t high = low + values.size().small() - 1;
    const Bits code = arithmetic::resized(bits_of(node), width_for(low, high), false);
    return bounded(arithmetic::add(circuit_, code, arithmetic::constant(low, code.size())), low, high);
  }
  Number result = constant(values.list().front());
  for (std::int64_t code = 1; code < std::ssize(values.list()); ++code) {
    const Number value = constant(values.list()[code]);
    const std::size_t width = std::max(value.bits.size(), result.bits.size());
    const Lit chosen = arithmetic::equal(circuit_, bits_of(node), arithmetic::constant(code, values.width()));
    result = {arithmetic::mux(circuit_, chosen, arithmetic::resized(value.bits, width, true),
                              arithmetic::resized(result.bits, width, true)),
              std::min(result.low, value.low), std::max(result.high, value.high)};
  }
  return result;
}

Blaster::Number Blaster::integer_operation(Op op, const Number& a, const Number& b) {
  const auto apply = [&](auto operation, std::int64_t low, std::int64_t high) {
    const std::size_t width = width_for(low, high);
    return bounded(operation(arithmetic::resized(a.bits, width, true), arithmetic::resized(b.bits, width, true)), low,
                   high);
  };
  if (op == Op::Add)
    return apply([&](const Bits& x, const Bits& y) { return arithmetic::add(circuit_, x, y); }, a.low + b.low,
                 a.high + b.high);
  if (op == Op::Subtract)
    return apply([&](const Bits& x, const Bits& y) { return arithmetic::subtract(circuit_, x, y); }, a.low - b.high,
                 a.high - b.low);
  if (op == Op::Multiply) {
    const auto [low, high] = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
    return apply([&](const Bits& x, const Bits& y) { return arithmetic::multiply(circuit_, x, y); }, low, high);
  }
  const bool is_signed = a.low < 0 || b.low < 0;
  const std::size_t width = std::max(a.bits.size(), b.bits.size()) + 1;
  auto [quotient, remainder] = arithmetic::divide(circuit_, arithmetic::resized(a.bits, width, true),
                                                  arithmetic::resized(b.bits, width, true), is_signed);
  if (op == Op::Divide) {
    const std::int64_t most = std::max(-a.low, a.high) / std::max<std::int64_t>(b.low, 1);
    return bounded(std::move(quotient), is_signed ? -most : 0, most);
  }
  const std::int64_t most = std::max({-b.low, b.high, std::int64_t{1}}) - 1;
  return bounded(std::move(remainder), std::clamp<std::int64_t>(a.low, -most, 0),
                 std::clamp<std::int64_t>(a.high, 0, most));
}

Bits Blaster::word_operation(const Expressions::Node& node) {
  Bits a = number(node.in[0]).bits;
  const bool is_signed = expressions_.type(node.in[0]).is_signed;
  if (node.op == Op::Not) return arithmetic::complement(std::move(a));
  if (node.op == Op::Extract) {
    a = arithmetic::resized(std::move(a), node.index + node.type.width, is_signed);
    return {a.begin() + node.index, a.end()};
  }
  Bits b = number(node.in[1]).bits;
  if (node.op == Op::Multiply || node.op == Op::Divide || node.op == Op::Modulo) {
    constexpr std::size_t bytes_for_a_bit_pair = 256;
    budget_.require_room(bytes_for_a_bit_pair * a.size() * a.size());
  }
  switch (node.op) {
    case Op::Add: return arithmetic::add(circuit_, a, b);
    case Op::Subtract: return arithmetic::subtract(circuit_, a, b);
    case Op::Multiply: return arithmetic::multiply(circuit_, a, b);
    case Op::Divide: return arithmetic::divide(circuit_, a, b, is_signed).quotient;
    case Op::Modulo: return arithmetic::divide(circuit_, a, b, is_signed).remainder;
    case Op::ShiftLeft: return arithmetic::shift(circuit_, a, b, true, false_lit);
    case Op::ShiftRight: return arithmetic::shift(circuit_, a, b, false, is_signed ? a.back() : false_lit);
    case Op::Concat: b.insert(b.end(), a.begin(), a.end()); return b;
    default: break;
  }
  for (std::size_t i = 0; i < a.size(); ++i) {
    a[i] = node.op == Op::And  ? circuit_.both(a[i], b[i])
           : node.op == Op::Or ? circuit_.either(a[i], b[i])
                               : circuit_.differ(a[i], b[i]);
  }
  return a;
}

}  // namespace quia
