/// What `quia serve` becomes, once it has read its options.

#include <cstdio>

#include "quia/output.hpp"
#include "server.hpp"

int main(int argc, char** argv) {
  quia::Diagnostic failure{.message = "this program is started by `quia serve`"};
  try {
    const std::vector<std::string> words(argv, argv + argc);
    const int port = std::stoi(words.at(1));
    const quia::Limits limits{.seconds = std::stod(words.at(2)),
                              .bytes = std::stoull(words.at(3)),
                              .threads = static_cast<unsigned>(std::stoul(words.at(4)))};
    quia::serve::serve({words.begin() + 5, words.end()}, port < 0 ? std::nullopt : std::optional(port), limits);
    return 0;
  } catch (const quia::Error& error) {
    failure = error.diagnostic();
  } catch (const std::exception& error) {
    failure.hint = error.what();
  }
  std::fputs(quia::to_text(failure, "error").c_str(), stderr);
  return static_cast<int>(quia::Status::BadInput);
}
