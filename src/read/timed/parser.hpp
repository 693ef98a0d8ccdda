#pragma once

#include "read/timed/document.hpp"
#include "read/timed/term_parser.hpp"

namespace quia::timed {

/// UPPAAL's language, in the present syntax and in that of version 3. Throws InputError.
class Parser : public TermParser {
 public:
  Parser(TokenStream& tokens, SyntaxArena& arena, Statements& statements, std::vector<Remark>& warnings)
      : TermParser(tokens, arena, warnings), statements_(statements) {}

  /// Adds declarations until the text ends.
  void declarations(std::vector<Declaration>& into);
  /// With no parentheses around them.
  std::vector<Declaration> parameters(bool may_be_old = true);
  void selects(Template::Edge& edge);
  void synchronisation(Template::Edge& edge);

  /// Where each `query { ... }` has its text.
  std::vector<Span> queries;

 private:
  [[nodiscard]] bool at_type() const;
  TypeSyntax type();
  void declaration(std::vector<Declaration>& into);
  void named_things(Declaration::Kind kind, std::vector<Declaration>& into);
  Declaration declarator(Declaration made);
  const Syntax* initialiser();
  std::vector<Declaration> enclosed_parameters();
  Declaration ranking(Declaration::Kind kind, const Token& keyword);
  Span skip_braces();
  const Statement* statement();
  Statement bare_statement();
  Statement loop(Span start);
  const Syntax* condition();

  // In xta.cpp.
  Declaration process();
  void states(Template& automaton);
  void transitions(Template& automaton);
  std::size_t location_named(const Template& automaton);
  /// Runs the job, and returns the text that it has read.
  std::string text_of(const std::function<void()>& job);

  Statements& statements_;
  std::uint32_t statement_depth_ = 0;
  std::uint32_t structure_depth_ = 0;
};

}  // namespace quia::timed
