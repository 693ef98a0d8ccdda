#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/source.hpp"

/// Specification patterns (Dwyer, Avrunin and Corbett, ICSE 1999), with the time bounds and the sentences of Autili,
/// Grunske, Lumpe, Pelliccione and Tang (TSE 2015). docs/patterns.md fixes their meaning.
namespace quia::patterns {

enum class Scope : std::uint8_t { Globally, Before, After, Between, Until };

/// A row of the catalogue. In a scope, each trigger starts a window and imposes the duty.
struct Pattern {
  /// Rise is where P becomes true. Cause is where the chain of P is complete; with a time bound, where it becomes so.
  enum class Trigger : std::uint8_t { Opening, Always, Rise, Cause };
  /// Await is Deliver, except that the closing of the scope releases it. A Branching pattern has only its formula.
  enum class Duty : std::uint8_t { Avoid, Deliver, Await, Count, Precede, Branching };

  std::string_view name;
  /// Words, `[optional words]` and `one|other`. `<P>`, `<S>` and `<Z>` are slots, and a slot that comes again
  /// lengthens its chain; `[...]*` repeats. `<time>` is an optional window, `<t>` the end of one, and `<n>` a count.
  std::string_view sentence;
  Trigger trigger = Trigger::Opening;
  Duty duty = Duty::Branching;
  /// What the duty is about, and what must not come while it is owed: a slot's letter, in lower case for its negation.
  char object = 0;
  char breaker = 0;
  /// Whether the window lacks its end.
  bool is_open = false;
  /// Over `<P>` and `<S>`.
  std::string_view formula;
};

std::span<const Pattern> catalogue();
/// By Scope, with the slots `<Q>` and `<R>`.
std::span<const std::string_view> scope_phrases();
/// The word, or the words in brackets, at the front of a row's sentence or of what is left of it.
std::string_view first_item(std::string_view row);

/// A slot, by its number, or its negation.
struct Literal {
  std::size_t slot = 0;
  bool value = true;

  Literal operator!() const { return {slot, !value}; }
  auto operator<=>(const Literal&) const = default;  // NOLINT(readability-implicit-bool-conversion): in generated code
};
using Literals = std::vector<Literal>;

/// A sentence that has been understood.
struct Requirement {
  struct Slot {
    char letter;
    std::string text;
    Span span;
  };

  const Pattern* pattern = nullptr;
  Scope scope = Scope::Globally;
  std::vector<Slot> slots;
  std::int64_t low = 0;
  std::optional<std::int64_t> high;
  std::int64_t count = 0;

  /// The slots with this letter, in order; negated if it is in lower case.
  [[nodiscard]] Literals chain(char letter) const;
  [[nodiscard]] bool is_timed() const { return low > 0 || high.has_value(); }
  /// Whether only a scope that closes counts.
  [[nodiscard]] bool must_close() const { return scope == Scope::Before || scope == Scope::Between; }
  /// Whether it makes no difference if the scope opens in every state with Q, and not only where Q becomes true.
  [[nodiscard]] bool ignores_rise() const;
  [[nodiscard]] bool needs_rising_trigger() const;
  /// Timed Absence before R also fails if R comes before the window.
  [[nodiscard]] bool forbids_early_close() const;
  /// In the shortest usual words.
  [[nodiscard]] std::string sentence() const;
};

/// In quia's own spelling. In steps it is LTL or CTL that any untimed model takes; in dense time it is MTL, to be read.
std::string formula_of(const Requirement& requirement, bool dense);

}  // namespace quia::patterns
