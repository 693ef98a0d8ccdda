#include "engine/timed/program.hpp"

#include <algorithm>

namespace quia::timed {

Program::Program(const Network& network) : memory(network.first_values()), terms_(network.terms) {
  emit(Op::Yes, constant(1));
}

std::size_t Program::emit(Op op, std::int32_t a, std::int32_t b, std::int32_t c, TermId origin) {
  code.push_back({op, a, b, c, origin});
  return code.size() - 1;
}

void Program::land(const Jumps& jumps) {
  for (const std::size_t jump : jumps) code[jump].c = here();
}

Address Program::fresh(std::int32_t first) {
  memory.push_back(first);
  return static_cast<Address>(memory.size() - 1);
}

Address Program::constant(std::int32_t number) {
  return memoized(constants_, number, [&] { return fresh(number); });
}

Address Program::kept(Address operand, std::initializer_list<TermId> later) {
  if (std::ranges::none_of(later, [&](TermId each) { return terms_[each].has_effect; })) return operand;
  return code[emit(Op::Set, operand, 0, fresh())].c;
}

Program::Place Program::place(TermId id) {
  const Term& term = terms_[id];
  if (term.code == Code::Constant) return {{}, term.value};
  if (term.code != Code::Add && term.code != Code::Element) return {compute(id)};
  Place whole = place(term.in[0]);
  if (term.code == Code::Add) return {whole.base, whole.offset + terms_[term.in[1]].value};
  if (whole.base) whole.base = kept(*whole.base, {term.in[1]});
  const Address index = compute(term.in[1]);
  const Address scaled = code[emit(Op::Index, index, term.value, fresh(), id)].c;
  if (whole.base) emit(Op::Add, scaled, *whole.base, scaled, id);
  return {scaled, whole.offset};
}

Address Program::address(TermId id) {
  const auto [base, offset] = place(id);
  if (!base) return constant(offset);
  return offset == 0 ? *base : code[emit(Op::Add, *base, constant(offset), fresh(), id)].c;
}

Address Program::call(const Term& term) {
  const Entry entry = memoized(functions_, term.in[0], [&] {
    const std::size_t over = emit(Op::Jump);
    compute(term.in[0]);
    emit(Op::Return);
    land({over});
    return static_cast<Entry>(over + 1);
  });
  emit(Op::Call, 0, 0, entry);
  return constant(0);
}

void Program::loop(const Term& term) {
  Jumps breaks;
  Jumps continues;
  const Jumps into_body = term.value != 0 ? Jumps{emit(Op::Jump)} : Jumps{};
  const Entry top = here();
  branch(term.in[0], false, breaks);
  land(into_body);
  const std::pair outer(std::exchange(breaks_, &breaks), std::exchange(continues_, &continues));
  compute(term.in[1]);
  std::tie(breaks_, continues_) = outer;
  land(continues);
  compute(term.in[2]);
  emit(Op::Repeat, 0, 0, top);
  land(breaks);
}

/// A choice between a condition on clocks and a later one on data, which frees it of its constraints.
void Program::excuse(const Term& term, bool when, Jumps& jumps) {
  const Address mark = code[emit(Op::Count, 0, 0, fresh())].c;
  Jumps failed;
  branch(term.in[0], when, failed);
  const Address count = code[emit(Op::Count, 0, 0, fresh())].c;
  Jumps past{emit(Op::IfEqual, mark, count)};
  branch(term.in[1], when, past);
  const std::size_t excused = emit(Op::Jump);
  land(failed);
  branch(term.in[1], when, jumps);
  land({excused});
  emit(Op::Drop, mark);
  land(past);
}

void Program::branch(TermId id, bool when, Jumps& jumps) {
  const Term& term = terms_[id];
  if (term.code == Code::Not) return branch(term.in[0], !when, jumps);
  if ((term.code == Code::And || term.code == Code::Or) && (term.code == Code::Or) == when) {
    branch(term.in[0], when, jumps);
    return branch(term.in[1], when, jumps);
  }
  if (term.code == Code::And || term.code == Code::Or) {
    if (terms_[term.in[0]].is_timed && !terms_.holds(term.in[0], Code::Rate)) return excuse(term, when, jumps);
    // A rate cannot be taken back, so it waits for the other operand.
    const std::size_t first = terms_[term.in[0]].is_timed ? 1 : 0;
    Jumps past;
    branch(term.in[first], !when, past);
    branch(term.in[1 - first], when, jumps);
    return land(past);
  }
  if (term.code == Code::Bound || term.code == Code::Rate) {
    const Address x = kept(address(term.in[0]), {term.in[1], term.in[2]});
    const Address y = kept(address(term.in[1]), {term.in[2]});
    const Address bound = compute(term.in[2]);
    const Op op = term.code == Code::Rate ? Op::Rate : (term.value != 0) != when ? Op::Below : Op::AtMost;
    if (when) {
      const std::optional<std::int32_t> fixed = terms_.known(term.in[2]);
      emit(op, y, x,
           fixed > INT32_MIN ? constant(-*fixed) : code[emit(Op::Subtract, constant(0), bound, fresh(), id)].c, id);
    } else {
      emit(op, x, y, bound, id);
    }
    return;
  }
  const bool compares = term.code == Code::Equal || term.code == Code::Less;
  const Address a = compares ? kept(compute(term.in[0]), {term.in[1]}) : compute(id);
  const Address b = compute(compares ? term.in[1] : zero);
  jumps.push_back(emit(term.code == Code::Less ? (when ? Op::IfLess : Op::IfAtLeast)
                       : when == compares      ? Op::IfEqual
                                               : Op::IfUnequal,
                       a, b));
}

Address Program::compute(TermId id) {
  const Term& term = terms_[id];
  const auto [first, second, third] = term.in;
  switch (term.code) {
    case Code::Constant: return constant(term.value);
    case Code::Element: return address(id);
    case Code::Sequence: compute(first); return compute(second);
    case Code::Call: return call(term);
    case Code::Loop: loop(term); return constant(0);
    case Code::Return: emit(Op::Return); return constant(0);
    case Code::Fail: emit(Op::Fail, 0, 0, 0, id); return constant(0);
    case Code::Break:
    case Code::Continue:
      (term.code == Code::Break ? breaks_ : continues_)->push_back(emit(Op::Jump));
      return constant(0);
    case Code::Load: {
      const auto [base, offset] = place(first);
      return base ? code[emit(Op::Fetch, *base, offset, fresh())].c : offset;
    }
    case Code::Assign: {
      const auto [base, offset] = place(first);
      const Address target = base ? kept(*base, {second}) : offset;
      const Address result = compute(second);
      emit(base ? Op::PutAt : Op::Put, result, offset, target, id);
      return result;
    }
    case Code::Copy:
    case Code::Same:
    case Code::SetClock: {
      const Address a = kept(address(first), {second, third});
      const Address b = kept(address(second), {third});
      const Address c = term.code == Code::Same ? fresh() : compute(third);
      emit(term.code == Code::Copy ? Op::Copy : term.code == Code::Same ? Op::Same : Op::SetClock, a, b, c, id);
      return c;
    }
    case Code::Not:
    case Code::And:
    case Code::Or:
    case Code::Equal:
    case Code::Less:
    case Code::Conditional: {
      const bool chooses = term.code == Code::Conditional;
      const Address result = fresh();
      Jumps otherwise;
      branch(chooses ? first : id, false, otherwise);
      emit(Op::Set, compute(chooses ? second : one), 0, result);
      const std::size_t past = emit(Op::Jump);
      land(otherwise);
      emit(Op::Set, compute(chooses ? third : zero), 0, result);
      land({past});
      return result;
    }
    default: {
      const Address a = kept(compute(first), {second});
      const Address b = compute(second);
      return code[emit(term.code == Code::Add        ? Op::Add
                       : term.code == Code::Subtract ? Op::Subtract
                                                     : Op::Apply,
                       a, b, fresh(), id)]
          .c;
    }
  }
}

Program::Entry Program::value(TermId term) {
  const Entry entry = here();
  emit(Op::Yes, compute(term));
  return entry;
}

Program::Entry Program::update(TermId term) { return terms_.known(term) ? nothing : value(term); }

Program::Condition Program::condition(TermId term, bool positive) {
  using Kind = Condition::Kind;
  const Term& node = terms_[term];
  if (node.code == Code::Constant && (node.value != 0) == positive) return {};
  if (terms_.is_convex(term, positive)) {
    const Entry entry = here();
    Jumps failures;
    branch(term, !positive, failures);
    emit(Op::Yes, constant(1));
    land(failures);
    emit(Op::No);
    return {Kind::Convex, entry};
  }
  if (node.code == Code::Not) return condition(node.in[0], !positive);
  if (node.code == Code::Deadlock) return {positive ? Kind::Deadlock : Kind::Live};
  Condition whole{(node.code == Code::And) == positive ? Kind::All : Kind::Any};
  for (const TermId operand : {node.in[0], node.in[1]}) {
    Condition part = condition(operand, positive);
    if (part.kind == whole.kind && whole.parts.empty()) {
      whole = std::move(part);
    } else {
      whole.parts.push_back(std::move(part));
    }
  }
  return whole;
}

}  // namespace quia::timed
