/// Times Absence in each scope against counting the reachable states, on the models that are named.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <quia/model.hpp>
#include <quia/output.hpp>
#include <span>

namespace {

using namespace quia;

constexpr std::array scopes{"Globally", "Before {R}", "After {Q}", "Between {Q} and {R}", "After {Q} until {R}"};
constexpr std::array windows{"", " within 10"};
constexpr double cap = 60;

/// Q and R are the first two values of the first variable to change in a random run. In a timed model P is that it has
/// both, so that no search ends early. Elsewhere that would be simplified away, and P is the last change of the run.
std::array<std::string, 3> conditions_for(const std::string& path) {
  Model model = Model::load(path);
  Walk walk(model, 1);
  for (int step = 0; step < 20 && walk.step_at_random(); ++step) {
  }
  const Trace trace = walk.trace();
  const auto text = [&](const Step::Setting& setting) {
    const Signal& signal = trace.signals[setting.signal];
    return fmt::format("{}{}{}", signal.name, signal.kind == Signal::Kind::Location ? "." : " = ",
                       to_text(setting.value));
  };
  for (const Step& step : std::span(trace.steps).subspan(1)) {
    if (step.changes.empty() || trace.signals[step.changes.front().signal].kind == Signal::Kind::Clock) continue;
    const std::string q = text(trace.steps.front().changes[step.changes.front().signal]);
    const std::string r = text(step.changes.front());
    const auto last =
        std::find_if(trace.steps.rbegin(), trace.steps.rend(), [](const Step& each) { return !each.changes.empty(); });
    return {model.automata().empty() ? text(last->changes.back()) : fmt::format("{} && {}", q, r), q, r};
  }
  throw std::runtime_error("nothing changes in " + path);
}

double seconds_for(const std::string& path, const std::string& sentence) {
  const auto start = std::chrono::steady_clock::now();
  Model model = Model::load(path, {.limits = {.seconds = cap}});
  const Status status = sentence.empty() ? model.states().status() : model.check({.texts = {sentence}}).status();
  if (status == Status::BadInput) throw std::runtime_error("cannot check " + sentence);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void run(std::span<char*> paths) {
  std::array<double, windows.size()> logarithms{};
  fmt::print("| model | plain s | untimed, by scope | timed, by scope |\n| --- | --: | --- | --- |\n");
  for (const std::string path : paths) {
    const std::array<std::string, 3> conditions = conditions_for(path);
    const double plain = seconds_for(path, "");
    fmt::print("| {} | {:.3f} |", std::filesystem::path(path).stem().string(), plain);
    for (std::size_t window = 0; window < windows.size(); ++window) {
      for (const char* scope : scopes) {
        std::string sentence;
        for (const char letter : fmt::format("{}, it is never the case that {{P}} holds{}.", scope, windows.at(window)))
          sentence += sentence.ends_with('{') ? conditions.at(letter - 'P') : std::string(1, letter);
        const double ratio = seconds_for(path, sentence) / plain;
        logarithms.at(window) += std::log(ratio);
        fmt::print(" {:.1f}", ratio);
      }
      fmt::print(" |");
    }
    fmt::print("\n");
  }
  const auto count = static_cast<double>(paths.size() * scopes.size());
  fmt::print("\nGeometric means: untimed {:.2f}, timed {:.2f}\n", std::exp(logarithms[0] / count),
             std::exp(logarithms[1] / count));
}

}  // namespace

int main(int argc, char** argv) {
  try {
    run(std::span(argv, argc).subspan(1));
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
