#include "read/formula_lowering.hpp"

#include <fmt/core.h>

namespace quia {
namespace {

bool is_future_operator(const Syntax& syntax) {
  return syntax.form >= Form::Next && syntax.form <= Form::StrongRelease && syntax.quantifier == Quantifier::None;
}

}  // namespace

const Formula* FormulaLowering::operator()(const Syntax& syntax) {
  // "On all paths" is what an LTL formula means anyway.
  if (syntax.form == Form::Quantified && syntax.quantifier == Quantifier::All && syntax[0].temporal) {
    const Formula* path = lower(syntax[0]);
    if (!path->has_quantifier && (!is_future_operator(syntax[0]) || lower(syntax)->has_linear)) return path;
  }
  const Formula* formula = lower(syntax);
  if (formula->has_linear && formula->has_quantifier) {
    throw InputError(syntax.span, "this formula mixes CTL and LTL",
                     "put A or E before every temporal operator, or before none");
  }
  return formula;
}

const Formula* FormulaLowering::lower(const Syntax& syntax) {
  if (!syntax.temporal) return formulas_.atom(lower_atom_(syntax), syntax.span);
  return memoized(done_, &syntax, [&] { return formulas_.written_at(connect(syntax), syntax.span); });
}

const Formula* FormulaLowering::connect(const Syntax& syntax) {
  if (syntax.form == Form::Quantified) {
    if (is_future_operator(syntax[0])) return temporal(syntax[0], syntax.quantifier);
    throw InputError(syntax.span, fmt::format("`{}` must be followed by X, F, G or an until", syntax.text));
  }
  if (syntax.form >= Form::Next) return temporal(syntax, syntax.quantifier);
  if (syntax.form < Form::Not) {
    const bool compares = syntax.form == Form::Equal || syntax.form == Form::Unequal;
    throw InputError(syntax.span, fmt::format("a temporal operator cannot stand under `{}`", syntax.text),
                     compares ? "formulas are compared with `<->`" : "");
  }
  Formulas& f = formulas_;
  const Formula* a = lower(syntax[0]);
  if (syntax.form == Form::Not) return f.negation(a);
  const Formula* b = lower(syntax[1]);
  if (syntax.form == Form::And) return f.both(a, b);
  if (syntax.form == Form::Or) return f.either(a, b);
  if (syntax.form == Form::Implies) return f.either(f.negation(a), b);
  if (syntax.form == Form::Xor) b = f.negation(b);
  return f.both(f.either(f.negation(a), b), f.either(a, f.negation(b)));
}

const Formula* FormulaLowering::temporal(const Syntax& syntax, Quantifier quantifier) {
  Formulas& f = formulas_;
  const Formula* a = lower(syntax[0]);
  const Formula* b = syntax.operands.size() > 1 ? lower(syntax[1]) : nullptr;
  const Formula* never = f.atom(false_expr);
  const Window window = syntax.window;
  switch (syntax.form) {
    case Form::Next: return f.until(quantifier, f.truth(), a, Window::one_step());
    case Form::Eventually: return f.until(quantifier, f.truth(), a, window);
    case Form::Always: return f.release(quantifier, never, a, window);
    case Form::Until: return f.until(quantifier, a, b, window);
    case Form::Release: return f.release(quantifier, a, b, window);
    case Form::WeakUntil: return f.release(quantifier, b, f.either(a, b));
    case Form::StrongRelease: return f.until(quantifier, b, f.both(a, b));
    case Form::LeadsTo:
      return f.release(Quantifier::All, never, f.either(f.negation(a), f.until(Quantifier::All, f.truth(), b)));
    case Form::Yesterday: return f.since(f.truth(), a, Window::one_step());
    case Form::WeakYesterday: return f.negation(f.since(f.truth(), f.negation(a), Window::one_step()));
    case Form::Once: return f.since(f.truth(), a, window);
    case Form::Historically: return f.negation(f.since(f.truth(), f.negation(a), window));
    case Form::Since: return f.since(a, b, window);
    default: return f.negation(f.since(f.negation(a), f.negation(b), window));
  }
}

}  // namespace quia
