#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/budget.hpp"
#include "read/tokenizer.hpp"

namespace quia {

using Definitions = std::vector<std::pair<std::string, std::string>>;

/// The part of the C preprocessor that models use: #define, #undef, #if and its kin, #include and #error.
/// Unlike C's, it leaves the model language's comments alone, and an override wins over a #define.
class Preprocessor {
 public:
  Preprocessor(Sources& sources, const Grammar& grammar, const Definitions& overrides, Budget& budget);

  /// A whole file. One with no directive, and no override to apply, is returned as it is.
  Passage read(Span file);
  /// A text that may use the macros defined so far.
  Passage expand(Span text);
  /// The overrides that nothing has mentioned.
  [[nodiscard]] std::vector<std::string> unused_overrides() const;

 private:
  struct Macro {
    std::optional<std::vector<std::string>> parameters;
    std::string body;
    bool overriding = false;
    bool used = false;
    bool expanding = false;
  };
  struct Conditional {
    Span span;
    bool active;
    bool settled;  // no later branch can be taken
  };
  struct Output {
    std::string text;
    std::vector<Passage::Piece> pieces;
    void append(std::string_view bytes, Span origin, bool copied);
  };

  void process(Span file, Output& output, int depth);
  void obey(Span line, std::vector<Conditional>& open, Output& output, int depth);
  void branch(std::string_view keyword, std::string_view rest, Span line, std::vector<Conditional>& open);
  void define(std::string_view text, Span line);
  bool is_defined(std::string_view name);
  bool condition(std::string_view text, Span line);

  void substitute(std::string_view text, Span origin, Output& output);
  std::string substituted(std::string_view text, Span origin);
  void handle(std::size_t bytes, Span use);
  std::string instantiate(const Macro& macro, const std::vector<std::string_view>& arguments, Span origin);
  [[nodiscard]] bool is_directive(std::string_view rest) const;
  [[nodiscard]] bool has_hash_comments() const { return grammar_.line_comments.front() == "#"; }
  [[nodiscard]] std::size_t comment_length(std::string_view rest) const;
  Passage finish(Output output, Span origin);

  Sources& sources_;
  const Grammar& grammar_;
  Budget& budget_;
  std::map<std::string, Macro, std::less<>> macros_;
  std::uint32_t nesting_ = 0;
  /// The bytes read for the outermost use of a macro.
  std::size_t handled_ = 0;
};

}  // namespace quia
