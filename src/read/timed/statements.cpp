/// The part of Lowering that reads functions, their statements and their calls.

#include <fmt/core.h>

#include "base/text.hpp"
#include "read/timed/lowering.hpp"

namespace quia::timed {
namespace {

bool is_floating_function(std::string_view name) {
  constexpr std::string_view names =
      " fabs exp exp2 expm1 ln log log10 log2 log1p sqrt cbrt sin cos tan asin acos atan sinh cosh tanh asinh acosh"
      " atanh erf erfc tgamma lgamma ceil floor trunc round fint fmod fmax fmin fdim pow hypot atan2 fma random ";
  return name.starts_with("random_") || names.find(fmt::format(" {} ", name)) != std::string_view::npos;
}

}  // namespace

void Lowering::define_function(const Declaration& declaration) {
  Function& function = functions_.emplace_back(Function{declaration.name.text});
  scope_->define(declaration.name, {.kind = Meaning::Kind::Function, .function = &function});
  Scope scope{scope_};
  const Inside inside(*this, scope);
  function.shape = shape_of(declaration);
  function.result =
      allocate(*function.shape, fmt::format("{}()", function.name), Cell::Kind::Local, declaration.name.span);
  for (const Declaration& parameter : declaration.parameters) {
    const Shape* shape = shape_of(parameter);
    const Address cell = parameter.is_reference ? reference_cell()
                                                : allocate(*shape, std::string(parameter.name.text), Cell::Kind::Local,
                                                           parameter.name.span);
    Meaning place{Meaning::Kind::Place, terms_.constant(cell), shape, Meaning::local, shape->constant};
    if (parameter.is_reference) {
      place.term = terms_.make(Code::Load, place.term, zero, parameter.name.span);
      place.owner = static_cast<int>(function.parameters.size());
    }
    scope.define(parameter.name, place);
    function.parameters.push_back({parameter.name.text, shape, cell, parameter.is_reference});
  }
  function_ = &function;
  TermId body = statement(*declaration.body);
  function_ = nullptr;
  if (function.shape->kind != Shape::Kind::Void)
    body = then(body, terms_.failure(fmt::format("`{}` ends without returning a value", function.name),
                                     declaration.body->span));
  function.body = body;
}

TermId Lowering::routine(const Statement& body) {
  Function function;
  function_ = &function;
  const TermId term = statement(body);
  function_ = nullptr;
  return term;
}

Meaning Lowering::call(const Syntax& syntax) {
  const std::size_t count = syntax.operands.size() - 1;
  if (syntax[0].form == Form::Name && scope_->find(syntax.text) == nullptr) {
    if (is_floating_function(syntax.text)) {
      TermId effects = zero;
      for (std::size_t index = 1; index <= count; ++index) effects = then(effects, effects_of(lower(syntax[index])));
      return {Meaning::Kind::Statistical, effects};
    }
    if (syntax.text == "spawn" || syntax.text == "exit" || syntax.text == "numOf")
      throw InputError(syntax.span, "dynamic templates are not supported");
    if (syntax.text == "abs" && count == 1) {
      const Meaning value = temporary(*any_number_, "", syntax.span);
      const TermId kept = assign(value, lower(syntax[1]), syntax.span);
      return {Meaning::Kind::Number,
              terms_.make(Code::Greatest, kept,
                          terms_.make(Code::Subtract, zero, number(value, syntax.span), syntax.span))};
    }
  }
  const Meaning callee = lower(syntax[0]);
  if (callee.kind == Meaning::Kind::Family) return instance(syntax, syntax.text);
  if (callee.kind == Meaning::Kind::Template) return callee;
  if (callee.kind != Meaning::Kind::Function)
    throw InputError(syntax[0].span, fmt::format("`{}` is not a function", syntax.text));
  const Function& function = *callee.function;
  if (!function.body) throw InputError(syntax.span, "a function cannot call itself");
  if (count != function.parameters.size())
    throw InputError(syntax.span, fmt::format("`{}` takes {}, and is given {}", function.name,
                                              counted(function.parameters.size(), "argument"), count));
  if (function.writes_state) note_write(Meaning::state, syntax.span);

  std::vector<Meaning> arguments;
  for (std::size_t index = 1; index <= count; ++index) arguments.push_back(lower(syntax[index]));
  // An argument may call the same function, so until the last such one the values wait in cells of their own.
  TermId early = zero;
  TermId late = zero;
  for (std::size_t index = 0; index < count; ++index) {
    const Function::Parameter& parameter = function.parameters[index];
    const Span span = syntax[index + 1].span;
    Meaning argument = arguments[index];
    const bool waits = std::any_of(arguments.begin() + static_cast<std::ptrdiff_t>(index), arguments.end(),
                                   [&](const Meaning& each) { return terms_[each.term].has_effect; });
    const bool is_copied =
        !parameter.is_reference || (parameter.shape->constant && argument.kind != Meaning::Kind::Place);
    if (is_copied && (waits || parameter.is_reference)) {
      const Meaning copy = temporary(*parameter.shape, parameter.name, span);
      early = then(early, assign(copy, std::exchange(argument, copy), span));
    }
    if (!parameter.is_reference) {
      late =
          then(late, assign({Meaning::Kind::Place, terms_.constant(parameter.cell), parameter.shape}, argument, span));
      continue;
    }
    require_reference(*parameter.shape, argument, span);
    if (parameter.is_written) note_write(argument.owner, span);
    if (waits && !terms_.known(argument.term)) {
      const Address cell = reference_cell();
      early = then(early, refer(cell, argument.term));
      argument.term = terms_.make(Code::Load, terms_.constant(cell));
    }
    late = then(late, refer(parameter.cell, argument.term));
  }
  const TermId run = then(then(early, late), terms_.make(Code::Call, *function.body));
  const Meaning result{Meaning::Kind::Place, terms_.constant(function.result), function.shape};
  if (function.shape->is_number()) return {Meaning::Kind::Number, then(run, number(result, syntax.span))};
  if (function.shape->kind == Shape::Kind::Statistical) return {Meaning::Kind::Statistical, run};
  if (function.shape->kind == Shape::Kind::Void) return {Meaning::Kind::Void, run};
  Meaning copy = temporary(*function.shape, function.name, syntax.span);
  copy.term = then(then(run, assign(copy, result, syntax.span)), copy.term);
  copy.read_only = true;
  return copy;
}

TermId Lowering::for_each(const Syntax& name, const Shape& range, TermId goes_on, const std::function<TermId()>& body) {
  Nest nest(scope_);
  Meaning counter = temporary(range, name.text, name.span);
  counter.read_only = true;
  nest.set(name.text, counter);
  const TermId value = number(counter, name.span);
  const TermId advance = then(terms_.make(Code::Assign, counter.term, terms_.make(Code::Add, value, one)), one);
  const TermId more = terms_.make(Code::And, terms_.make(Code::Less, value, terms_.constant(range.high)), advance);
  return then(assign(counter, known(range.low), name.span),
              terms_.make({Code::Loop, {terms_.make(Code::And, goes_on, more), body()}, 1}));
}

TermId Lowering::statement(const Statement& statement) {
  using enum Statement::Kind;
  const auto test = [&](std::size_t index) {
    const Syntax* syntax = statement.expressions[index];
    return syntax == nullptr ? one : number(lower(*syntax), syntax->span);
  };
  const auto part = [&](std::size_t index) {
    return index < statement.parts.size() ? this->statement(*statement.parts[index]) : zero;
  };
  const auto repeated = [&] {
    ++loops_;
    const TermId body = part(0);
    --loops_;
    return body;
  };
  budget_.spend(4);
  std::optional<Nest> nest;
  if (statement.kind != Declare) nest.emplace(scope_);
  TermId all = zero;
  for (const Declaration& declaration : statement.declarations)
    all = then(all, declare(declaration, declaration.value));
  switch (statement.kind) {
    case Evaluate: return update(statement.expressions[0]);
    case If: return terms_.make({Code::Conditional, {test(0), part(0), part(1)}});
    case While:
    case Do: return terms_.make({Code::Loop, {test(0), repeated()}, statement.kind == Do ? 1 : 0});
    case For:
      all = then(all, update(statement.expressions[0]));
      return then(all, terms_.make({Code::Loop, {test(1), repeated(), update(statement.expressions[2])}}));
    case ForEach: return for_each(*statement.expressions[0], *range_of(*statement.expressions[1]), one, repeated);
    case Assert:
      return terms_.make(
          {Code::Conditional, {test(0), zero, terms_.failure("the assertion fails", statement.expressions[0]->span)}});
    case Break:
    case Continue:
      if (loops_ == 0) throw InputError(statement.span, "this is not in a loop");
      return terms_.make(statement.kind == Break ? Code::Break : Code::Continue);
    case Return:
      if ((statement.expressions[0] == nullptr) != (function_->shape->kind == Shape::Kind::Void))
        throw InputError(statement.span, fmt::format("`{}` returns {} value", function_->name,
                                                     statement.expressions[0] == nullptr ? "a" : "no"));
      if (const Syntax* value = statement.expressions[0])
        all = assign({Meaning::Kind::Place, terms_.constant(function_->result), function_->shape}, lower(*value),
                     value->span);
      return then(all, terms_.make(Code::Return));
    default:
      for (std::size_t index = 0; index < statement.parts.size(); ++index) all = then(all, part(index));
      return all;
  }
}

}  // namespace quia::timed
