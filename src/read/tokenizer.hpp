#pragma once

#include "base/budget.hpp"
#include "read/grammar.hpp"

namespace quia {

/// Text to be read, which a preprocessor may have pieced together from what the user wrote.
struct Passage {
  /// From `offset` on, the text is a copy of `origin`, or else the expansion of the macro that was used there.
  struct Piece {
    std::size_t offset;
    Span origin;
    bool copied;
  };

  Passage() = default;
  Passage(const Sources& sources, Span span, Budget* payer = nullptr)
      : text(sources.text(span)), pieces{{0, span, true}}, budget(payer) {}
  [[nodiscard]] Span origin(std::size_t begin, std::size_t end) const;

  std::string_view text;
  std::vector<Piece> pieces;
  /// What pays for its tokens, if it may be long.
  Budget* budget = nullptr;
};

struct Token {
  /// A Number is anything that starts with a digit. A Stray is a character that the language does not have.
  enum class Kind : std::uint8_t { End, Name, Quoted, Number, Symbol, Stray };

  Kind kind = Kind::End;
  std::string_view text;
  std::size_t offset = 0;
  Span span;
  /// What the grammar says of this spelling; never null.
  const Grammar::Entry* entry = nullptr;

  [[nodiscard]] bool is_name() const { return kind == Kind::Quoted || (kind == Kind::Name && !entry->reserved); }
};

/// Tokens are made on demand, so that a parser can change the grammar, or go back.
class TokenStream {
 public:
  TokenStream(const Passage& passage, const Grammar& grammar, std::size_t start = 0)
      : passage_(passage), grammar_(&grammar) {
    seek(start);
  }

  [[nodiscard]] const Token& peek() const { return token_; }
  [[nodiscard]] Token peek_second() const { return scan(token_.offset + token_.text.size()); }
  [[nodiscard]] bool at(std::string_view text) const { return token_.text == text; }
  /// Whether the present token follows the last with no space.
  [[nodiscard]] bool touches() const { return previous_.offset + previous_.text.size() == token_.offset; }
  /// The text from the present token on.
  [[nodiscard]] std::string_view rest() const { return passage_.text.substr(token_.offset); }
  [[nodiscard]] bool at_end() const { return token_.kind == Token::Kind::End; }
  /// The span of the token last taken.
  [[nodiscard]] Span previous() const { return previous_.span; }
  [[nodiscard]] std::string_view previous_text() const { return previous_.text; }
  [[nodiscard]] const Grammar& grammar() const { return *grammar_; }

  Token take();
  /// Takes this many bytes as one token, whether the present one is longer or shorter.
  Token take_bytes(std::size_t count);
  bool accept(std::string_view text);
  Token expect(std::string_view text);
  Token expect_name(std::string_view what);
  void seek(std::size_t offset) { token_ = scan(offset); }
  /// Reads the present token again, and those after it, in another language.
  void use(const Grammar& grammar);

  /// Throws InputError: the present token is not what was `expected`.
  [[noreturn]] void refuse(std::string_view expected) const;

 private:
  [[nodiscard]] Token scan(std::size_t offset) const;
  [[nodiscard]] std::size_t skip_blanks(std::size_t offset) const;
  [[nodiscard]] std::size_t name_length(std::string_view rest) const;

  const Passage& passage_;
  const Grammar* grammar_;
  Token token_;
  Token previous_;
};

constexpr std::string_view no_break_space = "\xC2\xA0";

bool is_any(std::string_view text, std::initializer_list<std::string_view> words);
constexpr bool is_letter(char byte) { return byte == '_' || ((byte | ' ') >= 'a' && (byte | ' ') <= 'z'); }
constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
/// The length of the letters, digits and underscores at the front.
std::size_t word_length(std::string_view text);

}  // namespace quia
