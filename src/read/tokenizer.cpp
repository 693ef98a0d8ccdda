#include "read/tokenizer.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace quia {
namespace {

constexpr Grammar::Entry no_entry;

bool starts_with_any(std::string_view text, const std::vector<std::string_view>& starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

}  // namespace

bool is_any(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, text) > 0;
}

std::size_t word_length(std::string_view text) {
  return std::ranges::find_if(text, [](char byte) { return !is_letter(byte) && !is_digit(byte); }) - text.begin();
}

Span Passage::origin(std::size_t begin, std::size_t end) const {
  const auto locate = [&](std::size_t offset, std::size_t length) {
    const Piece& piece = *(std::ranges::upper_bound(pieces, offset, {}, &Piece::offset) - 1);
    const auto start = static_cast<std::uint32_t>(piece.origin.begin + offset - piece.offset);
    return piece.copied ? Span{piece.origin.source, start, start + static_cast<std::uint32_t>(length)} : piece.origin;
  };
  return begin == end || pieces.size() == 1 ? locate(begin, end - begin) : locate(begin, 1).to(locate(end - 1, 1));
}

std::size_t TokenStream::skip_blanks(std::size_t offset) const {
  const std::string_view text = passage_.text;
  for (;;) {
    while (offset < text.size() && (text[offset] == ' ' || (text[offset] >= '\t' && text[offset] <= '\r'))) ++offset;
    const std::string_view rest = text.substr(offset);
    if (rest.empty() || is_letter(rest.front())) return offset;
    const auto block = std::ranges::find_if(grammar_->block_comments,
                                            [&](const auto& marks) { return rest.starts_with(marks.first); });
    if (block != grammar_->block_comments.end()) {
      const std::size_t close = rest.find(block->second, block->first.size());
      if (close == std::string_view::npos) {
        throw InputError(passage_.origin(offset, offset + block->first.size()),
                         fmt::format("this comment is never closed with `{}`", block->second));
      }
      offset += close + block->second.size();
    } else if (starts_with_any(rest, grammar_->line_comments) && !starts_with_any(rest, grammar_->name_breakers)) {
      offset += std::min(rest.find_first_of("\r\n"), rest.size());
    } else if (rest.starts_with(no_break_space)) {
      offset += no_break_space.size();
    } else {
      return offset;
    }
  }
}

std::size_t TokenStream::name_length(std::string_view rest) const {
  std::size_t length = word_length(rest);
  while (length < rest.size() && grammar_->name_tail.find(rest[length]) != std::string_view::npos &&
         !starts_with_any(rest.substr(length), grammar_->name_breakers)) {
    length += 1 + word_length(rest.substr(length + 1));
  }
  for (const std::string_view ending : grammar_->word_endings) {
    const std::size_t joined = length + ending.size();
    if (rest.substr(length).starts_with(ending) && grammar_->find(rest.substr(0, joined)) != nullptr) return joined;
  }
  return length;
}

Token TokenStream::scan(std::size_t offset) const {
  offset = skip_blanks(offset);
  const std::string_view rest = passage_.text.substr(offset);
  const auto token = [&](Token::Kind kind, std::size_t length, const Grammar::Entry* entry = nullptr) {
    return Token{kind, rest.substr(0, length), offset, passage_.origin(offset, offset + length),
                 entry != nullptr ? entry : &no_entry};
  };
  if (rest.empty()) return token(Token::Kind::End, 0);
  if (is_digit(rest.front())) return token(Token::Kind::Number, word_length(rest));
  if (is_letter(rest.front())) {
    const std::size_t length = name_length(rest);
    return token(Token::Kind::Name, length, grammar_->find(rest.substr(0, length)));
  }
  if (const std::size_t close = rest.front() == '"' ? rest.find_first_of("\"\n", 1) : 0;
      close != 0 && close < rest.size() && rest[close] == '"') {
    return token(Token::Kind::Quoted, close + 1);
  }
  for (std::size_t length = std::min(rest.size(), grammar_->longest_from(rest.front())); length > 0; --length) {
    if (const auto* entry = grammar_->find(rest.substr(0, length))) return token(Token::Kind::Symbol, length, entry);
  }
  std::size_t length = 1;
  while (length < rest.size() && (rest[length] & 0xC0) == 0x80) ++length;
  return token(Token::Kind::Stray, length);
}

Token TokenStream::take() {
  if (passage_.budget != nullptr) passage_.budget->spend(8);
  previous_ = token_;
  seek(token_.offset + token_.text.size());
  return previous_;
}

Token TokenStream::take_bytes(std::size_t count) {
  token_.text = rest().substr(0, count);
  token_.span = passage_.origin(token_.offset, token_.offset + count);
  token_.entry = grammar_->find(token_.text);
  return take();
}

bool TokenStream::accept(std::string_view text) {
  if (!at(text)) return false;
  take();
  return true;
}

Token TokenStream::expect(std::string_view text) {
  if (!at(text)) refuse(fmt::format("`{}`", text));
  return take();
}

Token TokenStream::expect_name(std::string_view what) {
  if (!token_.is_name()) refuse(what);
  return take();
}

void TokenStream::use(const Grammar& grammar) {
  grammar_ = &grammar;
  seek(token_.offset);
}

void TokenStream::refuse(std::string_view expected) const {
  if (token_.kind == Token::Kind::Stray && static_cast<unsigned char>(token_.text.front()) < ' ') {
    throw InputError(token_.span, "this is not plain text", "save the file as UTF-8");
  }
  const std::string found = at_end() ? "the end of the text" : fmt::format("`{}`", token_.text);
  const std::size_t gap = previous_.offset + previous_.text.size();
  const bool on_later_line =
      gap <= token_.offset && passage_.text.substr(gap, token_.offset - gap).find('\n') != std::string_view::npos;
  // What is missing at the end of a line is pointed out there, and not at the start of the next.
  if (previous_.span.source != 0 && (at_end() || (on_later_line && expected == "`;`"))) {
    throw InputError({previous_.span.source, previous_.span.end, previous_.span.end},
                     fmt::format("expected {} before {}", expected, found));
  }
  std::string hint;
  if (token_.kind == Token::Kind::Name && token_.entry->reserved && expected.find("name") != std::string_view::npos) {
    hint = fmt::format("{} is a reserved word, and cannot be a name", found);
  }
  const std::array<std::array<std::string_view, 3>, 8> slips{{{"", "and", "&"},
                                                              {"", "or", "|"},
                                                              {"&", "&", "&"},
                                                              {"|", "|", "|"},
                                                              {"=", "=", "="},
                                                              {"=", ">", "->"},
                                                              {"", "~", "!"},
                                                              {"", "%", "mod"}}};
  for (const auto& [before, slip, meant] : slips) {
    const bool fits =
        before.empty() ? grammar().find(slip) == nullptr && grammar().find(meant) != nullptr : previous_.text == before;
    if (at(slip) && fits) hint = fmt::format("this language writes `{}{}` as `{}`", before, slip, meant);
  }
  if (at("=") && expected == "`:=`") hint = "`:=` assigns, and `=` compares";
  throw InputError(token_.span, fmt::format("expected {}, but found {}", expected, found), hint);
}

}  // namespace quia
