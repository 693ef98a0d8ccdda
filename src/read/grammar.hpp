#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "base/hash_map.hpp"
#include "read/syntax.hpp"

namespace quia {

struct Operator {
  /// How a window may follow: `G[1,2]` may, `ABG 1..2` must.
  enum class Bounds : std::uint8_t { None, Brackets, Dots };
  enum class Grouping : std::uint8_t { Left, Right };

  Form form = Form::Name;
  /// Higher binds tighter. Zero means that there is no such operator.
  int power = 0;
  Quantifier quantifier = Quantifier::None;
  Bounds bounds = Bounds::None;
  Grouping grouping = Grouping::Left;
};

/// The table that makes the tokenizer and the expression parser read one language.
/// Each list of spellings is separated by spaces, and must outlive the grammar.
class Grammar {
 public:
  struct Entry {
    Operator prefix;
    Operator infix;
    /// True or False, for a spelling of either.
    Form constant = Form::Name;
    bool reserved = false;
  };

  /// Characters that a name may have after its first, besides letters, digits and the underscore.
  std::string_view name_tail;
  /// Symbols that end a name although their first character could continue it.
  std::vector<std::string_view> name_breakers;
  /// Endings that join a word if the whole is in the table, as in `until!` and `E<>`.
  std::vector<std::string_view> word_endings;
  std::vector<std::string_view> line_comments;
  std::vector<std::pair<std::string_view, std::string_view>> block_comments;
  /// Whether a run of the letters A, E, X, F and G is a stack of prefixes.
  bool stacks_prefixes = false;
  /// Whether a sign may follow a variable, as in `Tr+`.
  bool signs_follow = false;

  /// The first meaning that a spelling is given stays.
  void prefix(std::string_view spellings, Operator meaning);
  void infix(std::string_view spellings, Operator meaning);
  void constant(std::string_view spellings, Form meaning);
  /// Punctuation, and words that cannot be names.
  void reserve(std::string_view spellings);

  [[nodiscard]] const Entry* find(std::string_view spelling) const;
  /// No spelling that starts with this byte is longer.
  [[nodiscard]] std::size_t longest_from(char first) const { return longest_[static_cast<unsigned char>(first)]; }

 private:
  template <class Change>
  void update(std::string_view spellings, const Change& change);

  HashMap<std::string_view, Entry> entries_;
  std::array<std::size_t, 256> longest_{};
};

}  // namespace quia
