#pragma once

#include <cstdint>
#include <deque>
#include <stdexcept>
#include <string>
#include <string_view>

namespace quia {

/// A range of bytes in one of the texts held by Sources. Text 0 is "nowhere".
struct Span {
  std::uint32_t source = 0;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  /// From the start of this span to the end of `last`.
  [[nodiscard]] Span to(Span last) const {
    return last.source == source && last.end >= begin ? Span{source, begin, last.end} : *this;
  }
  bool operator==(const Span&) const = default;
};

/// Where a span starts, as people count. Line 0 means that it has no place.
struct Position {
  std::string_view file;
  int line = 0;
  int column = 0;
  std::string_view line_text;
};

/// Every text that has been read. Views into it stay valid as it grows.
class Sources {
 public:
  /// Returns the span of the whole text, less any byte-order mark.
  Span add(std::string name, std::string text);
  [[nodiscard]] std::string_view text(Span span) const;
  [[nodiscard]] const std::string& name(Span span) const { return texts_[span.source].name; }
  [[nodiscard]] Position position(Span span) const;

 private:
  struct Text {
    std::string name;
    std::string bytes;
  };
  std::deque<Text> texts_{1};
};

/// Something to tell the user about their input.
struct Remark {
  Span span;
  std::string message;
  std::string hint;
};

/// Bad input: the user can mend it.
class InputError : public std::runtime_error {
 public:
  InputError(Span span, const std::string& message, std::string hint = {})
      : std::runtime_error(message), remark_{span, message, std::move(hint)} {}
  explicit InputError(const Remark& remark) : InputError(remark.span, remark.message, remark.hint) {}
  [[nodiscard]] const Remark& remark() const { return remark_; }

 private:
  Remark remark_;
};

}  // namespace quia
