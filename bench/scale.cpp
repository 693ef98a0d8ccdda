// Times quia on generated families of growing size, whole process, and prints a Markdown table.

#include <fmt/format.h>
#include <fmt/os.h>

#include <cmath>
#include <filesystem>
#include <random>

#include "measure.hpp"

namespace {

namespace fs = std::filesystem;

/// The pattern once for each number below the count: {0} is that number, and {1} the one before it in a ring.
std::string each(int count, const char* pattern, const char* separator = "") {
  Words items;
  for (int i = 0; i < count; ++i) items.push_back(fmt::format(fmt::runtime(pattern), i, (i + count - 1) % count));
  return fmt::to_string(fmt::join(items, separator));
}

class Scale {
 public:
  explicit Scale(std::string quia) : quia_(std::move(quia)) { fs::create_directories(folder_); }
  Scale(const Scale&) = delete;
  Scale& operator=(const Scale&) = delete;
  ~Scale() { fs::remove_all(folder_); }

  void components(int count) {
    const std::string size = fmt::format("3^{} states", count);
    const std::string rules = "parts:\n" + each(count, " a{0}-: begun\n b{0}-: done\n") + "rules:\n" +
                              each(count, " a{0}- >> a{0}+\n a{0}+ >> b{0}+\n");
    row(fmt::format("`why`, {} components as rules", count), size,
        {"why", saved("parts.rr", rules), "--effect", each(count, "b{0}+", " & ")});
    const std::string processes =
        each(count, "P{0} = a{0}.b{0}.h{0}.0;\n") + "All = " + each(count, "P{0}", " | ") + ";\n";
    row(fmt::format("`why`, {} components in CCS", count), fmt::format("4^{} states", count),
        {"why", saved("parts.ccs", processes), "--effect", each(count, "<h{0}>tt", " and ")});
  }

  /// A bell that rings once doubles the states.
  void philosophers(int count, bool bell) {
    const std::string text =
        each(count, "P{0} = 'l{0}.'r{0}.'dl{0}.'dr{0}.P{0};\nF{0} = l{0}.dl{0}.F{0} + r{1}.dr{1}.F{0};\n") +
        "Table = (" + each(count, "P{0} | F{0}", " | ") + (bell ? " | 'ring.0 | ring.0" : "") + ") \\ {ring, " +
        each(count, "l{0}, r{0}, dl{0}, dr{0}", ", ") + "};\n";
    row(fmt::format("`why`, deadlock of {} philosophers{} in CCS", count, bell ? " and a bell" : ""),
        fmt::format("{:.0f} states", std::pow(3, count) * (bell ? 2 : 1)),
        {"why", saved("table.ccs", text), "--effect", "[-]ff"});
  }

  void random_graph(unsigned transitions) {
    constexpr unsigned degree = 5;
    constexpr unsigned labels = 20;
    const std::string path = folder_ / "graph.aut";
    std::mt19937 random(transitions);
    auto file = fmt::output_file(path);
    file.print("des (0, {}, {})\n", transitions, transitions / degree);
    for (unsigned i = 0; i < transitions; ++i) {
      const auto label = random() % labels;
      file.print("({}, \"act_{}\", {})\n", i / degree, label, random() % (transitions / degree));
    }
    file.close();
    const std::string size =
        fmt::format("{} million transitions, {} MB", transitions / 1'000'000, fs::file_size(path) / 1'000'000);
    row("reading `.aut`", size, {"check", path});
    row("`[true*]<true*.act_1>true`", size, {"check", path, "-p", "[true*]<true*.act_1>true"});
  }

 private:
  std::string saved(const char* name, const std::string& text) {
    fmt::output_file((folder_ / name).string()).print("{}", text);
    return folder_ / name;
  }

  void row(const std::string& job, const std::string& size, Words words) {
    constexpr unsigned cap = 120;
    words.insert(words.begin(), quia_);
    const Measure run = measure(words, cap, 0);
    fmt::print("| {} | {} | {}{:.2f} | {} |\n", job, size, run.finished ? "" : "over ", run.seconds, run.megabytes);
    std::fflush(stdout);
  }

  std::string quia_;
  fs::path folder_ = fs::temp_directory_path() / fmt::format("quia-scale-{}", getpid());
};

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw std::runtime_error("usage: scale QUIA");
    fmt::print("| job | size | s | MB |\n| --- | --- | --: | --: |\n");
    Scale scale(argv[1]);
    scale.components(30);
    for (const auto& [count, bell] : {std::pair(9, false), {11, false}, {12, false}, {12, true}, {13, false}})
      scale.philosophers(count, bell);
    for (const unsigned transitions : {1'000'000, 10'000'000}) scale.random_graph(transitions);
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return EXIT_FAILURE;
  }
}
