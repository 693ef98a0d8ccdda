#include "read/smv/smv.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "read/formula_lowering.hpp"
#include "read/smv/assignments.hpp"
#include "read/smv/grammars.hpp"
#include "read/smv/instances.hpp"
#include "read/strengthening.hpp"

namespace quia::smv {
namespace {

using Kind = Item::Kind;
using Question = Property::Question;

class SmvReading : public Reading {
 public:
  SmvReading(Sources& sources, Span file, const Definitions& definitions, Budget& budget, Dialect dialect)
      : preprocessor_(sources, model_grammar(dialect), definitions, budget),
        names_(system, budget),
        lowering_(system, names_, budget),
        sources_(sources),
        grammar_(model_grammar(dialect)),
        passage_(preprocessor_.read(file)) {
    parse_program(passage_, grammar_, program_);
    const std::vector<Placed> items = instantiate(program_, system, names_, lowering_);
    for (const auto [item, scope] : items) add(*item, *scope);
    check_defines();
    check_assignments(system);
    is_older_ = lowering_.typing().mixed_booleans_and_integers();
    for (const auto [item, scope] : items) {
      if (item->kind == Kind::Specification) properties.push_back(property(*item->specification, *scope));
    }
    for (const std::string& name : preprocessor_.unused_overrides())
      warnings.push_back({{}, fmt::format("the model never mentions `{}`, given with -D", name)});
  }

  Property read_property(Span text) override {
    try {
      const auto is_declared = [&](std::string_view name) { return names_.declared(name); };
      return property(parse_given(preprocessor_.expand(text), program_.arena, is_declared), names_.main());
    } catch (const InputError& error) {
      return {.kind = "ctl", .span = text, .error = error.remark()};
    }
  }

  std::optional<std::string> strictly_spelt(std::string_view text, bool /*is_global*/) override {
    const Span given = sources_.add("<condition>", std::string(text));
    const Property meant = read_property(given);
    if (meant.error || meant.formula->connective != Connective::Atom) return std::nullopt;
    const Passage expanded = preprocessor_.expand(given);
    std::string strict;
    for (TokenStream tokens(expanded, property_grammar()); !tokens.at_end();) {
      if (!strict.empty() && !tokens.touches()) strict += ' ';
      const std::string_view word = tokens.take().text;
      strict += word == "&&" || word == "||" || word == "==" ? word.substr(1) : word;
    }
    try {
      const Passage passage(sources_, sources_.add("<condition>", strict));
      TokenStream tokens(passage, grammar_);
      const Syntax* syntax = ExpressionParser(tokens, program_.arena).expression();
      const bool agrees =
          tokens.at_end() && condition(*syntax, names_.main(), "", true, true).condition == meant.formula->atom;
      return agrees ? std::optional(strict) : std::nullopt;
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

  std::string with_properties(const std::vector<Property>& kept, const std::string& added) override {
    const auto offset = [&](std::string_view part) {
      return static_cast<std::size_t>(part.begin() - passage_.text.begin());
    };
    std::string text(passage_.text);
    // From the end backwards, so that offsets stay valid.
    std::size_t end_of_main = offset(program_.after_main);
    for (std::size_t index = program_.specifications.size(); index-- > 0;) {
      if (std::ranges::count(kept, program_.specifications[index].header.span, &Property::span) > 0) continue;
      const std::string_view dropped = program_.specification_texts[index];
      text.erase(offset(dropped), dropped.size());
      if (offset(dropped) < offset(program_.after_main)) end_of_main -= dropped.size();
    }
    return text.insert(end_of_main, added);
  }

  /// A place where the two dialects read this file differently, if it is in the older one.
  [[nodiscard]] std::optional<Span> misread() const {
    const auto is_bare = [](const Syntax* each, Form form) { return each->form == form && !each->parenthesized; };
    for (const Syntax& node : program_.arena.nodes) {
      if (!is_older_) break;
      const bool is_sum = node.form == Form::Add || node.form == Form::Subtract;
      if (is_sum && (is_bare(node.operands[0], Form::Modulo) || is_bare(node.operands[1], Form::Modulo)))
        return node.span;
      if ((node.form == Form::Multiply || node.form == Form::Divide) && is_bare(node.operands[0], Form::Modulo))
        return node.span;
    }
    return std::nullopt;
  }

 private:
  /// Refuses what speaks of a step where only a state is meant.
  Expr limited(Expr expr, Span span, std::string_view place, bool allows_input, bool allows_next) const {
    const Expressions::Node& node = system.expressions[expr];
    if (node.uses_next && !allows_next) throw InputError(span, fmt::format("`next` cannot be used in {}", place));
    if (node.uses_input && !allows_input) {
      std::string input = "running";
      for (const Expr leaf : system.expressions.leaves(expr)) {
        if (system.expressions[leaf].uses_input) input = system.variables[system.expressions[leaf].index].name;
      }
      throw InputError(span, fmt::format("`{}` cannot be used in {}: it has a value only during a step", input, place));
    }
    return expr;
  }

  Constraint condition(const Syntax& syntax, Entity& scope, std::string_view place, bool allows_input,
                       bool allows_next) {
    const Expr expr = lowering_.typing().condition(lowering_.value(syntax, scope), syntax.span);
    return {limited(expr, syntax.span, place, allows_input, allows_next), syntax.span};
  }

  void add(const Item& item, Entity& scope) {
    const auto fairness = [&](const Syntax* syntax) {
      return condition(*syntax, scope, "a fairness constraint", true, false);
    };
    switch (item.kind) {
      case Kind::Init:
        return system.initially.constraints.push_back(condition(*item.value, scope, "INIT", false, false));
      case Kind::Invar:
        return system.always.constraints.push_back(condition(*item.value, scope, "INVAR", false, false));
      case Kind::Trans: return system.every_step.push_back(condition(*item.value, scope, "TRANS", true, true));
      case Kind::Justice: return system.justice.push_back(fairness(item.value));
      case Kind::Compassion: return system.compassion.push_back({fairness(item.target), fairness(item.value)});
      case Kind::Specification: return;
      default: break;
    }
    const Entity* target = lowering_.find(*item.target, scope);
    if (target == nullptr) {
      lowering_.value(*item.target, scope);  // to name what is undefined
      throw InputError(item.target->span,
                       "only a variable, or an array cell at a constant index within range, can be assigned");
    }
    if (const Entity* source = target->cells.empty() ? nullptr : lowering_.find(*item.value, scope)) {
      if (source->cells.size() != target->cells.size())
        throw InputError(item.span, "the two sides are not arrays of the same size");
    }
    assign(item, scope, *target, {});
  }

  void assign(const Item& item, Entity& scope, const Entity& target, std::vector<std::int64_t> indices) {
    for (const auto& [index, cell] : target.cells) {
      indices.push_back(index);
      assign(item, scope, *cell, indices);
      indices.pop_back();
    }
    if (!target.cells.empty()) return;
    if (target.kind != Entity::Kind::Variable)
      throw InputError(item.span, fmt::format("`{}` is not a variable, so it cannot be assigned", target.name));
    const Variable& variable = system.variables[target.index];
    if (variable.is_input()) throw InputError(item.span, fmt::format("the input `{}` cannot be assigned", target.name));
    if (variable.role == Variable::Role::Frozen && item.kind != Kind::AssignInit) {
      throw InputError(item.span, fmt::format("`{}` is frozen: it can be given only its initial value", target.name));
    }
    const bool is_step = item.kind == Kind::AssignNext;
    const Expr value = lowering_.typing().assignable(lowering_.cell(*item.value, scope, indices),
                                                     variable.domain.type(), item.value->span);
    limited(value, item.value->span, "the assignment of an initial or current value", is_step, is_step);
    Restrictions& phase = is_step                         ? system.events[scope.index].step
                          : item.kind == Kind::AssignInit ? system.initially
                                                          : system.always;
    phase.assignments.push_back({target.index, value, item.span});
  }

  /// A define is checked even if nothing uses it, unless it only renames an array or an instance.
  void check_defines() {
    for (Entity& entity : names_.all()) {
      if (entity.kind != Entity::Kind::Define || entity.progress == Entity::Progress::Done || entity.is_parameter)
        continue;
      if (!lowering_.is_compound(*entity.body, *entity.scope)) lowering_.value_of(entity, entity.body->span);
    }
  }

  Property property(const Specification& specification, Entity& declared_in) {
    Property result = specification.header;
    result.instance = declared_in.name;
    if (result.error) return result;
    try {
      Entity* scope =
          specification.context != nullptr ? lowering_.find(*specification.context, declared_in) : &declared_in;
      if (scope == nullptr || scope->kind != Entity::Kind::Instance)
        throw InputError(specification.context->span, "this is not a module instance");
      result.instance = scope->name;
      const auto lower = [this, scope](const Syntax& syntax) {
        return FormulaLowering(
            system, [&](const Syntax& atom) { return condition(atom, *scope, "", true, true).condition; })(syntax);
      };
      const std::size_t readings = lowering_.step_readings();
      lower_property(result, *specification.formula, lower);
      result.on_steps = lowering_.step_readings() > readings;
      if (specification.goal != nullptr) result.goal = lower(*specification.goal);
      classify(result);
    } catch (const InputError& error) {
      result.error = error.remark();
    }
    if (result.kind.empty()) result.kind = "ctl";
    return result;
  }

  /// Tells CTL from LTL where the keyword does not, and holds a formula to its keyword where it does.
  void classify(Property& property) const {
    const Formula& formula = *property.formula;
    const std::vector<Expr> atoms = property.atoms();
    if (property.kind.empty() || property.kind == "psl") {
      const auto of_step = [&](Expr atom) {
        return system.expressions[atom].uses_input || system.expressions[atom].uses_next;
      };
      const bool linear = !formula.has_quantifier &&
                          (formula.has_linear || property.kind == "psl" || std::ranges::any_of(atoms, of_step));
      property.question = linear ? Question::Linear : Question::Branching;
      if (property.kind.empty()) property.kind = linear ? "ltl" : formula.modal != nullptr ? "mu" : "ctl";
    }
    if (property.question == Question::Invariant) {
      if (formula.is_temporal()) throw InputError(property.span, "an INVARSPEC has no temporal operator");
    } else if (property.question == Question::Linear) {
      if (formula.has_quantifier)
        throw InputError(property.span, "an LTLSPEC has no path quantifier", "CTL goes after SPEC");
    } else {
      if (formula.has_linear || (property.goal != nullptr && property.goal->has_linear)) {
        throw InputError(property.span, "in CTL, each temporal operator needs A or E before it",
                         "LTL goes after LTLSPEC");
      }
      for (const Expr atom : atoms)
        limited(atom, property.span, property.goal != nullptr ? "COMPUTE" : "CTL", false, false);
    }
  }

  Preprocessor preprocessor_;
  Program program_;
  Names names_;
  Lowering lowering_;
  Sources& sources_;
  const Grammar& grammar_;
  Passage passage_;
  bool is_older_ = false;
};

}  // namespace

std::unique_ptr<Reading> read(Sources& sources, Span file, const Definitions& definitions, Budget& budget) {
  auto reading = std::make_unique<SmvReading>(sources, file, definitions, budget, Dialect::Current);
  if (const auto place = reading->misread()) {
    reading = std::make_unique<SmvReading>(sources, file, definitions, budget, Dialect::Older);
    reading->warnings.push_back(
        {*place,
         "this file uses 0 and 1 as Booleans, so it is read as NuSMV 2.4 read it: `mod` binds looser than `+` and `*`",
         "add parentheses to say which you mean"});
  }
  return reading;
}

}  // namespace quia::smv
