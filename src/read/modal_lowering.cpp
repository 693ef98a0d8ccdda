#include <fmt/core.h>

#include "base/scoped.hpp"
#include "logic/modal.hpp"
#include "read/formula_lowering.hpp"

namespace quia {

/// Pushes negations inward, and spells regular and weak modalities with fixpoints (Fischer and Ladner, 1979).
class FormulaLowering::ModalBuilder {
 public:
  using Id = Modal::Id;
  using Kind = Modal::Kind;

  explicit ModalBuilder(FormulaLowering& owner) : owner_(owner), system_(owner.system_) {}

  Modal modal;

  Id build(const Syntax& syntax, bool positive) {
    const Id id = shape(syntax, positive);
    Modal::Node& node = modal.nodes[id];
    if (node.span.source == 0 && syntax.form != Form::Recursion)
      std::tie(node.span, node.negated) = std::pair(syntax.span, !positive);
    return id;
  }

  /// The node as a condition on a state, if it only asks which events are enabled.
  std::optional<Expr> folded(Id id) {
    const Modal::Node& node = modal[id];
    Expressions& e = system_.expressions;
    if (node.kind == Kind::State)
      return node.state->connective == Connective::Atom ? std::optional(node.state->atom) : std::nullopt;
    const std::optional<Expr> first = node.is_fixpoint() ? std::nullopt : folded(node.operands.front());
    if (node.is_step()) {
      if (!system_.runs_may_end || first != (node.is_universal() ? false_expr : true_expr)) return std::nullopt;
      return node.is_universal() ? e.negation(system_.can_move(node.events)) : system_.can_move(node.events);
    }
    const std::optional<Expr> second = first ? folded(node.operands.back()) : first;
    return second ? std::optional(e.binary(node.is_universal() ? Op::And : Op::Or, *first, *second)) : second;
  }

 private:
  struct Binding {
    Id node;
    bool positive;
  };

  Id add(Modal::Node node) {
    modal.nodes.push_back(std::move(node));
    return static_cast<Id>(modal.nodes.size() - 1);
  }

  Id shape(const Syntax& syntax, bool positive) {
    switch (syntax.modal ? syntax.form : Form::Name) {
      case Form::Not: return build(syntax[0], !positive);
      case Form::And:
      case Form::Or:
      case Form::Implies: {
        const Id left = build(syntax[0], positive != (syntax.form == Form::Implies));
        return add({(syntax.form == Form::And) == positive ? Kind::And : Kind::Or, {left, build(syntax[1], positive)}});
      }
      case Form::Box:
      case Form::WeakBox: return along(syntax[0], build(syntax[1], positive), positive, syntax.form == Form::WeakBox);
      case Form::Diamond:
      case Form::WeakDiamond:
        return along(syntax[0], build(syntax[1], positive), !positive, syntax.form == Form::WeakDiamond);
      case Form::Greatest:
      case Form::Least: return fixpoint(syntax, positive, false);
      case Form::Recursion: return recursion(syntax, positive);
      case Form::Equations:
        for (std::size_t index = 0; index + 1 < syntax.operands.size(); ++index)
          equations_[syntax[index].text] = &syntax[index];
        return build(*syntax.operands.back(), positive);
      default: return leaf(syntax, positive);
    }
  }

  Id leaf(const Syntax& syntax, bool positive) {
    const Formula* state = owner_.lower(syntax);
    if (state->has_linear)
      throw InputError(syntax.span, "LTL cannot be mixed with modalities", "put A or E before each temporal operator");
    if (positive) return add({.state = state});
    const bool is_atom = state->connective == Connective::Atom;
    return add({.state = is_atom ? system_.formulas.atom(system_.expressions.negation(state->atom))
                                 : system_.formulas.negation(state)});
  }

  Id fixpoint(const Syntax& syntax, bool positive, bool is_equation) {
    const bool is_greatest = (syntax.form == Form::Greatest) == positive;
    const Id id = add({is_greatest ? Kind::Greatest : Kind::Least});
    Id& last = is_greatest ? last_greatest_ : last_least_;
    const Scoped innermost(last, is_equation ? id : last);
    scope_[syntax.text].push_back({id, positive});
    const Id body = build(syntax[0], positive);
    scope_[syntax.text].pop_back();
    modal.nodes[id].operands = {body};
    return id;
  }

  Id recursion(const Syntax& variable, bool positive) {
    if (const std::vector<Binding>& open = scope_[variable.text]; !open.empty()) {
      const Binding bound = open.back();
      if (bound.positive != positive)
        throw InputError(variable.span, fmt::format("`{}` stands under an odd number of negations", variable.text));
      if ((modal[bound.node].kind == Kind::Greatest ? last_least_ : last_greatest_) > bound.node)
        throw InputError(variable.span, "a `min=` and a `max=` cannot use each other",
                         "nest `mu` and `nu`, to say which is outermost");
      return bound.node;
    }
    const auto definition = equations_.find(variable.text);
    if (definition == equations_.end())
      throw InputError(variable.span,
                       fmt::format("the fixpoint variable `{}` cannot stand under CTL, `<->` or `xor`", variable.text));
    return memoized(defined_, {definition->second, positive},
                    [&] { return fixpoint(*definition->second, positive, true); });
  }

  /// `repeated` leads through one more round to the node that it is given.
  Id star(Id rest, bool all, const std::function<Id(Id)>& repeated) {
    const Id id = add({all ? Kind::Greatest : Kind::Least});
    const Id body = either(rest, repeated(id), all);
    modal.nodes[id].operands = {body};
    return id;
  }

  Id either(Id a, Id b, bool all) { return add({all ? Kind::And : Kind::Or, {a, b}}); }
  Id step(EventSet events, Id rest, bool all) {
    return add({.kind = all ? Kind::Box : Kind::Diamond, .operands = {rest}, .events = std::move(events)});
  }

  Id along(const Syntax& steps, Id rest, bool all, bool weak) {
    const auto once = [&](Id then) { return along(steps[0], then, all, weak); };
    switch (steps.form) {
      case Form::Sequence: return once(along(steps[1], rest, all, weak));
      case Form::Alternative: {
        const Id first = once(rest);
        return either(first, along(steps[1], rest, all, weak), all);
      }
      case Form::Star: return star(rest, all, once);
      case Form::Plus: {
        const Id id = add({all ? Kind::Greatest : Kind::Least});
        const Id body = once(either(rest, id, all));
        modal.nodes[id].operands = {body};
        return id;
      }
      default: break;
    }
    const EventSet events = owner_.events_in(steps);
    if (!weak) return step(events, rest, all);
    const EventSet silent = system_.silent_events();
    const auto silently = [&](Id then) { return star(then, all, [&](Id again) { return step(silent, again, all); }); };
    const Id after = step(events, silently(rest), all);
    return silently(allows_silence(steps) ? either(rest, after, all) : after);
  }

  /// A weak silent step may be no step at all, even in a model that has no silent event.
  [[nodiscard]] bool allows_silence(const Syntax& steps) const {
    if (steps.form == Form::Not) return !allows_silence(steps[0]);
    if (steps.form == Form::And) return allows_silence(steps[0]) && allows_silence(steps[1]);
    if (!steps.operands.empty())
      return allows_silence(steps[0]) == (steps.form == Form::Or) || allows_silence(steps[1]);
    const std::string_view label = unquoted(steps.text);
    return steps.form == Form::True || label == "tau" || std::ranges::any_of(system_.events, [&](const Event& each) {
             return each.silent && each.answers_to(label);
           });
  }

  FormulaLowering& owner_;
  System& system_;
  /// The open fixpoints of each name, outermost first.
  HashMap<std::string_view, std::vector<Binding>> scope_;
  /// The innermost open equation of each kind, or zero. Nodes are numbered from the outside in.
  Id last_greatest_ = 0;
  Id last_least_ = 0;
  HashMap<std::string_view, const Syntax*> equations_;
  HashMap<std::pair<const Syntax*, bool>, Id> defined_;
};

const Formula* FormulaLowering::modal(const Syntax& syntax, bool may_fold) {
  ModalBuilder builder(*this);
  const Modal::Id root = builder.build(syntax, true);
  const std::optional<Expr> atom = may_fold ? builder.folded(root) : std::nullopt;
  return atom ? formulas_.atom(*atom) : formulas_.modal(formulas_.keep(std::move(builder.modal)), root);
}

}  // namespace quia
