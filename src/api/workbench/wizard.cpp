#include "api/workbench/wizard.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "read/sentences.hpp"

namespace quia::workbench {
namespace {

using patterns::Pattern;
using patterns::Requirement;

Form form_of(std::string_view row) {
  Form form;
  int depth = 0;
  for (std::size_t at = 0; at < row.size(); ++at) {
    depth += row[at] == '[' ? 1 : row[at] == ']' ? -1 : 0;
    if (row[at] != '<') continue;
    const std::string_view item = row.substr(at + 1, row.find('>', at) - at - 1);
    if (item == "time") form.bound = "window";
    if (item == "t") form.bound = depth > 0 ? "period" : "duration";
    if (item == "n") form.bound = "count";
    if (item.front() < 'A' || item.front() > 'Z') continue;
    auto slot = std::ranges::find(form.slots, item.front(), &Form::Slot::letter);
    if (slot == form.slots.end()) slot = form.slots.insert(slot, {item.front()});
    slot->least += depth == 0 ? 1 : 0;
    slot->is_optional |= depth > 0;
    slot->repeats |= row.substr(at).starts_with(fmt::format("<{}>]*", item));
  }
  return form;
}

bool has_matching_braces(std::string_view text) {
  int depth = 0;
  for (const char byte : text) {
    depth += byte == '{' ? 1 : byte == '}' ? -1 : 0;
    if (depth < 0) return false;
  }
  return depth == 0;
}

/// A sentence as a part of another.
std::string as_clause(std::string sentence) {
  sentence.pop_back();
  sentence.front() = static_cast<char>(std::tolower(sentence.front()));
  return sentence;
}

class Composer {
 public:
  bool is_complete = true;

  Requirement requirement(const Draft& draft) {
    const auto row = std::ranges::find(patterns::catalogue(), draft.pattern, &Pattern::name);
    if (row == patterns::catalogue().end())
      throw Error({.message = fmt::format("no pattern is called `{}`", draft.pattern)});
    Requirement made{.pattern = &*row, .count = draft.count};
    if (row->duty != Pattern::Duty::Branching) {
      if (draft.scope >= patterns::scope_phrases().size()) throw Error({.message = "there is no such scope"});
      made.scope = static_cast<patterns::Scope>(draft.scope);
      fill(form_of(patterns::scope_phrases()[draft.scope]), draft, made);
    }
    const Form form = form_of(row->sentence);
    fill(form, draft, made);
    if (form.bound == "window") made.low = draft.low;
    if (form.bound == "window" || form.bound == "period") made.high = draft.high;
    if (form.bound == "duration") made.high = draft.high.value_or(1);
    return made;
  }

 private:
  void fill(const Form& form, const Draft& draft, Requirement& made) {
    for (const Form::Slot& slot : form.slots) {
      std::vector<std::string> texts;
      for (const Draft& link : draft.slots) {
        if (link.letter == slot.letter) texts.push_back(text_of(link, *made.pattern));
      }
      if (!slot.repeats && texts.size() > slot.least + (slot.is_optional ? 1 : 0))
        throw Error({.message = fmt::format("{} is given too many conditions", slot.letter)});
      texts.resize(std::max(texts.size(), slot.least));
      for (std::size_t link = 0; link < texts.size(); ++link) {
        is_complete &= !texts[link].empty();
        const std::string name = slot.letter + (link > 0 ? std::to_string(link + 1) : "");
        made.slots.push_back({slot.letter, texts[link].empty() ? name : texts[link]});
      }
    }
  }

  std::string text_of(const Draft& link, const Pattern& around) {
    if (link.pattern.empty()) {
      if (!has_matching_braces(link.condition))
        throw Error({.message = fmt::format("the braces in `{}` do not match", link.condition)});
      return std::string(trimmed(link.condition));
    }
    const Requirement inner = requirement(link);
    if (around.duty != Pattern::Duty::Branching || inner.pattern->duty != Pattern::Duty::Branching)
      throw Error({.message = "only the branching patterns nest"});
    return as_clause(inner.sentence());
  }
};

}  // namespace

std::vector<Form> pattern_forms() {
  std::vector<Form> forms;
  for (const Pattern& row : patterns::catalogue()) {
    Form& form = forms.emplace_back(form_of(row.sentence));
    form.name = row.name;
    form.is_branching = row.duty == Pattern::Duty::Branching;
    form.words = as_clause(Composer().requirement({.pattern = form.name}).sentence());
    if (!form.is_branching) form.words.erase(0, form.words.find(", ") + 2);
    if (form.bound == "duration" || form.bound == "count")
      form.words.replace(form.words.rfind('1'), 1, form.bound == "count" ? "n" : "t");
  }
  return forms;
}

std::vector<Form> scope_forms() {
  std::vector<Form> forms;
  for (const std::string_view phrase : patterns::scope_phrases()) {
    Form& form = forms.emplace_back(form_of(phrase));
    for (const char byte : phrase) form.words += byte == '<' ? '{' : byte == '>' ? '}' : byte;
  }
  return forms;
}

Composition compose(const Draft& draft) {
  Composer composer;
  const Requirement wanted = composer.requirement(draft);
  Composition composition{.sentence = wanted.sentence(), .is_complete = composer.is_complete};
  // The formula comes from the sentence as a check will read it, so that the two cannot differ.
  Sources sources;
  std::optional<Remark> complaint;
  std::optional<Sentence> read = parse_sentence(sources, sources.add("<sentence>", composition.sentence), complaint);
  if (!read) throw Error({.message = complaint ? complaint->message : "the sentence cannot be read"});
  try {
    read->settle([&](Span span) { return std::stoll(std::string(sources.text(span))); });
  } catch (const InputError& error) {
    throw Error({.message = error.what()});
  }
  composition.formula = formula_of(read->requirement, false);
  if (read->requirement.is_timed()) composition.dense_formula = formula_of(read->requirement, true);
  return composition;
}

}  // namespace quia::workbench
