#include <nlohmann/json.hpp>

#include "support/support.hpp"

// Under the sanitizers the program takes over 160 MB before it does anything.
#ifdef __SANITIZE_ADDRESS__
#define MEMORY_LIMIT "260M"
#else
#define MEMORY_LIMIT "60M"
#endif

namespace quia::test {
namespace THIS_FILE {

class CommandLine : public testing::Test {
 protected:
  CommandLine() {
    folder.write("m.smv",
                 "#define N 3\nMODULE main VAR x : 0..N; ASSIGN init(x) := 0; next(x) := x < N ? {x, x + 1} : "
                 "0;\nINVARSPEC NAME low := x < 2\nSPEC EF x = N\n");
    // No engine can finish the second property or the third: they ask for the factors of a 128-bit number.
    folder.write("hard.smv",
                 "MODULE main VAR b : boolean; x : word[64]; y : word[64]; INVARSPEC b\n"
                 "INVARSPEC extend(x, 64) * extend(y, 64) != 0ud128_170141183460469231731687303715884105727\n"
                 "SPEC EG extend(x, 64) * extend(y, 64) != 0ud128_170141183460469231731687303715884105727\n");
  }
  [[nodiscard]] Finished run(const std::string& command) const { return shell(command, folder); }
  [[nodiscard]] nlohmann::json json(const std::string& command) const {
    return nlohmann::json::parse(run(command + " --json").out);
  }

  Scratch folder;
};

TEST_F(CommandLine, ExitStatuses) {
  EXPECT_EQ(run("quia check m.smv -n 2").status, 0);
  EXPECT_EQ(run("quia check m.smv").status, 1);
  EXPECT_EQ(run("quia check m.smv -n low -p oops").status, 2);
  EXPECT_EQ(run("quia check m.smv --init FALSE").status, 3);
  EXPECT_EQ(run("quia --help").status, 0);
}

TEST_F(CommandLine, JsonIsOneObjectWhateverGoesWrong) {
  for (const char* command : {"quia", "quia check", "quia check none.smv", "quia check m.smv --bogus",
                              "quia draw m.smv -o m.gif", "quia replay m.smv m.smv", "quia check m.smv --format pdf",
                              "quia check m.smv --timeout -1", "quia simulate m.smv -c 'AG x = 0'"}) {
    EXPECT_EQ(run(command).status, 2) << command;
    EXPECT_EQ(json(command)["errors"].size(), 1U) << command;
  }
}

TEST_F(CommandLine, StatesWithOverrides) {
  const auto report = json("quia states -D N=5 m.smv --init 'x < 2' -p 'EX x = 2'");
  EXPECT_EQ(report["reachable"], "6");
  EXPECT_EQ(report["initial"], "2");
  EXPECT_EQ(report["sets"][0]["states"], "2");
  EXPECT_EQ(report["sets"][0]["initial_states"], "1");
}

TEST_F(CommandLine, SavedTracesReplay) {
  EXPECT_THAT(run("quia check m.smv --save t.json").out, HasSubstr("Saved t-1.json"));
  EXPECT_THAT(run("quia check m.smv -n 1 -p oops --save u.json").out, HasSubstr("Saved u-1.json"));
  EXPECT_EQ(run("quia replay m.smv t-1.json").out, "The trace is a run of the model: 2 steps.\n");
  EXPECT_EQ(run("quia replay m.smv t-1.json -D N=1").status, 1);
  EXPECT_EQ(run("quia check m.smv --json > all.json; quia replay m.smv all.json && quia draw m.smv --trace all.json "
                "--alone -o t.png")
                .status,
            0);
  EXPECT_THAT(folder.read("t.png"), testing::StartsWith("\x89PNG"));
}

TEST_F(CommandLine, LimitsKeepTheVerdictsFound) {
  for (const auto& [command, reason] :
       {std::pair("quia check hard.smv --timeout 1", "time limit"),
        {"quia check hard.smv -n 1 -n 3 --memory " MEMORY_LIMIT " --timeout 600", "memory limit"},
        {"timeout --preserve-status -s INT 2 quia check hard.smv", "interrupted"}}) {
    const auto properties = json(command)["properties"];
    EXPECT_EQ(properties[0]["result"], "fails") << command;
    EXPECT_EQ(properties[1]["result"], "unknown") << command;
    EXPECT_THAT(properties[1].value("reason", ""), HasSubstr(reason));
  }
}

TEST_F(CommandLine, ASignalThatComesTwiceKeepsTheVerdicts) {
  const Finished stopped =
      run("quia check hard.smv --json & sleep 2; for each in 1 2 3; do kill $!; sleep 0.001; done; wait $!");
  EXPECT_EQ(nlohmann::json::parse(stopped.out)["properties"][0]["result"], "fails");
}

#ifndef __SANITIZE_ADDRESS__
TEST_F(CommandLine, WorksInALimitedAddressSpace) { EXPECT_EQ(run("ulimit -v 1000000; quia check m.smv").status, 1); }
#endif

TEST_F(CommandLine, NoOutputReplacesAnInput) {
  folder.write("r.csv", "requirement\nAG x < 9\n");
  folder.write("g.dot", "digraph { 0 -> 1 }");
  const std::string before = folder.read("m.smv") + folder.read("r.csv") + folder.read("g.dot");
  for (const char* command : {"quia check m.smv --junit ./m.smv", "quia states m.smv r.csv --csv r.csv",
                              "quia draw g.dot -o g.dot", "quia convert m.smv -o m.smv"}) {
    EXPECT_THAT(run(command).err, HasSubstr("would overwrite")) << command;
  }
  EXPECT_EQ(folder.read("m.smv") + folder.read("r.csv") + folder.read("g.dot"), before);
}

TEST_F(CommandLine, AnExportKeepsTheModelsOwnQueries) {
  folder.write("p.xta", "process P() { state a; init a; } system P;");
  folder.write("p.q", "A[] true\n");
  EXPECT_THAT(run("quia convert p.xta -p 'E<> P.a' -o p.xml").err, HasSubstr("would overwrite p.q"));
  EXPECT_EQ(folder.read("p.q"), "A[] true\n");
}

TEST_F(CommandLine, AnEarlierJunitReportNeverStands) {
  for (const auto& [command, counts] : {std::pair("quia check none.smv", R"(errors="1" skipped="0")"),
                                        {"quia check m.smv none.txt", R"(errors="1" skipped="0")"},
                                        {"quia check m.smv -n none", R"(errors="1" skipped="0")"},
                                        {"quia check m.smv -n 1 --timeout 1e-9", R"(errors="0" skipped="1")"},
                                        {"quia batch m.smv -r none.txt", R"(errors="1" skipped="0")"}}) {
    folder.write("r.xml", "an earlier report");
    EXPECT_GE(run(std::string(command) + " --junit r.xml").status, 2) << command;
    EXPECT_THAT(folder.read("r.xml"), HasSubstr(counts)) << command;
  }
}

TEST_F(CommandLine, TheTimeLimitEndsAReaderThatCannotLookAtIt) {
  const Finished finished =
      run("mkfifo silent.smv && exec 3<>silent.smv && quia check silent.smv --timeout 0.1 --junit r.xml --json");
  EXPECT_EQ(finished.status, 3);
  EXPECT_THAT(finished.out, HasSubstr("the time limit of 0.1 s was reached"));
  EXPECT_THAT(folder.read("r.xml"), HasSubstr("the time limit"));
}

TEST_F(CommandLine, TheUsualSlipsAreNamed) {
  for (const auto& [command, told] : {std::pair("quia chek m.smv", "`chek` is not a command"),
                                      {"quia help check", "`help` is not a command"},
                                      {"quia m.smv", "run `quia check m.smv`"},
                                      {"quia check m.smv 'AG x < 3'", "a formula goes after -p"},
                                      {"quia check m.smv -p AG x", "a formula goes after -p, in quotes"},
                                      {"quia check m.smv --timeout 10s", "a number above 0, but found `10s`"},
                                      {"quia check m.smv --timeout nan", "a number above 0"},
                                      {"quia simulate m.smv -k -1", "a whole number from 0 up"},
                                      {"quia batch m.smv m.q", "goes after -r"},
                                      {"quia draw m.smv --effect 'x = 1' --tree 2 -o m.dot", "excludes"}}) {
    const Finished finished = run(command);
    EXPECT_EQ(finished.status, 2) << command;
    EXPECT_THAT(finished.err, HasSubstr(told));
  }
}

TEST_F(CommandLine, TablesAsCsv) {
  EXPECT_EQ(run("quia states m.smv -p 'x > 1' --csv s.csv").status, 0);
  EXPECT_EQ(folder.read("s.csv"), "x\r\n2\r\n3\r\n");
}

TEST_F(CommandLine, SplitsAndMergesApplyInOrder) {
  const auto nodes =
      json("quia states m.smv --split 'x < 2' --split '2: x = 0' --merge 3,4 --split INIT")["components"]["nodes"];
  std::string shown;
  for (const auto& node : nodes) shown += node["number"].dump() + ":" + node["states"].value("description", "") + " ";
  EXPECT_EQ(shown, "5:x = 1 7:x = 0 8:x >= 2 ");
}

TEST_F(CommandLine, SimulationIsRepeatable) {
  const auto first = json("quia simulate m.smv -k 30 --seed 5");
  EXPECT_EQ(first["trace"]["steps"].size(), 31U);
  EXPECT_EQ(first, json("quia simulate m.smv -k 30 --seed 5"));
  EXPECT_NE(first, json("quia simulate m.smv -k 30 --seed 6"));
}

TEST_F(CommandLine, SimulationAtThePrompt) {
  const auto steps = json(
      R"(printf '1\nwhere x != 0\n1\nw x = 2\n\n9\nw oops\nundo\nundo\nw x = 1\nr 2\nquit\n' | quia simulate m.smv -i)")
      ["trace"]["steps"];
  EXPECT_EQ(steps, nlohmann::json::parse(R"([{"state": {"x": 0}}, {"state": {"x": 1}}, {"state": {"x": 1}}])"));
}

}  // namespace THIS_FILE
}  // namespace quia::test
