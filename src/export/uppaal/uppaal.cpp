/// The three techniques by which a sentence becomes queries.

#include "export/uppaal/uppaal.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "export/uppaal/document.hpp"
#include "model/timed/query.hpp"

namespace quia::uppaal {
namespace {

using patterns::Requirement;
using patterns::Scope;
using Duty = patterns::Pattern::Duty;
using Trigger = patterns::Pattern::Trigger;

constexpr std::array<std::string_view, 3> techniques{"formula", "flag", "observer"};

/// The cheapest first.
std::vector<std::string_view> techniques_for(const Requirement& it, bool reads_clocks) {
  const patterns::Pattern& pattern = *it.pattern;
  if (pattern.duty == Duty::Branching || reads_clocks) return {"formula"};
  const bool forbids = pattern.trigger == Trigger::Opening && pattern.duty == Duty::Avoid;
  // Existence, recurrence and plain response.
  const bool leads = !it.is_timed() && (pattern.duty == Duty::Deliver || pattern.duty == Duty::Await) &&
                     it.slots.size() == (pattern.trigger == Trigger::Cause ? 2U : 1U);
  std::vector<std::string_view> suited;
  if (it.scope == Scope::Globally && (forbids || leads)) suited.emplace_back("formula");
  if (forbids && !it.is_timed()) suited.emplace_back("flag");
  suited.emplace_back("observer");
  return suited;
}

class Translator {
 public:
  Translator(const Original& original, const std::string& prefix)
      : additions{Conditions(original.network, prefix), Observers(prefix)}, original_(original), prefix_(prefix) {}

  void add(const Property& property, std::string_view technique) {
    std::string comment = property.requirement ? property.requirement->sentence() : "";
    if (!property.name.empty()) comment = property.name + ": " + comment;
    for (std::string& formula : queries_of(property, technique))
      additions.queries.push_back({std::move(formula), on_one_line(comment)});
  }

  Additions additions;

 private:
  std::vector<std::string> queries_of(const Property& property, std::string_view technique) {
    if (!property.requirement) return {is_spelt_for_uppaal(property) ? property.text : respelt(property)};
    const Requirement& it = *property.requirement;
    const bool reads_clocks =
        std::ranges::any_of(property.slots, [&](Expr slot) { return original_.network.terms[term_of(slot)].is_timed; });
    const std::vector<std::string_view> suited = techniques_for(it, reads_clocks);
    if (technique.empty()) technique = suited.front();
    if (std::ranges::count(suited, technique) == 0)
      throw InputError(property.span, fmt::format("the technique `{}` does not suit this sentence", technique),
                       fmt::format("use `{}`", fmt::join(suited, "` or `")));
    if (it.pattern->duty == Duty::Branching) return {respelt(property)};
    const bool is_global = technique != "formula";
    std::vector<std::string> slots;
    for (const Requirement::Slot& slot : it.slots) {
      const std::optional<std::string> own = original_.strictly_spelt(slot.text, is_global);
      slots.push_back(
          operand(own ? *own : additions.conditions.text(term_of(property.slots[slots.size()]), is_global, slot.span)));
    }
    if (technique == "observer") return additions.observers.add(it, slots);
    return {technique == "flag" ? by_flags(it, slots) : by_formula(it, slots)};
  }

  [[nodiscard]] timed::TermId term_of(Expr slot) const {
    return timed::term_of(slot, original_.system, original_.network);
  }

  static bool is_spelt_for_uppaal(const Property& property) {
    const std::string_view text = trimmed(property.text);
    return property.error || !property.measured.empty() || text.find("-->") != std::string_view::npos ||
           std::ranges::any_of(std::array{"A[]", "E<>", "A<>", "E[]"},
                               [&](const char* start) { return text.starts_with(start); });
  }

  std::string respelt(const Property& property) {
    const std::optional<timed::Query> query =
        property.formula->has_quantifier ? timed::query_of(*property.formula, original_.system, original_.network)
                                         : std::nullopt;
    if (!query || (query->seeks && query->goal && query->lasting))
      throw InputError(property.span, "UPPAAL has no query that says this", "it has A[], E<>, A<>, E[] and -->");
    const auto text = [&](timed::TermId term) {
      return operand(additions.conditions.text(term, false, property.span));
    };
    const auto negated = [&](timed::TermId id) {
      const timed::Term& term = original_.network.terms[id];
      return term.code == timed::Code::Not ? text(term.in[0]) : "!" + text(id);
    };
    if (!query->lasting) return query->seeks ? "E<> " + text(*query->goal) : "A[] " + negated(*query->goal);
    if (!query->goal) return query->seeks ? "E[] " + text(*query->lasting) : "A<> " + negated(*query->lasting);
    return text(*query->goal) + " --> " + negated(*query->lasting);
  }

  std::string by_formula(const Requirement& it, const std::vector<std::string>& slots) {
    const patterns::Literal object = it.chain(it.pattern->object).front();
    if (it.pattern->duty != Duty::Avoid) {
      const Trigger trigger = it.pattern->trigger;
      return (trigger == Trigger::Opening  ? "A<> "
              : trigger == Trigger::Always ? "true --> "
                                           : all_of(it.chain('P'), slots) + " --> ") +
             all_of({object}, slots);
    }
    if (!it.is_timed()) return "A[] " + all_of({!object}, slots);
    if (!std::exchange(has_time_, true))
      additions.declarations += fmt::format("clock {}time;  // never reset\n", prefix_);
    std::vector<std::string> window;
    if (it.low > 0) window.push_back(fmt::format("{}time >= {}", prefix_, it.low));
    if (it.high) window.push_back(fmt::format("{}time <= {}", prefix_, *it.high));
    return fmt::format("A[] ({}) imply {}", fmt::join(window, " && "), all_of({!object}, slots));
  }

  /// Two bits do: the scope was open in the state before, and had been violated.
  std::string by_flags(const Requirement& it, const std::vector<std::string>& slots) {
    const std::string number = ++flags_ == 1 ? "" : std::to_string(flags_);
    const std::string was_open = prefix_ + "was_open" + number;
    const std::string is_open = prefix_ + "is_open" + number;
    const std::string seen = prefix_ + "seen" + number;
    const bool opens_at_once = it.scope <= Scope::Before;
    std::string inside = opens_at_once ? was_open : fmt::format("({} || {})", was_open, all_of(it.chain('Q'), slots));
    if (!it.chain('r').empty()) inside += " && " + all_of(it.chain('r'), slots);
    const std::string offends = fmt::format("{}() && {}", is_open, all_of(it.chain(it.pattern->object), slots));
    additions.declarations +=
        fmt::format("\n// {}\nbool {} = {};\n", on_one_line(it.sentence()), was_open, opens_at_once);
    if (it.must_close()) {
      additions.declarations += fmt::format("bool {} = false;\n", seen);
      additions.watch += fmt::format("  if ({}) {} = true;\n", offends, seen);
    }
    additions.declarations += fmt::format("bool {}() {{ return {}; }}\n", is_open, inside);
    additions.watch += fmt::format("  {} = {}();\n", was_open, is_open);
    return fmt::format("A[] !({})", it.must_close() ? seen + " && " + all_of(it.chain('R'), slots) : offends);
  }

  const Original& original_;
  std::string prefix_;
  std::size_t flags_ = 0;
  bool has_time_ = false;
};

/// In a `.q` file a query ends with its line, and so must a comment in it.
std::string as_line(std::string_view formula) {
  std::string text;
  while (!formula.empty()) {
    const bool is_comment = formula.starts_with("//");
    const std::string_view part = formula.substr(0, is_comment                  ? formula.find('\n')
                                                    : formula.starts_with("/*") ? formula.find("*/")
                                                                                : 1);
    if (!is_comment) text += part;
    formula.remove_prefix(part.size());
  }
  return on_one_line(text);
}

}  // namespace

Files write(const Original& original, const std::vector<Property>& properties, std::string_view technique) {
  if (!technique.empty() && std::ranges::count(techniques, technique) == 0)
    throw InputError({}, fmt::format("there is no technique `{}`", technique),
                     fmt::format("use `{}`", fmt::join(techniques, "` or `")));
  Translator translator(original, original.blueprint(false, {}).prefix);
  for (const Property& property : properties) translator.add(property, technique);
  Files files{document_of(original, translator.additions)};
  for (const auto& [formula, comment] : translator.additions.queries)
    files.queries += fmt::format("{}{}{}\n", files.queries.empty() ? "" : "\n",
                                 comment.empty() ? "" : "// " + comment + "\n", as_line(formula));
  return files;
}

}  // namespace quia::uppaal
