#include "read/formula_lowering.hpp"

#include <fmt/core.h>

namespace quia {
namespace {

/// Whether LTL stands beside a modality, as in `<a>true & F b`.
bool has_linear_operand(const Syntax& syntax) {
  if (syntax.form >= Form::Next) return syntax.quantifier == Quantifier::None && syntax.form != Form::LeadsTo;
  return syntax.temporal && syntax.form <= Form::Implies &&
         std::ranges::any_of(syntax.operands, [](const Syntax* each) { return has_linear_operand(*each); });
}

bool is_future_operator(const Syntax& syntax) {
  return syntax.form >= Form::Next && syntax.form <= Form::StrongRelease && syntax.quantifier == Quantifier::None;
}

}  // namespace

const Formula* FormulaLowering::operator()(const Syntax& syntax) {
  if (syntax.modal && !has_linear_operand(syntax)) return formulas_.written_at(modal(syntax, false), syntax.span);
  // "On all paths" is what an LTL formula means anyway.
  if (syntax.form == Form::Quantified && syntax.quantifier == Quantifier::All && syntax[0].temporal &&
      syntax.paths == nullptr) {
    const Formula* path = lower(syntax[0]);
    if (!path->has_quantifier && (!is_future_operator(syntax[0]) || lower(syntax)->has_linear)) return path;
  }
  const Formula* formula = lower(syntax);
  if (formula->has_linear && formula->has_quantifier) {
    throw InputError(syntax.span, "this formula mixes LTL with CTL or with modalities",
                     "put A or E before every temporal operator, or before none");
  }
  return formula;
}

const Formula* FormulaLowering::lower(const Syntax& syntax) {
  if (!syntax.temporal) return formulas_.atom(lower_atom_(syntax), syntax.span);
  return memoized(done_, &syntax, [&] { return formulas_.written_at(connect(syntax), syntax.span); });
}

const Formula* FormulaLowering::connect(const Syntax& syntax) {
  if (syntax.form >= Form::Box && syntax.form <= Form::Equations) return modal(syntax, true);
  if (syntax.form == Form::Quantified) {
    if (is_future_operator(syntax[0])) return temporal(syntax[0], syntax.quantifier, syntax.paths);
    throw InputError(syntax.span, fmt::format("`{}` must be followed by X, F, G or an until", syntax.text));
  }
  if (syntax.form >= Form::Next) return temporal(syntax, syntax.quantifier, syntax.paths);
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

const Formula* FormulaLowering::temporal(const Syntax& syntax, Quantifier quantifier, const Syntax* paths) {
  Formulas& f = formulas_;
  if (syntax.form == Form::LeadsTo) quantifier = Quantifier::All;
  if (paths != nullptr && quantifier == Quantifier::None) throw InputError(paths->span, "this needs A or E before it");
  if (syntax.form <= Form::LeadsTo) {
    const PathMode* mode = paths == nullptr ? nullptr : memoized(modes_, paths, [&] { return mode_of(*paths); });
    const Formula* formula = future(syntax, quantifier, mode);
    if (quantifier != Quantifier::All || mode == nullptr || mode->formulas().empty()) return formula;
    // As in ecco, nothing holds on all fair paths where there is none.
    return f.both(formula, f.negation(f.until(Quantifier::All, f.truth(), f.atom(false_expr), {}, mode)));
  }
  const Formula* a = lower(syntax[0]);
  const Formula* b = syntax.operands.size() > 1 ? lower(syntax[1]) : a;
  switch (syntax.form) {
    case Form::Yesterday: return f.since(f.truth(), a, Window::one_step());
    case Form::WeakYesterday: return f.negation(f.since(f.truth(), f.negation(a), Window::one_step()));
    case Form::Once: return f.since(f.truth(), a, syntax.window);
    case Form::Historically: return f.negation(f.since(f.truth(), f.negation(a), syntax.window));
    case Form::Since: return f.since(a, b, syntax.window);
    default: return f.negation(f.since(f.negation(a), f.negation(b), syntax.window));
  }
}

const Formula* FormulaLowering::future(const Syntax& syntax, Quantifier quantifier, const PathMode* mode) {
  Formulas& f = formulas_;
  const auto until = [&](Quantifier kind, const Formula* a, const Formula* b, Window window = {}) {
    // The engines let a dead end repeat. In CTL it has no next state, so a step that must be taken must be possible.
    if (kind != Quantifier::None && system_.runs_may_end && window.low > 0) {
      const Formula* moves = f.atom(mode != nullptr ? mode->can_move : system_.can_move());
      a = a->is_true() ? moves : f.both(a, moves);
    }
    return f.until(kind, a, b, window, mode);
  };
  const auto release = [&](const Formula* a, const Formula* b, Window window = {}) {
    const Quantifier dual = quantifier == Quantifier::None  ? quantifier
                            : quantifier == Quantifier::All ? Quantifier::Some
                                                            : Quantifier::All;
    return f.negation(until(dual, f.negation(a), f.negation(b), window));
  };
  const Formula* a = lower(syntax[0]);
  const Formula* b = syntax.operands.size() > 1 ? lower(syntax[1]) : a;
  switch (syntax.form) {
    case Form::Next: return until(quantifier, f.truth(), a, Window::one_step());
    case Form::Eventually: return until(quantifier, f.truth(), a, syntax.window);
    case Form::Always: return release(f.atom(false_expr), a, syntax.window);
    case Form::Until: return until(quantifier, a, b, syntax.window);
    case Form::Release: return release(a, b, syntax.window);
    case Form::WeakUntil: return release(b, f.either(a, b));
    case Form::StrongRelease: return until(quantifier, b, f.both(a, b));
    default: return release(f.atom(false_expr), f.either(f.negation(a), until(quantifier, f.truth(), b)));
  }
}

}  // namespace quia
