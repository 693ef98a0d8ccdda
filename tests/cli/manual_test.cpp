#include <fstream>
#include <regex>
#include <sstream>

#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

std::vector<std::filesystem::path> manual_pages() {
  std::vector<std::filesystem::path> pages{QUIA_ROOT "/README.md"};
  for (const auto& entry : std::filesystem::directory_iterator(QUIA_ROOT "/docs")) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  return pages;
}

std::string page_text(const std::filesystem::path& page) {
  std::ostringstream text;
  text << std::ifstream(page).rdbuf();
  return text.str();
}

/// The seconds and megabytes in the summary of a study differ from run to run.
std::string without_measurements(const std::string& output) {
  return std::regex_replace(output, std::regex(R"(  \d+\.\d{3} +\d+ *| MB +)"), " ");
}

/// A command is a line that starts with "$ ", and what follows it is its output. Each page starts in a clean folder.
TEST(Manual, CommandsPrintWhatIsShown) {
  int commands = 0;
  for (const std::filesystem::path& path : manual_pages()) {
    const Scratch folder;
    std::filesystem::copy(example(""), folder.path("examples"), std::filesystem::copy_options::recursive);
    const std::string page = page_text(path);
    for (std::size_t at = page.find("\n$ "); at != std::string::npos; at = page.find("\n$ ", at + 1), ++commands) {
      const std::size_t end = page.find('\n', at + 1);
      const std::string command = page.substr(at + 3, end - at - 3);
      const std::string shown = page.substr(end + 1, std::min(page.find("\n$ ", end), page.find("\n```", end)) - end);
      const Finished finished = shell(command, folder);
      EXPECT_EQ(without_measurements(finished.out + finished.err), without_measurements(shown))
          << path << ": " << command;
    }
  }
  EXPECT_GT(commands, 50);
}

TEST(Manual, TheCommandsForNusmvsShellAreTaken) {
  const Scratch folder;
  folder.write("m.smv", "MODULE main VAR f : boolean; p : boolean; q : boolean; INVARSPEC NAME name := p");
  ASSERT_EQ(shell("quia simulate m.smv --save FILE.json", folder).status, 0);
  const std::string page = page_text(QUIA_ROOT "/docs/commands.md");
  const std::string table = page.substr(page.find("## From NuSMV's shell"));
  int commands = 0;
  for (std::size_t at = 0; (at = table.find("`quia ", at + 1)) != std::string::npos; ++commands) {
    const std::string command = table.substr(at + 1, table.find('`', at + 1) - at - 1);
    const Finished finished = shell(command, folder);
    EXPECT_LE(finished.status, 1) << command << ": " << finished.err;
  }
  EXPECT_GT(commands, 10);
}

}  // namespace THIS_FILE
}  // namespace quia::test
