#include <nlohmann/json.hpp>

#include "quia/batch.hpp"
#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

using Json = nlohmann::json;
using testing::ElementsAre;

constexpr const char* counter =
    "MODULE main VAR x : 0..N; ASSIGN init(x) := 0; next(x) := (x + 1) mod (N + 1);\nINVARSPEC NAME low := x < 3\n";

TEST(Parameters, AreValuesAndRanges) {
  const auto values = [](const char* text) { return parse_parameter("N", text).values; };
  EXPECT_THAT(values("-1..2"), ElementsAre("-1", "0", "1", "2"));
  EXPECT_THAT(values("0..25:10, 7"), ElementsAre("0", "10", "20", "7"));
  EXPECT_THAT(values("3..24*2"), ElementsAre("3", "6", "12", "24"));
  EXPECT_THAT(values("{a,b},f(1,2),0 .. 3"), ElementsAre("{a,b}", "f(1,2)", "0 .. 3"));
  EXPECT_THAT(values("9223372036854775806..9223372036854775807").size(), 2);
  for (const char* bad : {"", "1,,2", "5..2", "1..x", "1..9:0", "0..9*2", "1..9*1", "1..9;2", "1..2000000000"})
    EXPECT_THROW(values(bad), Error) << bad;
}

class Batch : public testing::Test {
 protected:
  Batch() { folder.write("m.smv", counter); }

  [[nodiscard]] Finished run(const std::string& command) const { return shell(command, folder); }
  /// One field of each check.
  std::string study(const std::string& arguments, const char* field) {
    summary = Json::parse(run("quia batch --json " + arguments).out);
    return column(field);
  }
  [[nodiscard]] std::string column(const char* field) const {
    std::string text;
    for (const Json& check : summary.at("checks")) text += (text.empty() ? "" : " ") + check.value(field, "-");
    return text;
  }
  [[nodiscard]] std::string record_of(std::size_t check) const {
    const std::string report = summary["checks"][check]["report"];
    return report.substr(0, report.find('.')) + ".result.json";
  }

  Scratch folder;
  Json summary;
};

TEST_F(Batch, IsModelsByRequirementsByValues) {
  folder.write("still.smv", "MODULE main VAR x : 0..N; ASSIGN x := 0;");
  folder.write("a.txt", "AG x < 3\n");
  folder.write("b.txt", "EF x = 2\n");
  EXPECT_EQ(study("m.smv still.smv -r a.txt -r b.txt -D N=2..3", "result"),
            "holds fails holds holds holds holds fails fails");
  EXPECT_EQ(column("requirements"), "a.txt a.txt b.txt b.txt a.txt a.txt b.txt b.txt");
  EXPECT_EQ(study("m.smv -p 'EF x = K' -D N=1,2 -D K=1..3", "result"), "holds fails fails holds holds fails");
  EXPECT_EQ(summary["checks"][5]["parameters"], Json::parse(R"({"N": "2", "K": "3"})"));
  EXPECT_EQ(study("m.smv m.smv -D N=1,1..2", "result"), "holds holds");
}

TEST_F(Batch, SetsTheConstantsOfUppaal) {
  EXPECT_EQ(study("'" + example("timed/crossing.xml") + "' -n 3 -D WARNING=4..6", "result"), "fails fails holds");
}

TEST_F(Batch, PassesOnTheOptionsOfACheck) {
  EXPECT_EQ(study("m.smv -D N=2 -p 'x = 1'", "result"), "fails");
  EXPECT_EQ(study("m.smv -D N=2 -p 'x = 1' --init 'x = 1'", "result"), "holds");
  folder.write("p.txt", "P = a.0; Q = b.0;");
  EXPECT_EQ(study("p.txt --format ccs -p '<a>tt' --process P", "result"), "holds");
  EXPECT_EQ(study("p.txt --format ccs -p '<a>tt' --process Q", "result"), "fails");
}

TEST_F(Batch, ExitsWithTheWorstStatus) {
  EXPECT_EQ(run("quia batch m.smv -D N=1..2").status, 0);
  EXPECT_EQ(run("quia batch m.smv -D N=1..3").status, 1);
  EXPECT_EQ(run("quia batch m.smv -D N=1,3,oops").status, 2);
  EXPECT_EQ(run("quia batch m.smv -D N=1 --init FALSE").status, 3);
}

TEST_F(Batch, RefusesABadStudyBeforeItRuns) {
  for (const auto& [arguments, message] : {std::pair("", "needs a model"),
                                           {"m.smv none.smv", "cannot read none.smv"},
                                           {"m.smv -D N=1 -D N=2", "set twice"},
                                           {"m.smv -D N=1..999 -D K=1..999", "at most 100000 checks"},
                                           {"m.smv --csv ./m.smv", "would overwrite m.smv"},
                                           {"m.smv --detach", "requires --slurm"},
                                           {"m.smv --folder m.smv", "cannot make the folder"}}) {
    const Finished finished = run(std::string("quia batch ") + arguments);
    EXPECT_EQ(finished.status, 2) << arguments;
    EXPECT_THAT(finished.err, HasSubstr(message));
  }
  EXPECT_FALSE(std::filesystem::exists(folder.path("quia-results")));
}

TEST_F(Batch, RedoesOnlyWhatChanged) {
  folder.write("a.txt", "AG x < 3\n");
  folder.write("b.txt", "AG x < 2\n");
  const std::string both = "m.smv -r a.txt -r b.txt ";
  EXPECT_EQ(study(both + "-D N=1", "stage"), "checked checked");
  EXPECT_EQ(study(both + "-D N=1..2", "stage"), "reused checked reused checked");
  EXPECT_EQ(column("result"), "holds holds holds fails");
  folder.write("m.smv", counter);
  folder.write("b.txt", "AG x < 9\n");
  EXPECT_EQ(study(both + "-D N=1..2 --timeout 500", "stage"), "reused reused checked checked");
  EXPECT_EQ(column("result"), "holds holds holds holds");
  EXPECT_EQ(study(both + "-D N=1 --redo", "stage"), "checked checked");
  folder.write("m.smv", std::string(counter) + "-- a remark");
  EXPECT_EQ(study(both + "-D N=2", "stage"), "checked checked");
}

TEST_F(Batch, FollowsIncludedAndImportedFiles) {
  folder.write("top.smv", "#if N == 2\n#include \"part\"\n#endif\n" + std::string(counter));
  folder.write("top.ccs", "P = import \"g.aut\";");
  EXPECT_EQ(study("top.smv -D N=1..2", "result"), "holds error");
  folder.write("part", "");
  EXPECT_EQ(study("top.smv -D N=1..2", "stage"), "reused checked");
  folder.write("part", "#define low lower\n");
  EXPECT_EQ(study("top.smv -D N=1..2", "stage"), "reused checked");
  EXPECT_EQ(summary["checks"][1]["properties"][0]["name"], "lower");
  folder.write("g.aut", "des (0,1,2)\n(0,a,1)\n");
  EXPECT_EQ(study("top.ccs -p '<a>tt'", "result"), "holds");
  folder.write("g.aut", "des (0,1,2)\n(0,b,1)\n");
  EXPECT_EQ(study("top.ccs -p '<a>tt'", "result"), "fails");
}

TEST_F(Batch, RetriesAnUnknownOnlyWithHigherLimits) {
  EXPECT_EQ(study("m.smv -D N=2 --timeout 2e-9", "result"), "unknown");
  EXPECT_EQ(study("m.smv -D N=2 --timeout 2e-9", "stage"), "reused");
  EXPECT_EQ(study("m.smv -D N=2 --timeout 1e-9", "stage"), "reused");
  EXPECT_EQ(study("m.smv -D N=2 --timeout 500", "result"), "holds");
  EXPECT_EQ(study("m.smv -D N=1 --memory 1K", "result"), "unknown");
  EXPECT_THAT(summary.dump(), HasSubstr("memory limit"));
  EXPECT_EQ(study("m.smv -D N=1", "result"), "holds");
}

TEST_F(Batch, RedoesADamagedResultAndKeepsALaterVersions) {
  study("m.smv -D N=1..3", "stage");
  Json record = Json::parse(folder.read(record_of(1)));
  EXPECT_EQ(record["format"], "quia-result");
  folder.write(record_of(0), folder.read(record_of(0)).substr(0, 100));
  record["quia_version"] = "0.0.1";
  folder.write(record_of(1), record.dump());
  EXPECT_EQ(study("m.smv -D N=1..3", "stage"), "checked checked reused");
  record["version"] = 2;
  folder.write(record_of(1), record.dump());
  EXPECT_THAT(run("quia batch m.smv -D N=1..3").err, HasSubstr("a later version"));
  EXPECT_EQ(folder.read(record_of(1)), record.dump());
}

/// The check for N = 2 reads a pipe, so opening the other end waits until that check is under way.
class BatchMidway : public Batch {
 protected:
  BatchMidway() { folder.write("m.smv", "#if N == 2\n#include \"gate\"\n#endif\n" + std::string(counter)); }

  int disturb(const std::string& how) {
    const Finished finished =
        run("mkfifo gate; quia batch m.smv -D N=1..3 -j 1 --json & exec 3>gate; " + how + "; wait $!");
    summary = Json::parse(finished.out, nullptr, false);
    std::filesystem::remove(folder.path("gate"));
    folder.write("gate", "");
    return finished.status;
  }
};

TEST_F(BatchMidway, AKilledStudyResumes) {
  EXPECT_EQ(disturb("kill -KILL $!"), 137);
  EXPECT_EQ(study("m.smv -D N=1..3", "stage"), "reused checked checked");
  EXPECT_EQ(column("result"), "holds holds fails");
}

TEST_F(BatchMidway, AnInterruptedStudyGivesItsSummary) {
  EXPECT_EQ(disturb("kill -TERM $!"), 3);
  EXPECT_EQ(column("result"), "holds pending pending");
  EXPECT_EQ(study("m.smv -D N=1..3", "stage"), "reused checked checked");
}

TEST_F(BatchMidway, AKilledCheckCostsNoOther) {
  disturb("kill -KILL $(grep -ls \"^PPid:.$!$\" /proc/[0-9]*/status | cut -d/ -f3)");
  EXPECT_EQ(column("result"), "holds lost fails");
  EXPECT_EQ(column("reason"), "- its process was ended by signal 9 -");
  EXPECT_EQ(study("m.smv -D N=1..3", "stage"), "reused checked reused");
}

TEST_F(Batch, SavesTracesThatReplay) {
  study("m.smv -D N=3", "result");
  EXPECT_EQ(run("quia replay m.smv -D N=3 " + column("report")).out, "The trace is a run of the model: 3 steps.\n");
}

TEST_F(Batch, SavesItsSummaryInEachFormat) {
  const Finished finished = run("quia batch m.smv -D N=2..3 --csv s.csv --junit s.xml --plot s.svg");
  EXPECT_THAT(finished.out, testing::ContainsRegex("m.smv  3  fails +[0-9.]+ +[0-9]+ +fails: low\n"));
  EXPECT_THAT(folder.read("s.csv"), HasSubstr("\r\nm.smv,,3,1,low,x < 3,fails,,,"));
  EXPECT_THAT(folder.read("s.xml"), HasSubstr(R"(<testsuite name="m.smv N=3" tests="1" failures="1")"));
  EXPECT_THAT(folder.read("s.svg"), HasSubstr(">m.smv</text>"));
  const Finished unplotted = run("quia batch m.smv -D N=2 --plot t.svg");
  EXPECT_THAT(unplotted.out, HasSubstr("1 check: 1 holds. 1 saved result reused."));
  EXPECT_THAT(unplotted.err, HasSubstr("several values"));
}

StudyReport odd_report() {
  using Stage = StudyReport::Check::Stage;
  StudyReport report{.parameters = {"N"}};
  report.checks.push_back({"=a<b>.smv", "@r", {"-1"}, Stage::Checked, "", {}, "", 0.5});
  report.checks[0].report.properties = {
      {.name = "+n", .text = "-x < 1, \"y\"", .result = Result::Computed, .value = "-3"}};
  report.checks.push_back({"=a<b>.smv", "@r", {"-1+2"}, Stage::Lost, "\x1B[2Jgone"});
  return report;
}

TEST(Summaries, KeepTheUsersTextAsText) {
  const StudyReport report = odd_report();
  EXPECT_EQ(to_csv(report),
            "model,requirements,N,number,name,property,result,value,reason,seconds,MB,report\r\n"
            "'=a<b>.smv,'@r,-1,1,'+n,\"'-x < 1, \"\"y\"\"\",value,-3,,0.500,0,\r\n"
            "'=a<b>.smv,'@r,'-1+2,,,,lost,,?[2Jgone,,,\r\n");
  EXPECT_EQ(to_text(report),
            "model      requirements  N     result  seconds  MB  notes\n"
            "=a<b>.smv  @r            -1    value   0.500    0   +n is -3\n"
            "=a<b>.smv  @r            -1+2  lost                 ?[2Jgone\n\n"
            "2 checks: 1 computed, 1 lost. The same command resumes the study.\n");
  EXPECT_THAT(to_junit(report),
              HasSubstr(R"(name="=a&lt;b&gt;.smv @r N=-1+2" tests="1" failures="0" errors="0" skipped="1")"));
}

TEST(Summaries, PlotTimeOnALogarithmicScale) {
  StudyReport report{.parameters = {"K", "N"}};
  for (const auto& [size, seconds] : {std::pair("1", 0.1), {"2", 1.0}, {"5", 10.0}})
    report.checks.push_back({"m", "", {"0", size}, StudyReport::Check::Stage::Checked, "too late", {}, "", seconds});
  // The area is 440 by 260 with margins of 16, and spans three powers of ten.
  const std::string dot = to_dot(report);
  for (const char* place : {"16.0,-260.0", "118.0,-173.3", "424.0,-86.7"})
    EXPECT_THAT(dot, testing::ContainsRegex(std::string(place) + "\", [^\n]*shape=circle[^\n]*white"));
  EXPECT_THAT(dot, HasSubstr("m K=0"));
}

}  // namespace THIS_FILE
}  // namespace quia::test
