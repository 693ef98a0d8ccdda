/// The part of TimedReading that reads queries.

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "model/timed/query.hpp"
#include "read/formula_lowering.hpp"
#include "read/requirements.hpp"
#include "read/sentences.hpp"
#include "read/strengthening.hpp"
#include "read/timed/grammars.hpp"
#include "read/timed/term_parser.hpp"
#include "read/timed/timed_reading.hpp"

namespace quia::timed {
namespace {

using Question = Property::Question;
using Use = Lowering::Use;

void refuse_foreign(TokenStream tokens, const Scope& scope) {
  const Token first = tokens.peek();
  for (bool is_first = true; !tokens.at_end(); is_first = false) {
    const Token token = tokens.take();
    const bool is_bounded = tokens.at("[") && is_any(tokens.peek_second().text, {"<=", "#"});
    if ((is_first && token.text == "E" && is_bounded) ||
        (scope.find(token.text) == nullptr && is_any(token.text, {"Pr", "simulate", "Pmax"})))
      throw InputError(first.span, "statistical queries are not supported");
    if ((is_any(token.text, {"control", "control_t"}) && is_any(tokens.peek().text, {":", "*"})) ||
        (scope.find(token.text) == nullptr &&
         is_any(token.text, {"strategy", "under", "minE", "maxE", "minPr", "maxPr", "saveStrategy", "loadStrategy"})))
      throw InputError(first.span, "games and strategies are not supported");
  }
}

/// Bounds count steps, and anyone who writes one for a timed model means time.
void refuse_bounds(const Syntax& syntax) {
  if (!syntax.temporal) return;
  if (syntax.window != Window{})
    throw InputError(syntax.span, "an operator cannot have bounds in a timed model",
                     "bound time in a sentence, as in `If p then in response q within 2.`; count steps with X");
  for (const Syntax* operand : syntax.operands) refuse_bounds(*operand);
}

/// Where a query of a `.q` file ends: at a line end that no backslash or comment hides.
std::size_t end_of_query(std::string& text, std::size_t at) {
  for (; at < text.size() && text[at] != '\n'; ++at) {
    if (text.compare(at, 2, "/*") == 0) {
      at = std::min(text.find("*/", at + 2), text.size()) + 1;
    } else if (text.compare(at, 2, "//") == 0) {
      return std::min(text.find('\n', at), text.size());
    } else if (const std::size_t next = text[at] == '\\' ? text.find_first_not_of(" \t\r", at + 1) : at;
               next < text.size() && text[next] == '\n') {
      text[at] = ' ';
      at = next;
    }
  }
  return std::min(at, text.size());
}

}  // namespace

const Formula* TimedReading::formula_of(const Syntax& syntax) {
  const Lowering::Inside inside(lowering, lowering.visible);
  if (syntax.modal) throw InputError(syntax.span, "a timed model has no labels for a modality to speak of");
  refuse_bounds(syntax);
  return FormulaLowering(system, [&](const Syntax& atom) {
    const TermId term = lowering.condition(&atom, Use::Query);
    if (const std::optional<std::int32_t> value = network->terms.known(term))
      return *value != 0 ? true_expr : false_expr;
    network->atoms.push_back(term);
    system.variables.push_back({.domain = Domain::of(Type::boolean()), .span = atom.span});
    return system.expression_for(static_cast<VariableId>(system.variables.size() - 1));
  })(syntax);
}

void TimedReading::read_measure(TokenStream& tokens, TermParser& parser, Property& property) {
  const std::string_view keyword = tokens.take().text;
  property.question = keyword == "sup" ? Question::Supremum : keyword == "inf" ? Question::Infimum : Question::Bounds;
  property.formula = system.formulas.truth();
  if (tokens.accept("{")) {
    const Syntax* filter = parser.expression();
    if (filter->temporal) throw InputError(filter->span, "expected a condition with no temporal operator");
    property.formula = formula_of(*filter);
    tokens.expect("}");
  }
  tokens.expect(":");
  const Lowering::Inside inside(lowering, lowering.visible);
  do {
    const Syntax* syntax = parser.expression();
    const Meaning measured = lowering.time(lowering.meaning(*syntax, Use::Query), syntax->span);
    if (measured.minus != zero ||
        (measured.plus != zero && (measured.term != zero || !network->terms.known(measured.plus))))
      throw InputError(syntax->span, fmt::format("`{}` takes a number, or one clock with constant indices", keyword));
    // A clock is told from a number by standing in a bound.
    property.measured.push_back(measured.plus == zero ? measured.term
                                                      : network->terms.make(Code::Bound, measured.plus));
  } while (tokens.accept(","));
}

Property TimedReading::read_query(const Passage& passage) {
  lowering.budget().spend(passage.text.size());
  Property property{
      .kind = "query", .span = passage.origin(0, passage.text.size()), .text = std::string(trimmed(passage.text))};
  const auto is_declared = [&](std::string_view name) {
    const Meaning* meaning = lowering.visible.find(unquoted(name));
    const bool is_array = meaning != nullptr && meaning->shape != nullptr && meaning->shape->kind == Shape::Kind::Array;
    return meaning == nullptr ? TermParser::Declared::No
           : is_array         ? TermParser::Declared::Array
                              : TermParser::Declared::Value;
  };
  const auto is_callable = [&](std::string_view name) {
    const Meaning* meaning = lowering.visible.find(name);
    return meaning != nullptr &&
           (meaning->kind == Meaning::Kind::Function ||
            (meaning->kind == Meaning::Kind::Family && !lowering.families.at(name).begin()->first.empty()));
  };
  try {
    TokenStream tokens(passage, query_grammar(names_have_dots));
    const Token first = tokens.peek();
    property.span = first.span.to(property.span);
    property.text = trimmed(tokens.rest());
    refuse_foreign(tokens, lowering.visible);
    TermParser parser(tokens, arena, warnings, is_declared, is_callable);
    const bool measures = (tokens.at("sup") || tokens.at("inf") || tokens.at("bounds")) &&
                          (tokens.peek_second().text == "{" || tokens.peek_second().text == ":");
    const Syntax* syntax = measures ? nullptr : parser.expression();
    if (measures) read_measure(tokens, parser, property);
    if (!tokens.at_end()) tokens.refuse("an operator");
    property.text = std::string(first.text.begin(), tokens.previous_text().end());
    if (measures) return property;
    lower_property(property, *syntax, [this](const Syntax& each) { return formula_of(each); });
    if (property.formula->has_quantifier && !query_of(*property.formula, system, *network))
      throw InputError(property.span, "a timed model cannot be asked this",
                       "it takes A[], E<>, A<>, E[] and --> with no nesting, or LTL");
    if (property.formula->has_linear) std::tie(property.question, property.kind) = std::pair(Question::Linear, "ltl");
    for (const Expr atom : property.formula->has_linear ? property.atoms() : std::vector<Expr>{}) {
      if (network->terms[term_of(atom, system, *network)].is_timed)
        throw InputError(system.variables[system.expressions[atom].index].span,
                         "LTL cannot speak of clocks or `deadlock`", "use A[], E<>, A<>, E[] or -->");
    }
  } catch (const InputError& error) {
    property.error = error.remark();
  }
  return property;
}

Property TimedReading::read_property(Span text) {
  Property property = read_query(Passage(sources_, text));
  property.text.clear();
  return property;
}

void TimedReading::add_query(const Passage& passage, std::vector<Property>& into) {
  const std::size_t said = warnings.size();
  Property property = read_query(passage);
  if (property.text.find_first_not_of("-=*_ \t\r\n") == std::string::npos) return;
  // A stored query's warnings wait until it is asked.
  property.warnings.assign(warnings.begin() + static_cast<std::ptrdiff_t>(said), warnings.end());
  warnings.resize(said);
  into.push_back(std::move(property));
}

std::pair<std::int64_t, std::int64_t> TimedReading::range_named(Span name) {
  const Passage passage(sources_, name);
  TokenStream tokens(passage, uppaal_grammar());
  const Syntax& syntax = *TermParser(tokens, arena, warnings).range();
  if (syntax.form != Form::Range && lowering.meaning(syntax, Use::Query).kind != Meaning::Kind::Type)
    return Reading::range_named(name);
  const Shape& range = *lowering.range_of(syntax);
  if (!tokens.at_end()) tokens.refuse("the end of the range");
  return {range.low, range.high};
}

std::optional<std::vector<Property>> TimedReading::read_own_file(Span file) {
  if (extension_of(sources_.name(file)) != "q") return std::nullopt;
  std::vector<Property> listed;
  std::string& text = arena.texts.emplace_back(sources_.text(file));
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = end_of_query(text, start);
    Passage passage(sources_, {file.source, static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(end)});
    passage.text = std::string_view(text).substr(start, end - start);
    if (std::optional<Remark> ignored; parse_sentence(sources_, passage.pieces.front().origin, ignored)) {
      std::ranges::move(read_requirement(*this, sources_, passage.pieces.front().origin), std::back_inserter(listed));
    } else {
      add_query(passage, listed);
    }
  }
  return listed;
}

}  // namespace quia::timed
