#include "report/junit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/utf8.hpp"
#include "report/layout.hpp"

namespace quia {
namespace {

std::string element(std::string_view tag, const std::string& message, const std::string& body) {
  return fmt::format("      <{0} message=\"{1}\">{2}</{0}>\n", tag, escaped_for_xml(message), escaped_for_xml(body));
}

}  // namespace

std::string junit_suite(const CheckReport& report, const std::string& suite, std::optional<double> seconds) {
  std::string cases;
  std::size_t tests = 0;
  std::size_t failures = 0;
  std::size_t errors = 0;
  std::size_t skipped = 0;
  const auto add = [&](const std::string& name, const std::string& inside) {
    ++tests;
    cases += fmt::format("    <testcase classname=\"{}\" name=\"{}\"{}\n", escaped_for_xml(suite),
                         escaped_for_xml(name), inside.empty() ? "/>" : ">\n" + inside + "    </testcase>");
  };
  std::vector<Diagnostic> untold = report.errors;
  for (const Verdict& verdict : report.properties) {
    std::string told = layout::verdict_text(verdict, tests + 1, 1, {});
    std::string inside;
    if (verdict.result == Result::Fails) {
      ++failures;
      inside = element("failure", verdict.story.empty() ? verdict.text + " fails" : verdict.story, told);
    } else if (verdict.result == Result::Error) {
      ++errors;
      if (const auto own = std::ranges::find(untold, verdict.reason, &Diagnostic::message); own != untold.end()) {
        told += to_text(*own, "error");
        untold.erase(own);
      }
      inside = element("error", verdict.reason, told);
    } else if (verdict.result == Result::Unknown || !report.has_run) {
      ++skipped;
      inside = element("skipped", verdict.reason.empty() ? "the model is not known to have a fair run" : verdict.reason,
                       told);
    } else if (verdict.result == Result::Computed || !verdict.story.empty()) {
      inside = fmt::format("      <system-out>{}</system-out>\n", escaped_for_xml(told));
    }
    add(verdict.name.empty() ? verdict.text : verdict.name, inside);
  }
  // Such as a model that cannot be read, which must not pass as a suite with no tests.
  for (const Diagnostic& error : untold) {
    ++errors;
    add("input", element("error", error.message, to_text(error, "error")));
  }
  std::string warnings;
  for (const Diagnostic& warning : report.warnings) warnings += to_text(warning, "warning");
  if (!warnings.empty()) cases += fmt::format("    <system-err>{}</system-err>\n", escaped_for_xml(warnings));
  return fmt::format(
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\"{}>\n{}  </testsuite>\n",
      escaped_for_xml(suite), tests, failures, errors, skipped,
      seconds ? fmt::format(" time=\"{:.3f}\"", *seconds) : "", cases);
}

std::string junit_document(const std::string& suites) {
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n" + suites + "</testsuites>\n";
}

std::string to_junit(const CheckReport& report, const std::string& suite) {
  return junit_document(junit_suite(report, suite));
}

}  // namespace quia
