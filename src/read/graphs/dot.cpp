/// Automata in DOT, as LearnLib and AALpy write them: an edge from a node named `__start...` marks the initial state.

#include <fmt/core.h>
#include <graphviz/cgraph.h>

#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <mutex>

#include "base/text.hpp"
#include "read/graphs/graph_reading.hpp"

namespace quia::graphs {
namespace {

/// The library has global state, and so its messages can only be collected globally too.
std::mutex library;
std::string complaint;

int collect(char* message) {  // NOLINT(readability-non-const-parameter): the library's type
  complaint += message;
  return 0;
}

using DotGraph = std::unique_ptr<Agraph_t, int (*)(Agraph_t*)>;

/// What the library reads. An exception must not pass through it, so at a limit the text ends early.
struct Feed {
  std::string_view rest;
  Budget& budget;
  std::exception_ptr failure;

  static int read(void* channel, char* buffer, int size) {
    Feed& feed = *static_cast<Feed*>(channel);
    try {
      feed.budget.spend(std::min<std::size_t>(size, feed.rest.size()));
    } catch (...) {
      feed.failure = std::current_exception();
      feed.rest = {};
    }
    const std::size_t count = feed.rest.copy(buffer, size);
    feed.rest.remove_prefix(count);
    return static_cast<int>(count);
  }
};

DotGraph first_graph(std::string_view text, Budget& budget) {
  static Agiodisc_t input{Feed::read, AgIoDisc.putstr, AgIoDisc.flush};
  Agdisc_t discipline = AgDefaultDisc;
  discipline.io = &input;
  complaint.clear();
  agseterrf(collect);
  agreadline(1);
  Feed feed{text, budget};
  DotGraph graph(agread(&feed, &discipline), agclose);
  // The scanner would carry into the next file what it has read ahead, or a comment or a string that is still open.
  const std::string closing = "*/ ; //\"" + std::string(std::ranges::count(text, '<'), '>') + ";\n";
  const std::string said = complaint;
  Budget unlimited;
  for (Feed end{closing, unlimited}; DotGraph(agread(&end, &discipline), agclose) || !end.rest.empty();) {
  }
  complaint = said;
  if (feed.failure) std::rethrow_exception(feed.failure);
  return graph;
}

[[noreturn]] void refuse_syntax(std::string_view text, Span file) {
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
  const std::scoped_lock lock(library);
  const DotGraph dot = first_graph(text, budget);
  if (!dot || complaint.find("Error") != std::string::npos) refuse_syntax(text, file);
  const Span start{file.source, 0, 0};
  if (agisdirected(dot.get()) == 0) throw InputError(start, "the graph is not directed", "write `digraph`");

  LabelledGraph result;
  StoredGraph& stored = result.stored;
  HashMap<Agnode_t*, StateId> states;
  for (Agnode_t* node = agfstnode(dot.get()); node != nullptr; node = agnxtnode(dot.get(), node)) {
    if (std::string_view(agnameof(node)).starts_with("__start")) continue;
    states.emplace(node, states.size());
    stored.names.emplace_back(agnameof(node));
  }
  LargeVector<Arc> arcs;
  LargeVector<StateId> from;
  HashSet<StateId> initial;
  HashMap<std::string, LabelId> labels;
  for (Agnode_t* node = agfstnode(dot.get()); node != nullptr; node = agnxtnode(dot.get(), node)) {
    for (Agedge_t* edge = agfstout(dot.get(), node); edge != nullptr; edge = agnxtout(dot.get(), edge)) {
      budget.spend(16);
      if (!states.contains(aghead(edge))) throw InputError(start, "an edge leads to the mark of the initial state");
      if (!states.contains(node)) {
        initial.insert(states[aghead(edge)]);
        continue;
      }
      const auto [label, fresh] = labels.try_emplace(label_of(edge), labels.size());
      if (fresh) result.labels.push_back(label->first);
      arcs.push_back({label->second, states[aghead(edge)]});
      from.push_back(states[node]);
    }
  }
  if (initial.size() != 1)
    throw InputError(start, fmt::format("the graph has {} initial states", initial.size()),
                     "mark one with an edge, as in `__start0 -> s0`");
  stored.initial = *initial.begin();
  stored.graph = Graph(static_cast<StateId>(states.size()), std::move(arcs), std::move(from));
  number_states(stored);
  return result;
}

}  // namespace quia::graphs
