#include "report/request.hpp"

#include <nlohmann/json.hpp>

#include "report/json.hpp"

namespace quia::workbench {
namespace {

using Json = nlohmann::json;

/// Drafts are read by recursion, on the caller's own stack. A nested pattern takes three levels.
constexpr int deepest_json = 600;

/// Leaves the target as it is if the field is absent or null.
template <class Target>
void take(const Json& object, const char* key, Target& target) {
  if (object.contains(key) && !object.at(key).is_null()) object.at(key).get_to(target);
}

template <class Target>
void take(const Json& object, const char* key, std::optional<Target>& target) {
  if (object.contains(key) && !object.at(key).is_null()) object.at(key).get_to(target.emplace());
}

Draft draft_of(const Json& json) {
  if (json.is_string()) return {.condition = json};
  Draft draft{.pattern = json.at("pattern")};
  for (const char* key : {"scope", "low", "high", "count"}) {
    if (json.contains(key) && !json.at(key).is_null() &&
        (!json.at(key).is_number_unsigned() || json.at(key) > INT32_MAX))
      throw Error({.message = "a bound must be a whole number from 0 to " + std::to_string(INT32_MAX)});
  }
  take(json, "scope", draft.scope);
  take(json, "low", draft.low);
  take(json, "high", draft.high);
  take(json, "count", draft.count);
  if (!json.contains("slots")) return draft;
  for (const auto& [letter, chain] : json.at("slots").get_ref<const Json::object_t&>()) {
    for (const Json& link : chain.get_ref<const Json::array_t&>())
      draft.slots.emplace_back(draft_of(link)).letter = letter[0];
  }
  return draft;
}

ModelText model_of(const Json& json) {
  ModelText model{json.at("name"), json.at("text")};
  take(json, "files", model.files);
  take(json, "definitions", model.definitions);
  take(json, "initial", model.initial);
  take(json, "off", model.switched_off);
  take(json, "process", model.process);
  take(json, "compact", model.compact);
  take(json, "synchronous", model.synchronous);
  return model;
}

Request request_of(const Json& json) {
  Request request{json.at("ask")};
  if (json.contains("model")) request.model = model_of(json.at("model"));
  if (json.contains("draft")) request.draft = draft_of(json.at("draft"));
  if (json.contains("trace")) request.trace = parse_traces(json.at("trace").dump(), "the request").front();
  take(json, "properties", request.questions.texts);
  take(json, "stored", request.questions.stored);
  take(json, "witness", request.questions.witness);
  take(json, "requirements", request.requirements);
  take(json, "formula", request.formula);
  take(json, "title", request.title);
  take(json, "depth", request.depth);
  take(json, "choices", request.choices);
  for (const Json& cut : json.value("cuts", Json::array())) {
    take(cut, "by", request.cuts.emplace_back().by);
    take(cut, "components", request.cuts.back().components);
  }
  return request;
}

}  // namespace

Request parse_request(const std::string& text) {
  try {
    // Not by the parser's callback, with which an array of objects takes quadratic time.
    const Json json = Json::parse(text);
    if (nests_deeper_than(deepest_json, json)) throw Error({.message = "the request nests too deeply"});
    return request_of(json);
  } catch (const Json::exception& error) {
    const std::string reason = error.what();
    throw Error({.message = "the request cannot be read:" + reason.substr(reason.find(']') + 1)});
  }
}

}  // namespace quia::workbench
