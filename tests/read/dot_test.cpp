#include <fmt/core.h>

#include <set>
#include <sstream>

#include "base/process.hpp"
#include "read/graphs/graph_reading.hpp"
#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

std::string answers(const std::string& text, const std::vector<std::string>& properties) {
  return letters(Model::from_text("m.dot", text).check({.texts = properties}));
}

TEST(Dot, AsLearningToolsWriteIt) {
  const std::string text =
      "digraph g {\n__start0 [shape=none];\ns4 -> s2 [label=\"in/out\"];\ns2 -> s4 [label=<a<br />b &amp; "
      "c>];\n__start0 -> s4;\n}";
  EXPECT_EQ(answers(text, {"<in/out>id = 2", "<true.\"a/b & c\">id = 4"}), "TT");
  EXPECT_EQ(answers("digraph { __start -> idle; idle -> busy [label=go] };", {"<go>id = busy"}), "T");
  EXPECT_EQ(answers("digraph { __start -> a; a\u00A0->\u00A0b [label=go] }", {"<go>id = b"}), "T");
}

TEST(Dot, ALabelIsTheSameWithAnyEndOfLine) {
  const auto converted = [](const std::string& end) {
    const std::string text = fmt::format("digraph {{ // x{0}__start -> a; a -> b [label=\"x{0}y\\{0}z\"] }}", end);
    return Model::from_text("m.dot", text).convert({.format = "aut"});
  };
  EXPECT_THAT(converted("\n"), HasSubstr("yz"));
  EXPECT_EQ(converted("\r\n"), converted("\n"));
  EXPECT_EQ(converted("\r"), converted("\n"));
  EXPECT_EQ(Model::from_text("m.aut", converted("\n")).states().reachable, "2");
}

TEST(Dot, SaysWhereItIsWrong) {
  for (const auto& [text, error] : std::vector<std::array<std::string, 2>>{
           {"digraph {\na -> b\nb -> -> c\n}", "3:6: expected a state, but found `->`"},
           {"digraph { a -> b }", "1:1: the graph has no initial state"},
           {"digraph { __start0 -> a\n__start1 -> b }", "2:1: this marks a second initial state"},
           {"digraph {\na -> __start }", "2:1: this edge leads to the mark"},
           {"strict digraph { a -> b [key=1]\na -> b [key=2] }", "2:1: this key makes a second edge"},
           {"graph { a -- b }", "1:1: the graph is not directed"},
           {"digraph { a -- b }", "write `->`"},
           {"digraph { a -> 1b }", "1:16: this is neither a number nor a name"},
           {"digraph { a -> Node }", "since it is a keyword"},
           {"digraph { a -> b [label=in/out] }", "1:27: expected an attribute or `]`, but found `/` [put a value in"},
           {"digraph { a -> b [label=\"x] }", "1:25: this quote is never closed"},
           {"digraph { a -> b [label=<<x>] }", "1:25: this `<` is never closed"},
           {"digraph { /* a }", "1:11: this comment is never closed"},
           {"digraph { __start -> a\n\n", "1:23: expected `}` before the end"},
           {"digraph { __start -> a }\na -> b }", "2:1: expected the end of the file"},
           {"", "1:1: expected `digraph`"}}) {
    const std::string& source = text;
    EXPECT_THAT(first_error([&] { return Model::from_text("m.dot", source).check(); }), HasSubstr(error));
  }
}

std::string all_to_all(int count) {
  std::string nodes;
  for (int node = 0; node < count; ++node) nodes += fmt::format("s{} ", node);
  return fmt::format("digraph {{ __start -> s0;\n{{{0}}} -> {{{0}}} }}", nodes);
}

TEST(Dot, OneStatementCanBeStoppedOrRefused) {
  std::atomic<bool> cancel = false;
  int surveys = 0;
  const Limits limits{.cancel = &cancel, .progress = [&](const std::string&) { cancel = ++surveys > 3; }};
  EXPECT_THROW(Model::from_text("m.dot", all_to_all(10'000), {.limits = limits}), Stopped);
  EXPECT_THAT(first_error([] { return Model::from_text("m.dot", all_to_all(50'000)).check(); }),
              HasSubstr("2:1: this brings the graph to more than 2147483647 edges"));
}

/// Writes graphs with every part of the grammar, and few names, so that they meet often.
class RandomDot {
 public:
  explicit RandomDot(int seed) : dice_(seed), is_strict_(dice_.one_in(4)) {}

  std::string graph() {
    std::string text = is_strict_ ? "Strict " : "";
    text += any({"digraph", "DIGRAPH g", "digraph \"a b\""}) + " { __start -> a ";
    return text + statements(3) + "}\n";
  }

 private:
  std::string any(const std::vector<std::string>& texts) { return dice_.any_of(texts); }
  std::string gap() { return any({" ", " ", "\n", "\t", " /* } * / */ ", " // ]\n", "\n#pragma \"\n"}); }
  std::string id() {
    return any({"a", "b", "c", "\"b\"", "-1.5", ".5", "7", "é_1", "\"x y\"", "\"x\" + \" y\"", "\"q\\\"\"", "\"c\\\n\"",
                "\"edge\"", "<<i>\"</i>>", "\"\"", "\"// {\""});
  }

  std::string attributes() {
    std::string text;
    for (int lists = dice_.below(3); lists > 0; --lists) {
      text += "[";
      for (int count = dice_.below(3); count > 0; --count) {
        const std::string name = any({"label", "\"label\"", "Label", "color", is_strict_ ? "label" : "key"});
        text += name + any({"=", " = "});
        text += name == "key" ? any({"0", "k"}) : id();
        text += any({",", ";", " "});
      }
      text += "]" + gap();
    }
    return text;
  }

  std::string end(int depth) {
    if (depth > 0 && dice_.one_in(4)) {
      const std::string head = any({"", "subgraph", "subgraph g", "SubGraph h"});
      return head + "{" + statements(depth - 1) + "}";
    }
    std::string text = id();
    text += any({"", "", "", ":p", ":p:n", ", c"});
    return text;
  }

  std::string statements(int depth) {
    std::string text;
    for (int count = dice_.below(4 + depth); count > 0; --count) {
      if (dice_.one_in(4)) {
        text += any({"edge [label=", "edge [label=", "EDGE [] [label=", "node [label=", "graph [label="});
        text += id() + "]";
      } else if (dice_.one_in(10)) {
        text += "label=" + id();
      } else {
        text += end(depth);
        for (int arrows = dice_.below(3); arrows > 0; --arrows) {
          text += any({"->", " -> "});
          text += end(depth);
        }
        text += attributes();
      }
      text += any({";", " "});
      text += gap();
    }
    return text;
  }

  Dice dice_;
  bool is_strict_;
};

using Lines = std::set<std::string>;

Lines nodes_and_edges(const std::string& text) {
  Sources sources;
  Budget budget;
  const graphs::LabelledGraph read = graphs::parse_dot(sources, sources.add("m.dot", text), budget);
  const StoredGraph& stored = read.stored;
  Lines lines{"__start", "__start||a"};
  for (StateId state = 0; state < stored.graph.size(); ++state) {
    lines.insert(stored.name(state));
    for (const Arc arc : stored.graph.out(state))
      lines.insert(fmt::format("{}|{}|{}", stored.name(state), read.labels[arc.label], stored.name(arc.state)));
  }
  return lines;
}

TEST(Dot, MeansWhatGraphvizMakesOfIt) {
  std::vector<std::string> texts;
  std::string all;
  for (int seed = 0; seed < seeds(1000); ++seed) all += texts.emplace_back(RandomDot(seed).graph());
  const Ended listed =
      run_program({"gvpr", "-q",
                   R"(N { print($.name) } E { print($.tail.name, "|", aget($, "label"), "|", $.head.name) }
                                       END_G { print("---") })"},
                  all);
  ASSERT_TRUE(listed.succeeded()) << listed.err;
  std::istringstream output(listed.out);
  for (const std::string& text : texts) {
    Lines wanted;
    for (std::string line; std::getline(output, line) && line != "---";) wanted.insert(line);
    ASSERT_EQ(nodes_and_edges(text), wanted) << text;
  }
}

}  // namespace THIS_FILE
}  // namespace quia::test
