#include "read/smv/parser.hpp"

#include <algorithm>

#include "read/smv/grammars.hpp"
#include "read/smv/psl.hpp"

namespace quia::smv {
namespace {

using Kind = Item::Kind;
using Question = Property::Question;

struct Section {
  std::string_view keyword;
  Kind kind;
  std::string_view family;
  Question question = Question::Branching;
};

constexpr std::array<Section, 19> sections{{
    {"VAR", Kind::State},
    {"FROZENVAR", Kind::Frozen},
    {"IVAR", Kind::Input},
    {"DEFINE", Kind::Define},
    {"MDEFINE", Kind::Define},
    {"CONSTANTS", Kind::Constant},
    {"ISA", Kind::Isa},
    {"ASSIGN", Kind::AssignAlways},
    {"INIT", Kind::Init},
    {"INVAR", Kind::Invar},
    {"TRANS", Kind::Trans},
    {"FAIRNESS", Kind::Justice},
    {"JUSTICE", Kind::Justice},
    {"COMPASSION", Kind::Compassion},
    {"SPEC", Kind::Specification, "ctl"},
    {"CTLSPEC", Kind::Specification, "ctl"},
    {"LTLSPEC", Kind::Specification, "ltl", Question::Linear},
    {"PSLSPEC", Kind::Specification, "psl"},
    {"INVARSPEC", Kind::Specification, "invariant", Question::Invariant},
}};
constexpr Section compute_section{"COMPUTE", Kind::Specification, "compute"};

class Parser {
 public:
  Parser(const Passage& passage, const Grammar& grammar, SyntaxArena& arena,
         ExpressionParser::IsDeclared is_declared = {})
      : tokens_(passage, grammar), arena_(arena), expressions_(tokens_, arena, std::move(is_declared)) {}

  void program(Program& program) {
    do {
      tokens_.expect("MODULE");
      Module& module = program.modules.emplace_back(Module{.name = tokens_.expect_name("the module's name")});
      if (tokens_.accept("(") && !tokens_.accept(")")) {
        do {
          module.parameters.push_back(tokens_.expect_name("a parameter's name"));
        } while (tokens_.accept(","));
        tokens_.expect(")");
      }
      while (!tokens_.at_end() && !tokens_.at("MODULE")) {
        const char* start = tokens_.rest().data();
        section(module.items, program.specifications);
        if (program.specification_texts.size() < program.specifications.size())
          program.specification_texts.emplace_back(start, tokens_.previous_text().end());
      }
      if (module.name.text == "main") program.after_main = tokens_.rest();
    } while (!tokens_.at_end());
  }

  Specification given() {
    Specification result;
    const Section* keyword = section_here();
    if (keyword != nullptr && keyword->kind == Kind::Specification) {
      tokens_.take();
      specification(*keyword, result);
    } else {
      const bool computes = (tokens_.at("MIN") || tokens_.at("MAX")) && tokens_.peek_second().text == "[";
      specification(computes ? compute_section : Section{"", Kind::Specification}, result);
    }
    if (!tokens_.at_end()) tokens_.refuse("an operator");
    return result;
  }

 private:
  [[nodiscard]] const Section* section_here() const {
    if (!tokens_.peek().entry->reserved) return nullptr;
    if (tokens_.at(compute_section.keyword)) return &compute_section;
    const auto* found = std::ranges::find(sections, tokens_.peek().text, &Section::keyword);
    return found != sections.end() ? found : nullptr;
  }

  [[nodiscard]] bool at_section_end() const {
    return tokens_.at_end() || tokens_.at("MODULE") || section_here() != nullptr;
  }

  void section(std::vector<Item>& items, std::deque<Specification>& specifications) {
    const Section* section = section_here();
    if (section == nullptr) tokens_.refuse("a section such as VAR, ASSIGN or SPEC");
    const Span start = tokens_.take().span;
    switch (section->kind) {
      case Kind::State:
      case Kind::Frozen:
      case Kind::Input:
      case Kind::Define:
      case Kind::AssignAlways:
        while (!at_section_end()) items.push_back(entry(section->kind));
        return;
      case Kind::Constant:
        if (tokens_.accept(";")) return;
        for (const Syntax* name : expressions_.list(";")) items.push_back({Kind::Constant, name->span, name});
        return;
      case Kind::Specification:
        stored_specification(*section, start, specifications.emplace_back());
        items.push_back({.kind = Kind::Specification, .span = start, .specification = &specifications.back()});
        return;
      default: items.push_back(constraint(section->kind));
    }
  }

  Item constraint(Kind kind) {
    Item item{kind};
    if (kind == Kind::Compassion) {
      tokens_.expect("(");
      item.target = expressions_.expression();
      tokens_.expect(",");
    }
    item.value = kind == Kind::Isa ? expressions_.reference("a module's name") : expressions_.expression();
    item.span = item.value->span;
    if (kind == Kind::Compassion) tokens_.expect(")");
    tokens_.accept(";");
    return item;
  }

  Item entry(Kind kind) {
    Item item{kind, tokens_.peek().span};
    const bool at_time = tokens_.at("init") || tokens_.at("next");
    const bool timed = at_time && kind == Kind::AssignAlways;
    if (at_time && !timed && tokens_.peek_second().text == "(")
      throw InputError(item.span, "this assignment is in the wrong section", "write `ASSIGN` before it");
    if (timed) {
      item.kind = tokens_.take().text == "init" ? Kind::AssignInit : Kind::AssignNext;
      tokens_.expect("(");
    }
    item.target = expressions_.reference("a name");
    if (timed) tokens_.expect(")");
    item.span = item.span.to(tokens_.previous());
    if (kind <= Kind::Input) {
      tokens_.expect(":");
      item.type = type();
    } else {
      tokens_.expect(":=");
      item.value = expressions_.expression();
    }
    tokens_.expect(";");
    return item;
  }

  TypeSyntax type() {
    using Type = TypeSyntax::Kind;
    TypeSyntax type;
    while (tokens_.accept("array")) {
      if (tokens_.at("word") || tokens_.at("of"))
        throw InputError(tokens_.peek().span, "an array needs a range of indices, as in `array 0..3 of`");
      type.dimensions.push_back(expressions_.expression());
      if (type.dimensions.back()->form != Form::Range)
        throw InputError(type.dimensions.back()->span, "expected a range such as `0..3`");
      tokens_.expect("of");
    }
    if (tokens_.accept("boolean")) return type;
    const bool is_signed = tokens_.accept("signed");
    if (is_signed || tokens_.accept("unsigned") || tokens_.at("word") || tokens_.at("Word")) {
      if (!tokens_.accept("Word")) tokens_.expect("word");
      tokens_.expect("[");
      type.kind = is_signed ? Type::SignedWord : Type::UnsignedWord;
      type.detail = expressions_.expression();
      tokens_.expect("]");
      return type;
    }
    const bool is_process = tokens_.accept("process");
    if (tokens_.peek().is_name() && tokens_.peek_second().text == "(") {
      const std::size_t start = tokens_.peek().offset;
      const Token name = tokens_.take();
      tokens_.take();
      if (tokens_.accept(")")) {
        type.detail = expressions_.make(Form::Name, name.span, {}, name.text);
      } else {
        tokens_.seek(start);
      }
    }
    if (type.detail == nullptr) type.detail = expressions_.expression();
    const Form form = type.detail->form;
    if (form == Form::Name || form == Form::Call) {
      type.kind = is_process ? Type::Process : Type::Instance;
    } else if (!is_process && (form == Form::Range || form == Form::Set)) {
      type.kind = form == Form::Range ? Type::Range : Type::Enumeration;
    } else {
      throw InputError(type.detail->span, "expected a type",
                       "types are written `boolean`, `0..7`, `{on, off}` or `unsigned word[8]`");
    }
    return type;
  }

  void stored_specification(const Section& section, Span keyword, Specification& result) {
    const Grammar& grammar = tokens_.grammar();
    try {
      specification(section, result);
      if (!at_section_end()) tokens_.refuse("an operator");
    } catch (const InputError& error) {
      result.header.error = error.remark();
      for (tokens_.use(grammar); !at_section_end();) tokens_.take();
      result.header.span = keyword.to(tokens_.previous());
    }
  }

  void specification(const Section& section, Specification& result) {
    Property& header = result.header;
    header.kind = section.family;
    header.question = section.question;
    if (tokens_.at("NAME") && tokens_.peek_second().is_name()) {
      tokens_.take();
      while (!tokens_.at(":=") && !at_section_end()) header.name += tokens_.take().text;
      tokens_.expect(":=");
    }
    const Span start = tokens_.peek().span;
    if (header.kind == "compute") {
      if (!tokens_.at("MIN") && !tokens_.at("MAX")) tokens_.refuse("`MIN` or `MAX`");
      header.question = tokens_.take().text == "MIN" ? Question::Least : Question::Most;
      tokens_.expect("[");
      result.formula = expressions_.expression();
      tokens_.expect(",");
      result.goal = expressions_.expression();
      tokens_.expect("]");
    } else {
      result.formula = header.kind == "psl" ? parse_psl(tokens_, arena_) : expressions_.property();
    }
    header.span = start.to(tokens_.previous());
    if (tokens_.accept("IN")) result.context = expressions_.reference("an instance's name");
    tokens_.accept(";");
  }

  TokenStream tokens_;
  SyntaxArena& arena_;
  ExpressionParser expressions_;
};

}  // namespace

void parse_program(const Passage& passage, const Grammar& grammar, Program& program) {
  Parser(passage, grammar, program.arena).program(program);
}

Specification parse_given(const Passage& passage, SyntaxArena& arena, const ExpressionParser::IsDeclared& is_declared) {
  return Parser(passage, property_grammar(), arena, is_declared).given();
}

}  // namespace quia::smv
