#pragma once

#include <map>

#include "base/budget.hpp"
#include "base/scoped.hpp"
#include "read/timed/scope.hpp"

namespace quia::timed {

/// Turns expressions, declarations and statements into a network's cells and terms. Throws InputError.
class Lowering {
 public:
  /// Where an expression stands decides what it may do.
  enum class Use : std::uint8_t { Update, Guard, Invariant, Query };

  /// While one lives, names are looked up in this scope first.
  struct Inside : Scoped<Scope*> {
    Inside(Lowering& lowering, Scope& scope) : Scoped(lowering.scope_, &scope) {}
  };

  Lowering(Network& network, std::vector<Remark>& warnings, Budget& budget);

  /// The scopes of processes, and the processes of each name by their arguments.
  std::deque<Scope> locals;
  HashMap<std::string_view, std::map<std::vector<std::int32_t>, std::uint32_t>> families;
  /// Whether a template shares the variables that it is given, as in version 3.
  bool passes_by_reference = false;
  Scope builtins;
  Scope globals{&builtins};
  /// What only queries can name.
  Scope visible{&globals};

  [[nodiscard]] const Scope& scope() const { return *scope_; }
  [[nodiscard]] Budget& budget() const { return budget_; }

  // In expressions.cpp.
  Meaning meaning(const Syntax& syntax, Use use);
  /// A null syntax is true.
  TermId condition(const Syntax* syntax, Use use);
  TermId update(const Syntax* syntax);
  TermId number(const Meaning& meaning, Span span);
  Meaning time(const Meaning& meaning, Span span);
  std::int32_t constant(const Syntax& syntax);
  /// With `in_first_state`, variables have their first values; otherwise they are refused.
  std::int32_t evaluate(TermId term, Span span, bool in_first_state = false);
  /// Until the result goes, all is lowered once for each of these values. Too many copies are refused at once.
  [[nodiscard]] Scoped<std::int64_t> copied_for(const Shape& range, Span span);
  TermId is_at(std::uint32_t process, std::int32_t location);

  // In declarations.cpp.
  const Shape* shape_of(const Declaration& declaration);
  const Shape* range_of(const Syntax& syntax);
  const Shape* keep(Shape shape) { return &shapes_.emplace_back(std::move(shape)); }
  const Shape* array_of(const Shape* element, const Shape* indices, Span span);
  Address allocate(const Shape& shape, const std::string& name, Cell::Kind kind, Span span);
  /// Of a variable, a type or a function. Returns what gives a function's variable its first value.
  TermId declare(const Declaration& declaration, const Syntax* value);
  /// Makes an argument a template's parameter.
  void bind(const Declaration& parameter, const Meaning& argument, Span span);
  Meaning known(std::int32_t value) { return {Meaning::Kind::Number, terms_.constant(value)}; }

  // In statements.cpp.
  /// Statements that stand in no function, and have no `return`.
  TermId routine(const Statement& body);

 private:
  Meaning lower(const Syntax& syntax);
  Meaning lower_if(bool is_evaluated, const Syntax& syntax);
  Meaning noting_meta(const Meaning& meaning, Span span);
  Meaning named(const Syntax& syntax);
  Meaning field(const Syntax& syntax);
  Meaning member(std::uint32_t process, std::string_view name, Span span);
  Meaning instance(const Syntax& syntax, std::string_view family);
  Meaning element(const Syntax& syntax);
  Meaning operation(Code code, const Meaning& a, const Meaning& b, Span span);
  Meaning comparison(const Syntax& syntax);
  TermId clock_comparison(Form form, const Meaning& a, const Meaning& b, Span span);
  Meaning connective(const Syntax& syntax);
  Meaning conditional(const Syntax& syntax);
  Meaning quantifier(const Syntax& syntax);
  Meaning assignment(const Syntax& syntax);
  TermId truth(const Syntax& syntax);
  TermId truth(const Meaning& meaning, Span span);

  const Shape* shape_of(const TypeSyntax& type);
  Shape structure_of(const TypeSyntax& type);
  const Shape* with_dimensions(const Shape* shape, const Declaration& declaration);
  /// `name` is lengthened for each part, and left as it was.
  void add_cells(const Shape& shape, std::string& name, Cell::Kind kind, Span span);
  TermId initialise(const Meaning& place, const Syntax* value, Span span);
  /// Carries out an assignment now, to give a first value.
  void fix(const Meaning& place, TermId assignment, Span span);
  TermId assign(const Meaning& place, const Meaning& value, Span span);
  void note_write(int owner, Span span);
  Meaning temporary(const Shape& shape, std::string_view name, Span span);
  Address reference_cell();
  TermId refer(Address cell, TermId address);
  static void require_reference(const Shape& shape, const Meaning& argument, Span span);

  TermId statement(const Statement& statement);
  void define_function(const Declaration& declaration);
  Meaning call(const Syntax& syntax);
  /// Runs the body with the name bound to each value in turn, while `goes_on` holds.
  TermId for_each(const Syntax& name, const Shape& range, TermId goes_on, const std::function<TermId()>& body);
  /// What must still run of something whose value is ignored.
  TermId effects_of(const Meaning& meaning) { return terms_[meaning.term].has_effect ? meaning.term : zero; }
  TermId then(TermId first, TermId second) { return terms_.make(Code::Sequence, first, second); }

  Network& network_;
  Terms& terms_;
  std::vector<Remark>& warnings_;
  Budget& budget_;
  std::deque<Shape> shapes_;
  std::deque<Function> functions_;
  const Shape* any_number_;
  Scope* scope_ = &globals;
  Use use_ = Use::Update;
  Function* function_ = nullptr;
  int loops_ = 0;
  std::int64_t copies_ = 1;
  std::int64_t name_bytes_ = 0;
  /// Above zero in an operand that is never evaluated.
  int dead_ = 0;
};

}  // namespace quia::timed
