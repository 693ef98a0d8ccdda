#include "read/sentences.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "read/tokenizer.hpp"

namespace quia {
namespace {

using patterns::Pattern;

constexpr std::size_t most_words = 400;
constexpr std::size_t most_slots = 12;
constexpr std::int64_t largest_count = 100;
/// Some formulas say a slot twice, and so double at each level.
constexpr std::uint32_t deepest_sentence = 16;
constexpr std::string_view own_units = "steps|step|ticks|tick|units|unit";
constexpr std::string_view other_units =
    "ns|us|ms|s|milliseconds|seconds|second|minutes|minute|hours|hour|days|day|years|year";

struct Word {
  std::string_view text;
  Span span;
  bool is_braced = false;
};

bool is_blank(char byte) { return byte == ',' || byte == ' ' || (byte >= '\t' && byte <= '\r'); }

/// Commas and the full stop are not words. Brackets hold a word together.
std::vector<Word> words_of(const Sources& sources, Span whole) {
  const std::string_view text = sources.text(whole);
  const std::size_t size = text.find_last_not_of(" \t\r\n.;") + 1;
  std::vector<Word> words;
  for (std::size_t start = 0, end = 0; start < size && words.size() <= most_words; start = end) {
    end = start + (text.substr(start).starts_with(no_break_space) ? 2 : is_blank(text[start]) ? 1 : 0);
    if (end > start) continue;
    const bool braces = text[start] == '{';
    int depth = 0;
    for (; end < size &&
           (end == start || depth > 0 ||
            (!braces && !is_blank(text[end]) && text[end] != '{' && !text.substr(end).starts_with(no_break_space)));
         ++end) {
      if (text[end] == '"' && text.find('"', end + 1) < size) end = text.find('"', end + 1);
      depth += (braces ? text[end] == '{' : text[end] == '(' || text[end] == '[') ? 1 : 0;
      depth -= (braces ? text[end] == '}' : text[end] == ')' || text[end] == ']') ? 1 : 0;
    }
    const bool is_braced = braces && depth == 0;
    const std::string_view word =
        is_braced ? trimmed(text.substr(start + 1, end - start - 2)) : text.substr(start, end - start);
    const auto begin = static_cast<std::uint32_t>(whole.begin + (word.empty() ? start : word.data() - text.data()));
    words.push_back({word, {whole.source, begin, begin + static_cast<std::uint32_t>(word.size())}, is_braced});
  }
  return words;
}

/// Matches words against the rows of the catalogue by backtracking, and remembers how far that got.
class Matcher {
 public:
  explicit Matcher(std::vector<Word> words) : words_(std::move(words)) {}

  std::optional<Sentence> run() {
    if (words_.size() > most_words) return std::nullopt;
    return match("[for each|every|all <i> in <range>]*", 0, {}, [&](std::size_t at, Sentence sentence) {
      for (const Pattern& pattern : patterns::catalogue()) {
        sentence.requirement.pattern = &pattern;
        const auto rest = [&](std::size_t next, const Sentence& scoped) {
          return match(pattern.sentence, next, scoped,
                       [&](std::size_t end, const Sentence& whole) { return finish(end, whole); });
        };
        for (std::size_t scope = 0;
             pattern.duty != Pattern::Duty::Branching && scope < patterns::scope_phrases().size(); ++scope) {
          Sentence scoped = sentence;
          scoped.requirement.scope = static_cast<patterns::Scope>(scope);
          if (Outcome found = match(patterns::scope_phrases()[scope], at, scoped, rest)) return found;
        }
        if (Outcome found = rest(at, sentence)) return found;
      }
      return Outcome();
    });
  }

  [[nodiscard]] std::optional<Remark> complaint(Span whole) const {
    if (!has_matched_) return misspelt_;
    const bool is_cut = farthest_ == words_.size();
    const Word found =
        is_cut ? Word{{}, {whole.source, words_.back().span.end, words_.back().span.end}} : words_[farthest_];
    if (!is_cut && found.text.starts_with('{') && !found.is_braced)
      return Remark{found.span, "this brace is never closed"};
    std::vector<std::string> told;
    for (const std::string_view each : expected_)
      told.push_back(each.find(' ') != std::string_view::npos ? std::string(each) : fmt::format("`{}`", each));
    const std::string last = told.back();
    told.pop_back();
    const std::string hint =
        found.is_braced || is_cut ? "" : suggest_spelling(found.text, {expected_.begin(), expected_.end()});
    return Remark{found.span,
                  fmt::format("expected {}{}{}{}", fmt::join(told, ", "), told.empty() ? "" : " or ", last,
                              is_cut ? "" : fmt::format(", but found `{}`", found.text)),
                  hint.empty() ? "put a condition in braces; `quia patterns` lists the sentences" : hint};
  }

 private:
  using Outcome = std::optional<Sentence>;
  using Next = std::function<Outcome(std::size_t, const Sentence&)>;

  Outcome miss(std::size_t at, std::string_view wanted) {
    if (at > farthest_) expected_.clear();
    if (at >= farthest_) expected_.insert(wanted);
    farthest_ = std::max(farthest_, at);
    return std::nullopt;
  }

  Outcome finish(std::size_t at, const Sentence& sentence) {
    return at == words_.size() ? sentence : miss(at, "the end of the sentence");
  }

  [[nodiscard]] bool is(std::size_t at, std::string_view choices) const {
    if (at == words_.size() || words_[at].is_braced) return false;
    std::string word(words_[at].text);
    std::ranges::transform(word, word.begin(),
                           [](unsigned char byte) { return static_cast<char>(std::tolower(byte)); });
    return word.find('|') == std::string::npos &&
           fmt::format("|{}|", choices).find('|' + word + '|') != std::string::npos;
  }

  Outcome slot(std::string_view item, std::size_t at, Sentence sentence, const Next& next) {
    std::vector<patterns::Requirement::Slot>& slots = sentence.requirement.slots;
    const bool is_number = item[1] >= 'a';
    if (at == words_.size() || words_[at].text.empty() ||
        (!words_[at].is_braced && (words_[at].text.starts_with('{') || is(at, "the|it|if|then|is|that|holds"))))
      return miss(at, item == "<i>"       ? "a name"
                      : item == "<range>" ? "a range"
                      : is_number         ? "a number"
                                          : "a condition");
    const Word& word = words_[at];
    if (item == "<i>") {
      if (!is_letter(word.text.front()) || word_length(word.text) != word.text.size()) return miss(at, "a name");
      sentence.quantifiers.push_back({std::string(word.text)});
    } else if (item == "<range>") {
      sentence.quantifiers.back().range = word.span;
    } else if (item == "<=P>") {
      if (slots[sentence.requirement.chain('P').front().slot].text != word.text)
        return miss(at, "the condition after `if`");
    } else if (!is_number) {
      if (slots.size() == most_slots) return miss(at, "a shorter chain");
      slots.push_back({item[1], std::string(word.text), word.span});
    } else {
      (item == "<n>" ? sentence.count : item == "<t>" ? sentence.high : sentence.low) = word.span;
      if (is(at + 1, "time") && is(at + 2, "units|unit")) return next(at + 3, sentence);
      if (is(at + 1, other_units))
        sentence.warnings.push_back(
            {words_[at + 1].span, "the unit is taken to be the model's own, and nothing is converted"});
      if (item != "<n>" && (is(at + 1, own_units) || is(at + 1, other_units))) ++at;
    }
    return next(at + 1, sentence);
  }

  Outcome match(std::string_view row, std::size_t at, const Sentence& sentence, const Next& next) {
    row = trimmed(row);
    if (row.empty()) return next(at, sentence);
    const std::string_view item = patterns::first_item(row);
    const std::size_t length = item.size();
    const bool repeats = row.substr(length).starts_with('*');
    const Next rest = [&](std::size_t later, const Sentence& grown) {
      return match(row.substr(length + (repeats ? 1 : 0)), later, grown, next);
    };
    if (item.front() == '[') {
      const Next again = [&](std::size_t later, const Sentence& grown) { return match(row, later, grown, next); };
      if (Outcome found = match(item.substr(1, length - 2), at, sentence, repeats ? again : rest)) return found;
      return rest(at, sentence);
    }
    if (item == "<time>") {
      for (const std::string_view window : {"within <t>", "after <l>", "between <l> and <t>"}) {
        if (Outcome found = sentence.low || sentence.high ? std::nullopt : match(window, at, sentence, rest))
          return found;
      }
      return rest(at, sentence);
    }
    if (item.front() == '<') return slot(item, at, sentence, rest);
    if (!is(at, item)) {
      const std::string_view wanted = item.substr(0, item.find('|'));
      const bool may_be_told = at < words_.size() && wanted.size() > 4 && !misspelt_ && !has_matched_;
      const std::string hint = may_be_told ? suggest_spelling(words_[at].text, {wanted}) : "";
      if (!hint.empty())
        misspelt_ = {words_[at].span, fmt::format("no sentence has the word `{}`", words_[at].text), hint};
      return miss(at, wanted);
    }
    has_matched_ = true;
    return rest(at + 1, sentence);
  }

  std::vector<Word> words_;
  std::size_t farthest_ = 0;
  std::set<std::string_view> expected_;
  bool has_matched_ = false;
  std::optional<Remark> misspelt_;
};

/// Turns the slots of a branching pattern that are such sentences themselves into formulas.
void spell_out_slots(const Sources& sources, patterns::Requirement& outer, std::uint32_t depth) {
  for (patterns::Requirement::Slot& slot : outer.slots) {
    std::optional<Sentence> inner = Matcher(words_of(sources, slot.span)).run();
    if (!inner || inner->requirement.pattern->duty != Pattern::Duty::Branching || !inner->quantifiers.empty()) continue;
    if (depth == deepest_sentence)
      throw InputError(slot.span, fmt::format("sentences can nest at most {} deep", deepest_sentence),
                       "write a formula");
    spell_out_slots(sources, inner->requirement, depth + 1);
    slot.text = formula_of(inner->requirement, false);
  }
}

}  // namespace

bool is_better(const std::optional<Remark>& complaint, const Remark& as_formula, std::string_view text) {
  return complaint &&
         (text.find('{') != std::string_view::npos || as_formula.message.starts_with("expected an operator") ||
          (complaint->span.begin >= as_formula.span.begin && as_formula.message.starts_with("expected")));
}

void Sentence::settle(const std::function<std::int64_t(Span)>& signed_value_of) {
  const auto value_of = [&](Span span) {
    const std::int64_t value = signed_value_of(span);
    if (value < 0) throw InputError(span, "this is negative");
    return value;
  };
  if (low) requirement.low = value_of(*low);
  if (high) requirement.high = value_of(*high);
  if (count) requirement.count = value_of(*count);
  if (high && requirement.low > requirement.high)
    throw InputError(low->to(*high), "the lower bound is above the upper one");
  if (requirement.pattern->is_open && requirement.high == 0) throw InputError(*high, "a duration must be at least 1");
  if (requirement.count > largest_count)
    throw InputError(*count, fmt::format("at most {} occurrences can be counted", largest_count));
}

std::optional<Sentence> parse_sentence(const Sources& sources, Span text, std::optional<Remark>& complaint) {
  Matcher matcher(words_of(sources, text));
  std::optional<Sentence> sentence = matcher.run();
  if (!sentence) complaint = matcher.complaint(text);
  if (!sentence || sentence->requirement.pattern->duty != Pattern::Duty::Branching) return sentence;
  try {
    spell_out_slots(sources, sentence->requirement, 1);
    return sentence;
  } catch (const InputError& error) {
    complaint = error.remark();
    return std::nullopt;
  }
}

}  // namespace quia
