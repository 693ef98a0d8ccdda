#include "model/timed/terms.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/hash_map.hpp"

namespace quia::timed {
namespace {

constexpr std::int64_t undefined = INT64_MAX;

std::int64_t power(std::int64_t base, std::int64_t exponent) {
  std::int64_t result = 1;
  // Past 32 factors, only the parity of their number can matter.
  for (std::int64_t left = std::min(exponent, 32 + exponent % 2); left > 0 && std::abs(result) <= UINT32_MAX; --left)
    result *= base;
  return exponent < 0 ? undefined : result;
}

std::int64_t widely(Code code, std::int64_t a, std::int64_t b) {
  switch (code) {
    case Code::Add: return a + b;
    case Code::Subtract: return a - b;
    case Code::Multiply: return a * b;
    case Code::Divide: return b == 0 ? undefined : a / b;
    case Code::Modulo: return b == 0 ? undefined : a % b;
    case Code::Power: return power(a, b);
    case Code::ShiftLeft: return b < 0 ? undefined : b > 31 ? 0 : static_cast<std::int32_t>(a << b);
    case Code::ShiftRight: return b < 0 ? undefined : a >> std::min<std::int64_t>(b, 31);
    case Code::BitAnd: return a & b;
    case Code::BitOr: return a | b;
    case Code::BitXor: return a ^ b;
    case Code::Least: return std::min(a, b);
    case Code::Greatest: return std::max(a, b);
    case Code::Equal: return a == b ? 1 : 0;
    default: return a < b ? 1 : 0;
  }
}

}  // namespace

std::optional<std::int32_t> apply(Code code, std::int64_t a, std::int64_t b) {
  const std::int64_t result = widely(code, a, b);
  return result < INT32_MIN || result > INT32_MAX ? std::nullopt : std::optional(static_cast<std::int32_t>(result));
}

Fault arithmetic_fault(const Term& term, std::int32_t b) {
  const bool divides = term.code == Code::Divide || term.code == Code::Modulo;
  const bool counts = term.code >= Code::Power && term.code <= Code::ShiftRight;
  return {term.span, divides && b == 0 ? "division by zero"
                     : counts && b < 0
                         ? fmt::format("the {} is negative: {}", term.code == Code::Power ? "exponent" : "shift", b)
                         : "the result does not fit 32 bits"};
}

Fault index_fault(const Term& element, std::int32_t index) {
  return {element.span, fmt::format("the index {} is outside [{}, {}]", index, element.first, element.last)};
}

std::vector<TermId> Terms::parts(std::vector<TermId> open) const {
  HashSet<TermId> seen;
  std::erase_if(open, [&](TermId each) { return !seen.insert(each).second; });
  for (std::size_t next = 0; next < open.size(); ++next)
    std::ranges::copy_if(terms_[open[next]].in, std::back_inserter(open),
                         [&](TermId each) { return seen.insert(each).second; });
  return open;
}

bool Terms::holds(TermId id, Code code) const {
  return std::ranges::any_of(parts({id}), [&](TermId each) { return terms_[each].code == code; });
}

bool Terms::is_convex(TermId id, bool positive) const {
  const Term& term = terms_[id];
  if (!term.is_timed || term.code == Code::Bound) return true;
  if (term.code == Code::Not) return is_convex(term.in[0], !positive);
  if (term.code != Code::And && term.code != Code::Or) return term.code == Code::Rate && positive;
  const bool is_choice =
      (term.code == Code::Or) == positive && terms_[term.in[0]].is_timed && terms_[term.in[1]].is_timed;
  return !is_choice && is_convex(term.in[0], positive) && is_convex(term.in[1], positive);
}

TermId Terms::constant(std::int32_t value) { return value == 0 ? zero : value == 1 ? one : make({.value = value}); }

TermId Terms::truth(TermId a) {
  const Term& term = terms_[a];
  if (term.is_timed || (term.code >= Code::Equal && term.code <= Code::Or) || term.code == Code::Same) return a;
  return negation(negation(a));
}

TermId Terms::failure(std::string message, Span span) {
  messages_.push_back(std::move(message));
  return make({.code = Code::Fail, .value = static_cast<std::int32_t>(messages_.size() - 1), .span = span});
}

std::optional<TermId> Terms::folded(const Term& term) {
  const std::optional<std::int32_t> a = known(term.in[0]);
  const std::optional<std::int32_t> b = known(term.in[1]);
  if (term.code >= Code::Add && term.code <= Code::Less && b) {
    if (*b == 0 && term.code <= Code::Subtract) return term.in[0];
    const std::optional<std::int32_t> result = a ? apply(term.code, *a, *b) : std::nullopt;
    return result ? std::optional(constant(*result)) : std::nullopt;
  }
  if (term.code == Code::And || term.code == Code::Or) {
    const bool decides = term.code == Code::Or;
    if (a) return truth(term.in[(*a != 0) == decides ? 0 : 1]);
    if (b && (*b != 0) != decides) return truth(term.in[0]);
  }
  if (!a) return std::nullopt;
  if (term.code == Code::Element && b && *b >= term.first && *b <= term.last)
    return constant(*a + (*b - term.first) * term.value);
  if (term.code == Code::Not) return *a == 0 ? one : zero;
  if (term.code == Code::Conditional) return term.in[*a != 0 ? 1 : 2];
  return term.code == Code::Sequence ? std::optional(term.in[1]) : std::nullopt;
}

TermId Terms::make(Term term) {
  if (const std::optional<TermId> simpler = folded(term)) return *simpler;
  term.is_timed = term.code >= Code::Bound;
  term.has_effect = term.code >= Code::Assign && term.code <= Code::SetClock;
  for (const TermId operand : term.in) {
    term.is_timed |= terms_[operand].is_timed;
    term.has_effect |= terms_[operand].has_effect;
  }
  terms_.push_back(term);
  return size() - 1;
}

}  // namespace quia::timed
