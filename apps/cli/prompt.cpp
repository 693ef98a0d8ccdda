#include "prompt.hpp"

#include <fmt/core.h>

#include <charconv>
#include <iostream>
#include <sstream>

#include "quia/output.hpp"
#include "terminal.hpp"

namespace quia::cli {
namespace {

constexpr std::size_t most_options = 20;
constexpr const char* help =
    "  NUMBER          take that option\n"
    "  random [N]      take N steps at random; an empty line takes one\n"
    "  undo [N]        take N steps back\n"
    "  where FORMULA   offer only steps that satisfy it; `where` alone lifts that\n"
    "  trace           show the run so far\n"
    "  save FILE       save it as .json or .vcd\n"
    "  quit            end, and print the run\n"
    "The first letter of a command is enough.\n";

std::optional<std::size_t> number_in(const std::string& text) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

class Dialogue {
 public:
  Dialogue(Walk& walk, std::string constraint, std::FILE* out)
      : walk_(walk), constraint_(std::move(constraint)), out_(out), style_(style_for(fileno(out))) {}

  void run() {
    fmt::print(out_, "Choose a step by its number; `help` lists the commands.\n");
    offer();
    for (std::string line; prompt(), std::getline(std::cin, line);) {
      std::istringstream words(line);
      std::string command;
      std::string argument;
      std::getline(words >> command >> std::ws, argument, '\r');
      try {
        if (!obey(command, argument)) return;
      } catch (const Error& error) {
        fmt::print(out_, "{}", to_text(error.diagnostic(), "error", style_));
      }
    }
    fmt::print(out_, "\n");
  }

 private:
  void prompt() const {
    fmt::print(out_, "> ");
    std::fflush(out_);
  }

  void offer() {
    const Trace trace = walk_.trace();
    if (!trace.steps.empty())
      fmt::print(out_, "step {}  {}\n", trace.steps.size() - 1, to_text(trace.steps.back(), trace.signals));
    const std::vector<Step> options = walk_.options(most_options + 1, constraint_);
    for (std::size_t i = 0; i < std::min(options.size(), most_options); ++i)
      fmt::print(out_, "  {:>2}) {}\n", i + 1, to_text(options[i], trace.signals));
    if (options.size() > most_options) fmt::print(out_, "  There are more: narrow them with `where FORMULA`.\n");
    if (options.empty())
      fmt::print(out_, "  No step is possible{}.\n", constraint_.empty() ? "" : " where " + constraint_);
  }

  bool obey(const std::string& command, const std::string& argument) {
    const auto is = [&](std::string_view name) { return name.starts_with(command); };
    const auto repeat = [&](const auto& action) {
      if (!argument.empty() && !number_in(argument)) throw Error({.message = "expected a number of steps"});
      for (std::size_t left = number_in(argument).value_or(1); left > 0 && action(); --left) {
      }
    };
    if (const auto option = number_in(command)) {
      walk_.choose(*option - 1);
    } else if (is("random")) {
      repeat([&] { return walk_.step_at_random(constraint_); });
    } else if (is("undo")) {
      repeat([&] { return walk_.undo(); });
    } else if (is("where")) {
      walk_.options(1, argument);
      constraint_ = argument;
    } else {
      if (is("save")) save_trace(walk_.trace(), argument);
      if (!is("save") && !is("quit")) fmt::print(out_, "{}", is("trace") ? to_text(walk_.trace(), style_) : help);
      return !is("quit");
    }
    offer();
    return true;
  }

  Walk& walk_;
  std::string constraint_;
  std::FILE* out_;
  TextStyle style_;
};

}  // namespace

void converse(Walk& walk, std::string constraint, std::FILE* out) { Dialogue(walk, std::move(constraint), out).run(); }

}  // namespace quia::cli
