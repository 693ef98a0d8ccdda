#include "export/smv.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace quia {
namespace {

/// Every word of SMV's own is in capitals, or in this list. quia's own names start with an underscore.
bool needs_quotes(const std::string& name) {
  constexpr std::string_view words =
      " abs array bool boolean case count esac extend in init integer max min mod next of process real resize running "
      "self signed sizeof "
      "swconst toint typeof union unsigned uwconst word Word word1 xnor xor ";
  const auto has = [&](auto test) {
    return std::ranges::any_of(name, [&](unsigned char letter) { return test(letter); });
  };
  return name.starts_with('_') || !has([](int letter) { return std::isupper(letter) == 0; }) ||
         has([](int letter) { return std::isalnum(letter) == 0 && letter != '_'; }) ||
         words.find(" " + name + " ") != std::string_view::npos;
}

class SmvWriter {
 public:
  SmvWriter(System& system, const Sources& sources, Spelling spelling = {})
      : system_(system), e_(system.expressions), sources_(sources), spelling_(std::move(spelling)) {
    for (const Variable& variable : system.variables)
      names_.push_back(!spelling_ && needs_quotes(variable.name) ? '"' + variable.name + '"' : variable.name);
  }

  std::string write(const std::vector<Property>& properties) {
    std::string text = "MODULE main\n";
    for (VariableId id = 0; id < names_.size(); ++id) {
      const Variable& variable = system_.variables[id];
      text += fmt::format("{} {} : {};{}\n", variable.role == Variable::Role::Frozen ? "FROZENVAR" : "VAR", names_[id],
                          system_.text(variable.domain), comment(variable.description));
    }
    text +=
        fmt::format("\n-- The rule that fires. The last value is for a dead end, which repeats.\nIVAR _rule : 0..{};\n",
                    system_.events.size());
    for (const Constraint& constraint : system_.initially.constraints)
      text += fmt::format("INIT {}\n", written(constraint.condition));
    text += "\n" + transitions();
    return text + specifications(properties);
  }

  std::string specifications(const std::vector<Property>& properties) {
    std::string text;
    for (const Property& property : properties) {
      using enum Property::Question;
      std::string body = written(*property.formula, property.span);
      if (property.goal != nullptr)
        body = fmt::format("{}[{}, {}]", property.question == Least ? "MIN" : "MAX", body,
                           written(*property.goal, property.span));
      const std::string_view keyword = property.goal != nullptr         ? "COMPUTE"
                                       : property.question == Linear    ? "LTLSPEC"
                                       : property.question == Invariant ? "INVARSPEC"
                                                                        : "CTLSPEC";
      const bool is_instance = property.requirement && !property.instance.empty();
      text += fmt::format("\n{} {}{}\n", keyword, body,
                          comment(is_instance ? property.requirement->sentence() : sources_.text(property.span)));
    }
    return defines_.empty() ? text : fmt::format("{}\nDEFINE\n{}", text, defines_);
  }

 private:
  static std::string comment(std::string_view text) { return text.empty() ? "" : "  -- " + on_one_line(text); }

  std::string transitions() {
    std::string text;
    std::vector<std::string> arms(names_.size());
    for (std::size_t index = 0; index < system_.events.size(); ++index) {
      const Event& event = system_.events[index];
      Expr required = event.guard;
      for (const Constraint& constraint : event.step.constraints) required = e_.both(required, constraint.condition);
      text += fmt::format("TRANS _rule = {} -> {}{}\n", index, written(required),
                          comment(fmt::format("{} {}", event.name, fmt::join(event.tags, " "))));
      for (const auto& [id, value, span] : event.step.assignments) {
        // NuSMV wants to see that a number stays in range, whatever TRANS says.
        const bool may_leave = e_.type(value).sort != Sort::Boolean && !e_.is_constant(value) && !e_.type(value).is_set;
        arms[id] +=
            fmt::format("  _rule = {}{} : {};\n", index, may_leave ? " & " + written(event.guard) : "", written(value));
      }
    }
    text += fmt::format("TRANS _rule = {} -> !{}\n", system_.events.size(), written(system_.can_move()));
    for (VariableId id = 0; id < names_.size(); ++id) {
      if (!arms[id].empty())
        text += fmt::format("\nASSIGN next({0}) := case\n{1}  TRUE : {0};\nesac;\n", names_[id], arms[id]);
    }
    return text;
  }

  /// What is long becomes a DEFINE, so that shared parts are written once.
  std::string written(Expr expr) {
    constexpr std::size_t longest = 70;
    return memoized(texts_, expr, [&] {
      std::string text = spelt(expr);
      // An SMV model has names of its own, which a DEFINE could clash with.
      if (text.size() <= longest || spelling_) return text;
      defines_ += fmt::format("  _{} := {};\n", ++define_count_, text);
      return fmt::format("_{}", define_count_);
    });
  }

  std::string spelt(Expr expr) {
    const Expressions::Node& node = e_[expr];
    switch (node.op) {
      case Op::Constant: return system_.text(node.type, e_.value(expr));
      case Op::Variable: return names_[node.index];
      case Op::Next: return fmt::format("next({})", names_[node.index]);
      case Op::Undefined: return node.type.sort == Sort::Boolean ? "FALSE" : "0";  // it was shown never to matter
      case Op::Not: return "!" + written(node.in[0]);
      default: break;
    }
    const std::string a = written(node.in[0]);
    const std::string b = written(node.in[1]);
    if (node.op == Op::Ite) return fmt::format("({} ? {} : {})", a, b, written(node.in[2]));
    for (const auto& [op, sign] : {std::pair(Op::And, "&"),
                                   {Op::Or, "|"},
                                   {Op::Xor, "xor"},
                                   {Op::Equal, "="},
                                   {Op::Less, "<"},
                                   {Op::Add, "+"},
                                   {Op::Subtract, "-"},
                                   {Op::Multiply, "*"},
                                   {Op::Divide, "/"},
                                   {Op::Modulo, "mod"},
                                   {Op::Union, "union"},
                                   {Op::Range, ".."}}) {
      if (op == node.op) return fmt::format("({} {} {})", a, sign, b);
    }
    throw InputError({}, "words cannot be converted", spelling_ ? "write the condition in SMV's own spelling" : "");
  }

  std::string written(const Formula& formula, Span place) {
    if (formula.connective == Connective::Atom) {
      const std::optional<std::string> own = spelling_ ? spelling_(sources_.text(formula.span)) : std::nullopt;
      return own ? fmt::format("({})", without_outer_parentheses(*own)) : written(formula.atom);
    }
    if (formula.modal != nullptr) throw InputError(place, "SMV cannot say the mu-calculus");
    if (formula.mode != nullptr) {
      throw InputError(
          place,
          fmt::format("SMV cannot say {}",
                      formula.mode->formulas().empty() ? "action restriction" : "fairness for one path quantifier"),
          "--off leaves rules out of the whole model");
    }
    if (formula.connective == Connective::Not) return negated(*formula.left, place);
    if (formula.connective == Connective::Or && formula.left->connective == Connective::Not)
      return fmt::format("({} -> {})", written(*formula.left->left, place), written(*formula.right, place));
    const std::string a = written(*formula.left, place);
    const std::string b = written(*formula.right, place);
    if (formula.connective == Connective::And || formula.connective == Connective::Or)
      return fmt::format("({} {} {})", a, formula.connective == Connective::And ? '&' : '|', b);
    const std::string quantifier = formula.quantifier == Quantifier::None  ? ""
                                   : formula.quantifier == Quantifier::All ? "A"
                                                                           : "E";
    const bool future = formula.connective == Connective::Until;
    const auto [low, high] = formula.window;
    if (formula.window == Window::one_step())
      return fmt::format("({}{}{} {})", formula.left->is_true() ? "" : a + " & ", quantifier, future ? 'X' : 'Y', b);
    if (!formula.window.bounded() && formula.left->is_true())
      return fmt::format("({}{} {})", quantifier, future ? 'F' : 'O', b);
    if (quantifier.empty()) return linear(formula, a, b);
    return fmt::format("({}[{} {} {}])", quantifier, a,
                       formula.window.bounded() ? fmt::format("BU {}..{}", low, high) : "U", b);
  }

  /// It brings back the G that a formula holds as "not eventually not".
  std::string negated(const Formula& formula, Span place) {
    if (formula.connective == Connective::Not) return written(*formula.left, place);
    if (formula.connective == Connective::Until && formula.left->is_true() && formula.window == Window{} &&
        formula.mode == nullptr) {
      const Quantifier quantifier = formula.quantifier;
      return fmt::format("({}G {})",
                         quantifier == Quantifier::None  ? ""
                         : quantifier == Quantifier::All ? "E"
                                                         : "A",
                         negated(*formula.right, place));
    }
    const std::string text = written(formula, place);
    return text.starts_with('!') ? text.substr(1) : "!" + text;
  }

  /// NuSMV has bounds on F, G, O and H, so a bounded until is spelt with those.
  static std::string linear(const Formula& formula, const std::string& a, const std::string& b) {
    const auto [until, some, all] =
        formula.connective == Connective::Until ? std::array{'U', 'F', 'G'} : std::array{'S', 'O', 'H'};
    const auto [low, high] = formula.window;
    std::string text = fmt::format("({} {} {})", a, until, b);
    if (!formula.window.bounded()) return text;
    if (formula.left->is_true()) return fmt::format("({}[{},{}] {})", some, low, high, b);
    text = low == high ? b : fmt::format("({} & ({}[0,{}] {}))", text, some, high - low, b);
    return low == 0 ? text : fmt::format("(({0}[0,{1}] {2}) & ({3}[{4},{4}] {5}))", all, low - 1, a, some, low, text);
  }

  System& system_;
  Expressions& e_;
  const Sources& sources_;
  Spelling spelling_;
  std::vector<std::string> names_;
  HashMap<Expr, std::string> texts_;
  std::string defines_;
  std::size_t define_count_ = 0;
};

}  // namespace

std::string export_smv(System& system, const std::vector<Property>& properties, const Sources& sources) {
  return SmvWriter(system, sources).write(properties);
}

std::string smv_specifications(System& system, const std::vector<Property>& properties, const Sources& sources,
                               const Spelling& spelling) {
  return SmvWriter(system, sources, spelling).specifications(properties);
}

}  // namespace quia
