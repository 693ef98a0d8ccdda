#include "batch/task.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <set>

#include "base/text.hpp"
#include "batch/records.hpp"

namespace quia {
namespace {

constexpr std::size_t most_checks = 100'000;

void require_few(std::size_t checks) {
  if (checks > most_checks) throw Error({.message = fmt::format("a study can have at most {} checks", most_checks)});
}

/// A comma between brackets is part of a value.
std::vector<std::string> items_of(const std::string& list) {
  std::vector<std::string> items(1);
  for (int depth = 0; const char byte : list) {
    depth += static_cast<int>(std::string_view("([{").find(byte) != std::string_view::npos) -
             static_cast<int>(std::string_view(")]}").find(byte) != std::string_view::npos);
    if (byte == ',' && depth == 0) {
      items.emplace_back();
    } else {
      items.back() += byte;
    }
  }
  return items;
}

/// Takes the mark and a number off the front, if both are there.
bool take(std::string_view& rest, std::string_view mark, std::int64_t& number) {
  if (!rest.starts_with(mark)) return false;
  const auto [end, failure] = std::from_chars(rest.data() + mark.size(), rest.data() + rest.size(), number);
  if (failure == std::errc()) rest.remove_prefix(end - rest.data());
  return failure == std::errc();
}

void add_values(Parameter& parameter, std::string_view item) {
  const auto refuse = [&](std::string_view why) {
    throw Error({.message = fmt::format("-D {}={}: {}", parameter.name, item, why),
                 .hint = "write values and ranges as in 2..20, 0..100:10, 1..64*2 or 1,2,5"});
  };
  if (item.empty()) refuse("a value is missing");
  std::string_view rest = item;
  std::int64_t value = 0;
  std::int64_t last = 0;
  std::int64_t step = 1;
  if (!take(rest, "", value) || !rest.starts_with("..")) {
    parameter.values.emplace_back(item);
    return;
  }
  if (!take(rest, "..", last)) refuse("a range ends at a whole number");
  const bool multiplies = take(rest, "*", step);
  if (!multiplies) take(rest, ":", step);
  if (!rest.empty()) refuse("this is not a range");
  if (value > last) refuse("the range is empty");
  if (multiplies ? value < 1 || step < 2 : step < 1) refuse("the values do not grow");
  for (bool overflows = false; !overflows && value <= last;) {
    parameter.values.push_back(std::to_string(value));
    require_few(parameter.values.size());
    overflows = multiplies ? __builtin_mul_overflow(value, step, &value) : __builtin_add_overflow(value, step, &value);
  }
}

std::vector<Questions> requirement_sets(const Questions& all) {
  std::vector<Questions> sets;
  for (const std::string& file : all.files)
    sets.push_back({.files = {file}, .witness = all.witness, .engine = all.engine});
  if (sets.empty() || !all.texts.empty() || !all.stored.empty()) sets.emplace_back(all).files.clear();
  return sets;
}

/// A misspelt name is told now, and not by each check after its wait in a queue. A pipe could be read only once.
void require_files(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (std::error_code failure; !std::filesystem::is_regular_file(path, failure))
      throw Error({.message = fmt::format("cannot read {}: {}", path,
                                          failure ? failure.message() : "a study needs regular files")});
  }
}

}  // namespace

Parameter parse_parameter(const std::string& name, const std::string& values) {
  Parameter parameter{name};
  for (const std::string& item : items_of(values)) add_values(parameter, trimmed(item));
  return parameter;
}

std::vector<batch::Task> batch::tasks_of(const Study& study, StudyReport& report) {
  if (study.models.empty()) throw Error({.message = "a study needs a model"});
  require_files(study.models);
  require_files(study.questions.files);
  std::size_t choices = 1;
  for (const auto& [name, values] : study.parameters) {
    if (name.empty() || values.empty()) throw Error({.message = "a parameter needs a name and a value"});
    if (std::ranges::count(report.parameters, name) > 0)
      throw Error({.message = fmt::format("`{}` is set twice", name), .hint = "put commas between its values"});
    report.parameters.push_back(name);
    require_few(choices *= values.size());
  }
  const std::vector<Questions> sets = requirement_sets(study.questions);
  require_few(choices * sets.size() * study.models.size());

  std::vector<Task> tasks;
  std::set<std::string> keys;
  for (std::size_t number = 0; number < choices * sets.size() * study.models.size(); ++number) {
    Task task{study.models[number / choices / sets.size()], sets[number / choices % sets.size()], study.load};
    Check check{task.model, task.questions.files.empty() ? "" : task.questions.files.front()};
    for (std::size_t stride = choices; const auto& [name, values] : study.parameters) {
      stride /= values.size();
      task.load.definitions.emplace_back(name, check.values.emplace_back(values[number / stride % values.size()]));
    }
    task.key = key_of(task);
    if (!keys.insert(task.key).second) continue;
    tasks.push_back(std::move(task));
    report.checks.push_back(std::move(check));
  }
  return tasks;
}

}  // namespace quia
