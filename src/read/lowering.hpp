#pragma once

#include "base/budget.hpp"
#include "base/scoped.hpp"
#include "read/names.hpp"
#include "read/typing.hpp"

namespace quia {

/// Turns syntax, read in an instance, into typed expressions over the system's variables. Throws InputError.
class Lowering {
 public:
  Lowering(System& system, Names& names, Budget& budget)
      : system_(system), names_(names), typing_(system.expressions, system.uses_signs), budget_(budget) {}

  Expr value(const Syntax& syntax, Entity& scope) { return lower(syntax, scope, nullptr); }
  /// One cell of an expression that denotes an array.
  Expr cell(const Syntax& syntax, Entity& scope, const std::vector<std::int64_t>& indices);
  Expr value_of(Entity& entity, Span use);
  std::int64_t constant(const Syntax& syntax, Entity& scope) {
    return typing_.constant_integer(value(syntax, scope), syntax.span);
  }

  /// What a reference with constant indices names, seen through parameters and aliases; null if it is no such
  /// reference.
  Entity* find(const Syntax& syntax, Entity& scope);
  Entity& through_aliases(Entity& entity);
  /// Whether the syntax denotes an array or an instance, and not a value.
  bool is_compound(const Syntax& syntax, Entity& scope) { return denoted(syntax, scope) != nullptr; }

  Typing& typing() { return typing_; }
  /// How often something that belongs to a step has been read: an input, or the next value of a variable that can
  /// change.
  [[nodiscard]] std::size_t step_readings() const { return step_readings_; }

 private:
  /// A field or index that is still to be applied. These travel down to the name that they select from, so an array
  /// or an instance never has to be a value.
  struct Selector {
    std::string_view field;
    Expr index;
    Span span;
    const Selector* rest;
  };

  Scoped<std::uint32_t> descend(Span span);
  Expr lower(const Syntax& syntax, Entity& scope, const Selector* selector);
  Expr compare_arrays(const Syntax& syntax, Entity& scope, const Entity& shape, std::vector<std::int64_t> indices);
  Entity* denoted(const Syntax& syntax, Entity& scope);
  Expr process_symbol(std::uint32_t event);
  Expr selected_process();
  Expr operation(const Syntax& syntax, Entity& scope);
  Expr name(const Syntax& syntax, Entity& scope, const Selector* selector);
  Expr cases(const Syntax& syntax, Entity& scope, const Selector* selector);
  Expr next(const Syntax& syntax, Entity& scope, const Selector* selector);
  Expr select(Entity& entity, const Selector* selector, Span use);
  Expr select_cell(const Entity& array, const Selector& selector,
                   const std::function<Expr(Entity& cell, std::int64_t index)>& value_in);

  System& system_;
  Names& names_;
  Typing typing_;
  Budget& budget_;
  std::uint32_t depth_ = 0;
  std::size_t step_readings_ = 0;
};

}  // namespace quia
