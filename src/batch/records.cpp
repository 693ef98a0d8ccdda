#include "batch/records.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "batch/digest.hpp"

namespace quia {

NLOHMANN_JSON_SERIALIZE_ENUM(Result, {{Result::Unknown, "unknown"},
                                      {Result::Holds, "holds"},
                                      {Result::Fails, "fails"},
                                      {Result::Computed, "value"},
                                      {Result::Error, "error"}})
// A field that is added to Questions or LoadOptions, and can change an answer, must be added here.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Questions, files, texts, stored, witness, engine)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Limits, seconds, bytes, threads)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LoadOptions, format, definitions, initial, switched_off, compact, synchronous,
                                   limits, process)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diagnostic, file, line, column, length, source_line, message, hint)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Verdict, kind, name, instance, text, result, value, reason, story, engine)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckReport, errors, warnings, properties, has_run)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StudyReport::Check, reason, report, seconds, peak_bytes)

namespace batch {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Task, model, questions, load, key)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, quia_version, task, digests, outcome)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, directory, folder, program, author, shares)

namespace {

using Json = nlohmann::json;

constexpr int version = 1;

/// For names and options, which must come back as they were.
std::string exactly(const Json& json) {
  try {
    return json.dump();
  } catch (const Json::type_error&) {
    throw Error({.message = "the file names and options of a study must be UTF-8"});
  }
}

Json stamped(Json json, const char* format) {
  json["format"] = format;
  json["version"] = version;
  return json;
}

template <class Content>
std::optional<Content> parse(const std::string& text, const char* format, const std::string& path) {
  try {
    const Json json = Json::parse(text);
    if (json.at("format") != format) return std::nullopt;
    if (json.at("version") > version)
      throw Error({.message = path + " was saved by a later version of quia", .hint = "give another --folder"});
    return json.get<Content>();
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace

std::string key_of(const Task& task) {
  Json asked = task;
  asked.erase("key");
  asked["load"].erase("limits");
  std::sort(asked["load"]["definitions"].begin(), asked["load"]["definitions"].end());
  return digest_of(exactly(asked));
}

std::string to_json(const Record& record) {
  exactly(record.digests);
  return stamped(record, "quia-result").dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string to_json(const Plan& plan) { return exactly(stamped(plan, "quia-plan")) + "\n"; }

std::optional<Record> parse_record(const std::string& text, const std::string& path) {
  return parse<Record>(text, "quia-result", path);
}

Plan parse_plan(const std::string& text, const std::string& path) {
  std::optional<Plan> plan = parse<Plan>(text, "quia-plan", path);
  if (!plan) throw Error({.message = fmt::format("{} is not the plan of a study", path)});
  return std::move(*plan);
}

}  // namespace batch
}  // namespace quia
