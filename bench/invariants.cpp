// Times quia beside ABC's pdr on the invariants of SMV models, whole process, and prints a Markdown table.

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <filesystem>

#include "measure.hpp"
#include "quia/model.hpp"
#include "quia/output.hpp"

namespace {

namespace fs = std::filesystem;

/// The numbers of the stored properties that only ask for a condition to be kept. No others can share a circuit.
Words invariants_of(quia::Model& model) {
  Words numbers;
  for (std::size_t count = 1;; ++count) {
    const std::string number = std::to_string(count);
    try {
      model.convert({"aig", {.stored = {number, number}}});
      numbers.push_back(number);
    } catch (const quia::Error& error) {
      if (error.diagnostic().line == 0) return numbers;
    }
  }
}

int compare(int argc, char** argv) {
  std::string quia;
  std::string peer;
  std::string corpus;
  unsigned cap = 30;
  CLI::App app("Times quia beside ABC's pdr.");
  app.add_option("CORPUS", corpus, "A folder of SMV models")->required()->check(CLI::ExistingDirectory);
  app.add_option("--quia", quia)->required()->check(CLI::ExistingFile);
  app.add_option("--peer", peer, "ABC's program")->required()->check(CLI::ExistingFile);
  app.add_option("--cap", cap, "Seconds for one run; a longer one counts as this")->check(CLI::PositiveNumber);
  CLI11_PARSE(app, argc, argv);

  std::set<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(corpus)) {
    if (entry.path().extension() == ".smv") files.insert(entry.path());
  }
  const fs::path circuit = fs::temp_directory_path() / fmt::format("quia-{}.aig", getpid());
  fmt::print("| model | invariants | ABC s | quia s | ratio | one thread s | ratio |\n");
  fmt::print("| --- | --: | --: | --: | --: | --: | --: |\n");
  std::array<double, 2> logarithms{};
  int count = 0;
  for (const fs::path& file : files) {
    quia::Model model = quia::Model::load(file);
    const Words numbers = invariants_of(model);
    if (numbers.empty()) continue;
    quia::save_text(model.convert({"aig", {.stored = numbers}}), circuit);
    const std::string script = fmt::format("read {}; pdr{}", circuit.string(), numbers.size() > 1 ? " -a" : "");
    const Measure theirs = measure({peer, "-c", script}, cap, 0);
    fmt::print("| {} | {} | {}", fs::relative(file, corpus).string(), numbers.size(), seconds_text(theirs));
    Words words{quia, "check", "--json", file};
    for (const std::string& number : numbers) words.insert(words.end(), {"-n", number});
    for (double& sum : logarithms) {
      const Measure ours = measure(words, cap, 1);
      sum += std::log(theirs.seconds / ours.seconds);
      fmt::print(" | {} | {:.1f}", seconds_text(ours), theirs.seconds / ours.seconds);
      words.insert(words.end(), {"--threads", "1"});
    }
    fmt::print(" |\n");
    std::fflush(stdout);
    ++count;
  }
  fs::remove(circuit);
  if (count == 0) throw std::runtime_error("no model has an invariant");
  fmt::print("\nGeometric mean of {} ratios: {:.1f}, and {:.1f} on one thread\n", count,
             std::exp(logarithms[0] / count), std::exp(logarithms[1] / count));
  return EXIT_SUCCESS;
}

}  // namespace

int main(int argc, char** argv) {
  return reporting_errors([&] { return compare(argc, argv); });
}
