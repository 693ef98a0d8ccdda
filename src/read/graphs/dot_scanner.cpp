#include "read/graphs/dot_scanner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace quia::graphs {
namespace {

/// What a byte may start. All that is not ASCII counts as a letter, but for the no-break space.
enum class Start : std::uint8_t { Symbol, Blank, Comment, Quote, Html, Sign, Digit, Letter, Doubtful };

constexpr std::array<Start, 256> dot_starts = [] {
  std::array<Start, 256> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte) {
    if (byte >= 0x80 || is_letter(static_cast<char>(byte))) table[byte] = Start::Letter;
  }
  using enum Start;
  for (const auto& [bytes, start] : {std::pair<std::string_view, Start>(" \t\n\v\f\r", Blank),
                                     {"/#", Comment},
                                     {"\"", Quote},
                                     {"<", Html},
                                     {"-.", Sign},
                                     {"0123456789", Digit},
                                     {no_break_space.substr(0, 1), Doubtful}}) {
    for (const unsigned char byte : bytes) table[byte] = start;
  }
  return table;
}();

inline Start start_at(std::string_view text, std::size_t at) {
  const Start start = at < text.size() ? dot_starts[static_cast<unsigned char>(text[at])] : Start::Symbol;
  if (start != Start::Doubtful) return start;
  return text.substr(at).starts_with(no_break_space) ? Start::Comment : Start::Letter;
}

inline std::size_t dot_name_length(std::string_view rest) {
  std::size_t length = 0;
  while (start_at(rest, length) >= Start::Digit) ++length;
  return length;
}

/// Empty if it is none.
DotScanner::Word dot_keyword(std::string_view name) {
  using Word = DotScanner::Word;
  static constexpr std::array<std::string_view, 6> keywords{"node", "edge", "graph", "digraph", "subgraph", "strict"};
  for (const std::string_view keyword : keywords) {
    if (name.size() == keyword.size() && (name.front() | ' ') == keyword.front() && Word(name) == Word(keyword))
      return Word(keyword);
  }
  return {};
}

}  // namespace

DotScanner::DotScanner(const Sources& sources, Span file, Budget& budget)
    : text_(sources.text(file)), file_(file), budget_(budget), token_(text_.substr(0, 0)) {
  advance();
}

Span DotScanner::span_of(std::string_view part) const {
  const auto begin = static_cast<std::uint32_t>(file_.begin + (part.data() - text_.data()));
  return {file_.source, begin, static_cast<std::uint32_t>(begin + part.size())};
}

Span DotScanner::place() const { return span_of(token_); }

/// Zero if there is none. A no-break space is passed over as one.
std::size_t DotScanner::comment_length(std::string_view rest) const {
  if (rest.starts_with(no_break_space)) return no_break_space.size();
  if (rest.starts_with('#') || rest.starts_with("//")) return std::min(rest.find_first_of("\r\n"), rest.size());
  if (!rest.starts_with("/*")) return 0;
  const std::size_t close = rest.find("*/", 2);
  if (close == std::string_view::npos)
    throw InputError(span_of(rest.substr(0, 2)), "this comment is never closed with `*/`");
  return close + 2;
}

std::size_t DotScanner::quoted_length(std::string_view rest) const {
  for (std::size_t at = 1; at < rest.size(); at += rest[at] == '\\' ? 2 : 1) {
    if (rest[at] == '"') return at + 1;
  }
  throw InputError(span_of(rest.substr(0, 1)), "this quote is never closed");
}

std::size_t DotScanner::html_length(std::string_view rest) const {
  for (std::size_t at = 0, open = 0; at < rest.size(); ++at) {
    if (rest[at] == '<') ++open;
    if (rest[at] == '>' && --open == 0) return at + 1;
  }
  throw InputError(span_of(rest.substr(0, 1)), "this `<` is never closed");
}

/// Zero if there is none.
std::size_t DotScanner::numeral_length(std::string_view rest) const {
  const auto past_digits = [&](std::size_t at) {
    while (at < rest.size() && is_digit(rest[at])) ++at;
    return at;
  };
  std::size_t length = past_digits(rest.starts_with('-') ? 1 : 0);
  if (rest.substr(length).starts_with('.')) length = past_digits(length + 1);
  if (std::ranges::none_of(rest.substr(0, length), is_digit)) return 0;
  // Graphviz would make two nodes of `1a`, with a warning.
  const std::size_t more = rest.substr(length).starts_with('.') ? 1 : dot_name_length(rest.substr(length));
  if (more > 0)
    throw InputError(span_of(rest.substr(0, length + more)), "this is neither a number nor a name", "put it in quotes");
  return length;
}

void DotScanner::advance() {
  std::string_view rest(token_.end(), text_.end());
  Start start = start_at(rest, 0);
  for (; start == Start::Blank || start == Start::Comment; start = start_at(rest, 0)) {
    const std::size_t gap = start == Start::Blank ? 1 : comment_length(rest);
    if (gap == 0) break;
    budget_.spend(1);
    rest.remove_prefix(gap);
  }
  const bool is_arrow = start == Start::Sign && (rest.starts_with("->") || rest.starts_with("--"));
  const std::size_t length = start == Start::Letter              ? dot_name_length(rest)
                             : start == Start::Quote             ? quoted_length(rest)
                             : start == Start::Html              ? html_length(rest)
                             : start >= Start::Sign && !is_arrow ? numeral_length(rest)
                                                                 : 0;
  token_ = rest.substr(0, length > 0 ? length : is_arrow ? 2 : 1);
  word_ = length == 0 ? Word(token_) : start == Start::Letter ? dot_keyword(token_) : Word();
  is_id_ = length > 0 && word_ == Word();
  budget_.spend(2 + length / 8);
}

void DotScanner::expect(std::string_view word) {
  if (!accept(Word(word))) refuse(fmt::format("`{}`", word));
}

/// In quotes, a backslash escapes a quote or the end of a line. Any other is left for a label to interpret.
std::string_view DotScanner::take_string() {
  const bool has_escapes = token_.starts_with('"');
  const std::string_view written = token_.substr(1, token_.size() - 2);
  advance();
  if (std::ranges::none_of(written, [](char byte) { return byte == '\\' || byte == '\r'; })) return written;
  std::string& text = rewritten_.emplace_back();
  bool is_escaped = false;
  for (std::size_t at = 0; at < written.size(); ++at) {
    if (written.substr(at).starts_with("\r\n")) continue;
    const char byte = written[at] == '\r' ? '\n' : written[at];
    if (is_escaped && (byte == '"' || byte == '\n')) text.pop_back();
    if (!is_escaped || byte != '\n') text += byte;
    is_escaped = has_escapes && byte == '\\' && !is_escaped;
  }
  return text;
}

DotScanner::Id DotScanner::expect_id(std::string_view what) {
  if (!at_id()) refuse(what, !at_end() && is_letter(token_.front()) ? "put it in quotes, since it is a keyword" : "");
  if (!at_string()) {
    const Id id{token_};
    advance();
    return id;
  }
  const bool is_html = token_.starts_with('<');
  const std::string_view first = take_string();
  if (!at("+")) return {first, is_html};
  std::string& joined = rewritten_.emplace_back(first);
  while (accept("+")) {
    if (!at_string()) refuse("text in quotes");
    joined += take_string();
  }
  return {joined};
}

void DotScanner::refuse(std::string_view expected, std::string hint) const {
  if (at_end()) {
    const std::string_view end = text_.substr(text_.find_last_not_of(" \t\r\n") + 1, 0);
    throw InputError(span_of(end), fmt::format("expected {} before the end of the text", expected));
  }
  if (static_cast<unsigned char>(token_.front()) < ' ')
    throw InputError(place(), "this is not plain text", "save the file as UTF-8");
  if (at("--")) hint = "a step has a direction: write `->`";
  throw InputError(place(), fmt::format("expected {}, but found `{}`", expected, shortened(on_one_line(token_), 40)),
                   std::move(hint));
}

}  // namespace quia::graphs
