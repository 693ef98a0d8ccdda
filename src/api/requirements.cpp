/// What checking adds for sentences: that one holds for a poor reason, and one verdict for all its instances.

#include "explain/requirements.hpp"

#include "api/timed.hpp"
#include "read/requirements.hpp"

namespace quia {

void Model::State::note_vacuity(const std::vector<Property>& asked, CheckReport& report) {
  std::vector<Property> tests;
  std::vector<std::pair<std::size_t, std::string>> notes;
  for (std::size_t index = 0; index < asked.size(); ++index) {
    if (!asked[index].requirement || report.properties[index].result != Result::Holds) continue;
    for (const auto& [test, note] : ways_to_be_vacuous(*asked[index].requirement)) {
      tests.push_back(property_of(test, *reading, sources));
      notes.emplace_back(index, note);
    }
  }
  CheckReport results;
  if (!tests.empty()) is_timed() ? timed::check(*this, tests, false, results) : decide(tests, results);
  for (std::size_t test = 0; test < tests.size(); ++test) {
    std::string& story = report.properties[notes[test].first].story;
    if (results.properties[test].result == Result::Holds && story.empty()) story = notes[test].second;
  }
}

std::vector<std::size_t> telling_instances(const std::vector<Property>& asked, std::vector<Verdict>& verdicts) {
  const auto weight = [&](std::size_t index) {
    const Verdict& verdict = verdicts[index];
    return verdict.result == Result::Error     ? 4
           : verdict.result == Result::Fails   ? 3
           : verdict.result == Result::Unknown ? 2
           : verdict.story.empty()             ? 0
                                               : 1;
  };
  std::vector<std::size_t> chosen;
  for (std::size_t index = 0; index < asked.size(); ++index) {
    if (!asked[index].is_further_instance) chosen.push_back(index);
    if (weight(index) > weight(chosen.back())) chosen.back() = index;
  }
  std::vector<Verdict> kept;
  for (const std::size_t index : chosen) {
    if (asked[index].requirement && weight(index) == 0) verdicts[index].instance.clear();
    kept.push_back(std::move(verdicts[index]));
  }
  verdicts = std::move(kept);
  return chosen;
}

}  // namespace quia
