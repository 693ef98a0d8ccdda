#include "logic/patterns/catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

namespace quia::patterns {
namespace {

using enum Pattern::Trigger;
using enum Pattern::Duty;

constexpr Pattern branching(std::string_view name, std::string_view sentence, std::string_view formula) {
  return {.name = name, .sentence = sentence, .formula = formula};
}

// clang-format off
constexpr std::array rows{
    Pattern{"absence", "it is never the case that <P> [holds] <time>", Opening, Avoid, 'P'},
    Pattern{"universality", "it is always the case that <P> [holds] <time>", Opening, Avoid, 'p'},
    Pattern{"existence", "<P> [holds] eventually [holds] <time>", Opening, Deliver, 'P'},
    Pattern{"bounded existence", "<P> [holds] at most <n> times|time", Opening, Count, 'P'},
    Pattern{"recurrence", "<P> [holds] repeatedly [every <t>]", Always, Await, 'P'},
    Pattern{"minimum duration", "once <P> [becomes satisfied] it remains so for at least <t>", Rise, Avoid, 'p', 0, true},
    Pattern{"maximum duration", "once <P> [becomes satisfied] it remains so for less than <t>", Rise, Await, 'p', 0, true},
    Pattern{"until", "<P> [holds] without interruption until <S> [holds] <time>", Opening, Deliver, 'S', 'p'},
    Pattern{"precedence", "if <P> [holds] then it must be the case that <S> [has occurred] [before <=P> [holds]]", Opening, Precede, 'S'},
    Pattern{"precedence chain, several causes", "if <P> [holds] then it must be the case that <S> and afterwards <S> [and afterwards <S>]* [have|has occurred] [without <Z> [holding] in between] [before <=P> [holds]]", Opening, Precede, 'S'},
    Pattern{"precedence chain, several effects", "if <P> [holds] and afterwards <P> [and afterwards <P>]* [hold|holds] [without <Z> [holding] in between] then it must be the case that <S> [has occurred] [before <=P> [holds]]", Opening, Precede, 'S'},
    Pattern{"response", "if <P> [has occurred] then in response <S> [eventually] [holds] <time> [without <Z> [holding] in between]", Cause, Deliver, 'S', 'Z'},
    Pattern{"response chain, several responses", "if <P> [has occurred] then in response <S> [eventually] [holds] <time> followed by <S> [followed by <S>]* [eventually] [hold|holds] <time> [without <Z> [holding] in between]", Cause, Deliver, 'S'},
    Pattern{"response chain, several causes", "if <P> followed by <P> [followed by <P>]* [have|has occurred] [without <Z> [holding] in between] then in response <S> [eventually] [holds] <time>", Cause, Deliver, 'S'},
    Pattern{"response invariance", "if <P> [has occurred] then in response <S> [holds] continually <time>", Cause, Avoid, 's'},
    branching("can occur", "<P> can occur", "EF <P>"),
    branching("can never occur", "<P> can never occur", "!EF <P>"),
    branching("may follow", "after any <P> <S> may follow", "AG(<P> -> EF <S>)"),
    branching("must follow", "after any <P> <S> must follow", "AG(<P> -> AF <S>)"),
    branching("possibly after", "<S> can occur possibly with <P> at some earlier time", "EF(<P> && EF <S>)"),
    branching("possibly along", "<S> can occur possibly with <P> all the way there", "E(<P> U <S>)"),
    branching("only after", "<S> can occur and only after some <P>", "EF <S> && !E(!<P> U <S>)"),
    branching("only along", "<S> can occur and only with <P> all the way there", "EF <S> && AG(!<P> -> AG !<S>)"),
    branching("may last", "<P> may last for ever", "EG <P>"),
    branching("must last", "<P> must last for ever", "AG <P>"),
    branching("may stay within reach", "<P> may stay within reach", "EG EF <P>"),
    branching("must stay within reach", "<P> must stay within reach", "AG EF <P>"),
    branching("must keep coming back", "<P> must keep coming back", "AG AF <P>"),
    branching("may come to last", "a point can be reached from which <P> may last [for ever]", "EF EG <P>"),
    branching("must come to last", "a point can be reached from which <P> must last [for ever]", "EF AG <P>"),
};
// clang-format on

constexpr std::array<std::string_view, 5> phrases{"globally", "before <R>", "after <Q>", "between <Q> and <R>",
                                                  "after <Q> until <R>"};

/// Writes the words of a row that a requirement needs.
class Phrasing {
 public:
  explicit Phrasing(const Requirement& requirement) : requirement_(requirement), unused_(requirement.slots) {}

  void add(std::string_view words) {
    while (!words.empty()) {
      if (words.front() == '[') {
        words = optional(words);
      } else {
        const std::string_view word = first_item(words);
        words.remove_prefix(word.size());
        put(word);
      }
      words.remove_prefix(words.starts_with(' ') ? 1 : 0);
    }
  }

  std::string text;

 private:
  std::string_view optional(std::string_view words) {
    const std::size_t end = first_item(words).size();
    const std::string_view inner = words.substr(1, end - 2);
    const bool repeats = words.substr(end).starts_with('*');
    const std::size_t slot = inner.find('<');
    // A verb is said once in each half of the sentence.
    const std::string_view verb = inner.substr(0, inner.find_first_of("| "));
    if (slot == std::string_view::npos &&
        text.find(" " + std::string(verb), text.rfind(" then ") + 1) == std::string::npos)
      add(inner);
    const auto is_needed = [&] {
      return inner[slot + 1] == 't' ? requirement_.high.has_value() : next(inner[slot + 1]) != unused_.end();
    };
    for (bool more = slot != std::string_view::npos; more && is_needed(); more = repeats) add(inner);
    return words.substr(end + (repeats ? 1 : 0));
  }

  std::vector<Requirement::Slot>::iterator next(char letter) {
    return std::ranges::find(unused_, letter, &Requirement::Slot::letter);
  }

  void put(std::string_view word) {
    const auto& [pattern, scope, slots, low, high, count] = requirement_;
    std::string part(word.substr(0, word.find('|')));
    if (word == "<time>") {
      part = !requirement_.is_timed() || std::exchange(has_window_, true) ? ""
             : !high                                                      ? fmt::format("after {}", low)
             : low == 0                                                   ? fmt::format("within {}", *high)
                        : fmt::format("between {} and {}", low, *high);
    } else if (word == "<t>" || word == "<n>") {
      part = std::to_string(word == "<t>" ? *high : count);
    } else if (word.starts_with('<')) {
      part = "{" + next(word[1])->text + "}";
      unused_.erase(next(word[1]));
    }
    text += (text.empty() || part.empty() ? "" : " ") + part;
  }

  const Requirement& requirement_;
  std::vector<Requirement::Slot> unused_;
  bool has_window_ = false;
};

}  // namespace

std::span<const Pattern> catalogue() { return rows; }
std::span<const std::string_view> scope_phrases() { return phrases; }

std::string_view first_item(std::string_view row) {
  if (!row.starts_with('[')) return row.substr(0, row.find(' '));
  std::size_t end = 1;
  for (int depth = 1; depth > 0; ++end) depth += row[end] == '[' ? 1 : row[end] == ']' ? -1 : 0;
  return row.substr(0, end);
}

Literals Requirement::chain(char letter) const {
  Literals found;
  for (std::size_t slot = 0; slot < slots.size(); ++slot) {
    if (slots[slot].letter == std::toupper(letter)) found.push_back({slot, slots[slot].letter == letter});
  }
  return found;
}

bool Requirement::ignores_rise() const {
  return !is_timed() && (pattern->trigger != Opening || pattern->duty == Avoid || pattern->duty == Count);
}

bool Requirement::needs_rising_trigger() const {
  return pattern->trigger == Rise || (pattern->trigger == Cause && is_timed());
}

bool Requirement::forbids_early_close() const { return pattern == rows.data() && scope == Scope::Before && low > 0; }

std::string Requirement::sentence() const {
  Phrasing phrasing(*this);
  if (pattern->duty != Branching) {
    phrasing.add(phrases.at(static_cast<std::size_t>(scope)));
    phrasing.text += ',';
  }
  phrasing.add(pattern->sentence);
  phrasing.text.front() = static_cast<char>(std::toupper(phrasing.text.front()));
  return phrasing.text + '.';
}

}  // namespace quia::patterns
