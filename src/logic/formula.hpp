#pragma once

#include <deque>
#include <limits>
#include <memory>

#include "logic/expression.hpp"

namespace quia {

/// A number of steps from `low` to `high`, both included.
struct Window {
  static constexpr std::uint32_t unbounded = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t low = 0;
  std::uint32_t high = unbounded;

  static constexpr Window one_step() { return {1, 1}; }
  [[nodiscard]] bool bounded() const { return high != unbounded; }
  /// The same window, seen from one step further on.
  [[nodiscard]] Window advanced() const { return {low == 0 ? 0 : low - 1, bounded() ? high - 1 : high}; }
  bool operator==(const Window&) const = default;
};

/// None for LTL.
enum class Quantifier : std::uint8_t { None, All, Some };

/// `a Until b` holds if b holds at a step inside the window, and a at every step before that one. Since is its mirror
/// image. All other temporal operators are spelt with these two: X is an until with a window of one step, and G is
/// not eventually not. A Modal formula is a node of a formula of the mu-calculus.
enum class Connective : std::uint8_t { Atom, Not, And, Or, Until, Since, Modal };

struct Formula;
struct Modal;

/// A flag for each of a system's events, and a last one for the step by which a dead end repeats.
using EventSet = std::vector<bool>;

/// The paths that a quantifier ranges over, where those are not simply all (Pecheur and Raimondi, MoChArt 2006).
struct PathMode {
  /// A step meets it if it starts in one of the states, or is by one of the events.
  struct Condition {
    const Formula* states;
    EventSet events;
  };

  EventSet events;
  /// Whether one of those events is enabled.
  Expr can_move;
  std::vector<Condition> justice;
  /// If the first is met again and again, so is the second.
  std::vector<std::pair<Condition, Condition>> compassion;
  std::uint32_t id = 0;

  [[nodiscard]] std::vector<const Formula*> formulas() const;
};

struct Formula {
  Connective connective = Connective::Atom;
  Quantifier quantifier = Quantifier::None;
  Window window;
  /// Null for all paths.
  const PathMode* mode = nullptr;
  Expr atom;
  const Formula* left = nullptr;  // also the operand of Not
  const Formula* right = nullptr;
  const Modal* modal = nullptr;
  std::uint32_t node = 0;
  /// The user's words for this very formula, or nowhere if it arose from rewriting.
  Span span;
  /// Equal for formulas that differ only in their spans.
  std::uint32_t id = 0;

  bool has_quantifier = false;
  bool has_linear = false;  // a temporal operator with no quantifier
  bool has_future = false;
  bool has_past = false;

  [[nodiscard]] bool is_temporal() const { return has_future || has_past; }
  [[nodiscard]] bool is_true() const { return connective == Connective::Atom && atom == true_expr; }
};

/// Makes formulas and owns them.
class Formulas {
 public:
  const Formula* atom(Expr expr, Span span = {});
  const Formula* truth() { return atom(true_expr); }
  const Formula* negation(const Formula* a);
  const Formula* both(const Formula* a, const Formula* b) {
    return make({.connective = Connective::And, .left = a, .right = b});
  }
  const Formula* either(const Formula* a, const Formula* b) {
    return make({.connective = Connective::Or, .left = a, .right = b});
  }
  const Formula* until(Quantifier quantifier, const Formula* a, const Formula* b, Window window = {},
                       const PathMode* mode = nullptr);

  const Formula* since(const Formula* a, const Formula* b, Window window = {});
  const Formula* written_at(const Formula* formula, Span span);
  const PathMode* keep(PathMode mode);
  const Modal* keep(Modal modal);
  const Formula* modal(const Modal* modal, std::uint32_t node);

 private:
  const Formula* make(Formula formula);

  std::deque<Formula> formulas_;
  std::deque<PathMode> modes_;
  std::vector<std::shared_ptr<const Modal>> modals_;
  HashMap<std::pair<const Modal*, std::uint32_t>, std::uint32_t> modal_ids_;
  HashMap<std::array<std::uint32_t, 6>, std::uint32_t> ids_;
};

/// The atoms under a formula, each once.
std::vector<Expr> atoms_of(const Formula& formula);

}  // namespace quia
