/// Automata in DOT, as LearnLib and AALpy write them: an edge from a node named `__start...` marks the initial state.
///
/// Graphviz's parser cannot be interrupted, carries global state from one file to the next, and frees a graph slowly.
/// So it runs in a process of its own, which sends back a list of nodes and edges. An arena would not do: the library
/// takes some of its memory past its own allocator.

#include <fmt/core.h>
#include <graphviz/cgraph.h>

#include <boost/algorithm/string/replace.hpp>
#include <charconv>

#include "base/process.hpp"
#include "base/text.hpp"
#include "read/graphs/graph_reading.hpp"

namespace quia::graphs {
namespace {

/// Numbers and texts, to be taken in the order in which they were put.
struct Parcel {
  std::string bytes;
  std::size_t taken = 0;

  void put(std::uint32_t number) { bytes.append(reinterpret_cast<const char*>(&number), sizeof number); }
  void put(std::string_view text) {
    put(static_cast<std::uint32_t>(text.size()));
    bytes += text;
  }
  std::uint32_t number() {
    std::uint32_t number = 0;
    take(sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
    return number;
  }
  std::string_view text() { return take(number()); }
  std::string_view take(std::size_t count) {
    return std::string_view(bytes).substr(std::exchange(taken, taken + count), count);
  }
};

[[noreturn]] void refuse_syntax(std::string_view complaint, std::string_view text, Span file) {
  constexpr std::string_view mark = "in line ";
  const std::size_t at = complaint.find(mark);
  std::size_t line = 1;
  if (at != std::string::npos)
    std::from_chars(complaint.data() + at + mark.size(), complaint.data() + complaint.size(), line);
  std::uint32_t start = 0;
  for (; line > 1 && text.find('\n', start) != std::string_view::npos; --line)
    start = static_cast<std::uint32_t>(text.find('\n', start) + 1);
  if (complaint.find("memory exhausted") != std::string::npos)
    throw InputError({file.source, start, start}, "this is nested or chained too deeply for Graphviz",
                     "write one edge in each statement");
  throw InputError({file.source, start, start}, "this is not a graph in DOT", std::string(trimmed(complaint)));
}

/// The text that Graphviz would show. In an HTML label, a line break parts the input from the output.
std::string label_of(Agedge_t* edge) {
  std::string key = "label";
  char* value = agget(edge, key.data());
  std::string text = value != nullptr ? value : "";
  if (text.find_first_of("<\\&") == std::string::npos) return text;
  const auto replace = [&](const char* written, char meant) {
    boost::replace_all(text, written, std::string(1, meant));
  };
  if (aghtmlstr(value) != 0) {
    for (const char* line_break : {"<br />", "<br/>", "<BR/>"}) replace(line_break, '/');
  } else {
    replace("\\\\", '\\');
  }
  for (const auto& [entity, meant] : {std::pair("&lt;", '<'), {"&gt;", '>'}, {"&quot;", '"'}, {"&amp;", '&'}})
    replace(entity, meant);
  return text;
}

/// Runs in the other process. It puts the library's complaint, which is empty if there is a graph; whether that is
/// directed; the names of the nodes; and for each edge its ends and its label's number, with the text if that is new.
std::string listed_by_graphviz(std::string_view text) {
  static std::string complaint;
  // NOLINTNEXTLINE(readability-non-const-parameter): the library's type
  agseterrf([](char* message) { return complaint += message, 0; });
  const auto feed = [](void* channel, char* buffer, int size) {
    std::string_view& rest = *static_cast<std::string_view*>(channel);
    const std::size_t count = rest.copy(buffer, size);
    rest.remove_prefix(count);
    return static_cast<int>(count);
  };
  Agiodisc_t input{feed, AgIoDisc.putstr, AgIoDisc.flush};
  Agdisc_t discipline = AgDefaultDisc;
  discipline.io = &input;
  Agraph_t* graph = agread(&text, &discipline);
  Parcel parcel;
  if (graph == nullptr || complaint.find("Error") != std::string::npos) {
    parcel.put(complaint + '\n');
    return parcel.bytes;
  }
  parcel.put("");
  parcel.put(agisdirected(graph));
  parcel.put(agnnodes(graph));
  HashMap<Agnode_t*, StateId> nodes;
  for (Agnode_t* node = agfstnode(graph); node != nullptr; node = agnxtnode(graph, node)) {
    nodes.emplace(node, nodes.size());
    parcel.put(agnameof(node));
  }
  HashMap<std::string, LabelId> labels;
  for (Agnode_t* node = agfstnode(graph); node != nullptr; node = agnxtnode(graph, node)) {
    for (Agedge_t* edge = agfstout(graph, node); edge != nullptr; edge = agnxtout(graph, edge)) {
      const auto [label, fresh] = labels.try_emplace(label_of(edge), labels.size());
      for (const std::uint32_t number : {nodes[node], nodes[aghead(edge)], label->second}) parcel.put(number);
      if (fresh) parcel.put(label->first);
    }
  }
  return std::move(parcel.bytes);
}

/// `s0`, `s1`... are known by their numbers.
void number_states(StoredGraph& graph) {
  HashSet<std::uint64_t> seen;
  for (const std::string_view name : graph.names) {
    const std::string_view digits = name.substr(name.starts_with('s') || name.starts_with('q') ? 1 : 0);
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (error != std::errc() || end != digits.data() + digits.size() || !seen.insert(number).second)
      return graph.numbers.clear();
    graph.numbers.push_back(number);
  }
  graph.names.clear();
}

}  // namespace

LabelledGraph parse_dot(Sources& sources, Span file, Budget& budget) {
  const std::string_view text = sources.text(file);
  const Span start{file.source, 0, 0};
  std::optional<std::string> listed = run_apart([&] { return listed_by_graphviz(text); }, budget);
  if (!listed) throw InputError(start, "Graphviz failed as it read this file");
  Parcel parcel{std::move(*listed)};
  if (const std::string_view complaint = parcel.text(); !complaint.empty()) refuse_syntax(complaint, text, file);
  if (parcel.number() == 0) throw InputError(start, "the graph is not directed", "write `digraph`");

  LabelledGraph result;
  StoredGraph& stored = result.stored;
  std::vector<StateId> states(parcel.number(), no_state);
  stored.names.reserve(states.size());
  for (StateId& state : states) {
    budget.spend(8);
    const std::string_view name = parcel.text();
    if (name.starts_with("__start")) continue;
    state = static_cast<StateId>(stored.names.size());
    stored.names.emplace_back(name);
  }
  LargeVector<Arc> arcs;
  LargeVector<StateId> from;
  HashSet<StateId> initial;
  // A label that only marks the initial state is none of the model's.
  std::vector<std::pair<std::string_view, std::optional<LabelId>>> labels;
  while (parcel.taken < parcel.bytes.size()) {
    budget.spend(8);
    const StateId tail = states[parcel.number()];
    const StateId head = states[parcel.number()];
    const std::uint32_t number = parcel.number();
    if (number == labels.size()) labels.emplace_back(parcel.text(), std::nullopt);
    if (head == no_state) throw InputError(start, "an edge leads to the mark of the initial state");
    if (tail == no_state) {
      initial.insert(head);
      continue;
    }
    auto& [written, label] = labels[number];
    if (!label) {
      label = static_cast<LabelId>(result.labels.size());
      result.labels.emplace_back(written);
    }
    arcs.push_back({*label, head});
    from.push_back(tail);
  }
  if (initial.size() != 1)
    throw InputError(start, fmt::format("the graph has {} initial states", initial.size()),
                     "mark one with an edge, as in `__start0 -> s0`");
  stored.initial = *initial.begin();
  stored.graph = Graph(static_cast<StateId>(stored.names.size()), std::move(arcs), std::move(from), &budget);
  number_states(stored);
  return result;
}

}  // namespace quia::graphs
