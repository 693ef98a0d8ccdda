#include <algorithm>
#include <utility>
#include "quia/output.hpp"
#include "report/json_object.hpp"

namespace quia {
namespace {

using namespace json;

std::string names_json(const EventNames& names) {
  std::vector<std::string> quoted(names.size());
  std::ranges::transform(names, quoted.begin(), json_string);
  return fmt::format("[{}]", fmt::join(quoted, ", "));
}

std::string places_json(const std::vector<std::size_t>& places) { return fmt::format("[{}]", fmt::join(places, ", ")); }

std::string sets_json(const EventSets& family) {
  return Object().array("sets", family.sets, names_json, ", ").plain("complete", family.complete).close();
}

std::string cause_json(const Cause& cause) {
  const auto exception_json = [](const Cause::Exception& each) {
    return Object()
        .raw("events", names_json(each.events))
        .raw("after", places_json(each.after))
        .raw("before", places_json(each.before))
        .plain("always", each.always)
        .close();
  };
  const auto gap_json = [](const std::vector<EventNames>& members) {
    std::vector<std::string> words(members.size());
    std::ranges::transform(members, words.begin(), names_json);
    return fmt::format("[{}]", fmt::join(words, ", "));
  };
  return Object()
      .raw("events", names_json(cause.events))
      .text_if_any("words", cause.words)
      .array(
          "order", cause.order,
          [](const auto& pair) {
            return places_json({pair.first, pair.second});
          },
          ", ")
      .raw("deciding", places_json(cause.deciding))
      .array("unless", cause.unless, exception_json, ", ")
      .if_any("from", cause.from, set_json)
      .array_if_any("gaps", cause.gaps, gap_json)
      .text_if_any("paddings", cause.paddings)
      .raw("witness", trace_json(cause.witness))
      .close();
}

Object& add_explanation(Object& object, const Explanation& told) {
  object.text_if_any("effect", told.effect)
      .array("causes", told.causes, cause_json)
      .plain("complete", told.incomplete.empty());
  object.text_if_any("incomplete", told.incomplete)
      .array_if_any("notes", told.notes, json_string)
      .if_any("already", told.already, set_json);
  object.if_any("run", told.run, trace_json)
      .array_if_any("exits", told.exits, [](const Step& step) { return json_string(step.event); })
      .array_if_any("necessary", told.necessary, json_string);
  if (!told.removals.sets.empty()) object.raw("removals", sets_json(told.removals));
  if (told.words) object.array("words", *told.words, names_json, ", ");
  if (told.verdict && told.verdict->result == Result::Holds) object.array("vacuous", told.vacuous, json_string, ", ");
  return object.if_any("cut_sets", told.cut_sets, sets_json).if_any("avoiding", told.avoiding, trace_json);
}

}  // namespace

std::string to_json(const WhyReport& report) {
  Object object = with_messages(report);
  if (report.explanations.size() == 1 && !report.explanations.front().verdict)
    return add_explanation(object, report.explanations.front()).close() + "\n";
  // Beside each property's own explanation stand the causes of them all.
  Explanation all = report.explanations.size() == 1 ? report.explanations.front() : Explanation{};
  for (std::size_t i = 0; report.explanations.size() > 1 && i < report.explanations.size(); ++i) {
    const Explanation& each = report.explanations[i];
    all.causes.insert(all.causes.end(), each.causes.begin(), each.causes.end());
    if (all.incomplete.empty()) all.incomplete = each.incomplete;
    if (each.words && !all.words) all.words.emplace();
    if (each.words) all.words->insert(all.words->end(), each.words->begin(), each.words->end());
  }
  object.array("properties", report.explanations, [](const Explanation& each) {
    Object own = verdict_object(*each.verdict);
    return add_explanation(own, each).close();
  });
  return add_explanation(object, all).close() + "\n";
}

}  // namespace quia
