#include "read/lowering.hpp"

#include <fmt/core.h>

#include "base/deep_stack.hpp"

namespace quia {
namespace {

[[noreturn]] void refuse_depth(Span span) {
  throw InputError(span, fmt::format("this is circular, or nested more than {} levels deep", deepest_nesting));
}

}  // namespace

Scoped<std::uint32_t> Lowering::descend(Span span) {
  if (depth_ >= deepest_nesting) refuse_depth(span);
  budget_.spend(4);
  return {depth_, depth_ + 1};
}

Expr Lowering::cell(const Syntax& syntax, Entity& scope, const std::vector<std::int64_t>& indices) {
  std::vector<Selector> selectors(indices.size());
  for (std::size_t i = 0; i < indices.size(); ++i) {
    selectors[i] = {
        {}, system_.expressions.integer(indices[i]), syntax.span, i + 1 < indices.size() ? &selectors[i + 1] : nullptr};
  }
  return lower(syntax, scope, selectors.empty() ? nullptr : selectors.data());
}

Expr Lowering::lower(const Syntax& syntax, Entity& scope, const Selector* selector) {
  const auto level = descend(syntax.span);
  if (syntax.temporal)
    throw InputError(syntax.span, "a temporal operator cannot stand here", "it belongs in a SPEC or an LTLSPEC");
  Expr result;
  if (syntax.form == Form::Name) return name(syntax, scope, selector);
  if (syntax.form == Form::Field || syntax.form == Form::Index) {
    const Expr index = syntax.form == Form::Index ? typing_.index(value(syntax[1], scope), syntax[1].span) : Expr{};
    const Selector outer{syntax.form == Form::Field ? syntax.text : "", index, syntax.span, selector};
    result = lower(syntax[0], scope, &outer);
  } else if (syntax.form == Form::Case || syntax.form == Form::Conditional) {
    result = cases(syntax, scope, selector);
  } else if (syntax.form == Form::Call && syntax.text == "next") {
    result = next(syntax, scope, selector);
  } else if (selector != nullptr) {
    throw InputError(selector->span, !selector->field.empty() ? "this is not a module instance"
                                     : syntax.form == Form::Array
                                         ? "an array in brackets can only be the whole of a DEFINE"
                                         : "expected an array, but this is one value");
  } else {
    result = operation(syntax, scope);
  }
  if (system_.expressions[result].depth > deepest_nesting) refuse_depth(syntax.span);
  return result;
}

Expr Lowering::operation(const Syntax& syntax, Entity& scope) {
  switch (syntax.form) {
    case Form::True: return true_expr;
    case Form::False: return false_expr;
    case Form::Number: return typing_.number(syntax);
    case Form::Word: return typing_.word(syntax);
    case Form::Array: throw InputError(syntax.span, "an array in brackets can only be the whole of a DEFINE");
    case Form::Signed: {
      const Expr variable = value(syntax[0], scope);
      if (system_.expressions.type(variable).sort != Sort::Boolean)
        throw InputError(syntax.span, "only a Boolean variable takes a sign", "compare it, as in `n > 0`");
      return syntax.text == "+" ? variable : system_.expressions.negation(variable);
    }
    case Form::Negate:
      if (syntax[0].form == Form::Number) return typing_.number(syntax[0], true);
      [[fallthrough]];
    case Form::Not: return typing_.unary(syntax, value(syntax[0], scope));
    case Form::Set:
    case Form::Slice:
    case Form::Call: break;
    default: {
      if (const Entity* array =
              syntax.form == Form::Equal || syntax.form == Form::Unequal ? denoted(syntax[0], scope) : nullptr;
          array != nullptr && !array->cells.empty()) {
        const Entity* other = denoted(syntax[1], scope);
        if (other == nullptr || other->cells.size() != array->cells.size())
          throw InputError(syntax.span, "the two sides are not arrays of the same size");
        return compare_arrays(syntax, scope, *array, {});
      }
      const Expr left = value(syntax[0], scope);
      return typing_.binary(syntax, left, value(syntax[1], scope));
    }
  }
  std::vector<Expr> operands;
  for (const Syntax* operand : syntax.operands) operands.push_back(value(*operand, scope));
  if (syntax.form == Form::Slice) return typing_.slice(syntax, operands[0], operands[1], operands[2]);
  return syntax.form == Form::Set ? typing_.set_of(std::move(operands), syntax.span) : typing_.call(syntax, operands);
}

Expr Lowering::compare_arrays(const Syntax& syntax, Entity& scope, const Entity& shape,
                              std::vector<std::int64_t> indices) {
  if (shape.cells.empty()) {
    const Expr left = cell(syntax[0], scope, indices);
    return typing_.binary(syntax, left, cell(syntax[1], scope, indices));
  }
  Expr result = syntax.form == Form::Equal ? true_expr : false_expr;
  indices.emplace_back();
  for (const auto& [index, each] : shape.cells) {
    indices.back() = index;
    result = system_.expressions.binary(syntax.form == Form::Equal ? Op::And : Op::Or, result,
                                        compare_arrays(syntax, scope, *each, indices));
  }
  return result;
}

Expr Lowering::name(const Syntax& syntax, Entity& scope, const Selector* selector) {
  Entity* entity = syntax.text == "self" ? &scope : names_.field(scope, syntax.text);
  std::string dotted;
  for (const Selector* each = selector; each != nullptr && entity == nullptr; each = each->rest)
    dotted += fmt::format(".{}", each->field);
  const auto symbol = selector == nullptr ? names_.symbol(syntax.text)
                      : entity == nullptr ? names_.symbol(std::string(syntax.text) + dotted)
                                          : std::nullopt;
  if (entity != nullptr && symbol && entity->kind != Entity::Kind::Instance) {
    throw InputError(
        syntax.span,
        fmt::format("`{}` is ambiguous: it is both a declared name and a value of an enumeration", syntax.text));
  }
  if (symbol) return system_.expressions.constant(Type::of(Sort::Symbol), *symbol);
  if (entity == nullptr && syntax.text == "_process_selector_" && system_.events.size() > 1) return selected_process();
  if (entity == nullptr && syntax.text == "main" && system_.events.size() > 1)
    return value_of(names_.main(), syntax.span);
  if (entity == nullptr) names_.refuse_undefined(scope, syntax.text, syntax.span, true);
  return select(*entity, selector, syntax.span);
}

Expr Lowering::cases(const Syntax& syntax, Entity& scope, const Selector* selector) {
  std::vector<Expr> conditions;
  std::vector<Expr> values;
  for (std::size_t arm = 0; arm < syntax.operands.size(); arm += 2) {
    const bool is_else = arm + 1 == syntax.operands.size();
    conditions.push_back(is_else ? true_expr : typing_.condition(value(syntax[arm], scope), syntax[arm].span));
    values.push_back(lower(syntax[is_else ? arm : arm + 1], scope, selector));
  }
  const Span keyword{syntax.span.source, syntax.span.begin, std::min(syntax.span.end, syntax.span.begin + 4)};
  return typing_.choice(conditions, std::move(values),
                        {keyword, "no arm of this `case` applies", "end it with an arm `TRUE : ...;`"});
}

Expr Lowering::next(const Syntax& syntax, Entity& scope, const Selector* selector) {
  if (syntax.operands.size() != 1) throw InputError(syntax.span, "`next` takes one argument");
  // An index outside `next` is read before the step, so the cell is chosen here and only its value is primed.
  std::vector<Selector> chain;
  for (const Selector* each = selector; each != nullptr; each = each->rest) chain.push_back(*each);
  const Entity* shape = chain.empty() ? nullptr : denoted(syntax[0], scope);
  for (std::size_t i = 0; i < chain.size() && shape != nullptr; ++i) {
    chain[i].rest = i + 1 < chain.size() ? &chain[i + 1] : nullptr;
    if (!chain[i].field.empty()) {
      shape = names_.field(*shape, chain[i].field);
    } else if (shape->cells.empty() || system_.expressions.is_constant(chain[i].index)) {
      shape = shape->cells.empty() ? nullptr : shape->cells.begin()->second;
    } else {
      return select_cell(*shape, Selector(chain[i]), [&](Entity&, std::int64_t index) {
        chain[i].index = system_.expressions.integer(index);
        return next(syntax, scope, chain.data());
      });
    }
  }
  const Expr now = lower(syntax[0], scope, selector);
  if (system_.expressions[now].uses_next) throw InputError(syntax.span, "`next` cannot be nested");
  if (system_.expressions[now].uses_input) throw InputError(syntax.span, "an input has no next value");
  const auto changes = [&](Expr leaf) {
    return system_.variables[system_.expressions[leaf].index].role == Variable::Role::State;
  };
  const Expressions::Node& node = system_.expressions[now];
  step_readings_ += node.op == Op::Constant || (node.op == Op::Variable && !changes(now)) ? 0 : 1;
  return system_.expressions.primed(now);
}

Expr Lowering::select(Entity& entity, const Selector* selector, Span use) {
  if (selector == nullptr) return value_of(entity, use);
  if (selector->field.empty() && !entity.cells.empty())
    return select_cell(entity, *selector,
                       [&](Entity& cell, std::int64_t) { return select(cell, selector->rest, selector->span); });
  if (Entity* field = selector->field.empty() ? nullptr : names_.field(entity, selector->field))
    return select(*field, selector->rest, selector->span);
  if (entity.kind == Entity::Kind::Define) return lower(*entity.body, *entity.scope, selector);
  if (!selector->field.empty()) names_.refuse_undefined(entity, selector->field, selector->span, false);
  const bool is_word =
      entity.kind == Entity::Kind::Variable && system_.variables[entity.index].domain.type().sort == Sort::Word;
  throw InputError(selector->span, fmt::format("`{}` is not an array", entity.name),
                   is_word ? "one bit of a word is written `w[3:3]`" : "");
}

Expr Lowering::select_cell(const Entity& array, const Selector& selector,
                           const std::function<Expr(Entity&, std::int64_t)>& value_in) {
  Expressions& e = system_.expressions;
  const bool fixed = e.is_constant(selector.index);
  if (const auto cell = fixed ? array.cells.find(e.value(selector.index).small()) : array.cells.end();
      cell != array.cells.end()) {
    return value_in(*cell->second, cell->first);
  }
  std::vector<Expr> conditions;
  std::vector<Expr> values;
  for (const auto& [index, cell] : array.cells) {
    budget_.spend(8);
    conditions.push_back(e.equal(selector.index, e.integer(index)));
    values.push_back(value_in(*cell, index));
    if (fixed) break;  // it is out of range, and only the type of a cell is needed
  }
  const std::string fault = fmt::format("the index of `{}` is outside {}..{}", array.name, array.cells.begin()->first,
                                        array.cells.rbegin()->first);
  return typing_.choice(conditions, std::move(values), {selector.span, fault});
}

/// The name of a process is a value of `_process_selector_`. The space keeps it apart from the model's own symbols.
Expr Lowering::process_symbol(std::uint32_t event) {
  return system_.expressions.constant(Type::of(Sort::Symbol),
                                      names_.make_symbol("process " + system_.events[event].name));
}

Expr Lowering::selected_process() {
  ++step_readings_;
  Expr selected = process_symbol(0);
  for (std::uint32_t event = 1; event < system_.events.size(); ++event)
    selected = system_.expressions.ite(system_.expressions.fires(event), process_symbol(event), selected);
  return selected;
}

Expr Lowering::value_of(Entity& entity, Span use) {
  switch (entity.kind) {
    case Entity::Kind::Variable:
      step_readings_ +=
          system_.variables[entity.index].is_input() && system_.variables[entity.index].domain.size() > 1 ? 1 : 0;
      return system_.expression_for(entity.index);
    case Entity::Kind::Instance:
      if (system_.events.size() > 1 && (entity.name.empty() || system_.events[entity.index].name == entity.name))
        return process_symbol(entity.index);
      throw InputError(use, fmt::format("expected a value, but `{}` is a module instance", entity.name));
    case Entity::Kind::Running: ++step_readings_; return system_.expressions.fires(entity.index);
    case Entity::Kind::Dead: return system_.expressions.negation(system_.can_move());
    case Entity::Kind::Define: break;
    default: {
      const char* what = entity.cells.empty() ? "undefined" : "an array";
      throw InputError(use, fmt::format("expected a value, but `{}` is {}", entity.name, what));
    }
  }
  if (entity.progress == Entity::Progress::Lowering)
    throw InputError(use, fmt::format("`{}` is defined in terms of itself", entity.name));
  if (entity.progress == Entity::Progress::Untouched) {
    struct Attempt {
      Entity::Progress& progress;
      ~Attempt() { progress = progress == Entity::Progress::Done ? progress : Entity::Progress::Untouched; }
    } const attempt{entity.progress = Entity::Progress::Lowering};
    const std::size_t before = step_readings_;
    entity.value = value(*entity.body, *entity.scope);
    entity.reads_step = step_readings_ > before;
    entity.progress = Entity::Progress::Done;
  }
  step_readings_ += entity.reads_step ? 1 : 0;
  return entity.value;
}

Entity& Lowering::through_aliases(Entity& entity) {
  Entity* target = entity.kind == Entity::Kind::Define ? find(*entity.body, *entity.scope) : nullptr;
  return target != nullptr ? *target : entity;
}

Entity* Lowering::find(const Syntax& syntax, Entity& scope) {
  const auto level = descend(syntax.span);
  Entity* found = nullptr;
  if (syntax.form == Form::Name) {
    found = syntax.text == "self" ? &scope : names_.field(scope, syntax.text);
  } else if (Entity* owner =
                 syntax.form == Form::Field || syntax.form == Form::Index ? find(syntax[0], scope) : nullptr) {
    if (syntax.form == Form::Field) {
      found = names_.field(*owner, syntax.text);
    } else if (const Expr index = typing_.index(value(syntax[1], scope), syntax[1].span);
               system_.expressions.is_constant(index)) {
      const auto cell = owner->cells.find(system_.expressions.value(index).small());
      found = cell != owner->cells.end() ? cell->second : nullptr;
    }
  }
  return found != nullptr ? &through_aliases(*found) : nullptr;
}

/// An array or instance of the same shape as the one that the syntax denotes, or null.
Entity* Lowering::denoted(const Syntax& syntax, Entity& scope) {
  const auto level = descend(syntax.span);
  Entity* found = nullptr;
  if (syntax.form == Form::Case || syntax.form == Form::Conditional) return denoted(syntax[1], scope);
  if (syntax.form == Form::Call && syntax.text == "next") return denoted(syntax[0], scope);
  if (syntax.form == Form::Name) found = syntax.text == "self" ? &scope : names_.field(scope, syntax.text);
  if (Entity* owner = syntax.form == Form::Field || syntax.form == Form::Index ? denoted(syntax[0], scope) : nullptr) {
    found = syntax.form == Form::Field ? names_.field(*owner, syntax.text)
            : owner->cells.empty()     ? nullptr
                                       : owner->cells.begin()->second;
  }
  if (found == nullptr || found->kind == Entity::Kind::Group || found->kind == Entity::Kind::Instance) return found;
  if (found->kind != Entity::Kind::Define || found->progress != Entity::Progress::Untouched) return nullptr;
  found->progress = Entity::Progress::Lowering;
  Entity* result = denoted(*found->body, *found->scope);
  found->progress = Entity::Progress::Untouched;
  return result;
}

}  // namespace quia
