#include "base/spelling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace quia {
namespace {

/// Damerau's distance, restricted to adjacent swaps. Letter case is free.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); };
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (same(a[i - 1], b[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
        row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string suggest_spelling(std::string_view word, const std::vector<std::string_view>& candidates) {
  constexpr std::size_t longest_word = 200;
  if (word.size() > longest_word) return {};
  std::pair<std::size_t, std::string_view> best{std::min<std::size_t>((word.size() + 1) / 3, 3) + 1, {}};
  for (const std::string_view candidate : candidates) {
    const auto [shorter, longer] = std::minmax({word.size(), candidate.size()});
    if (longer - shorter > best.first || candidate == word) continue;
    best = std::min(best, {edit_distance(word, candidate), candidate});
  }
  return best.second.empty() ? "" : fmt::format("did you mean `{}`?", best.second);
}

}  // namespace quia
