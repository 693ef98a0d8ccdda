/// Boost's tokenizer knows neither doubled quotes nor where a cell lies in its file, so the cells are cut here.

#include "read/requirement_sheets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/text.hpp"
#include "read/sentences.hpp"

namespace quia {
namespace {

constexpr std::string_view name_headings = " id name identifier key label requirementid reqid requirementname ";
constexpr std::string_view text_headings =
    " requirement requirements requirementtext sentence sentences property properties formula formulas query ";
constexpr const char* header_hint = "put a row above that calls the columns `name` and `requirement`";

struct Cell {
  /// Without the quotes around it.
  std::string_view text;
  bool is_quoted = false;
};
/// Its last cell is not empty.
using Row = std::vector<Cell>;

/// Takes a cell from the text, up to its separator. One with more after its closing quote is taken as it stands.
Cell take_cell(std::string_view& rest, char separator) {
  const std::string ends{separator, '\n'};
  const std::size_t open = rest.find_first_not_of(' ');
  if (open != std::string_view::npos && rest[open] == '"') {
    std::size_t close = rest.find('"', open + 1);
    while (close != std::string_view::npos && rest.substr(close).starts_with("\"\"")) close = rest.find('"', close + 2);
    const std::size_t end = std::min(rest.find_first_of(ends, close), rest.size());
    if (close != std::string_view::npos && trimmed(rest.substr(close, end - close)) == "\"") {
      const Cell cell{without_blanks(rest.substr(open + 1, close - open - 1)), true};
      rest.remove_prefix(end);
      return cell;
    }
  }
  const std::string_view text = rest.substr(0, rest.find_first_of(ends));
  rest.remove_prefix(text.size());
  return {without_blanks(text)};
}

std::vector<Row> rows_of(std::string_view rest, char separator) {
  std::vector<Row> rows;
  for (Row row; !rest.empty();) {
    row.push_back(take_cell(rest, separator));
    const bool goes_on = rest.starts_with(separator) && rest.size() > 1;
    rest.remove_prefix(rest.empty() ? 0 : 1);
    if (goes_on) continue;
    while (!row.empty() && row.back().text.empty()) row.pop_back();
    if (!row.empty()) rows.push_back(std::exchange(row, {}));
  }
  return rows;
}

std::vector<std::size_t> columns_called(std::string_view headings, const Row& row) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < row.size(); ++column) {
    std::string key;
    for (const unsigned char byte : row[column].text) {
      if (std::isalnum(byte) != 0) key += static_cast<char>(std::tolower(byte));
    }
    if (headings.find(' ' + key + ' ') != std::string_view::npos) columns.push_back(column);
  }
  return columns;
}

/// A title such as "Requirements" looks like a header too, but less so than a row with more cells.
int likeness_to_header(const Row& row) {
  if (columns_called(text_headings, row).empty()) return 0;
  return !columns_called(name_headings, row).empty() ? 3 : row.size() > 1 ? 2 : 1;
}

class Sheet {
 public:
  Sheet(Sources& sources, Span file) : sources_(sources), file_(file), unquoted_(sources.text(file)) {}

  std::vector<ListedRequirement> read() {
    std::string_view text = sources_.text(file_);
    std::string_view separators = "\t;,";
    // Excel's way to name the separator.
    if (text.starts_with("sep=") && text.size() > 4)
      std::tie(separators, text) = std::pair(text.substr(4, 1), text.substr(5));
    std::vector<std::vector<Row>> cuts;
    std::span<const Row> headed;
    std::pair<int, std::size_t> best{0, SIZE_MAX};
    for (const char separator : separators) cuts.push_back(rows_of(text, separator));
    for (const std::vector<Row>& rows : cuts) {
      const auto header = std::ranges::max_element(rows, {}, likeness_to_header);
      if (header == rows.end()) return {};
      // Of two that are alike, the better has no separator left in its first cell.
      const std::pair likeness(likeness_to_header(*header), header->front().text.size());
      if (likeness.first > best.first || (likeness.first == best.first && best.first > 0 && likeness < best))
        std::tie(best, headed) = std::pair(likeness, std::span(header, rows.end()));
    }
    if (best.first > 1 || (best.first == 1 && !has_names(cuts))) {
      read_under_header(headed);
    } else {
      read_without_header(cuts);
    }
    if (!moved_.empty()) {
      const Span copy = sources_.add(sources_.name(file_), unquoted_);
      for (const std::size_t index : moved_) listed_[index].text.source = copy.source;
    }
    return listed_;
  }

 private:
  [[nodiscard]] Span span(const Cell& cell) const { return span_of(cell.text, sources_, file_); }

  /// Doubled quotes are undone in a copy of the file, in which every cell keeps its place.
  std::string undoubled(const Cell& cell) {
    std::string text;
    for (std::size_t at = 0; at < cell.text.size(); at += cell.is_quoted && cell.text[at] == '"' ? 2 : 1)
      text += cell.text[at];
    unquoted_.replace(span(cell).begin - file_.begin, cell.text.size(),
                      text + std::string(cell.text.size() - text.size(), ' '));
    return text;
  }

  void add(const Cell* name, const Cell& cell) {
    if (!cell.is_quoted && cell.text.starts_with('"') && std::ranges::count(cell.text, '"') % 2 == 1)
      throw InputError(span(cell), "this quote is never closed");
    Span text = span(cell);
    if (const std::size_t size = undoubled(cell).size(); size < cell.text.size()) {
      text = {0, text.begin - file_.begin, text.begin - file_.begin + static_cast<std::uint32_t>(size)};
      moved_.push_back(listed_.size());
    }
    listed_.push_back({name == nullptr ? "" : on_one_line(undoubled(*name)), text});
  }

  void read_under_header(std::span<const Row> rows) {
    const Row& header = rows.front();
    const std::vector<std::size_t> names = columns_called(name_headings, header);
    const std::vector<std::size_t> texts = columns_called(text_headings, header);
    if (texts.size() > 1)
      throw InputError(
          span(header[texts[1]]),
          fmt::format("both `{}` and `{}` could hold the requirements", header[texts[0]].text, header[texts[1]].text),
          "give another heading to the column that is not to be checked");
    for (const Row& row : rows.subspan(1)) {
      const auto filled = [&](std::size_t at) { return at < row.size() && !row[at].text.empty() ? &row[at] : nullptr; };
      const Cell* name = names.empty() ? nullptr : filled(names.front());
      if (row.size() > header.size())
        throw InputError(span(row.back()), "this row has more cells than the header",
                         "put quotes around a cell that has the separator in it, or give this column a heading");
      if (const Cell* text = filled(texts.front())) {
        add(name, *text);
      } else if (name != nullptr) {
        throw InputError(span(*name), fmt::format("this row has nothing under `{}`", header[texts.front()].text),
                         "fill it in, or clear its name to leave it out");
      }
    }
  }

  /// A sheet of one column may be saved with no quotes, so the comma after a scope must not end a name.
  [[nodiscard]] bool starts_with_name(const Row& row) const {
    if (row.size() < 2) return false;
    if (row[0].is_quoted || row[1].is_quoted || row[0].text.empty()) return true;
    std::optional<Remark> complaint;
    return can_be_name(row[0].text) && !parse_sentence(sources_, span(row[0]).to(span(row.back())), complaint) &&
           (!complaint || complaint->span.begin <= span(row[1]).begin);
  }

  [[nodiscard]] bool has_names(const std::vector<std::vector<Row>>& cuts) const {
    return std::ranges::any_of(cuts, [&](const std::vector<Row>& rows) { return starts_with_name(rows.back()); });
  }

  void read_without_header(const std::vector<std::vector<Row>>& cuts) {
    const auto named = [&](const std::vector<Row>& rows) {
      return std::ranges::count_if(rows, [&](const Row& row) { return starts_with_name(row); });
    };
    const std::vector<Row>& rows = *std::ranges::max_element(cuts, {}, named);
    const std::size_t width = named(rows) > 0 ? 2 : 1;
    for (const Row& row : rows) {
      if (row.size() > width)
        throw InputError(span(row[width]), "there is no header to tell which column holds the requirements",
                         header_hint);
      if (width == 2 && !starts_with_name(row))
        throw InputError(span(row[0]), "other rows have a name and a requirement, but this one does not", header_hint);
      add(width == 2 ? row.data() : nullptr, row.back());
    }
  }

  Sources& sources_;
  Span file_;
  std::string unquoted_;
  std::vector<ListedRequirement> listed_;
  /// Those whose text is in the copy.
  std::vector<std::size_t> moved_;
};

}  // namespace

std::string_view without_blanks(std::string_view text) {
  constexpr std::string_view hard_space = "\xC2\xA0";
  text = trimmed(text);
  while (text.starts_with(hard_space)) text = trimmed(text.substr(hard_space.size()));
  while (text.ends_with(hard_space)) text = trimmed(text.substr(0, text.size() - hard_space.size()));
  return text;
}

bool can_be_name(std::string_view text) {
  const bool has_blank = text.find_first_of(" \t") != std::string_view::npos;
  return !text.empty() && text.find_first_of(has_blank ? "(?[{\"<>=|!" : "(?[{\"") == std::string_view::npos;
}

Span span_of(std::string_view part, const Sources& sources, Span whole) {
  const auto begin = static_cast<std::uint32_t>(whole.begin + (part.data() - sources.text(whole).data()));
  return {whole.source, begin, begin + static_cast<std::uint32_t>(part.size())};
}

std::vector<ListedRequirement> split_requirement_sheet(Sources& sources, Span file) {
  return Sheet(sources, file).read();
}

}  // namespace quia
