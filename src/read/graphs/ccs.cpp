/// CCS as the CAAL workbench writes it, and `import "file.aut"` as a process.

#include <fmt/core.h>

#include <filesystem>

#include "base/files.hpp"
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

Grammar make_grammar() {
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
        processes_.define(std::string(name.text), name.span, sum());
      } else if (!sets_.emplace(name.text, labels()).second) {
        throw InputError(name.span, fmt::format("the set `{}` is defined twice", name.text));
      }
      if (!tokens_.at_end()) tokens_.expect(";");
    }
    processes_.check_definitions();
  }

 private:
  using Changes = std::map<Channel, Channel>;

  static const Grammar& grammar() {
    static const Grammar table = make_grammar();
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

  Term sum() {
    const auto level = deeper(depth_, tokens_.peek().span);
    std::vector<Term> options;
    do {
      std::vector<Term> parts{prefixed()};
      while (tokens_.accept("|")) parts.push_back(prefixed());
      options.push_back(processes_.parallel(std::move(parts)));
    } while (tokens_.accept("+"));
    return processes_.choice(std::move(options));
  }

  Term prefixed() {
    std::vector<LabelId> actions;
    while ((at_name('a', 'z') || tokens_.at("'") || tokens_.peek().kind == Token::Kind::Quoted) && !at_import()) {
      const Use use = tokens_.accept("'") ? Use::Output : Use::Input;
      actions.push_back(use == Use::Input && tokens_.accept("tau") ? Processes::tau : Processes::event(channel(), use));
      if (!tokens_.accept("."))
        throw InputError(tokens_.previous(), "an action needs a process after it", "to stop, write `.0`");
    }
    Term term = atom();
    while (tokens_.at("\\") || tokens_.at("[")) {
      const Span start = tokens_.peek().span;
      const Changes changes = tokens_.take().text == "[" ? renamings() : restriction();
      const std::string written = on_one_line(sources_.text(start.to(tokens_.previous())));
      budget_.spend(processes_.channels().size());
      term = processes_.mapped(term, changes, written.starts_with('[') ? written : ' ' + written);
    }
    for (; !actions.empty(); actions.pop_back()) term = processes_.prefix(actions.back(), term);
    return term;
  }

  Changes restriction() {
    if (tokens_.at("{")) return labels();
    const Token name = capitalized();
    if (sets_.contains(name.text)) return sets_[name.text];
    throw InputError(name.span, fmt::format("the set `{}` is not defined", name.text),
                     "a set is defined before its use");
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
    if (!tokens_.accept("(")) {
      if (!at_name('A', 'Z')) tokens_.refuse("a process");
      const Token name = tokens_.take();
      return processes_.named(std::string(name.text), name.span);
    }
    const Term inside = sum();
    tokens_.expect(")");
    return inside;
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
    Graph relabelled;
    for (StateId state = 0; state < file.stored.graph.size(); ++state) {
      for (const Arc arc : file.stored.graph.out(state)) relabelled.add({events[arc.label], arc.state});
      relabelled.end_state();
    }
    file.stored.graph = std::move(relabelled);
    return processes_.imported(std::move(file.stored), given.stem());
  }

  Sources& sources_;
  Passage passage_;
  TokenStream tokens_;
  Processes& processes_;
  Budget& budget_;
  std::map<std::string_view, Changes> sets_;
  std::uint32_t depth_ = 0;
};

}  // namespace

std::unique_ptr<Reading> read_ccs(Sources& sources, Span file, Budget& budget) {
  const auto processes = std::make_shared<Processes>(budget);
  CcsParser(sources, file, *processes, budget).read();
  auto reading = std::make_unique<GraphReading>(sources, processes, "process");
  std::vector<Event>& events = reading->system.events;
  events.push_back({.name = "tau", .family = "tau", .silent = true});
  for (const std::string& name : processes->channels()) {
    events.insert(events.end(), {{.name = name, .family = name},
                                 {.name = "'" + name, .family = "'" + name},
                                 {.name = name, .family = "tau", .tags = {"tau"}, .silent = true}});
  }
  return reading;
}

}  // namespace quia::graphs
