/// A requirement as a formula.

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <tuple>

#include "logic/patterns/catalogue.hpp"

namespace quia::patterns {
namespace {

using Duty = Pattern::Duty;
using Trigger = Pattern::Trigger;

/// A formula's text, and its negation's. Constants fold, so that a scope that cannot close leaves no trace of R.
struct Text {
  std::string yes;
  std::string no;
  /// The operator at the top of each, if that is infix.
  std::string_view yes_joint;
  std::string_view no_joint;

  [[nodiscard]] bool is(bool truth) const { return (truth ? yes : no) == "true"; }
  [[nodiscard]] std::string operand(std::string_view beside = {}) const {
    return yes_joint.empty() || yes_joint == beside ? yes : "(" + yes + ")";
  }
  Text operator!() const { return {no, yes, no_joint, yes_joint}; }
};

Text truth() { return {"true", "false"}; }
Text infix(const Text& a, std::string_view joint, const Text& b) {
  const std::string_view flat = joint == "->" ? "" : joint;
  const std::string text = fmt::format("{} {} {}", a.operand(flat), joint, b.operand(flat));
  return {text, "!(" + text + ")", joint};
}
Text operator&(const Text& a, const Text& b) {
  if (a.is(true) || b.is(false)) return b;
  if (b.is(true) || a.is(false)) return a;
  Text both = infix(a, "&&", b);
  if (a.yes.starts_with('!') && b.yes.starts_with('!'))
    std::tie(both.no, both.no_joint) = std::pair(infix(!a, "||", !b).yes, "||");
  return both;
}
Text operator|(const Text& a, const Text& b) {
  return a.is(false) || b.is(true) ? b : b.is(false) || a.is(true) ? a : infix(a, "||", b);
}
Text implies(const Text& a, const Text& b) {
  return a.is(true) || a.is(false) || b.is(true) || b.is(false) ? (!a) | b : infix(a, "->", b);
}
Text prefix(const std::string& sign, const Text& a) {
  return {sign + " " + a.operand(), "!" + sign + " " + a.operand()};
}
Text until(const Text& a, const Text& b, const std::string& window = {}) {
  if (b.is(false)) return b;
  if (a.is(true)) return {prefix("F" + window, b).yes, prefix("G" + window, !b).yes};
  const std::string text = fmt::format("{} U{} {}", a.operand(), window, b.operand());
  return {text, "!(" + text + ")", "U"};
}
Text always(const Text& a) { return !until(truth(), !a); }
Text unless(const Text& a, const Text& b) {
  return b.is(false) ? always(a) : Text{infix(a, "W", b).yes, infix(a, "W", b).no, "W"};
}
Text rise(const Text& a) { return a & !prefix("Y", a); }

std::string as_operand(const std::string& text) {
  const auto is_plain = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_' || byte == '.'; };
  // These letters spell operators.
  const bool is_safe = text.find_first_not_of("AEXFGYZOHT") != std::string::npos;
  return is_safe && std::ranges::all_of(text, is_plain) ? text : "(" + text + ")";
}

class Writer {
 public:
  Writer(const Requirement& requirement, bool dense)
      : it_(requirement),
        pattern_(*requirement.pattern),
        dense_(dense),
        closed_(any('R')),
        in_(!closed_),
        free_(!any('Z')) {}

  [[nodiscard]] Text whole() const {
    const Text will_close = it_.must_close() ? until(truth(), closed_) : truth();
    // A single path shows this form, so engines need no tableau for it.
    const bool is_linear = pattern_.trigger == Trigger::Opening && pattern_.duty == Duty::Avoid;
    Text inside = is_linear ? !within(in_, any(pattern_.object) & in_ & will_close) : implies(will_close, body());
    if (it_.forbids_early_close()) inside = inside & !until(truth(), closed_, up_to(0, it_.low, true));
    if (it_.scope <= Scope::Before) return inside;
    const Text opens = any('Q') & in_;
    return always(implies(it_.ignores_rise() ? opens : rise(opens), inside));
  }

 private:
  [[nodiscard]] Text of(Literal literal) const {
    const std::string text = as_operand(it_.slots[literal.slot].text);
    return literal.value ? Text{text, "!" + text} : Text{"!" + text, text};
  }
  /// False if there is no such slot.
  [[nodiscard]] Text any(char letter) const {
    return it_.chain(letter).empty() ? !truth() : of(it_.chain(letter).front());
  }

  [[nodiscard]] std::string up_to(std::int64_t low, std::int64_t high, bool is_open) const {
    return fmt::format("[{},{}{}", low, is_open && !dense_ ? high - 1 : high, is_open && dense_ ? ')' : ']');
  }
  [[nodiscard]] Text within(const Text& a, const Text& b) const {
    if (it_.high) return until(a, b, up_to(it_.low, *it_.high, pattern_.is_open));
    if (it_.low == 0) return until(a, b);
    return dense_ ? until(a, b, fmt::format("[{},inf)", it_.low))
                  : until(a, until(a, b), up_to(it_.low, it_.low, false));
  }

  /// The chain starts here, its links come in later and later states with no Z before the last, and that meets `last`.
  [[nodiscard]] Text occurs(std::span<const Literal> links, const Text& last) const {
    if (links.size() == 1) return last & in_;
    return of(links.front()) & in_ & free_ & prefix("X", until(in_ & free_, occurs(links.subspan(1), last)));
  }

  [[nodiscard]] Text duty() const {
    const Literals links = it_.chain(pattern_.object);
    if (pattern_.duty == Duty::Avoid) return !within(in_, of(links.front()) & in_);
    if (pattern_.duty == Duty::Await) return within(truth(), of(links.front()) | closed_);
    const Text waiting = in_ & !any(pattern_.breaker);
    return within(waiting, occurs(links, of(links.back()))) |
           (it_.low > 0 ? until(waiting, closed_, up_to(0, it_.low, dense_)) : !truth());
  }

  [[nodiscard]] Text preceded(std::span<const Literal> causes, const Text& quiet) const {
    const Text rest = causes.size() == 1
                          ? truth()
                          : (!any('P')) & free_ & prefix("X", preceded(causes.subspan(1), (!any('P')) & free_));
    return unless(quiet, (of(causes.front()) & rest) | closed_);
  }

  [[nodiscard]] Text body() const {
    const Literals triggers = it_.chain('P');
    const Text first = of(triggers.front());
    const Text last = of(triggers.back());
    if (pattern_.duty == Duty::Count) {
      Text more = until(in_, first & in_);
      for (std::int64_t turn = 0; turn < it_.count; ++turn)
        more = until(in_, first & in_ & until(in_, (!first) & in_ & more));
      return !more;
    }
    if (pattern_.duty == Duty::Precede) {
      if (triggers.size() == 1) return preceded(it_.chain('S'), !first);
      return !until(in_ & !any('S'), (!any('S')) & occurs(triggers, last));
    }
    if (pattern_.trigger == Trigger::Opening) return duty();
    const Text trigger = pattern_.trigger == Trigger::Always ? truth() : it_.needs_rising_trigger() ? rise(last) : last;
    if (triggers.size() > 1) return !until(in_, occurs(triggers, trigger & !duty()));
    const Text each = unless(implies(trigger, duty()), closed_);
    // Being true as the scope opens counts as becoming true.
    return it_.needs_rising_trigger() && it_.scope > Scope::Before ? implies(first, duty()) & each : each;
  }

  const Requirement& it_;
  const Pattern& pattern_;
  bool dense_;
  Text closed_;
  Text in_;
  Text free_;
};

}  // namespace

std::string formula_of(const Requirement& requirement, bool dense) {
  if (requirement.pattern->duty != Duty::Branching) return Writer(requirement, dense).whole().yes;
  std::string text;
  for (std::string_view rest = requirement.pattern->formula; !rest.empty();) {
    const bool is_slot = rest.starts_with('<');
    text += is_slot ? as_operand(requirement.slots[requirement.chain(rest[1]).front().slot].text)
                    : std::string(1, rest.front());
    rest.remove_prefix(is_slot ? 3 : 1);
  }
  return text;
}

}  // namespace quia::patterns
