/// Automata in DOT, as LearnLib and AALpy write them: an edge from a node named `__start...` marks the initial state.
///
/// The whole language is read, with the meaning that Graphviz gives it. Its own parser, libcgraph, takes several times
/// as long, cannot be interrupted, and keeps global state.

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <charconv>

#include "base/room.hpp"
#include "base/sequences.hpp"
#include "read/graphs/dot_scanner.hpp"
#include "read/graphs/graph_reading.hpp"
#include "read/nesting.hpp"

namespace quia::graphs {
namespace {

/// The text that Graphviz would show. In an HTML label, a line break parts the input from the output.
std::string shown_text(DotScanner::Id label) {
  std::string text(label.text);
  if (text.find_first_of("<\\&") == std::string::npos) return text;
  const auto replace = [&](const char* written, char meant) {
    boost::replace_all(text, written, std::string(1, meant));
  };
  if (label.is_html) {
    for (const char* line_break : {"<br />", "<br/>", "<BR/>"}) replace(line_break, '/');
  } else {
    replace("\\\\", '\\');
  }
  for (const auto& [entity, meant] : {std::pair("&lt;", '<'), {"&gt;", '>'}, {"&quot;", '"'}, {"&amp;", '&'}})
    replace(entity, meant);
  return text;
}

/// `s0`, `s1`... are known by their numbers.
bool number_states(std::span<const std::string_view> names, StoredGraph& graph, Budget& budget) {
  HashSet<std::uint64_t> seen;
  ask_room(names.size() * 24, budget);
  seen.reserve(names.size());
  for (const std::string_view name : names) {
    budget.spend(4);
    const std::string_view digits = name.substr(name.starts_with('s') || name.starts_with('q') ? 1 : 0);
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (error != std::errc() || end != digits.data() + digits.size() || !seen.insert(number).second) {
      graph.numbers.clear();
      return false;
    }
    graph.numbers.push_back(number);
  }
  return true;
}

class DotReader {
 public:
  DotReader(const Sources& sources, Span file, Budget& budget) : in_(sources, file, budget), budget_(budget) {}

  LabelledGraph read() {
    const Span start = in_.place();
    is_strict_ = in_.accept("strict");
    if (in_.at("graph")) throw InputError(in_.place(), "the graph is not directed", "write `digraph`");
    in_.expect("digraph");
    if (in_.at_id()) in_.expect_id("a name");
    read_body(subgraphs_.emplace_back(), number_of_label({}));
    in_.accept(";");
    if (!in_.at_end())
      in_.refuse("the end of the file", "a file holds one graph; is there a `}` too many before this?");
    if (initial_ == no_state)
      throw InputError(start, "the graph has no initial state", "mark one with an edge, as in `__start0 -> s0`");
    return finish();
  }

 private:
  using Id = DotScanner::Id;
  using Stretch = std::pair<std::size_t, std::size_t>;
  template <class Value>
  using ByText = boost::unordered_flat_map<std::string_view, Value, std::hash<std::string_view>>;

  /// One with a name can be opened again, and then goes on where it was closed.
  struct Subgraph {
    /// Its members are these, and those in the stretches of `mentions_`.
    std::vector<StateId> listed;
    std::vector<Stretch> stretches;
    std::optional<LabelId> default_label;
  };
  /// What stands beside an arrow: a subgraph, or else a stretch of `mentions_`.
  struct End {
    Subgraph* subgraph = nullptr;
    Stretch mentioned;
  };
  /// Those that matter to an edge.
  struct Attributes {
    std::optional<LabelId> label;
    std::optional<std::string_view> key;
  };

  void read_body(Subgraph& own, LabelId inherited_label) {
    const auto level = deeper(depth_, in_.place());
    in_.expect("{");
    while (!in_.accept("}")) {
      if (in_.at_end()) in_.refuse("`}`");
      const bool for_edges = in_.accept("edge");
      if (for_edges || in_.accept("node") || in_.accept("graph")) {
        if (!in_.at("[")) in_.refuse("`[`", "put `node`, `edge` or `graph` in quotes, where it is a state's name");
        if (const std::optional<LabelId> label = read_attributes(for_edges).label) own.default_label = label;
      } else {
        read_statement(own, own.default_label.value_or(inherited_label));
      }
      in_.accept(";");
      // Nothing can ask for the members of the whole graph.
      if (depth_ == 1 && named_.empty()) mentions_.clear();
    }
  }

  void read_statement(const Subgraph& around, LabelId default_label) {
    const Span place = in_.place();
    std::optional<Id> first;
    if (in_.at_id()) first = in_.expect_id("a state");
    if (first && in_.accept("=")) return static_cast<void>(in_.expect_id("a value"));
    const std::size_t start = ends_.size();
    do {
      const End end = read_end(around, default_label, std::exchange(first, std::nullopt));
      ask_room_to_add(ends_, budget_);
      ends_.push_back(end);
    } while (in_.accept("->"));
    const Attributes attributes = read_attributes(ends_.size() > start + 1);
    for (std::size_t index = start + 1; index < ends_.size(); ++index) {
      const std::span<const StateId> tails = members_of(ends_[index - 1]);
      const std::span<const StateId> heads = members_of(ends_[index]);
      if (arcs_.size() + tails.size() * heads.size() > INT32_MAX)
        throw InputError(place, fmt::format("this brings the graph to more than {} edges", INT32_MAX));
      for (const StateId tail : tails) {
        for (const StateId head : heads) add_edge(tail, head, attributes, default_label, place);
      }
    }
    ends_.resize(start);
  }

  /// Its first name may have been taken already.
  End read_end(const Subgraph& around, LabelId default_label, std::optional<Id> first) {
    const std::size_t start = mentions_.size();
    if (!first && (in_.accept("subgraph") || in_.at("{"))) {
      Subgraph& own = in_.at_id() ? named(around, in_.expect_id("a name").text) : subgraphs_.emplace_back();
      read_body(own, default_label);
      if (mentions_.size() > start) own.stretches.emplace_back(start, mentions_.size());
      return {&own};
    }
    do {
      ask_room_to_add(mentions_, budget_);
      mentions_.push_back(state_named((first ? *std::exchange(first, std::nullopt) : in_.expect_id("a state")).text));
      for (int part = 0; part < 2 && in_.accept(":"); ++part) in_.expect_id("a port");
    } while (in_.accept(","));
    return {.mentioned = {start, mentions_.size()}};
  }

  Attributes read_attributes(bool of_edges) {
    constexpr const char* quote_it = "put a value in quotes, unless it is one word or number";
    Attributes attributes;
    while (in_.accept("[")) {
      while (!in_.accept("]")) {
        if (!in_.at_id()) in_.refuse("an attribute or `]`", quote_it);
        const std::string_view name = in_.expect_id("an attribute").text;
        if (!in_.accept("=")) in_.refuse("`=`", quote_it);
        const Id value = in_.expect_id("a value");
        if (of_edges && name == "label") attributes.label = number_of_label(value);
        if (of_edges && name == "key") attributes.key = value.text;
        if (!in_.accept(",")) in_.accept(";");
      }
    }
    return attributes;
  }

  Subgraph& named(const Subgraph& around, std::string_view name) {
    ask_room_to_add(named_, {&around, name}, budget_);
    Subgraph*& known = named_[{&around, name}];
    if (known == nullptr) known = &subgraphs_.emplace_back();
    return *known;
  }

  /// A mark is no_state.
  StateId state_named(std::string_view name) {
    if (name.starts_with("__start")) return no_state;
    return numbered(states_, name, names_, name, budget_);
  }

  LabelId number_of_label(Id label) {
    return numbered(label.is_html ? html_labels_ : plain_labels_, label.text, written_labels_, label, budget_);
  }

  std::span<const StateId> members_of(const End& end) {
    const auto states_in = [&](Stretch stretch) {
      return std::span(mentions_).subspan(stretch.first, stretch.second - stretch.first);
    };
    if (end.subgraph == nullptr) return states_in(end.mentioned);
    std::vector<StateId>& members = end.subgraph->listed;
    if (end.subgraph->stretches.empty()) return members;
    for (const Stretch& stretch : std::exchange(end.subgraph->stretches, {}))
      std::ranges::copy(states_in(stretch), std::back_inserter(members));
    budget_.spend(4 * members.size());
    sort_unique(members);
    members.shrink_to_fit();
    return members;
  }

  /// An edge that has a key, or any in a strict graph, is made once. To state it again can only change its label.
  void add_edge(StateId tail, StateId head, const Attributes& attributes, LabelId default_label, Span place) {
    budget_.spend(2);
    if (head == no_state) throw InputError(place, "this edge leads to the mark of the initial state");
    if (tail == no_state) {
      if (initial_ != no_state && initial_ != head)
        throw InputError(place, "this marks a second initial state", "a graph has only one");
      initial_ = head;
      return;
    }
    if (is_strict_ || attributes.key) {
      const std::tuple<StateId, StateId, std::string_view> key{tail, head, is_strict_ ? "" : *attributes.key};
      ask_room_to_add(unique_arcs_, key, budget_);
      const auto [known, fresh] = unique_arcs_.try_emplace(key, arcs_.size(), attributes.key);
      const auto& [index, first_key] = known->second;
      if (attributes.key && attributes.key != first_key)
        throw InputError(place, "this key makes a second edge between two states of a strict graph", "remove `strict`");
      if (!fresh && attributes.label) arcs_[index].label = *attributes.label;
      if (!fresh) return;
    }
    ask_room_to_add(arcs_, budget_);
    arcs_.push_back({attributes.label.value_or(default_label), head});
    from_.push_back(tail);
  }

  /// The model's labels are those that its steps show.
  LabelledGraph finish() {
    states_ = decltype(states_)();
    LabelledGraph graph;
    HashMap<std::string, LabelId> shown;
    std::vector<std::optional<LabelId>> meant(written_labels_.size());
    for (Arc& arc : arcs_) {
      budget_.spend(1);
      std::optional<LabelId>& label = meant[arc.label];
      if (!label) {
        budget_.spend(16 + written_labels_[arc.label].text.size());
        const std::string text = shown_text(written_labels_[arc.label]);
        label = numbered(shown, text, graph.labels, text, budget_);
      }
      arc.label = *label;
    }
    StoredGraph& stored = graph.stored;
    stored.initial = initial_;
    stored.graph = Graph(static_cast<StateId>(names_.size()), std::move(arcs_), std::move(from_), budget_);
    if (!number_states(names_, stored, budget_)) {
      ask_room(names_.size() * sizeof(std::string), budget_);
      stored.names.assign(names_.begin(), names_.end());
    }
    return graph;
  }

  DotScanner in_;
  Budget& budget_;
  bool is_strict_ = false;
  std::uint32_t depth_ = 0;

  std::deque<Subgraph> subgraphs_;
  HashMap<std::pair<const Subgraph*, std::string_view>, Subgraph*> named_;
  /// The states, in the order in which the text names them. So a subgraph's members cost nothing until it is an end.
  std::vector<StateId> mentions_;
  /// Those of all the statements that are open.
  std::vector<End> ends_;

  ByText<StateId> states_;
  std::vector<std::string_view> names_;
  ByText<LabelId> plain_labels_;
  ByText<LabelId> html_labels_;
  std::vector<Id> written_labels_;
  /// With the place in `arcs_`, and the key.
  HashMap<std::tuple<StateId, StateId, std::string_view>, std::pair<std::size_t, std::optional<std::string_view>>>
      unique_arcs_;
  StateId initial_ = no_state;
  LargeVector<Arc> arcs_;
  LargeVector<StateId> from_;
};

}  // namespace

LabelledGraph parse_dot(Sources& sources, Span file, Budget& budget) { return DotReader(sources, file, budget).read(); }

}  // namespace quia::graphs
