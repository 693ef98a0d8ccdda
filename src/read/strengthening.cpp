#include "read/strengthening.hpp"

namespace quia {
namespace {

/// A subformula of one polarity does not matter if the formula holds even with the worst constant in its place
/// (Kupferman and Vardi, CHARME 1999).
class Strengthening {
 public:
  Strengthening(const std::function<const Formula*(const Syntax&)>& lower, const Property::Visit& visit, bool linear)
      : lower_(lower), visit_(visit), linear_(linear) {}

  void under(const Syntax& parent, bool positive) {
    const Form form = parent.form;
    const bool is_monotone = (form >= Form::Not && form <= Form::Or) || form == Form::Implies || form >= Form::Sequence;
    for (std::size_t index = 0; is_monotone && index < parent.operands.size(); ++index) {
      const Syntax& operand = parent[index];
      if (operand.form == Form::True || operand.form == Form::False || operand.form == Form::Recursion) continue;
      const bool flips = form == Form::Not || (index == 0 && (form == Form::Implies || form == Form::LeadsTo ||
                                                              form == Form::Box || form == Form::WeakBox));
      // No constant can stand for a definition, or for a regular expression.
      const bool is_fixed = (form == Form::Equations && index + 1 < parent.operands.size()) ||
                            (operand.form >= Form::Sequence && operand.form <= Form::Plus);
      path_.emplace_back(&parent, index);
      if (form == Form::Quantified || is_fixed || !offer(operand.span, positive != flips))
        under(operand, positive != flips);
      path_.pop_back();
    }
  }

 private:
  bool offer(Span span, bool positive) {
    std::deque<Syntax> copies{
        Syntax{.form = positive ? Form::False : Form::True, .text = positive ? "False" : "True", .span = span}};
    for (auto step = path_.rbegin(); step != path_.rend(); ++step) {
      const Syntax* replaced = &copies.back();
      copies.emplace_back(*step->first).operands[step->second] = replaced;
    }
    // LTL stays LTL, even if only a modality is left of it.
    copies.back().modal &= !linear_;
    try {
      return visit_(span, lower_(copies.back()));
    } catch (const InputError&) {
      return false;  // the connective was one on words, or the subformula guarded what is now undefined
    }
  }

  const std::function<const Formula*(const Syntax&)>& lower_;
  const Property::Visit& visit_;
  bool linear_;
  std::vector<std::pair<const Syntax*, std::size_t>> path_;
};

}  // namespace

void lower_property(Property& property, const Syntax& syntax,
                    const std::function<const Formula*(const Syntax&)>& lower) {
  property.formula = lower(syntax);
  property.strengthen = [&syntax, lower, linear = property.formula->has_linear](const Property::Visit& visit) {
    Strengthening(lower, visit, linear).under(syntax, true);
  };
}

}  // namespace quia
