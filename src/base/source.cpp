#include "base/source.hpp"

#include <algorithm>
#include <limits>

#include "base/text.hpp"

namespace quia {

Span Sources::add(std::string name, std::string text) {
  if (text.size() >= std::numeric_limits<std::uint32_t>::max()) throw InputError({}, name + " is larger than 4 GB");
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  // A carriage return alone ends a line too.
  for (std::size_t at = 0; (at = text.find('\r', at)) != std::string::npos; ++at)
    text[at] = text[at + 1] == '\n' ? '\r' : '\n';
  const Span whole{static_cast<std::uint32_t>(texts_.size()), 0, static_cast<std::uint32_t>(text.size())};
  texts_.push_back({std::move(name), std::move(text)});
  return whole;
}

std::string_view Sources::text(Span span) const {
  return std::string_view(texts_[span.source].bytes).substr(span.begin, span.end - span.begin);
}

Position Sources::position(Span span) const {
  if (span.source == 0) return {};
  const std::string_view bytes = texts_[span.source].bytes;
  const std::string_view before = bytes.substr(0, span.begin);
  const std::size_t line_start = before.rfind('\n') + 1;
  const std::string_view lead = before.substr(line_start);
  return {name(span), 1 + static_cast<int>(std::ranges::count(before, '\n')), 1 + static_cast<int>(length_of(lead)),
          bytes.substr(line_start, bytes.find_first_of("\r\n", span.begin) - line_start)};
}

}  // namespace quia
