#include <nlohmann/json.hpp>
#include <sstream>

#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

using Kind = Signal::Kind;

Value number(std::int64_t value) { return value; }
Value word(const std::string& text) { return text; }

/// A user presses a lamp's switch twice at the same instant, and the lamp goes out by itself.
Trace lamp_trace() {
  Trace trace;
  trace.signals = {
      {"User", Kind::Location}, {"Lamp", Kind::Location}, {"n", Kind::Number, 32}, {"Lamp.x", Kind::Clock}};
  const Step::Edge press{"User", 0, "Idle", "Idle", "", "", "press!", ""};
  trace.steps = {
      {.changes = {{0, word("Idle")}, {1, word("Off")}, {2, number(0)}, {3, number(0)}}},
      {.event = "User: Idle -> Idle | Lamp: Off -> Dim",
       .changes = {{1, word("Dim")}, {2, number(1)}},
       .delay = "3/2",
       .edges = {press, {"Lamp", 0, "Off", "Dim", "i = 1", "n < 2", "press?", "x = 0, n = i"}}},
      {.event = "User: Idle -> Idle | Lamp: Dim -> Bright",
       .changes = {{1, word("Bright")}},
       .delay = "0",
       .edges = {press, {"Lamp", 1, "Dim", "Bright", "", "x < 1", "press?", ""}}},
      {.event = "Lamp: Bright -> Off",
       .changes = {{1, word("Off")}, {2, number(0)}, {3, word("7/3")}},
       .delay = "7/3",
       .edges = {{"Lamp", 2, "Bright", "Off", "", "x > 2", "", "n = 0"}}},
  };
  return trace;
}

Trace ending_in(Trace::End end) {
  Trace trace = lamp_trace();
  trace.end = end;
  if (end == Trace::End::Zeno || end == Trace::End::Loop) trace.loop = 0;
  return trace;
}

TimedAutomaton lamp(bool placed) {
  const auto at = [&](int x, int y) { return placed ? std::optional(TimedAutomaton::Point{x, y}) : std::nullopt; };
  return {.name = "Light",
          .parameters = "int id",
          .processes = {"Lamp"},
          .locations = {{.id = "Off", .name = {"Off", at(-40, 0)}, .at = at(0, 0), .initial = true},
                        {.id = "Dim", .name = {"Dim"}, .invariant = {"x <= 1"}, .at = at(200, 0), .urgent = true},
                        {.id = "id2", .at = at(200, 100), .committed = true}},
          .edges = {{.from = 0, .to = 1, .guard = {"n < 2 &&\nx > 0", at(60, -40)}, .sync = {"press?"}},
                    {.from = 1, .to = 2},
                    {.from = 2, .to = 0, .update = {"n = 0"}, .nails = {{0, 100}}},
                    {.from = 1, .to = 1}}};
}

std::string svg(const std::string& dot) {
  const Scratch folder;
  save_picture(dot, folder.path("p.svg"));
  return folder.read("p.svg");
}

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; ++at) ++count;
  return count;
}

std::string report_on(const Verdict& verdict) { return to_text(CheckReport{.properties = {verdict}}); }

Trace loaded(const std::string& json) { return load_traces(Scratch().write("t.json", json)).at(0); }

TEST(TimedText, GivesTimesEdgesAndChanges) {
  EXPECT_EQ(report_on({.text = "A[] p", .result = Result::Fails, .trace = lamp_trace()}),
            "1  fails    A[] p\n"
            "   Counterexample: 3 steps, to time 23/6\n"
            "   step  delay  time  what happens\n"
            "   0            0     locations: User.Idle, Lamp.Off\n"
            "                      variables: n = 0\n"
            "                      clocks: Lamp.x = 0\n"
            "   1     3/2    3/2   User: Idle -> Idle   sync press!\n"
            "                      Lamp: Off -> Dim     select i = 1; guard n < 2; sync press?; assign x = 0, n = i\n"
            "                        variables: n = 1\n"
            "                        clocks: Lamp.x = 0\n"
            "   2     0      3/2   User: Idle -> Idle   sync press!\n"
            "                      Lamp: Dim -> Bright  guard x < 1; sync press?\n"
            "                        clocks: Lamp.x = 0\n"
            "   3     7/3    23/6  Lamp: Bright -> Off  guard x > 2; assign n = 0\n"
            "                        locations: User.Idle, Lamp.Off\n"
            "                        variables: n = 0\n"
            "                        clocks: Lamp.x = 7/3\n");
}

TEST(TimedText, SaysHowARunEnds) {
  const auto told = [](Trace::End end) { return report_on({.result = Result::Fails, .trace = ending_in(end)}); };
  EXPECT_THAT(told(Trace::End::Waits), HasSubstr("nothing forces it to leave, even if an edge is enabled"));
  EXPECT_THAT(told(Trace::End::Stuck), HasSubstr("it is stuck"));
  EXPECT_THAT(told(Trace::End::Zeno), HasSubstr("a Zeno loop of 3 steps"));
  EXPECT_THAT(told(Trace::End::Zeno), HasSubstr("time cannot pass beyond a bound"));
  EXPECT_THAT(told(Trace::End::Loop), HasSubstr("Steps 1 to 3 repeat for ever, while time passes"));
}

TEST(TimedText, KeepsToTheWidth) {
  std::istringstream text(to_text(ending_in(Trace::End::Zeno), {.width = 66}));
  for (std::string line; std::getline(text, line);) EXPECT_LE(line.size(), 66) << line;
}

TEST(TimedText, OfManyClocksShowsThoseThatAStepUses) {
  Trace trace = lamp_trace();
  for (const char* name : {"a", "b", "c", "d"}) {
    for (const auto& [step, value] : {std::pair(0, "0"), {1, "3/2"}, {3, "23/6"}})
      trace.steps[step].changes.push_back({trace.signals.size(), word(value)});
    trace.signals.push_back({name, Kind::Clock});
  }
  const std::string text = to_text(trace);
  EXPECT_THAT(text, HasSubstr("clocks: all 0\n"));
  EXPECT_EQ(occurrences(text, "clocks: Lamp.x = 0\n"), 2);
  EXPECT_THAT(text, HasSubstr("clocks: Lamp.x = 7/3, a = b = c = d = 23/6\n"));
  EXPECT_THAT(to_text(trace, {.full = true}), HasSubstr("a = b = c = d = 3/2"));
}

TEST(TimedText, LeavesOutTheMiddleButKeepsTheTimeExact) {
  Trace trace = lamp_trace();
  Step tick = trace.steps.back();
  tick.delay = "9223372036854775807";
  trace.steps.resize(204, tick);
  trace.steps.push_back({.marks = {{3, word("7/3")}}, .delay = "1/6"});
  const std::string text = to_text(trace);
  EXPECT_THAT(text, HasSubstr("1844674407370955161404 "));
  EXPECT_THAT(text, HasSubstr("time passes\n"));
  EXPECT_THAT(text, HasSubstr("Lamp.x = 7/3*\n(--full shows every step)\n* makes the property fail\n"));
}

TEST(TimedText, AStepOnOneLine) {
  const Trace trace = lamp_trace();
  EXPECT_EQ(to_text(trace.steps[0], trace.signals), "User.Idle, Lamp.Off, n = 0, Lamp.x = 0");
  EXPECT_EQ(to_text(trace.steps[1], trace.signals),
            "after 3/2, User: Idle -> Idle | Lamp: Off -> Dim; select i = 1; n = 1");
  EXPECT_EQ(to_text(trace.steps[2], trace.signals), "at once, User: Idle -> Idle | Lamp: Dim -> Bright");
  EXPECT_EQ(to_text({.changes = {{3, number(2)}}, .delay = "2"}, trace.signals), "wait 2; Lamp.x = 2");
}

TEST(TimedText, ErrorsBoundsAndCounts) {
  const Verdict error{.text = "A[] p", .result = Result::Error, .reason = "n is out of range", .trace = lamp_trace()};
  EXPECT_THAT(report_on(error), HasSubstr("   n is out of range\n   The run that leads to it: 3 steps"));
  EXPECT_EQ(CheckReport{.properties = {error}}.status(), Status::BadInput);
  EXPECT_EQ(report_on({.text = "sup: x", .result = Result::Computed, .value = "< 5"}), "1  < 5      sup: x\n");
  EXPECT_EQ(report_on({.text = "bounds: x", .result = Result::Computed, .value = "[0, 5], (7, 9]"}),
            "1  value    bounds: x\n            [0, 5], (7, 9]\n");
  EXPECT_EQ(to_text(StatesReport{.reachable = "3", .initial = "1"}), "reachable states  3\ninitial states    1\n");
}

TEST(TimedJson, HoldsDelaysEdgesAndTheEnd) {
  const auto trace = nlohmann::json::parse(to_json({}, ending_in(Trace::End::Zeno)))["trace"];
  EXPECT_FALSE(trace["steps"][0].contains("delay"));
  EXPECT_EQ(trace["steps"][2]["delay"], "0");
  EXPECT_EQ(trace["steps"][3]["edges"], nlohmann::json::parse(R"(
      [{"process": "Lamp", "number": 2, "from": "Bright", "to": "Off", "guard": "x > 2", "update": "n = 0"}])"));
  EXPECT_EQ(trace["end"], "zeno");
}

TEST(TimedJson, ASavedTraceLooksTheSame) {
  using enum Trace::End;
  for (const Trace::End end : {Open, Waits, Stuck, Zeno, Loop}) {
    Trace trace = ending_in(end);
    trace.steps.back().marks = {{2, number(0)}};
    const Trace again = loaded(to_json({}, trace));
    EXPECT_EQ(again.end, end);
    EXPECT_FALSE(again.dead_end);
    EXPECT_EQ(to_text(again), to_text(trace));
    EXPECT_EQ(to_dot(again, {}, ""), to_dot(trace, {}, ""));
  }
}

TEST(TimedJson, ReadsWhatIsTypedByHand) {
  const auto with_delay = [](const std::string& delay) {
    return loaded(R"({"end": "stuck", "steps": [{"state": {"P": "a"}}, {"state": {"P": "b"}, "delay": )" + delay +
                  "}]}");
  };
  EXPECT_EQ(with_delay("2").steps[1].delay, "2");
  EXPECT_EQ(with_delay(R"("6/4")").steps[1].delay, "3/2");
  EXPECT_EQ(with_delay("2").end, Trace::End::Stuck);
  for (const char* bad : {"-1", "1.5", R"("1/0")", R"("soon")", "null"}) EXPECT_THROW(with_delay(bad), Error) << bad;
  EXPECT_THROW(loaded(R"({"end": "never", "steps": [{"state": {}}, {"state": {}, "delay": 1}]})"), Error);
  EXPECT_TRUE(loaded(R"({"end": "stuck", "steps": [{"state": {"x": 0}}]})").dead_end);
}

TEST(TimedVcd, KeepsTheTimesAndEveryStep) {
  const std::string vcd = to_vcd(lamp_trace());
  EXPECT_THAT(vcd, HasSubstr("one unit of the model's time is 600 ns"));
  EXPECT_THAT(vcd, HasSubstr("#900\nsDim &\n"));
  EXPECT_THAT(vcd, HasSubstr("#901\nsBright &\n"));
  EXPECT_THAT(vcd, HasSubstr("#2300\nsOff &\n"));
}

TEST(TimedVcd, CountsStepsWhereTheTimesDoNotFit) {
  Trace trace = lamp_trace();
  trace.steps[1].delay = "1/100000000000000000000";
  EXPECT_THAT(to_vcd(trace), HasSubstr("#1\nsDim &\nb1 '\ns1/100000000000000000000 "));
}

TEST(TimedPictures, ATimelineHasLanesTimesAndTheEnding) {
  const std::string picture = svg(to_dot(ending_in(Trace::End::Zeno), {}, "A<> p fails"));
  for (const char* text : {">User<", ">Lamp<", ">Bright<", ">23/6<", ">press!<", ">n = 1, Lamp.x = 0<", ">Zeno loop<"})
    EXPECT_THAT(picture, HasSubstr(text));
  EXPECT_EQ(occurrences(picture, ">3/2<"), 1);
}

TEST(TimedPictures, AutomataKeepTheirLayoutOrGetOne) {
  EXPECT_THAT(to_dot({lamp(true)}), HasSubstr("layout=nop2"));
  EXPECT_THAT(to_dot({lamp(false)}), Not(HasSubstr("layout=nop2")));
  for (const auto& automata : {std::vector{lamp(true)}, {lamp(false)}, {lamp(true), lamp(false)}}) {
    const std::string picture = svg(to_dot(automata));
    for (const char* text : {">Light(int id)<", ">Lamp<", ">Off<", ">C<", ">n &lt; 2 &amp;&amp;<", ">x &lt;= 1<"})
      EXPECT_EQ(occurrences(picture, text), automata.size()) << text;
    EXPECT_EQ(occurrences(picture, "class=\"edge\""), 4 * automata.size());
  }
}

TEST(TimedPictures, TheEdgesOfATraceStandOut) {
  const Trace trace = lamp_trace();
  for (const bool placed : {true, false}) {
    EXPECT_EQ(occurrences(to_dot({lamp(placed)}, &trace), "penwidth=2.2"), 3);
    EXPECT_EQ(occurrences(to_dot({lamp(placed)}), "penwidth=2.2"), 0);
  }
}

TEST(TimedPictures, NamesStayText) {
  const std::string odd = R"(<b>&amp;"\N[i]\)";
  const std::string shown = R"(&lt;b&gt;&amp;amp;&quot;\N[i]\<)";
  for (const bool placed : {true, false}) {
    TimedAutomaton automaton = lamp(placed);
    automaton.processes = {odd};
    automaton.locations[0].name.text = automaton.edges[0].update.text = odd;
    EXPECT_EQ(occurrences(svg(to_dot({automaton})), shown), 3);
  }
  Trace trace = lamp_trace();
  trace.steps[1].edges[1].to = trace.steps[1].edges[0].sync = odd;
  EXPECT_EQ(occurrences(svg(to_dot(trace, {}, odd)), shown), 3);
}

}  // namespace THIS_FILE
}  // namespace quia::test
