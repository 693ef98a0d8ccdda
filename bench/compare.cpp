// Times quia beside a peer, whole process, one run at a time, and prints a Markdown table.

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "measure.hpp"

namespace {

namespace fs = std::filesystem;

struct Case {
  std::string name;
  Words quia;
  Words peer;
};

/// tck-reach gets its best recorded flags. If they end in labels, both seek a state with all of them; else both
/// explore.
Case timed_case(const fs::path& folder, const nlohmann::json& row) {
  const std::string file = row.at("file");
  Case result{
      file, {"states", "--json", folder / file}, CLI::detail::split_up(row.at("peer_flags").get<std::string>())};
  if (result.peer.size() >= 2 && result.peer[result.peer.size() - 2] == "-l") {
    const std::string goal = CLI::detail::find_and_replace(result.peer.back(), ",", " && ");
    result.quia = {"check", "--json", "-p", "E<> " + goal, folder / file};
  }
  result.peer.push_back(folder / file);
  return result;
}

/// tck-reach reads none of UPPAAL's files, and has no default that would be fair to it.
bool suits_peer(const nlohmann::json& row) {
  if (!row.value("rejected", nlohmann::json()).is_null()) return false;
  const fs::path extension = fs::path(row.at("file").get<std::string>()).extension();
  if (extension == ".tck") return row.value("peer_flags", nlohmann::json()).is_string();
  return extension != ".xml" && extension != ".xta" && extension != ".ta";
}

/// NuSMV gets the flags that were recorded as its best for the model. A peer for rules gets the model and the formulas.
Case case_for(const fs::path& folder, const nlohmann::json& row) {
  const std::string file = row.at("file");
  if (file.ends_with(".tck")) return timed_case(folder, row);
  if (!file.ends_with("smv")) {
    Case counting{file, {"states", "--json", folder / file}, {folder / file}};
    for (const auto& property : row.value("properties", nlohmann::json::array())) {
      counting.quia.insert(counting.quia.end(), {"-p", property.at("text")});
      counting.peer.push_back(property.at("text"));
    }
    return counting;
  }
  const nlohmann::json flags = row.value("peer_flags", nlohmann::json());
  Case result{file,
              {"check", "--json", folder / file},
              CLI::detail::split_up(flags.is_null() ? "-dynamic -coi" : flags.get<std::string>())};
  result.peer.push_back(folder / file);
  return result;
}

std::string cells(const Measure& run) { return fmt::format("{} | {}", seconds_text(run), run.megabytes); }

int compare(int argc, char** argv) {
  std::string quia;
  std::string peer;
  std::string corpus;
  std::string only;
  unsigned cap = 30;
  CLI::App app("Times quia beside a peer.");
  app.add_option("CORPUS", corpus, "A folder of models with an expected.jsonl")
      ->required()
      ->check(CLI::ExistingDirectory);
  app.add_option("--quia", quia)->required()->check(CLI::ExistingFile);
  app.add_option("--peer", peer, "The peer's program")->required()->check(CLI::ExistingFile);
  app.add_option("--only", only, "Only the files whose path contains this");
  app.add_option("--cap", cap, "Seconds for one run; a longer one counts as this")->check(CLI::PositiveNumber);
  CLI11_PARSE(app, argc, argv);

  fmt::print("| model | peer s | MB | quia s | MB | ratio |\n| --- | --: | --: | --: | --: | --: |\n");
  double logarithms = 0;
  int count = 0;
  std::ifstream rows(fs::path(corpus) / "expected.jsonl");
  for (std::string line; std::getline(rows, line);) {
    const nlohmann::json row = nlohmann::json::parse(line);
    if (!suits_peer(row)) continue;
    Case each = case_for(corpus, row);
    if (each.name.find(only) == std::string::npos) continue;
    each.peer.insert(each.peer.begin(), peer);
    each.quia.insert(each.quia.begin(), quia);
    const Measure theirs = measure(each.peer, cap, 0);
    const Measure ours = measure(each.quia, cap, 1);
    logarithms += std::log(theirs.seconds / ours.seconds);
    ++count;
    fmt::print("| {} | {} | {} | {:.1f} |\n", each.name, cells(theirs), cells(ours), theirs.seconds / ours.seconds);
    std::fflush(stdout);
  }
  if (count == 0) throw std::runtime_error("no model to time");
  fmt::print("\nGeometric mean of {} ratios: {:.1f}\n", count, std::exp(logarithms / count));
  return EXIT_SUCCESS;
}

}  // namespace

int main(int argc, char** argv) {
  return reporting_errors([&] { return compare(argc, argv); });
}
