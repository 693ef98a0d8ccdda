#include "batch/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "report/json_object.hpp"
#include "report/junit.hpp"
#include "report/layout.hpp"

namespace quia {
namespace {

using batch::Check;

const char* stage_name(Check::Stage stage) {
  return std::array{"pending", "lost", "checked", "reused"}.at(static_cast<std::size_t>(stage));
}

/// The worst of its verdicts.
const char* result_name(const Check& check) {
  if (!check.has_result()) return stage_name(check.stage);
  const Status status = check.status();
  const std::vector<Verdict>& verdicts = check.report.properties;
  if (status == Status::Fine && std::ranges::count(verdicts, Result::Holds, &Verdict::result) == 0)
    return verdicts.empty() ? "none" : "value";
  return std::array{"holds", "fails", "error", "unknown"}.at(static_cast<std::size_t>(status));
}

/// What is to be said where no verdict says it.
std::string reason_of(const Check& check) {
  const CheckReport& report = check.report;
  if (!check.reason.empty()) return check.reason;
  if (report.properties.empty()) return report.errors.empty() ? "there is no property" : report.errors.front().message;
  const bool any_holds = std::ranges::count(report.properties, Result::Holds, &Verdict::result) > 0;
  return !report.has_run && any_holds ? "the model is not known to have a fair run" : "";
}

/// The properties that do not simply hold, by name or number.
std::string notes_on(const Check& check) {
  std::vector<std::string> notes;
  for (const Result result : {Result::Error, Result::Fails, Result::Unknown, Result::Computed}) {
    std::vector<std::string> names;
    std::string reason;
    for (std::size_t number = 0; const Verdict& verdict : check.report.properties) {
      ++number;
      if (verdict.result != result) continue;
      names.push_back(verdict.name.empty() ? fmt::format("#{}", number) : verdict.name);
      if (result == Result::Computed) names.back() += " is " + verdict.value;
      if (reason.empty() && !verdict.reason.empty()) reason = fmt::format(" ({})", verdict.reason);
    }
    const std::string lead = result == Result::Computed ? "" : fmt::format("{}: ", layout::result_name(result));
    if (!names.empty()) notes.push_back(fmt::format("{}{}{}", lead, fmt::join(names, ", "), reason));
  }
  if (const std::string reason = reason_of(check); !reason.empty()) notes.push_back(reason);
  return fmt::to_string(fmt::join(notes, "; "));
}

std::string seconds_of(const Check& check) { return check.has_result() ? fmt::format("{:.3f}", check.seconds) : ""; }

std::string megabytes_of(const Check& check) {
  return check.has_result() ? fmt::format("{:.0f}", static_cast<double>(check.peak_bytes) / (1 << 20)) : "";
}

std::string tally(const StudyReport& report) {
  std::vector<std::string> parts;
  for (const auto& [result, one, many] :
       {std::tuple<std::string_view, const char*, const char*>("holds", "holds", "hold"),
        {"fails", "fails", "fail"},
        {"value", "computed", "computed"},
        {"unknown", "unknown", "unknown"},
        {"error", "in error", "in error"},
        {"none", "empty", "empty"},
        {"lost", "lost", "lost"},
        {"pending", "pending", "pending"}}) {
    if (const auto count = std::ranges::count(report.checks, result, result_name); count > 0)
      parts.push_back(fmt::format("{} {}", count, count == 1 ? one : many));
  }
  std::string text = fmt::format("{}: {}.", counted(report.checks.size(), "check"), fmt::join(parts, ", "));
  if (const std::size_t reused = std::ranges::count(report.checks, Check::Stage::Reused, &Check::stage); reused > 0)
    text += fmt::format(" {} reused.", counted(reused, "saved result"));
  return std::ranges::all_of(report.checks, &Check::has_result) ? text : text + " The same command resumes the study.";
}

/// A negative number is no formula, and a spreadsheet should have it as a number.
Value cell_of(const std::string& text) {
  std::int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return std::to_string(number) == text ? Value(number) : Value(text);
}

}  // namespace

std::string batch::name_of(const Check& check, const StudyReport& report, std::optional<std::size_t> left_out) {
  std::string name = check.model + (check.requirements.empty() ? "" : " ") + check.requirements;
  for (std::size_t place = 0; place < check.values.size(); ++place) {
    if (place != left_out) name += fmt::format(" {}={}", report.parameters[place], check.values[place]);
  }
  return name;
}

std::string to_text(const StudyReport& report, const TextStyle& style) {
  constexpr std::size_t longest_notes = 160;
  std::vector<std::vector<std::string>> rows{{"model", "requirements"}};
  rows[0].insert(rows[0].end(), report.parameters.begin(), report.parameters.end());
  rows[0].insert(rows[0].end(), {"result", "seconds", "MB", "notes"});
  for (const Check& check : report.checks) {
    std::vector<std::string>& row = rows.emplace_back(std::vector{check.model, check.requirements});
    row.insert(row.end(), check.values.begin(), check.values.end());
    row.insert(row.end(), {result_name(check), seconds_of(check), megabytes_of(check),
                           style.full ? notes_on(check) : shortened(notes_on(check), longest_notes)});
  }
  for (std::vector<std::string>& row : rows) std::ranges::transform(row, row.begin(), on_one_line);
  return fmt::format("{}\n{}\n", layout::table(rows, style), tally(report));
}

std::string to_json(const StudyReport& report) {
  using namespace json;
  const auto check_json = [&](const Check& check) {
    std::vector<std::string> settings;
    for (const std::string& value : check.values)
      settings.push_back(json_string(report.parameters[settings.size()]) + ": " + json_string(value));
    Object object = with_messages(check.report);
    object.text("model", check.model)
        .text_if_any("requirements", check.requirements)
        .raw("parameters", fmt::format("{{{}}}", fmt::join(settings, ", ")))
        .text("stage", stage_name(check.stage))
        .text("result", result_name(check))
        .text_if_any("reason", reason_of(check));
    if (check.has_result())
      object.plain("seconds", check.seconds).plain("peak_bytes", check.peak_bytes).text("report", check.report_file);
    const auto verdict_json = [](const Verdict& verdict) { return verdict_object(verdict).close(); };
    return object.array("properties", check.report.properties, verdict_json, ",\n    ").close();
  };
  return with_messages(report).array("checks", report.checks, check_json).close() + "\n";
}

std::string to_csv(const StudyReport& report) {
  std::vector<std::string> columns{"model", "requirements"};
  columns.insert(columns.end(), report.parameters.begin(), report.parameters.end());
  columns.insert(columns.end(), {"number", "name", "property", "result", "value", "reason", "seconds", "MB", "report"});
  StateTable table;
  for (const std::string& column : columns) table.signals.push_back({column, Signal::Kind::Symbol});
  for (const Check& check : report.checks) {
    const auto add = [&](const std::vector<std::string>& middle) {
      std::vector<std::string> cells{check.model, check.requirements};
      cells.insert(cells.end(), check.values.begin(), check.values.end());
      cells.insert(cells.end(), middle.begin(), middle.end());
      cells.insert(cells.end(), {seconds_of(check), megabytes_of(check), check.report_file});
      std::ranges::transform(cells, std::back_inserter(table.rows.emplace_back()), cell_of);
    };
    const std::string reason = reason_of(check);
    for (std::size_t number = 0; const Verdict& verdict : check.report.properties) {
      add({std::to_string(++number), verdict.name, verdict.text, layout::result_name(verdict.result), verdict.value,
           verdict.result == Result::Holds ? reason : verdict.reason});
    }
    if (check.report.properties.empty()) add({"", "", "", result_name(check), "", reason});
  }
  return to_csv(table);
}

std::string to_junit(const StudyReport& report) {
  std::string suites;
  for (const Check& check : report.checks) {
    CheckReport told = check.report;
    // A check with no verdict must not pass as a suite with no tests.
    if (!check.reason.empty()) told.properties.push_back({.name = "check", .reason = check.reason});
    suites += junit_suite(told, batch::name_of(check, report), check.seconds);
  }
  return junit_document(suites);
}

}  // namespace quia
