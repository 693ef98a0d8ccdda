#include <boost/algorithm/string.hpp>

#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

/// The first file is the model. One whose name starts with "asked" holds its requirements.
struct Sample {
  std::vector<std::pair<std::string, std::string>> files;
  /// The verdicts, and the number of states.
  std::string answer;
};

constexpr const char* toggle = "MODULE main -- café\nVAR x : boolean;\nASSIGN init(x) := FALSE; next(x) := !x;\n";
constexpr const char* door =
    "// café\nclock x;\nprocess P() {\n  state a { x <= 2 }, b;\n  init a;\n"
    "  trans a -> b { guard x >= 1; };\n}\nsystem P; // café\n";
constexpr const char* labelled = "des (0, 2, 3)\n(0, \"a b\", 1)\n(1, \"café\", 2)\n";

const std::vector<Sample>& samples() {
  static const std::vector<Sample> all{
      {{{"m.smv", std::string(toggle) + "SPEC AF x /-- café --/\nLTLSPEC G x -- café\n"}}, "TF 2"},
      {{{"m.nusmv", "#include \"a part\" // café\n#if N == 2\nMODULE main VAR x : 0..N;\nINVARSPEC x < N\n#endif\n"},
        {"a part", "/* café */\n#define N 2\n"}},
       "F 3"},
      {{{"m.rr", "some things: # café\n    A+: café\n    B-: b\nrules:\n    [one two] A+ >> B+ # café\n"},
        {"asked.txt", "# café\nfirst one: EF B+ // café\nAG B-\nGlobally, it is never the case that {A-} holds.\n"}},
       "TFT 2"},
      {{{"m.mrr",
         "#define N 2\nlocation cell[N]:\n    variables:\n        {0..2} n = 0: café\n    rules:\n"
         "        n < 2 >> n++\nrules:\n    n@cell[i] == 2 >> n@cell[i] = 0 for any i\n"},
        {"asked.csv", "name,requirement,note\none,AG EF cell[0].n = 0,café\ntwo,\"EF cell[1].n > 2\",\n"}},
       "TF 9"},
      {{{"m.bnet", "targets, factors\n# café\na, !b\nb, a & b\n"},
        {"asked.tsv", "requirement\tnote\n\"EF a\"\tcafé\n\"AG a\"\t\n"}},
       "TF 4"},
      {{{"m.xta", door}, {"asked.q", "/* café\n*/\nA<> P.b // café\nA[] P.a\n"}}, "TF 2"},
      {{{"m.ta",
         "// café\nint n;\nprocess P(int v) {\n state a, b;\n init a;\n trans a -> b { assign v := 1; };\n}\n"
         "Q := P(n);\nsystem Q;\n"},
        {"asked.q", "E<> n == 1\n"}},
       "T 2"},
      {{{"m.xml",
         "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<nta>\n<!-- café -->\n<declaration>// café &lt;\n"
         "clock x;</declaration>\n<template>\n<name> P\n</name>\n<location id=\"1\"><name>a </name>\n"
         "<label kind=\"comments\">café</label></location>\n<location id=\"2\"><name>b</name></location>\n"
         "<init ref=\"1\"/>\n<transition><source ref=\"1\"/><target ref=\"2\"/>\n"
         "<label kind=\"guard\">x &gt; 1 // café\n&amp;&amp; x &lt; 3</label></transition>\n</template>\n"
         "<system>system P;</system>\n<queries><query><formula>E&lt;&gt; P.b\n</formula>\n"
         "<comment>café</comment></query></queries>\n</nta>\n"}},
       "T 2"},
      {{{"m.tck",
         "# café\nsystem:s\nevent:e\nclock:1:x\nprocess:P\nlocation:P:a{initial: : invariant: x <= 2}\n"
         "location:P:b{labels: done} # café\nedge:P:a:b:e{provided: x >= 1}\n"},
        {"asked.txt", "A<> done\n"}},
       "T 2"},
      {{{"m.aut", labelled}, {"asked.mcf", "% café\n<\"a b\">\n<true> true\n"}}, "T 3"},
      {{{"m.dot", "// café\ndigraph g {\n__start0 -> s0;\ns0 [label=\"café\"];\ns0 -> s1 [label=\"a b\"];\n}\n"},
        {"asked.txt", "<\"a b\">true\n"}},
       "T 2"},
      {{{"m.ccs", "* café\nP = go.Q;\nQ = import \"a graph.aut\"; * café\n"},
        {"a graph.aut", labelled},
        {"asked.txt", "<go><\"a b\">tt\n"}},
       "T 4"},
      {{{"m.caal",
         "{\"title\": \"café\", \"ccs\": \"* café\\nP = a.0;\",\n \"properties\": [{\"className\": \"HML\",\n"
         " \"options\": {\"process\": \"P\", \"topFormula\": \"<a>tt; * café\"}}]}\n"}},
       "T 2"},
  };
  return all;
}

using Habit = std::function<void(std::string& text)>;

const std::map<std::string, Habit>& habits() {
  static const std::map<std::string, Habit> all{
      {"Latin-1", [](std::string& text) { boost::replace_all(text, "é", "\xE9"); }},
      {"blank lines", [](std::string& text) { text = boost::replace_all_copy("\n" + text, "\n", "\n \n\n"); }},
      {"byte-order mark", [](std::string& text) { text.insert(0, "\xEF\xBB\xBF"); }},
      {"line ends of old Macs", [](std::string& text) { boost::replace_all(text, "\n", "\r"); }},
      {"line ends of Windows", [](std::string& text) { boost::replace_all(text, "\n", "\r\n"); }},
      {"no final newline", [](std::string& text) { boost::trim_right(text); }},
      {"tabs", [](std::string& text) {
         boost::replace_all(text, "    ", "\t");
         for (bool quoted = false; char& byte : text) {
           quoted ^= byte == '"';
           if (byte == ' ' && !quoted) byte = '\t';
         }
       }}};
  return all;
}

/// The scratch folder has spaces in its name too.
std::string answer(const Sample& sample, const Habit& habit, bool shouts) {
  const Scratch folder;
  std::vector<std::string> paths;
  Questions questions;
  for (auto [name, text] : sample.files) {
    const bool is_asked = name.starts_with("asked");
    habit(text);
    paths.push_back(
        folder.write(shouts && (is_asked || paths.empty()) ? "MY " + boost::to_upper_copy(name) : name, text));
    if (is_asked) questions.files.push_back(paths.back());
  }
  try {
    Model model = Model::load(paths.front());
    const CheckReport report = model.check(questions);
    return letters(report) + " " + model.states().reachable +
           (report.warnings.empty() ? "" : report.warnings[0].message);
  } catch (const Error& error) {
    return to_text(error.diagnostic(), "error");
  }
}

TEST(SavedInput, GivesTheAnswerOfTheCleanFile) {
  const Habit none = [](std::string&) {};
  const Habit all = [](std::string& text) {
    for (const auto& [name, habit] : habits()) habit(text);
  };
  for (const Sample& sample : samples()) {
    SCOPED_TRACE(sample.files.front().first);
    EXPECT_EQ(answer(sample, none, false), sample.answer);
    EXPECT_EQ(answer(sample, none, true), sample.answer) << "upper case, and a space";
    for (const auto& [name, habit] : habits()) EXPECT_EQ(answer(sample, habit, false), sample.answer) << name;
    EXPECT_EQ(answer(sample, all, true), sample.answer) << "all at once";
  }
}

TEST(SavedInput, InUtf16IsRefusedAsSuch) {
  for (const Sample& sample : samples())
    EXPECT_THAT(answer(
                    sample, [](std::string& text) { text.insert(0, "\xFF\xFE"); }, false),
                HasSubstr(":1:1: error: this is UTF-16"));
}

TEST(SavedInput, OfATraceReplays) {
  const Scratch folder;
  Model model = Model::from_text("m.smv", toggle);
  for (const auto& [name, habit] : habits()) {
    std::string text =
        "{\"steps\": [{\"state\": {\"x\": false}, \"notes\": [\"café\"]},\n {\"state\": {\"x\": true}}]}\n";
    habit(text);
    EXPECT_EQ(to_text(model.replay(load_traces(folder.write("MY TRACE.JSON", text)))),
              "The trace is a run of the model: 1 step.\n")
        << name;
  }
}

}  // namespace THIS_FILE
}  // namespace quia::test
