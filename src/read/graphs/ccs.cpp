/// CCS as the CAAL workbench writes it, and `import "file.aut"` as a process.

#include <fmt/core.h>

#include <filesystem>

#include "base/files.hpp"
#include "base/room.hpp"
#include "base/text.hpp"
#include "model/processes.hpp"
#include "read/graphs/graph_reading.hpp"
#include "read/nesting.hpp"
#include "read/tokenizer.hpp"

namespace quia::graphs {
namespace {

using Term = Processes::Term;
using Channel = Processes::Channel;
using Use = Processes::Use;

Grammar make_ccs_grammar() {
  Grammar grammar;
  grammar.name_tail = "?!'-#^";
  grammar.line_comments = {"*"};
  grammar.reserve("( ) [ ] { } , . ; = + | \\ / '");
  return grammar;
}

class CcsParser {
 public:
  CcsParser(Sources& sources, Span file, Processes& processes, Budget& budget)
      : sources_(sources),
        passage_(sources, file, &budget),
        tokens_(passage_, grammar()),
        processes_(processes),
        budget_(budget) {}

  void read() {
    if (tokens_.at_end())
      throw InputError(tokens_.peek().span, "the file defines no process", "write one as in `P = a.P;`");
    while (!tokens_.at_end()) {
      const bool is_set = tokens_.accept("set");
      if (!is_set) tokens_.accept("agent");
      const Token name = capitalized();
      tokens_.expect("=");
      if (!is_set) {
        processes_.define(std::string(name.text), name.span, process());
      } else if (!sets_.emplace(name.text, NamedSet{labels()}).second) {
        throw InputError(name.span, fmt::format("the set `{}` is defined twice", name.text));
      }
      if (!tokens_.at_end()) tokens_.expect(";");
    }
    processes_.check_definitions();
  }

 private:
  using Changes = Processes::Changes;

  struct NamedSet {
    Changes changes;
    std::optional<Processes::Mapping> mapping;
  };

  static const Grammar& grammar() {
    static const Grammar table = make_ccs_grammar();
    return table;
  }

  [[nodiscard]] bool at_name(char first, char last) const {
    return tokens_.peek().kind == Token::Kind::Name && tokens_.peek().text.front() >= first &&
           tokens_.peek().text.front() <= last;
  }

  Token capitalized() {
    if (!at_name('A', 'Z')) tokens_.refuse("a name that starts in upper case");
    return tokens_.take();
  }

  /// Quotes make a label of any text, so that those of an imported graph can be named.
  Channel channel() {
    if (tokens_.at("tau")) throw InputError(tokens_.peek().span, "`tau` is no channel, so it cannot stand here");
    const bool quoted = tokens_.peek().kind == Token::Kind::Quoted;
    if (!quoted && !at_name('a', 'z')) tokens_.refuse("a label that starts in lower case");
    const std::string_view text = tokens_.take().text;
    return processes_.channel(std::string(quoted ? text.substr(1, text.size() - 2) : text));
  }

  Changes labels() {
    Changes restricted;
    tokens_.expect("{");
    for (bool more = !tokens_.at("}"); more; more = tokens_.accept(",")) restricted[channel()] = Processes::blocked;
    tokens_.expect("}");
    return restricted;
  }

  Term process() {
    sum();
    return gathered(0);
  }

  /// Takes the parts from `first` on, and composes them.
  Term gathered(std::size_t first) {
    std::vector<Term> parts(parts_.begin() + static_cast<std::ptrdiff_t>(first), parts_.end());
    parts_.resize(first);
    return processes_.parallel(std::move(parts));
  }

  /// This and the next two add what they read to the parts. A composition stays in pieces until it must be one term,
  /// or `P | (Q | (R | ...))` would be copied at each level.
  void sum() {
    const auto level = deeper(depth_, tokens_.peek().span);
    const std::size_t first = parts_.size();
    std::vector<Term> options;
    do {
      if (parts_.size() > first) options.push_back(gathered(first));
      prefixed();
      while (tokens_.accept("|")) prefixed();
    } while (tokens_.accept("+"));
    if (options.empty()) return;
    options.push_back(gathered(first));
    parts_.push_back(processes_.choice(std::move(options)));
  }

  void prefixed() {
    std::vector<LabelId> actions;
    while ((at_name('a', 'z') || tokens_.at("'") || tokens_.peek().kind == Token::Kind::Quoted) && !at_import()) {
      const Use use = tokens_.accept("'") ? Use::Output : Use::Input;
      actions.push_back(use == Use::Input && tokens_.accept("tau") ? Processes::tau : Processes::event(channel(), use));
      if (!tokens_.accept("."))
        throw InputError(tokens_.previous(), "an action needs a process after it", "to stop, write `.0`");
    }
    const std::size_t first = parts_.size();
    operand();
    const auto at_mapping = [&] { return tokens_.at("\\") || tokens_.at("["); };
    if (actions.empty() && !at_mapping()) return;
    Term term = gathered(first);
    while (at_mapping()) term = processes_.mapped(term, mapping());
    for (; !actions.empty(); actions.pop_back()) term = processes_.prefix(actions.back(), term);
    parts_.push_back(term);
  }

  void operand() {
    if (!tokens_.accept("(")) return parts_.push_back(atom());
    sum();
    tokens_.expect(")");
  }

  Processes::Mapping mapping() {
    const Token start = tokens_.take();
    const auto numbered = [&](const Changes& changes) {
      const std::string written = on_one_line(sources_.text(start.span.to(tokens_.previous())));
      return processes_.mapping(changes, start.text == "[" ? written : ' ' + written);
    };
    if (start.text == "[") return numbered(renamings());
    if (tokens_.at("{")) return numbered(labels());
    const Token name = capitalized();
    const auto set = sets_.find(name.text);
    if (set == sets_.end())
      throw InputError(name.span, fmt::format("the set `{}` is not defined", name.text),
                       "a set is defined before its use");
    auto& [changes, known] = set->second;
    if (!known) known = numbered(changes);
    return *known;
  }

  Changes renamings() {
    Changes changes;
    do {
      const Channel image = tokens_.accept("tau") ? Processes::hidden : channel();
      tokens_.expect("/");
      if (!changes.emplace(channel(), image).second)
        throw InputError(tokens_.previous(), "this label is renamed twice");
    } while (tokens_.accept(","));
    tokens_.expect("]");
    return changes;
  }

  [[nodiscard]] bool at_import() const {
    return tokens_.at("import") && tokens_.peek_second().kind == Token::Kind::Quoted;
  }

  Term atom() {
    if (tokens_.accept("0")) return Processes::nil;
    if (at_import()) return imported();
    if (tokens_.peek().kind == Token::Kind::Number)
      throw InputError(tokens_.peek().span, "delays belong to timed CCS, which is not supported");
    if (!at_name('A', 'Z')) tokens_.refuse("a process");
    const Token name = tokens_.take();
    return processes_.named(std::string(name.text), name.span);
  }

  Term imported() {
    tokens_.take();
    const Token token = tokens_.take();
    const std::filesystem::path given = token.text.substr(1, token.text.size() - 2);
    const std::string path = std::filesystem::path(sources_.name(token.span)).parent_path() / given;
    auto input = open_file(path, token.span);
    LabelledGraph file = parse_aut(*input, path, sources_, budget_);
    std::vector<LabelId> events;
    const std::string_view silent = file.silent_label();
    for (const std::string& label : file.labels) {
      const bool output = label.starts_with('\'');
      events.push_back(label == silent ? Processes::tau
                                       : Processes::event(processes_.channel(label.substr(output ? 1 : 0)),
                                                          output ? Use::Output : Use::Input));
    }
    ask_room(file.stored.graph.arc_count() * sizeof(Arc), budget_);
    Graph relabelled;
    for (StateId state = 0; state < file.stored.graph.size(); ++state) {
      for (const Arc arc : file.stored.graph.out(state)) relabelled.add({events[arc.label], arc.state});
      relabelled.end_state();
      budget_.spend(4 + relabelled.out(state).size());
    }
    file.stored.graph = std::move(relabelled);
    return processes_.imported(std::move(file.stored), given.stem());
  }

  Sources& sources_;
  Passage passage_;
  TokenStream tokens_;
  Processes& processes_;
  Budget& budget_;
  std::map<std::string_view, NamedSet> sets_;
  std::vector<Term> parts_;
  std::uint32_t depth_ = 0;
};

}  // namespace

std::unique_ptr<Reading> read_ccs(Sources& sources, Span file, Budget& budget) {
  const auto processes = std::make_shared<Processes>(budget);
  CcsParser(sources, file, *processes, budget).read();
  auto reading = std::make_unique<GraphReading>(sources, processes, "process");
  std::vector<Event>& events = reading->system.events;
  events.reserve(1 + 3 * processes->channels().size());
  events.push_back({.name = "tau", .family = "tau", .silent = true});
  for (const std::string& name : processes->channels()) {
    budget.spend(96 + name.size() / 2);
    events.insert(events.end(), {{.name = name, .family = name},
                                 {.name = "'" + name, .family = "'" + name},
                                 {.name = name, .family = "tau", .tags = {"tau"}, .silent = true}});
  }
  return reading;
}

}  // namespace quia::graphs
