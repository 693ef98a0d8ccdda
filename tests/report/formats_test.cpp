#include <nlohmann/json.hpp>

#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

constexpr const char* mixed =
    "VAR on : boolean; n : -1..1; s : {idle, busy}; w : word[64]; IVAR go : boolean; "
    "ASSIGN init(on) := FALSE; next(on) := go; init(n) := -1; next(n) := 1; init(s) := idle; next(s) := busy; w := "
    "0uh64_ffffffffffffffff; "
    "INVARSPEC !on";

TEST(Formats, TextShowsWhatChanged) {
  EXPECT_EQ(to_text(smv(mixed).check()),
            "1  fails    !on\n"
            "   Counterexample: 1 step, the fewest possible\n"
            "   step  go (input)  on     n   s     w\n"
            "   0                 FALSE  -1  idle  18446744073709551615\n"
            "   1     TRUE        TRUE*  1   busy  .                     <- `!on` is false\n"
            "   * makes the property fail\n");
}

TEST(Formats, JsonHoldsWholeStates) {
  const auto trace = nlohmann::json::parse(to_json(smv(mixed).check()))["properties"][0]["trace"];
  EXPECT_EQ(trace["steps"][1]["state"],
            nlohmann::json::parse(R"({"on": true, "n": 1, "s": "busy", "w": "18446744073709551615"})"));
  EXPECT_EQ(trace["steps"][1]["inputs"]["go"], true);
  EXPECT_EQ(trace["shortest"], true);
}

TEST(Formats, JsonReplacesBytesThatAreNotUtf8) {
  EXPECT_EQ(
      nlohmann::json::parse(to_json(smv("VAR \"\xE9\" : boolean; SPEC \"\xE9\"").check()))["properties"][0]["text"],
      "\"\uFFFD\"");
}

TEST(Formats, Vcd) {
  const std::string vcd = to_vcd(*smv(mixed).check().properties[0].trace);
  EXPECT_THAT(vcd, HasSubstr("$var wire 32 & n $end\n$var string 1 ' s $end\n"));
  EXPECT_THAT(vcd, HasSubstr("#0\n0%\nb" + std::string(32, '1') + " &\nsidle '\nb" + std::string(64, '1') +
                             " (\n1)\n#1\n1%\nb1 &\nsbusy '\n#2\n"));
}

TEST(Formats, TheFirstTraceFormatStaysReadable) {
  const Scratch folder;
  const std::string saved = R"({"format": "quia-trace", "version": 1, "steps": [
      {"state": {"on": false, "n": -1, "s": "idle", "w": "18446744073709551615"}},
      {"inputs": {"go": true}, "state": {"on": true, "n": 1, "s": "busy", "w": "18446744073709551615"}, "notes": ["a note"]},
      {"inputs": {"go": true}, "state": {"on": true, "n": 1, "s": "busy", "w": "18446744073709551615"}}], "loop": 1})";
  EXPECT_EQ(smv(mixed).replay(load_traces(folder.write("t.json", saved))).traces.at(0).fair, true);
  EXPECT_THROW(load_traces(folder.write("t.json", R"({"version": 2, "steps": []})")), Error);
  EXPECT_THROW(load_traces(folder.write("t.json", R"({"steps": [{"state": 3}]})")), Error);
  const std::string deep = std::string(500'000, '[') + std::string(500'000, ']');
  EXPECT_THROW(load_traces(folder.write("t.json", R"({"properties": )" + deep + "}")), Error);
}

TEST(Formats, NamesStayTextInPictures) {
  const Scratch folder;
  save_picture(to_dot(smv(R"(VAR "<b>&amp;\N" : boolean;)").graph()), folder.path("g.svg"));
  EXPECT_THAT(folder.read("g.svg"), HasSubstr(R"(&quot;&lt;b&gt;&amp;amp;\N&quot;)"));
}

TEST(Formats, XmlHoldsOnlyWhatItCan) {
  const Scratch folder;
  const std::string name = "caf\xE9 \uFFFF \u00AC";
  save_picture(to_dot(Model::from_text("m.aut", "des (0, 1, 2)\n(0, " + name + ", 1)").graph()), folder.path("g.svg"));
  EXPECT_THAT(folder.read("g.svg"), HasSubstr("caf\u00E9 ? \u00AC"));
  EXPECT_THAT(to_open_psa({.sets = {{name}}}, "a < b"), HasSubstr("<label>caf\uFFFD ? \u00AC</label>"));
}

TEST(Formats, OnlyNumbersStartWithASignInCsv) {
  using Kind = Signal::Kind;
  const StateTable table{.signals = {{"@n", Kind::Number}, {"s", Kind::Symbol}, {"id", Kind::State}},
                         .rows = {{std::string("-18446744073709551615"), std::string("+a"), std::string("=1,2")}}};
  EXPECT_EQ(to_csv(table), "'@n,s,id\r\n-18446744073709551615,'+a,\"'=1,2\"\r\n");
}

}  // namespace THIS_FILE
}  // namespace quia::test
