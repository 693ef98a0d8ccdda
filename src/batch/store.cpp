#include "batch/store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "batch/digest.hpp"

namespace quia::batch {
namespace {

namespace fs = std::filesystem;

constexpr const char* record_ending = ".result.json";
constexpr const char* report_ending = ".report.json";

bool is_settled(const Check& check) {
  const CheckReport& report = check.report;
  return check.reason.empty() && report.has_run &&
         std::ranges::count(report.properties, Result::Unknown, &Verdict::result) == 0;
}

bool allows_more(const Limits& now, const Limits& then) {
  const auto exceeds = [](auto limit, auto other) { return other != 0 && (limit == 0 || limit > other); };
  return exceeds(now.seconds, then.seconds) || exceeds(now.bytes, then.bytes);
}

}  // namespace

std::string text_in(const std::string& path) {
  try {
    return read_file(path);
  } catch (const InputError& error) {
    throw Error({.message = error.what()});
  }
}

void make_folder(const std::string& path) {
  std::error_code failure;
  fs::create_directories(path, failure);
  if (failure) throw Error({.message = fmt::format("cannot make the folder {}: {}", path, failure.message())});
}

std::string Store::path_of(const Task& task, const char* ending) const {
  return fs::path(folder_) / (task.key + ending);
}

std::string Store::digest(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  const auto [known, fresh] = digests_.try_emplace(path);
  if (fresh) known->second = digest_of_file(path);
  return known->second;
}

bool Store::load(const Task& task, Check& check, Check::Stage stage) {
  const std::string path = path_of(task, record_ending);
  if (std::error_code missing; !fs::exists(path, missing)) return false;
  std::optional<Record> record = parse_record(text_in(path), path);
  const auto is_unchanged = [&](const auto& input) { return digest(input.first) == input.second; };
  if (!record || record->quia_version != QUIA_VERSION || record->task.key != task.key ||
      !std::ranges::all_of(record->digests, is_unchanged))
    return false;
  Check& found = record->outcome;
  if (!is_settled(found) && allows_more(task.load.limits, record->task.load.limits)) return false;
  check = {check.model,
           check.requirements,
           check.values,
           stage,
           found.reason,
           std::move(found.report),
           path_of(task, report_ending),
           found.seconds,
           found.peak_bytes};
  return true;
}

// The record goes first and comes last, so that it never stands beside another run's report.
void Store::save(const Record& record) const {
  const std::string text = to_json(record);
  drop(record.task);
  save_text(quia::to_json(record.outcome.report), path_of(record.task, report_ending));
  save_text(text, path_of(record.task, record_ending));
}

void Store::drop(const Task& task) const {
  std::error_code failure;
  fs::remove(path_of(task, record_ending), failure);
  if (failure) throw Error({.message = fmt::format("cannot change {}: {}", folder_, failure.message())});
}

}  // namespace quia::batch
