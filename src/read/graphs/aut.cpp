/// The Aldebaran format: `des (initial, transitions, states)`, and then a line `(from, label, to)` for each transition.

#include <fmt/core.h>

#include <charconv>

#include "base/room.hpp"
#include "read/graphs/graph_reading.hpp"

namespace quia::graphs {
namespace {

bool is_blank(char byte) { return byte == ' ' || byte == '\t' || byte == '\r'; }

class AutReader {
 public:
  AutReader(const std::string& name, Sources& sources, Budget& budget)
      : name_(name), sources_(sources), budget_(budget) {}

  LabelledGraph read(std::istream& input) {
    constexpr std::size_t chunk = 1 << 16;
    std::string buffer;
    for (bool more = true; more;) {
      const std::size_t kept = buffer.size();
      if (kept + chunk > buffer.capacity()) ask_room(kept, budget_);
      buffer.resize(kept + chunk);
      more = static_cast<bool>(input.read(buffer.data() + kept, chunk));
      buffer.resize(kept + static_cast<std::size_t>(input.gcount()));
      if (!more) buffer += '\n';
      std::size_t start = 0;
      for (std::size_t end = buffer.find('\n', kept); end != std::string::npos;
           end = buffer.find('\n', start = end + 1))
        read_lines({buffer.data() + start, end - start});
      buffer.erase(0, start);
      budget_.spend(chunk / 4);
    }
    return finish();
  }

 private:
  /// Only this line is kept for a message, at its own place in an otherwise empty text.
  Span place() {
    const Span whole = sources_.add(name_, std::string(line_number_ - 1, '\n').append(line_));
    const auto at = static_cast<std::uint32_t>(line_number_ - 1 + (rest_.data() - line_.data()));
    return {whole.source, at, at};
  }

  void skip_blanks() {
    while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
  }

  void expect(char symbol) {
    skip_blanks();
    if (!rest_.starts_with(symbol))
      throw InputError(place(), fmt::format("expected `{}`", symbol), "a transition is written (0, \"label\", 1)");
    rest_.remove_prefix(1);
  }

  std::uint32_t number() {
    skip_blanks();
    std::uint32_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc() || value > INT32_MAX)
      throw InputError(place(), fmt::format("expected a number from 0 to {}", INT32_MAX));
    rest_.remove_prefix(end - rest_.data());
    return value;
  }

  void expect_end() {
    expect(')');
    skip_blanks();
    if (!rest_.empty()) throw InputError(place(), "expected the end of the line");
  }

  /// A carriage return alone ends a line too.
  void read_lines(std::string_view text) {
    for (std::size_t end = 0; !text.empty() && (end = text.find('\r')) < text.size() - 1; text.remove_prefix(end + 1))
      read_line(text.substr(0, end));
    read_line(text);
  }

  void read_line(std::string_view line) {
    if (++line_number_ == 1 && line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    rest_ = line_ = line;
    skip_blanks();
    if (rest_.empty()) return;
    if (header_.source == 0) return read_header();
    expect('(');
    const StateId from = number();
    expect(',');
    // A label may hold commas and quotes, so it reaches to the last comma.
    const std::size_t comma = std::min(rest_.rfind(','), rest_.size());
    const LabelId label = label_of(rest_.substr(0, comma));
    rest_.remove_prefix(comma);
    expect(',');
    ask_room_to_add(arcs_, budget_);
    arcs_.push_back({label, number()});
    from_.push_back(from);
    highest_ = std::max({highest_, from, arcs_.back().state});
    expect_end();
  }

  void read_header() {
    header_ = place();
    if (!rest_.starts_with("des")) throw InputError(header_, "expected `des (initial, transitions, states)`");
    rest_.remove_prefix(3);
    expect('(');
    highest_ = graph_.stored.initial = number();
    expect(',');
    declared_ = number();
    expect(',');
    number();
    expect_end();
    // Untouched pages cost nothing, so a header that lies does no harm.
    arcs_.reserve(std::min<std::size_t>(declared_, budget_.memory_limit() / 64));
    from_.reserve(arcs_.capacity());
  }

  LabelId label_of(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    if (text.starts_with('"') && (text.size() == 1 || !text.ends_with('"')))
      throw InputError(place(), "this label's quote is not closed");
    if (text.empty()) throw InputError(place(), "expected a label");
    text = unquoted(text);
    if (const auto known = labels_.find(text); known != labels_.end()) return known->second;
    ask_room_to_add(labels_, budget_);
    return labels_.emplace(texts_.emplace_back(text), labels_.size()).first->second;
  }

  /// Where the numbers are far apart, they are only names.
  void renumber() {
    HashMap<StateId, StateId> dense;
    const auto rename = [&](StateId& state) {
      budget_.spend(4);
      state = numbered(dense, state, graph_.stored.numbers, state, budget_);
    };
    rename(graph_.stored.initial);
    std::ranges::for_each(from_, rename);
    std::ranges::for_each(arcs_, rename, &Arc::state);
    highest_ = static_cast<StateId>(dense.size() - 1);
  }

  LabelledGraph finish() {
    if (header_.source == 0)
      throw InputError(sources_.add(name_, ""), "the file is empty",
                       "it starts with `des (initial, transitions, states)`");
    const std::string counts =
        fmt::format("the header declares {} transitions, but the file has {}", declared_, arcs_.size());
    if (arcs_.size() < declared_)
      throw InputError(header_, counts, "it may have been cut short; if not, correct the header");
    if (arcs_.size() > declared_) graph_.warnings.push_back({header_, counts});
    if (highest_ > 2 * arcs_.size()) renumber();
    labels_ = decltype(labels_)();
    graph_.labels.assign(std::make_move_iterator(texts_.begin()), std::make_move_iterator(texts_.end()));
    ask_room(highest_ * sizeof(StateId), budget_);
    graph_.stored.graph = Graph(highest_ + 1, std::move(arcs_), std::move(from_), budget_);
    return std::move(graph_);
  }

  const std::string& name_;
  Sources& sources_;
  Budget& budget_;
  std::size_t line_number_ = 0;
  std::string_view line_;
  std::string_view rest_;
  Span header_;
  std::size_t declared_ = 0;
  StateId highest_ = 0;
  LargeVector<Arc> arcs_;
  LargeVector<StateId> from_;
  std::deque<std::string> texts_;
  boost::unordered_flat_map<std::string_view, LabelId, std::hash<std::string_view>> labels_;
  LabelledGraph graph_;
};

}  // namespace

LabelledGraph parse_aut(std::istream& input, const std::string& name, Sources& sources, Budget& budget) {
  return AutReader(name, sources, budget).read(input);
}

}  // namespace quia::graphs
