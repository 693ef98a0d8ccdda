#pragma once

#include <deque>
#include <string>

#include "read/tokenizer.hpp"

namespace quia::graphs {

/// The tokens of DOT. It shares no rule for names, numbers or quotes with the languages of the common tokenizer.
/// Its calls throw InputError.
class DotScanner {
 public:
  /// An identifier, without its quotes. The text lives as long as the scanner.
  struct Id {
    std::string_view text;
    bool is_html = false;
  };

  /// A symbol, or a keyword in any case. It has at most eight bytes, so one comparison of numbers tells it.
  struct Word {
    std::uint64_t code = 0;

    Word() = default;
    constexpr explicit Word(std::string_view text) {
      for (const char byte : text) code = code << 8 | static_cast<unsigned char>(is_letter(byte) ? byte | ' ' : byte);
    }
    consteval Word(const char* text) : Word(std::string_view(text)) {}  // NOLINT(google-explicit-constructor)
    bool operator==(const Word&) const = default;
  };

  DotScanner(const Sources& sources, Span file, Budget& budget);

  /// The span of the present token.
  [[nodiscard]] Span place() const;
  [[nodiscard]] bool at_end() const { return token_.empty(); }
  [[nodiscard]] bool at_id() const { return is_id_; }
  [[nodiscard]] bool at(Word word) const { return word_ == word; }

  bool accept(Word word) {
    if (!at(word)) return false;
    advance();
    return true;
  }
  void expect(std::string_view word);
  Id expect_id(std::string_view what);
  [[noreturn]] void refuse(std::string_view expected, std::string hint = {}) const;

 private:
  void advance();
  [[nodiscard]] std::size_t comment_length(std::string_view rest) const;
  [[nodiscard]] std::size_t quoted_length(std::string_view rest) const;
  [[nodiscard]] std::size_t html_length(std::string_view rest) const;
  [[nodiscard]] std::size_t numeral_length(std::string_view rest) const;
  [[nodiscard]] Span span_of(std::string_view part) const;
  [[nodiscard]] bool at_string() const { return token_.starts_with('"') || token_.starts_with('<'); }
  std::string_view take_string();

  std::string_view text_;
  Span file_;
  Budget& budget_;
  std::string_view token_;
  bool is_id_ = false;
  /// Empty if the token is an identifier.
  Word word_;
  /// The identifiers that are not spelt in the file as they are meant.
  std::deque<std::string> rewritten_;
};

}  // namespace quia::graphs
