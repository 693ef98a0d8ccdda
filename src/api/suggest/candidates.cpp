#include "api/suggest/candidates.hpp"

#include <algorithm>
#include <cctype>
#include <tuple>

namespace quia::suggesting {
namespace {

using enum Suggestion::Kind;
using patterns::Scope;

struct Row {
  Suggestion::Kind kind;
  std::string_view pattern;
  /// The slot of each literal. It is in lower case if a violation needs the literal to be false.
  std::string_view slots;
  Scope scope = Scope::Globally;
  std::int64_t low = 0;
  std::optional<std::int64_t> high;

  [[nodiscard]] bool offends_when(std::size_t place) const { return slots[place] < 'a'; }
  /// Two literals in one slot are joined so that a violation needs both.
  [[nodiscard]] bool is_joined() const { return slots.size() == 2 && slots[0] == slots[1]; }
};

/// By Form.
constexpr std::array rows{
    Row{Safety, "absence", "P"},
    Row{Safety, "universality", "p"},
    Row{Safety, "absence", "PP"},
    Row{Safety, "universality", "pp"},
    Row{Safety, "universality", "Qp", Scope::After},
    Row{Safety, "precedence", "Ps"},
    Row{Liveness, "recurrence", "p"},
    Row{Liveness, "response", "Ps"},
    Row{Liveness, "existence", "p"},
    Row{Safety, "response", "Ps", Scope::Globally, 1, 1},
    Row{Reachability, "must stay within reach", "p"},
    Row{Safety, "universality", "p", Scope::Globally, 1},
};

const Row& row_of(Form form) { return rows.at(static_cast<std::size_t>(form)); }

/// Leaves out what another form says, what no model can break, and what is a strain to read.
bool is_worth_trying(const Candidate& candidate, const Vocabulary& vocabulary) {
  const Literal a = candidate.literals.front();
  const Literal b = candidate.literals.back();
  const auto is_binary = [&](Literal each) { return vocabulary.variables[vocabulary.variable_of(each)].is_binary; };
  const auto names_value = [&](Literal each) { return each.value || is_binary(each); };
  const bool apart = vocabulary.variable_of(a) != vocabulary.variable_of(b);
  switch (candidate.form) {
    case Form::Never:
    case Form::Always: return a.value;
    case Form::NeverBoth: return apart && a.value && (!b.value || a < b);
    case Form::Either: return apart && a.value && b.value && a < b;
    case Form::Recurs: return true;
    case Form::Comes: return names_value(a);
    case Form::Responds:
    case Form::Precedes: return a.atom != b.atom && names_value(a) && names_value(b);
    case Form::Stays: return names_value(a) && (apart || a == b || (a.atom != b.atom && !b.value));
    case Form::Next: return !vocabulary.is_timed && names_value(a) && (names_value(b) || b == !a);
    case Form::WithinReach: return !vocabulary.is_timed && names_value(a);
    default: return false;
  }
}

}  // namespace

Suggestion::Kind kind_of(Form form) { return row_of(form).kind; }

patterns::Requirement Candidate::requirement(const Vocabulary& vocabulary) const {
  const Row& row = row_of(form);
  const auto catalogue = patterns::catalogue();
  patterns::Requirement made{.pattern = &*std::ranges::find(catalogue, row.pattern, &patterns::Pattern::name),
                             .scope = row.scope,
                             .low = row.low,
                             .high = row.high};
  for (std::size_t place = 0; place < literals.size(); ++place) {
    const Vocabulary::Atom& atom = vocabulary.atoms[literals[place].atom];
    const std::string& text = literals[place].value ? atom.yes : atom.no;
    if (place > 0 && row.is_joined()) {
      made.slots.back().text += (row.offends_when(place) ? " && " : " || ") + text;
    } else {
      made.slots.push_back({static_cast<char>(std::toupper(row.slots[place])), text});
    }
  }
  return made;
}

std::vector<bool> Candidate::slots_in(const std::vector<bool>& state) const {
  const Row& row = row_of(form);
  const bool a = state[literals.front().atom] == literals.front().value;
  const bool b = state[literals.back().atom] == literals.back().value;
  if (row.is_joined()) return {row.offends_when(0) ? a && b : a || b};
  return literals.size() == 1 ? std::vector{a} : std::vector{a, b};
}

std::vector<Candidate> Candidate::stronger() const {
  using enum Form;
  const Literal a = literals.front();
  const Literal b = literals.back();
  // Only at the start can nothing come before its negation.
  const Candidate initially{Precedes, {!b, b}};
  switch (form) {
    case NeverBoth: return {{Never, {a}}, {Never, {b}}};
    case Either: return {{Never, {!a}}, {Never, {!b}}};
    case Recurs: return {{Never, {!a}}};
    case Responds: return {{Never, {a}}, {Recurs, {b}}, {NeverBoth, {a, !b}}};
    case Comes: return {initially, {Recurs, {a}}};
    case Stays: return {{Never, {a}}, {Never, {!b}}};
    case Precedes: return {{Never, {a}}, initially, {NeverBoth, {a, !b}}};
    case Next: return {{Never, {a}}, {AlwaysLater, {b}}, {Stays, {a, b}}};
    case WithinReach: return {{Recurs, {a}}};
    default: return {};
  }
}

std::vector<Candidate> candidates_of(Form form, const Vocabulary& vocabulary, std::span<const Sample> samples) {
  std::vector<Literal> literals;
  std::vector<std::array<std::int64_t, 2>> counts(vocabulary.atoms.size(), {1, 1});
  for (std::size_t atom = 0; atom < counts.size(); ++atom) {
    literals.insert(literals.end(), {{atom, true}, {atom, false}});
    for (const Sample& sample : samples) {
      for (const std::vector<bool>& state : sample.states) ++counts[atom][state[atom] ? 1 : 0];
    }
  }
  const Row& row = row_of(form);
  std::vector<Candidate> all;
  for (const Literal first : literals) {
    if (row.slots.size() == 1) {
      all.push_back({form, {first}});
    } else {
      for (const Literal second : literals) all.push_back({form, {first, second}});
    }
  }
  std::erase_if(all, [&](const Candidate& each) { return !is_worth_trying(each, vocabulary); });
  std::ranges::stable_sort(all, std::greater(), [&](const Candidate& each) {
    std::int64_t chances = 1;
    for (std::size_t place = 0; const Literal literal : each.literals)
      chances *= counts[literal.atom][literal.value == row.offends_when(place++) ? 1 : 0];
    const Vocabulary::Atom& a = vocabulary.atoms[each.literals.front().atom];
    const Vocabulary::Atom& b = vocabulary.atoms[each.literals.back().atom];
    const bool is_exclusion = form == Form::NeverBoth && each.literals.back().value && a.value == b.value &&
                              std::holds_alternative<std::string>(a.value);
    // Mutual exclusion is what many models are for, and what relates two variables is harder to see in their text.
    return std::tuple(is_exclusion, a.variable != b.variable, chances);
  });
  return all;
}

}  // namespace quia::suggesting
