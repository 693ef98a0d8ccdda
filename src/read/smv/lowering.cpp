#include "read/smv/lowering.hpp"

#include <fmt/core.h>

#include "base/deep_stack.hpp"

namespace quia::smv {
namespace {

[[noreturn]] void refuse_depth(Span span) {
  throw InputError(span, fmt::format("this is circular, or nested more than {} levels deep", deepest_nesting));
}

}  // namespace

class Lowering::Descent {
 public:
  Descent(Lowering& lowering, Span span) : depth_(lowering.depth_) {
    if (depth_ >= deepest_nesting) refuse_depth(span);
    lowering.budget_.spend(4);
    ++depth_;
  }
  Descent(const Descent&) = delete;
  Descent& operator=(const Descent&) = delete;
  ~Descent() { --depth_; }

 private:
  std::uint32_t& depth_;
};

Expr Lowering::cell(const Syntax& syntax, Entity& scope, const std::vector<std::int64_t>& indices) {
  std::vector<Selector> selectors(indices.size());
  for (std::size_t i = 0; i < indices.size(); ++i) {
    selectors[i] = {
        {}, system_.expressions.integer(indices[i]), syntax.span, i + 1 < indices.size() ? &selectors[i + 1] : nullptr};
  }
  return lower(syntax, scope, selectors.empty() ? nullptr : selectors.data());
}

Expr Lowering::lower(const Syntax& syntax, Entity& scope, const Selector* selector) {
  const Descent descent(*this, syntax.span);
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
    throw InputError(selector->span,
                     selector->field.empty() ? "this is not an array" : "this is not a module instance");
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
    case Form::Negate:
      if (syntax[0].form == Form::Number) return typing_.number(syntax[0], true);
      [[fallthrough]];
    case Form::Not: return typing_.unary(syntax, value(syntax[0], scope));
    case Form::Set:
    case Form::Slice:
    case Form::Call: break;
    default: {
      const Expr left = value(syntax[0], scope);
      return typing_.binary(syntax, left, value(syntax[1], scope));
    }
  }
  std::vector<Expr> operands;
  for (const Syntax* operand : syntax.operands) operands.push_back(value(*operand, scope));
  if (syntax.form == Form::Slice) return typing_.slice(syntax, operands[0], operands[1], operands[2]);
  return syntax.form == Form::Set ? typing_.set_of(std::move(operands), syntax.span) : typing_.call(syntax, operands);
}

Expr Lowering::name(const Syntax& syntax, Entity& scope, const Selector* selector) {
  Entity* entity = syntax.text == "self" ? &scope : names_.field(scope, syntax.text);
  std::string dotted;
  for (const Selector* each = selector; each != nullptr && entity == nullptr; each = each->rest)
    dotted += fmt::format(".{}", each->field);
  const auto symbol = selector == nullptr ? names_.symbol(syntax.text)
                      : entity == nullptr ? names_.symbol(std::string(syntax.text) + dotted)
                                          : std::nullopt;
  if (entity != nullptr && symbol) {
    throw InputError(
        syntax.span,
        fmt::format("`{}` is ambiguous: it is both a declared name and a value of an enumeration", syntax.text));
  }
  if (symbol) return system_.expressions.constant(Type::of(Sort::Symbol), *symbol);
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
  const Expr now = lower(syntax[0], scope, selector);
  if (system_.expressions[now].uses_next) throw InputError(syntax.span, "`next` cannot be nested");
  if (system_.expressions[now].uses_input) throw InputError(syntax.span, "an input has no next value");
  return system_.expressions.primed(now);
}

Expr Lowering::select(Entity& entity, const Selector* selector, Span use) {
  if (selector == nullptr) return value_of(entity, use);
  if (selector->field.empty() && !entity.cells.empty()) return select_cell(entity, *selector);
  if (Entity* field = selector->field.empty() ? nullptr : names_.field(entity, selector->field))
    return select(*field, selector->rest, selector->span);
  if (entity.kind == Entity::Kind::Define) return lower(*entity.body, *entity.scope, selector);
  if (!selector->field.empty()) names_.refuse_undefined(entity, selector->field, selector->span, false);
  const bool is_word =
      entity.kind == Entity::Kind::Variable && system_.variables[entity.index].domain.type().sort == Sort::Word;
  throw InputError(selector->span, fmt::format("`{}` is not an array", entity.name),
                   is_word ? "one bit of a word is written `w[3:3]`" : "");
}

Expr Lowering::select_cell(Entity& array, const Selector& selector) {
  Expressions& e = system_.expressions;
  const bool fixed = e.is_constant(selector.index);
  if (const auto cell = fixed ? array.cells.find(e.value(selector.index).small()) : array.cells.end();
      cell != array.cells.end()) {
    return select(*cell->second, selector.rest, selector.span);
  }
  std::vector<Expr> conditions;
  std::vector<Expr> values;
  for (const auto& [index, cell] : array.cells) {
    budget_.spend(8);
    conditions.push_back(e.equal(selector.index, e.integer(index)));
    values.push_back(select(*cell, selector.rest, selector.span));
    if (fixed) break;  // it is out of range, and only the type of a cell is needed
  }
  const std::string fault = fmt::format("the index of `{}` is outside {}..{}", array.name, array.cells.begin()->first,
                                        array.cells.rbegin()->first);
  return typing_.choice(conditions, std::move(values), {selector.span, fault});
}

Expr Lowering::value_of(Entity& entity, Span use) {
  switch (entity.kind) {
    case Entity::Kind::Variable: return system_.expression_for(entity.index);
    case Entity::Kind::Running: return system_.expressions.fires(entity.index);
    case Entity::Kind::Define: break;
    default: {
      const char* what = entity.kind == Entity::Kind::Instance ? "a module instance"
                         : entity.cells.empty()                ? "undefined"
                                                               : "an array";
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
    entity.value = value(*entity.body, *entity.scope);
    entity.progress = Entity::Progress::Done;
  }
  return entity.value;
}

Entity& Lowering::through_aliases(Entity& entity) {
  Entity* target = entity.kind == Entity::Kind::Define ? find(*entity.body, *entity.scope) : nullptr;
  return target != nullptr ? *target : entity;
}

Entity* Lowering::find(const Syntax& syntax, Entity& scope) {
  const Descent descent(*this, syntax.span);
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
  const Descent descent(*this, syntax.span);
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

}  // namespace quia::smv
