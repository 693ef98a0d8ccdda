/// Times the same checks in the library and through `quia serve`. Each reads its model anew.

#include <fcntl.h>
#include <fmt/core.h>
#include <httplib.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "quia/model.hpp"
#include "quia/output.hpp"

namespace {

constexpr int rounds = 21;

struct Case {
  std::string file;
  std::vector<std::string> properties;
  std::vector<std::pair<std::string, std::string>> definitions;
};

class Server {
 public:
  Server() {
    std::array<int, 2> ends{};
    child_ = pipe(ends.data()) == 0 ? fork() : -1;
    if (child_ < 0) throw std::runtime_error("cannot start the server");
    if (child_ == 0) {
      dup2(ends[1], STDOUT_FILENO);
      dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
      execl(QUIA_PROGRAM, "quia", "serve", "--port", "0", nullptr);
      _exit(EXIT_FAILURE);
    }
    close(ends[1]);
    for (char byte = 0; read(ends[0], &byte, 1) == 1 && byte != '\n';) address += byte;
    close(ends[0]);
  }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() { kill(child_, SIGTERM); }

  std::string address;

 private:
  pid_t child_ = 0;
};

template <class Job>
double milliseconds(const Job& job) {
  const auto start = std::chrono::steady_clock::now();
  job();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

std::string results_in(const std::string& json) {
  const nlohmann::json reply = nlohmann::json::parse(json);
  std::string results;
  for (const nlohmann::json& property : reply.at("properties")) results += property.at("result").get<std::string>();
  return results;
}

void measure(const Case& each, httplib::Client& client, const std::string& path) {
  std::string text;
  std::getline(std::ifstream(QUIA_ROOT "/examples/" + each.file), text, '\0');
  std::vector<double> direct;
  std::vector<double> served;
  for (int round = 0; round < rounds; ++round) {
    // A new name keeps the server from using the model that it holds.
    const std::string name = std::to_string(round) + std::filesystem::path(each.file).extension().string();
    quia::CheckReport report;
    direct.push_back(milliseconds([&] {
      report = quia::Model::from_text(name, text, {.definitions = each.definitions}).check({.texts = each.properties});
    }));
    std::string lines;
    served.push_back(milliseconds([&] {
      const nlohmann::json request{{"ask", "check"},
                                   {"properties", each.properties},
                                   {"model", {{"name", name}, {"text", text}, {"definitions", each.definitions}}}};
      if (const httplib::Result reply = client.Post(path, request.dump(), "application/json")) lines = reply->body;
    }));
    if (results_in(lines.substr(lines.rfind('\n', lines.size() - 2) + 1)) != results_in(quia::to_json(report)))
      throw std::runtime_error("the verdicts differ on " + each.file);
  }
  const std::string option =
      each.definitions.empty() ? "" : fmt::format(" -D {}={}", each.definitions[0].first, each.definitions[0].second);
  fmt::print("| `{}{}` | {:.1f} | {:.1f} | {:+.1f} |\n", each.file, option, median(direct), median(served),
             median(served) - median(direct));
}

}  // namespace

int main() try {
  const Server server;
  const std::size_t slash = server.address.find('/', std::string_view("http://").size());
  httplib::Client client(server.address.substr(0, slash));
  client.set_keep_alive(true);
  client.set_tcp_nodelay(true);
  const std::string exclusion = "A[] (sum (i : name_t) P(i).Inside) <= 1";
  fmt::print("| model | library, ms | HTTP, ms | more |\n| --- | --- | --- | --- |\n");
  for (const Case& each : std::vector<Case>{{"lake.rr", {"AG EF Alg-"}},
                                            {"locks.smv"},
                                            {"exercise/async.smv"},
                                            {"crossing/crossing.ccs", {"[true*]<true>true"}},
                                            {"timed/crossing.xml"},
                                            {"patches.mrr", {"AG EF meadow[0].herd = 0"}, {{"N", "6"}}},
                                            {"timed/fischer.xta", {exclusion}, {{"N", "9"}}}})
    measure(each, client, server.address.substr(slash) + "ask");
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return EXIT_FAILURE;
}
