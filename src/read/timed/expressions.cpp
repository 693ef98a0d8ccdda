/// The part of Lowering that reads expressions.

#include <fmt/format.h>

#include <charconv>

#include "base/spelling.hpp"
#include "model/timed/evaluator.hpp"
#include "read/timed/lowering.hpp"

namespace quia::timed {
namespace {

constexpr std::int64_t most_unrolled = 16;
constexpr std::int64_t most_copies = 10'000'000;
/// The evaluator spends 16 on a call or on a turn of a loop.
constexpr Budget::Work costliest_constant = 16 * Budget::Work{10'000'000};

Meaning number_of(TermId term) { return {Meaning::Kind::Number, term}; }

bool is_shaped(const Meaning& meaning, Shape::Kind kind) {
  return meaning.kind == Meaning::Kind::Place && meaning.shape->kind == kind;
}
bool is_time(const Meaning& meaning) {
  return meaning.kind == Meaning::Kind::Time || is_shaped(meaning, Shape::Kind::Clock);
}
bool is_statistical(const Meaning& meaning) {
  return meaning.kind == Meaning::Kind::Statistical || is_shaped(meaning, Shape::Kind::Statistical);
}

Code code_of(std::string_view sign) {
  constexpr std::array<std::string_view, 13> signs{"+",  "-", "*", "/", "%",  "**", "<<",
                                                   ">>", "&", "|", "^", "<?", ">?"};
  return static_cast<Code>(static_cast<int>(Code::Add) + (std::ranges::find(signs, sign) - signs.begin()));
}

std::string described(const Meaning& meaning) {
  constexpr std::array shapes{"nothing", "a Boolean", "an integer", "",
                              "a clock", "a channel", "an array",   "a structure"};
  constexpr std::array kinds{"no value", "a number",   "",           "a clock",   "a rate",   "",
                             "a type",   "a function", "a template", "a process", "a process"};
  return meaning.kind == Meaning::Kind::Place ? shapes.at(static_cast<std::size_t>(meaning.shape->kind))
                                              : kinds.at(static_cast<std::size_t>(meaning.kind));
}

}  // namespace

Meaning Lowering::meaning(const Syntax& syntax, Use use) {
  use_ = use;
  dead_ = 0;
  return lower(syntax);
}

TermId Lowering::condition(const Syntax* syntax, Use use) {
  return syntax == nullptr ? one : truth(meaning(*syntax, use), syntax->span);
}

TermId Lowering::update(const Syntax* syntax) {
  if (syntax == nullptr) return zero;
  const TermId term = meaning(*syntax, Use::Update).term;
  if (terms_[term].is_timed)
    throw InputError(syntax->span, "an update cannot compare clocks", "to set a clock, write `=`");
  return term;
}

TermId Lowering::truth(const Meaning& meaning, Span span) {
  return meaning.kind == Meaning::Kind::Number ? meaning.term : number(meaning, span);
}

TermId Lowering::truth(const Syntax& syntax) { return truth(lower(syntax), syntax.span); }

TermId Lowering::number(const Meaning& meaning, Span span) {
  if (meaning.kind == Meaning::Kind::Number && terms_[meaning.term].is_timed)
    throw InputError(span, "a condition on clocks cannot be used as a value");
  if (meaning.kind == Meaning::Kind::Number) return meaning.term;
  if (is_statistical(meaning))
    throw InputError(
        span, "this depends on a floating-point number or a hybrid clock, which only statistical checking supports");
  if (meaning.kind != Meaning::Kind::Place || !meaning.shape->is_number())
    throw InputError(span, fmt::format("expected a number or a condition, but this is {}", described(meaning)),
                     is_time(meaning) ? "a clock can only be compared with a number or another clock" : "");
  const std::optional<Address> address = terms_.known(meaning.term);
  if (address && network_.cells[*address].kind == Cell::Kind::Constant)
    return terms_.constant(network_.cells[*address].value);
  return terms_.make(Code::Load, meaning.term, zero, span);
}

Meaning Lowering::time(const Meaning& meaning, Span span) {
  if (meaning.kind == Meaning::Kind::Time) return meaning;
  if (is_time(meaning)) return {.kind = Meaning::Kind::Time, .plus = meaning.term};
  return {Meaning::Kind::Time, number(meaning, span)};
}

std::int32_t Lowering::evaluate(TermId term, Span span, bool in_first_state) {
  if (const std::optional<std::int32_t> value = terms_.known(term)) return *value;
  Configuration state{network_.first_values(), std::vector<Rational>(network_.clocks.size())};
  budget_.spend(state.cells.size());
  Evaluator evaluator(network_, state, budget_);
  evaluator.on_load = [&, inside = function_ != nullptr](const Cell& cell, Span use) {
    if (!in_first_state && (cell.is_state() || (inside && cell.kind == Cell::Kind::Local)))
      throw InputError(use, fmt::format("a constant is needed here, but `{}` is a variable", cell.name));
  };
  std::int32_t value = 0;
  if (!budget_.attempt(costliest_constant, [&] { value = evaluator(term); }))
    throw InputError(span, "this has no value after ten million calls and turns of loops", "a loop may never end");
  return value;
}

Scoped<std::int64_t> Lowering::copied_for(const Shape& range, Span span) {
  const std::int64_t copies = copies_ * (std::int64_t{range.high} - range.low + 1);
  if (copies > most_copies)
    throw InputError(span,
                     fmt::format("this and the ranges around it have too many values: over {} in all", most_copies));
  return {copies_, copies};
}

std::int32_t Lowering::constant(const Syntax& syntax) {
  return evaluate(number(lower(syntax), syntax.span), syntax.span);
}

TermId Lowering::is_at(std::uint32_t process, std::int32_t location) {
  const TermId now = terms_.make(Code::Load, terms_.constant(network_.processes[process].cell));
  return terms_.make(Code::Equal, now, terms_.constant(location));
}

Meaning Lowering::member(std::uint32_t process, std::string_view name, Span span) {
  const Process& owner = network_.processes[process];
  std::vector<std::string_view> names;
  for (const Location& location : owner.locations) {
    if (location.name == name) return number_of(is_at(process, static_cast<std::int32_t>(names.size())));
    names.emplace_back(location.name);
  }
  if (const auto found = locals[process].names.find(name); found != locals[process].names.end()) return found->second;
  for (const auto& [each, meaning] : locals[process].names) names.push_back(each);
  throw InputError(span, fmt::format("{} has no location or variable `{}`", owner.name, name),
                   suggest_spelling(name, names));
}

Meaning Lowering::named(const Syntax& syntax) {
  const std::string_view name = unquoted(syntax.text);
  const Meaning* found = scope_->find(name);
  if (found == nullptr && name == "deadlock") {
    if (use_ != Use::Query) throw InputError(syntax.span, "only a query can speak of `deadlock`");
    return number_of(terms_.make(Code::Deadlock));
  }
  // TChecker's names may have dots.
  for (std::size_t dot = 0; found == nullptr && (dot = name.find('.', dot + 1)) != std::string_view::npos;) {
    if (const auto family = families.find(name.substr(0, dot)); family != families.end() && use_ == Use::Query)
      return member(family->second.begin()->second, name.substr(dot + 1), syntax.span);
  }
  for (std::size_t process = 0; found == nullptr && use_ == Use::Query && process < network_.processes.size();
       ++process) {
    const Process& owner = network_.processes[process];
    if (locals[process].names.contains(name) || std::ranges::count(owner.locations, name, &Location::name) > 0)
      throw InputError(syntax.span, fmt::format("`{}` is not declared", name),
                       fmt::format("did you mean `{}.{}`?", owner.name, name));
  }
  return scope_->at(name, syntax.span);
}

Meaning Lowering::instance(const Syntax& syntax, std::string_view family) {
  family = unquoted(family);
  const auto& members = families.at(family);
  std::vector<std::int32_t> arguments;
  for (std::size_t index = 1; syntax.form == Form::Apply && index < syntax.operands.size(); ++index)
    arguments.push_back(constant(syntax[index]));
  const auto found = dead_ > 0 ? members.begin() : members.find(arguments);
  if (found != members.end()) return {.kind = Meaning::Kind::Process, .process = found->second};
  throw InputError(
      syntax.span,
      arguments.empty() ? fmt::format("there are several processes {}", family)
                        : fmt::format("there is no process {}({})", family, fmt::join(arguments, ", ")),
      fmt::format("the first of that name is {}, and the last {}", network_.processes[members.begin()->second].name,
                  network_.processes[members.rbegin()->second].name));
}

Meaning Lowering::field(const Syntax& syntax) {
  Meaning base = lower(syntax[0]);
  if (base.kind == Meaning::Kind::Family) base = instance(syntax[0], syntax[0].text);
  if (base.kind == Meaning::Kind::Process) return member(base.process, syntax.text, syntax.span);
  if (base.kind == Meaning::Kind::Template)
    throw InputError(syntax[0].span, use_ == Use::Query ? fmt::format("`{}` is not on the system line", syntax[0].text)
                                                        : "only a query can look into a process");
  if (!is_shaped(base, Shape::Kind::Structure))
    throw InputError(syntax[0].span, fmt::format("expected a structure or a process, but this is {}", described(base)));
  std::vector<std::string_view> names;
  for (const auto& [name, shape, offset] : base.shape->fields) {
    if (names.emplace_back(name) != syntax.text) continue;
    return {Meaning::Kind::Place, terms_.make(Code::Add, base.term, terms_.constant(offset)), shape, base.owner,
            base.read_only};
  }
  throw InputError(syntax.span, fmt::format("this structure has no field `{}`", syntax.text),
                   suggest_spelling(syntax.text, names));
}

Meaning Lowering::element(const Syntax& syntax) {
  Meaning array = lower(syntax[0]);
  // To TChecker a single variable is an array of one.
  if (network_.overflow_disables && array.kind == Meaning::Kind::Place && array.shape->size == 1)
    array.shape = keep({.kind = Shape::Kind::Array, .element = array.shape});
  if (!is_shaped(array, Shape::Kind::Array))
    throw InputError(syntax[0].span, fmt::format("expected an array, but this is {}", described(array)),
                     array.kind == Meaning::Kind::Family ? "a process is named like P(1)" : "");
  const Shape& shape = *std::exchange(array.shape, array.shape->element);
  array.term = terms_.make({Code::Element,
                            {array.term, number(lower(syntax[1]), syntax[1].span)},
                            shape.element->size,
                            shape.low,
                            shape.high,
                            syntax.span});
  return array;
}

Meaning Lowering::operation(Code code, const Meaning& a, const Meaning& b, Span span) {
  if (is_statistical(a) || is_statistical(b)) return {Meaning::Kind::Statistical, then(effects_of(a), effects_of(b))};
  if (!is_time(a) && !is_time(b)) return number_of(terms_.make(code, number(a, span), number(b, span), span));
  const Meaning left = time(a, span);
  Meaning right = time(b, span);
  if (code == Code::Subtract) std::swap(right.plus, right.minus);
  if (code > Code::Subtract || (left.plus != zero && right.plus != zero) ||
      (left.minus != zero && right.minus != zero)) {
    throw InputError(span, "only a clock, or the difference of two, can be compared with a number",
                     use_ == Use::Invariant ? "differential equations are not supported" : "");
  }
  return {.kind = Meaning::Kind::Time,
          .term = terms_.make(code, left.term, right.term, span),
          .plus = left.plus + right.plus,
          .minus = left.minus + right.minus};
}

TermId Lowering::clock_comparison(Form form, const Meaning& a, const Meaning& b, Span span) {
  if (function_ != nullptr) throw InputError(span, "a function cannot compare clocks");
  const auto bound = [&](const Meaning& low, const Meaning& high, bool strict) {
    const Meaning room = time(operation(Code::Subtract, high, low, span), span);
    return terms_.make(
        {.code = Code::Bound, .in = {room.minus, room.plus, room.term}, .value = strict ? 1 : 0, .span = span});
  };
  if (form == Form::Less || form == Form::AtMost) return bound(a, b, form == Form::Less);
  if (form == Form::Greater || form == Form::AtLeast) return bound(b, a, form == Form::Greater);
  const TermId equal = terms_.make(Code::And, bound(a, b, false), bound(b, a, false));
  return form == Form::Equal ? equal : terms_.negation(equal);
}

Meaning Lowering::comparison(const Syntax& syntax) {
  const Meaning a = lower(syntax[0]);
  const Meaning b = lower(syntax[1]);
  const Form form = syntax.form;
  if (syntax[0].form == Form::Derivative) {
    if (form != Form::Equal || use_ != Use::Invariant)
      throw InputError(syntax.span, "a rate is set in an invariant, as in `x' == 0`");
    if (a.kind == Meaning::Kind::Statistical) return number_of(one);
    const TermId rate = is_time(b) || is_statistical(b) ? terms_.constant(2) : number(b, syntax[1].span);
    if (const std::int32_t fixed = terms_.known(rate).value_or(0); fixed < 0 || fixed > 1)
      throw InputError(syntax.span, "differential equations are not supported", "a clock's rate can be 0 or 1");
    network_.has_stopwatches |= rate != one;
    return number_of(rate == one ? one
                                 : terms_.make({.code = Code::Rate, .in = {a.term, zero, rate}, .span = syntax.span}));
  }
  if (is_time(a) || is_time(b)) return number_of(clock_comparison(form, a, b, syntax.span));
  const bool equates = form == Form::Equal || form == Form::Unequal;
  TermId term = zero;
  if (equates && a.kind == Meaning::Kind::Place && b.kind == Meaning::Kind::Place &&
      a.shape->kind >= Shape::Kind::Array) {
    if (!a.shape->matches(*b.shape) || a.shape->has(Shape::Kind::Clock) || a.shape->has(Shape::Kind::Statistical))
      throw InputError(syntax.span, "these cannot be compared");
    term = terms_.make({.code = Code::Same, .in = {a.term, b.term}, .value = a.shape->size, .span = syntax.span});
  } else {
    const TermId left = number(a, syntax[0].span);
    const TermId right = number(b, syntax[1].span);
    const bool swaps = form == Form::Greater || form == Form::AtMost;
    // Effects keep their order.
    if (swaps && (terms_[left].has_effect || terms_[right].has_effect)) {
      const Meaning first = temporary(*any_number_, "", syntax.span);
      term =
          then(assign(first, number_of(left), syntax.span), terms_.make(Code::Less, right, number(first, syntax.span)));
    } else {
      term = terms_.make(equates ? Code::Equal : Code::Less, swaps ? right : left, swaps ? left : right);
    }
  }
  return number_of(form == Form::Unequal || form == Form::AtMost || form == Form::AtLeast ? terms_.negation(term)
                                                                                          : term);
}

Meaning Lowering::connective(const Syntax& syntax) {
  TermId a = truth(syntax[0]);
  if (syntax.form == Form::Implies) a = terms_.negation(a);
  const Code code = syntax.form == Form::And ? Code::And : Code::Or;
  const bool on_bits = syntax.text == "&" || syntax.text == "|";
  const bool compares = syntax.form == Form::Xor || syntax.form == Form::Iff;
  const bool matters = on_bits || compares || terms_.known(terms_.truth(a)) != (code == Code::And ? 0 : 1);
  TermId b = truth(lower_if(matters, syntax[1]), syntax[1].span);
  const bool timed = terms_[a].is_timed || terms_[b].is_timed;
  if (on_bits && !timed) return number_of(terms_.make(code_of(syntax.text), a, b));
  if (!compares) return number_of(terms_.make(code, a, b));
  if (syntax.form == Form::Xor) b = terms_.negation(b);
  if (!timed) return number_of(terms_.make(Code::Equal, terms_.truth(a), terms_.truth(b)));
  return number_of(terms_.make(Code::Or, terms_.make(Code::And, a, b), terms_.negation(terms_.make(Code::Or, a, b))));
}

Meaning Lowering::conditional(const Syntax& syntax) {
  const TermId test = truth(syntax[0]);
  const std::optional<std::int32_t> decided = terms_.known(terms_.truth(test));
  Meaning a = lower_if(decided != 0, syntax[1]);
  const Meaning b = lower_if(decided != 1, syntax[2]);
  const auto choice = [&](TermId yes, TermId no) {
    return terms_.make({Code::Conditional, {number(number_of(test), syntax[0].span), yes, no}});
  };
  if (is_statistical(a) || is_statistical(b)) return {Meaning::Kind::Statistical, choice(effects_of(a), effects_of(b))};
  if (a.kind == Meaning::Kind::Void || b.kind == Meaning::Kind::Void)
    return {Meaning::Kind::Void, choice(a.term, b.term)};
  if (a.kind == Meaning::Kind::Place && b.kind == Meaning::Kind::Place && a.shape->matches(*b.shape) &&
      (!a.shape->is_number() ||
       (a.owner == b.owner && !a.read_only && !b.read_only && a.shape->kind == b.shape->kind))) {
    a.read_only |= b.read_only || a.owner != b.owner;
    a.term = choice(a.term, b.term);
    return a;
  }
  const TermId yes = truth(a, syntax[1].span);
  const TermId no = truth(b, syntax[2].span);
  if (!terms_[yes].is_timed && !terms_[no].is_timed) return number_of(choice(yes, no));
  // As two implications it stays convex, and so can be an invariant.
  return number_of(
      terms_.make(Code::And, terms_.make(Code::Or, terms_.negation(test), yes), terms_.make(Code::Or, test, no)));
}

/// Clocks and processes need the values one by one. Elsewhere a long range is a loop.
Meaning Lowering::quantifier(const Syntax& syntax) {
  const Shape& range = *range_of(syntax[1]);
  const Code code = syntax.text == "forall" ? Code::And : syntax.text == "exists" ? Code::Or : Code::Add;
  const auto body = [&] { return code == Code::Add ? number(lower(syntax[2]), syntax[2].span) : truth(syntax[2]); };
  TermId all = code == Code::And ? one : zero;
  if (use_ != Use::Query && std::int64_t{range.high} - range.low >= most_unrolled) {
    const Meaning total = temporary(*any_number_, "", syntax.span);
    const TermId so_far = number(total, syntax.span);
    const TermId goes_on = code == Code::And ? so_far : code == Code::Or ? terms_.negation(so_far) : one;
    const TermId loop = for_each(syntax[0], range, goes_on, [&] {
      const TermId more = terms_.make(code, so_far, body(), syntax.span);
      return terms_[more].is_timed ? more : assign(total, number_of(more), syntax.span);
    });
    if (!terms_[loop].is_timed) return number_of(then(then(assign(total, number_of(all), syntax.span), loop), so_far));
  }
  if (std::int64_t{range.high} - range.low > UINT16_MAX)
    throw InputError(syntax[1].span, "this range has more than 65536 values");
  const auto copies = copied_for(range, syntax[1].span);
  Nest nest(scope_);
  for (std::int64_t value = range.low; value <= range.high; ++value) {
    nest.set(syntax[0].text, known(static_cast<std::int32_t>(value)));
    all = terms_.make(code, all, body(), syntax.span);
  }
  return number_of(all);
}

Meaning Lowering::assignment(const Syntax& syntax) {
  Meaning place = lower(syntax[0]);
  if (place.kind != Meaning::Kind::Place || place.read_only) {
    throw InputError(syntax[0].span, place.kind == Meaning::Kind::Place ||
                                             (place.kind == Meaning::Kind::Number && syntax[0].form == Form::Name)
                                         ? "a constant cannot be changed"
                                         : "only a variable can be assigned");
  }
  note_write(place.owner, syntax.span);
  const Meaning value = syntax.form == Form::Assign ? lower(syntax[1]) : number_of(one);
  if (is_statistical(place)) return {Meaning::Kind::Statistical, assign(place, value, syntax.span)};
  if (syntax.text == "=" || syntax.text == ":=")
    return {place.shape->is_number() ? Meaning::Kind::Number : Meaning::Kind::Void, assign(place, value, syntax.span)};
  TermId before = zero;
  if (terms_[place.term].has_effect) {
    const Address cell = reference_cell();
    before = refer(cell, place.term);
    place.term = terms_.make(Code::Load, terms_.constant(cell));
  }
  const Code code = code_of(syntax.text.substr(0, syntax.text.size() - 1));
  if (syntax.form == Form::PostIncrement && place.shape->kind == Shape::Kind::Boolean) {
    const Meaning old = temporary(*any_number_, "", syntax.span);
    before = then(before, assign(old, place, syntax.span));
    return number_of(then(then(before, assign(place, operation(code, old, value, syntax.span), syntax.span)),
                          number(old, syntax.span)));
  }
  const TermId changed = then(before, assign(place, operation(code, place, value, syntax.span), syntax.span));
  if (!place.shape->is_number()) return {Meaning::Kind::Void, changed};
  return number_of(syntax.form == Form::PostIncrement
                       ? terms_.make(code == Code::Add ? Code::Subtract : Code::Add, changed, one)
                       : changed);
}

Meaning Lowering::lower_if(bool is_evaluated, const Syntax& syntax) {
  dead_ += is_evaluated ? 0 : 1;
  const Meaning meaning = lower(syntax);
  dead_ -= is_evaluated ? 0 : 1;
  return meaning;
}

Meaning Lowering::noting_meta(const Meaning& meaning, Span span) {
  if (use_ == Use::Query && meaning.kind == Meaning::Kind::Place && meaning.shape->meta &&
      (warnings_.empty() || warnings_.back().span != span))
    warnings_.push_back(
        {span, "states that differ only in a `meta` variable count as one, so this sees only some of its values",
         "drop `meta`"});
  return meaning;
}

Meaning Lowering::lower(const Syntax& syntax) {
  budget_.spend(4);
  switch (syntax.form) {
    case Form::True: return number_of(one);
    case Form::False: return number_of(zero);
    case Form::Word: return {Meaning::Kind::Statistical};
    case Form::Number: {
      std::int32_t value = 0;
      if (std::from_chars(syntax.text.data(), syntax.text.data() + syntax.text.size(), value).ec != std::errc())
        throw InputError(syntax.span, "this number does not fit 32 bits");
      return known(value);
    }
    case Form::Name: return noting_meta(named(syntax), syntax.span);
    case Form::Field: return noting_meta(field(syntax), syntax.span);
    case Form::Index: return element(syntax);
    case Form::Apply: return call(syntax);
    case Form::Negate:
      if (syntax[0].text == "2147483648") return known(INT32_MIN);
      return operation(Code::Subtract, number_of(zero), lower(syntax[0]), syntax.span);
    case Form::Operation: {
      const Meaning left = lower(syntax[0]);
      return operation(code_of(syntax.text), left, lower(syntax[1]), syntax.span);
    }
    case Form::Derivative: {
      const Meaning clock = lower(syntax[0]);
      if (is_statistical(clock)) return {Meaning::Kind::Statistical};
      if (!is_shaped(clock, Shape::Kind::Clock)) throw InputError(syntax.span, "only a clock has a rate");
      return {Meaning::Kind::Rate, clock.term};
    }
    case Form::Assign:
    case Form::Increment:
    case Form::PostIncrement: return assignment(syntax);
    case Form::Sequence: {
      const TermId first = lower(syntax[0]).term;
      Meaning last = lower(syntax[1]);
      last.term = then(first, last.term);
      return last;
    }
    case Form::Not: return number_of(terms_.negation(truth(syntax[0])));
    case Form::Conditional: return conditional(syntax);
    case Form::Over: return quantifier(syntax);
    default: break;
  }
  if (syntax.form >= Form::Equal && syntax.form <= Form::AtLeast) return comparison(syntax);
  if (syntax.form >= Form::And && syntax.form <= Form::Implies) return connective(syntax);
  throw InputError(syntax.span, syntax.temporal ? "a temporal operator cannot stand here" : "expected a single value");
}

}  // namespace quia::timed
