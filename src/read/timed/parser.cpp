#include "read/timed/parser.hpp"

#include <fmt/core.h>

#include "read/nesting.hpp"

namespace quia::timed {
namespace {

using Kind = Declaration::Kind;

}  // namespace

bool Parser::at_type() const {
  const Token& first = tokens().peek();
  if (is_any(first.text,
             {"int", "bool", "clock", "chan", "void", "struct", "const", "urgent", "broadcast", "scalar", "meta"}))
    return true;
  return first.is_name() && tokens().peek_second().is_name() && tokens().peek_second().entry->infix.power == 0;
}

TypeSyntax Parser::type() {
  const auto level = deeper(structure_depth_, tokens().peek().span);
  TypeSyntax made;
  for (bool more = true; more;) {
    more = false;
    for (const auto& [word, flag] : {std::pair("const", &made.constant),
                                     {"meta", &made.meta},
                                     {"urgent", &made.urgent},
                                     {"broadcast", &made.broadcast},
                                     {"hybrid", &made.hybrid}}) {
      if (tokens().accept(word)) *flag = more = true;
    }
  }
  made.name = tokens().peek();
  // Version 3 has `const N 5`.
  if (made.constant && !at_type() && tokens().peek_second().text != "&") {
    made.name.text = "int";
    return made;
  }
  if (is_any(made.name.text, {"int", "scalar"}) && tokens().peek_second().text == "[") {
    made.range = range();
  } else if (tokens().accept("struct")) {
    std::vector<Declaration>& fields = statements_.emplace_back().declarations;
    for (tokens().expect("{"); !tokens().accept("}");) named_things(Kind::Variable, fields);
    made.fields = &fields;
  } else if (is_any(made.name.text, {"int", "bool", "clock", "chan", "void"})) {
    tokens().take();
  } else {
    tokens().expect_name("a declaration");
  }
  return made;
}

Declaration Parser::declarator(Declaration made) {
  made.name = tokens().expect_name("a name");
  while (tokens().accept("[")) {
    made.dimensions.push_back(range());
    tokens().expect("]");
  }
  return made;
}

const Syntax* Parser::initialiser() {
  const Span start = tokens().peek().span;
  const auto level = deeper(structure_depth_, start);
  if (!tokens().accept("{")) return expression();
  std::vector<const Syntax*> parts{initialiser()};
  while (tokens().accept(",") && !tokens().at("}")) parts.push_back(initialiser());
  tokens().expect("}");
  return make(Form::Array, start, std::move(parts));
}

void Parser::named_things(Kind kind, std::vector<Declaration>& into) {
  const Declaration common{.kind = kind, .type = type()};
  const bool is_untyped = common.type.name.text == "int" && tokens().peek().offset == common.type.name.offset;
  do {
    Declaration made = declarator(common);
    if (kind == Kind::Variable && tokens().at("(")) {
      made.kind = Kind::Function;
      made.parameters = enclosed_parameters();
      if (!tokens().at("{")) tokens().refuse("`{`");
      made.body = statement();
      return into.push_back(std::move(made));
    }
    if (kind == Kind::Variable && (tokens().accept("=") || tokens().accept(":=") || is_untyped))
      made.value = initialiser();
    into.push_back(std::move(made));
  } while (tokens().accept(","));
  tokens().expect(";");
}

/// Version 3 writes `int a, b; const c`, and passes all but constants by reference.
std::vector<Declaration> Parser::parameters(bool may_be_old) {
  std::vector<Declaration> all;
  if (tokens().at_end() || tokens().at(")")) return all;
  bool is_old = false;
  do {
    const bool goes_on = !all.empty() && !at_type() && tokens().peek_second().text != "&";
    Declaration made{.type = goes_on ? all.back().type : type()};
    is_old |= goes_on || tokens().previous_text() == "const";
    made.is_reference = tokens().accept("&");
    all.push_back(declarator(std::move(made)));
    is_old |= tokens().at(";");
  } while (tokens().accept(",") || tokens().accept(";"));
  for (Declaration& each : all) each.is_reference |= is_old && may_be_old && !each.type.constant;
  return all;
}

std::vector<Declaration> Parser::enclosed_parameters() {
  if (!tokens().accept("(")) return {};
  std::vector<Declaration> all = parameters(false);
  tokens().expect(")");
  return all;
}

Declaration Parser::ranking(Kind kind, const Token& keyword) {
  Declaration made{.kind = kind, .name = keyword};
  do {
    made.levels.emplace_back();
    do {
      made.levels.back().push_back(reference(kind == Kind::System ? "the name of a process" : "a channel"));
    } while (tokens().accept(","));
  } while (tokens().accept("<"));
  tokens().expect(";");
  return made;
}

Span Parser::skip_braces() {
  const Span open = tokens().expect("{").span;
  const Span first = tokens().peek().span;
  for (int depth = 1;; tokens().take()) {
    if (tokens().at_end()) throw InputError(open, "this brace is never closed");
    depth += tokens().at("{") ? 1 : tokens().at("}") ? -1 : 0;
    if (depth == 0) break;
  }
  const Span inside =
      tokens().previous() == open ? Span{first.source, first.begin, first.begin} : first.to(tokens().previous());
  tokens().take();
  return inside;
}

void Parser::declaration(std::vector<Declaration>& into) {
  const Token first = tokens().peek();
  const Token second = tokens().peek_second();
  if (tokens().accept(";")) return;
  if (tokens().accept("typedef")) return named_things(Kind::Type, into);
  if (first.text == "process" && second.is_name()) return into.push_back(process());
  if (tokens().accept("system")) return into.push_back(ranking(Kind::System, first));
  if (first.text == "chan" && second.text == "priority") {
    tokens().take();
    tokens().take();
    return into.push_back(ranking(Kind::Priorities, first));
  }
  if (is_any(first.text, {"progress", "gantt", "query"}) && second.text == "{") {
    tokens().take();
    const Span inside = skip_braces();
    if (first.text == "query") queries.push_back(inside);
    return;
  }
  for (const auto& [word, what] : {std::pair("import", "external functions"),
                                   {"dynamic", "dynamic templates"},
                                   {"before_update", "`before_update` blocks"},
                                   {"after_update", "`after_update` blocks"}}) {
    if (first.text == word && second.text != "=")
      throw InputError(first.span, fmt::format("{} are not supported", what));
  }
  if (!first.is_name() || !is_any(second.text, {"=", ":=", "("})) return named_things(Kind::Variable, into);
  Declaration made{.kind = Kind::Instance, .name = tokens().take(), .parameters = enclosed_parameters()};
  if (!tokens().accept(":=")) tokens().expect("=");
  made.value = expression();
  if (made.value->form != Form::Apply)
    throw InputError(made.value->span, "expected a template with its arguments",
                     "a variable needs a type before its name");
  tokens().expect(";");
  into.push_back(std::move(made));
}

void Parser::declarations(std::vector<Declaration>& into) {
  while (!tokens().at_end()) declaration(into);
}

void Parser::selects(Template::Edge& edge) {
  do {
    const Token name = tokens().expect_name("a name");
    tokens().expect(":");
    edge.selects.emplace_back(name, range());
  } while (tokens().accept(","));
}

void Parser::synchronisation(Template::Edge& edge) {
  edge.channel = selectors(primary());
  edge.sends = tokens().accept("!");
  if (!edge.sends && !tokens().accept("?")) tokens().refuse("`!` or `?`");
}

const Syntax* Parser::condition() {
  tokens().expect("(");
  const Syntax* inside = joined(Form::Sequence);
  tokens().expect(")");
  return inside;
}

Statement Parser::loop(Span start) {
  tokens().expect("(");
  Statement made{Statement::Kind::For, start};
  if (tokens().peek_second().text == ":") {
    made.kind = Statement::Kind::ForEach;
    made.expressions = {reference("a name")};
    tokens().take();
    made.expressions.push_back(range());
    tokens().expect(")");
  } else {
    const bool declares = at_type();
    if (declares) named_things(Kind::Variable, made.declarations);
    if (declares) made.expressions.push_back(nullptr);
    while (made.expressions.size() < 3) {
      const std::string_view close = made.expressions.size() == 2 ? ")" : ";";
      made.expressions.push_back(tokens().at(close) ? nullptr : joined(Form::Sequence));
      tokens().expect(close);
    }
  }
  made.parts = {statement()};
  return made;
}

const Statement* Parser::statement() {
  const auto level = deeper(statement_depth_, tokens().peek().span);
  return &statements_.emplace_back(bare_statement());
}

Statement Parser::bare_statement() {
  using enum Statement::Kind;
  const Span start = tokens().peek().span;
  Statement made{Block, start};
  if (tokens().accept(";")) return made;
  if (tokens().accept("{")) {
    while (!tokens().at("}") && !tokens().at_end()) made.parts.push_back(statement());
    made.span = tokens().expect("}").span;
    return made;
  }
  if (tokens().accept("for")) return loop(start);
  if (tokens().accept("while")) return {While, start, {condition()}, {statement()}};
  if (tokens().accept("if")) {
    made = {If, start, {condition()}, {statement()}};
    if (tokens().accept("else")) made.parts.push_back(statement());
    return made;
  }
  if (tokens().at("switch")) throw InputError(start, "UPPAAL has no `switch`", "use `if`");
  if (tokens().accept("do")) {
    made = {.kind = Do, .span = start, .parts = {statement()}};
    tokens().expect("while");
    made.expressions = {condition()};
  } else if (tokens().accept("return")) {
    made = {Return, start, {tokens().at(";") ? nullptr : expression()}};
  } else if (tokens().at("break") || tokens().at("continue")) {
    made.kind = tokens().take().text == "break" ? Break : Continue;
  } else if (tokens().accept("assert")) {
    made = {Assert, start, {expression()}};
  } else if (tokens().at("typedef") || at_type()) {
    made.kind = Declare;
    named_things(tokens().accept("typedef") ? Kind::Type : Kind::Variable, made.declarations);
    return made;
  } else {
    made = {Evaluate, start, {joined(Form::Sequence)}};
  }
  tokens().expect(";");
  return made;
}

}  // namespace quia::timed
