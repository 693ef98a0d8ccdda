#include "api/state.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "read/requirements.hpp"

namespace quia {
namespace {

constexpr const char* out_of_memory = "the machine's memory ran out";

}  // namespace

Engine& Model::State::engine() {
  if (is_timed())
    throw InputError({}, "this cannot be done with a timed model",
                     "those can be checked, counted, explained, simulated and drawn");
  if (!engine_) {
    budget.announce("encoding the model");
    engine_ = std::make_unique<Engine>(reading->system, budget);
  }
  return *engine_;
}

timed::Judge& Model::State::judge() {
  if (!judge_) judge_ = std::make_unique<timed::Judge>(*reading->network, reading->automata, system(), budget);
  return *judge_;
}

void Model::State::set_limits(const Limits& limits) {
  budget = Budget(limits.seconds, limits.bytes, limits.cancel, limits.progress);
  budget.threads = limits.threads;
}

Verdict& Model::State::list(const Property& property, CheckReport& report) const {
  if (property.error) report.errors.push_back(located(*property.error));
  for (const Remark& warning : property.warnings) report.warnings.push_back(located(warning));
  return report.properties.emplace_back(
      Verdict{.kind = property.kind,
              .name = property.name,
              .instance = property.instance,
              .text = property.text.empty() ? std::string(sources.text(property.span)) : property.text,
              .result = property.error ? Result::Error : Result::Unknown,
              .reason = property.error ? property.error->message : ""});
}

Diagnostic Model::State::located(const Remark& remark) const {
  const auto [file, line, column, line_text] = sources.position(remark.span);
  const std::string_view marked = sources.text(remark.span);
  const auto length = static_cast<int>(length_of(marked.substr(0, marked.find_first_of("\r\n"))));
  return {std::string(file), line, column, length, std::string(line_text), remark.message, remark.hint};
}

std::vector<Property> Model::State::properties(const Questions& questions, bool stored_by_default) {
  const std::vector<Property>& stored = reading->properties;
  if (stored_by_default && questions.files.empty() && questions.texts.empty() && questions.stored.empty())
    return stored;
  std::vector<Property> asked;
  for (const std::string& key : questions.stored) {
    const std::size_t before = asked.size();
    std::vector<std::string_view> names;
    for (const Property& property : stored) {
      names.emplace_back(property.name);
      if (key == property.name || key == std::to_string(names.size())) asked.push_back(property);
    }
    if (asked.size() == before) {
      throw InputError(
          {}, fmt::format("no stored property has the name or number `{}`; the model has {}", key, stored.size()),
          suggest_spelling(key, names));
    }
  }
  for (const std::string& path : questions.files) {
    std::ranges::move(read_requirements(*reading, sources, sources.add(path, read_file(path, budget))),
                      std::back_inserter(asked));
  }
  for (std::size_t number = 1; const std::string& text : questions.texts) {
    std::ranges::move(read_requirement(*reading, sources, sources.add(fmt::format("<property {}>", number++), text)),
                      std::back_inserter(asked));
  }
  return asked;
}

void Model::State::require_defined(Property& property) {
  if (property.error) return;
  Engine& ready = engine();
  try {
    if (!system().transitions) {
      for (const Expr atom : property.atoms()) ready.encoding().require_defined(atom);
      return;
    }
    for (const std::string& process : {property.process, property.other_process}) {
      if (!process.empty()) system().transitions->start(process);
    }
  } catch (const InputError& error) {
    property.error = error.remark();
  }
}

std::shared_ptr<void> Model::State::starting_from(const std::string& process) const {
  const std::string before = system().process;
  if (!process.empty()) system().process = process;
  return {nullptr, [this, before](void*) { system().process = before; }};
}

Lts Model::State::behaviour() {
  budget.announce("listing states");
  if (system().transitions) return lts_of(*enumerated::list_graph(system(), {}, budget));
  return lts_of(*engine().survey(std::nullopt, {}).listing);
}

void Model::State::add_new_warnings(Messages& messages) const {
  for (const Remark& warning : std::exchange(reading->warnings, {})) messages.warnings.push_back(located(warning));
}

Property Model::State::sound_property(const std::string& text, const std::string& origin) {
  std::vector<Property> read = read_requirement(*reading, sources, sources.add(origin, text));
  Property property = std::move(read.front());
  if (read.size() > 1) throw InputError(property.span, "`For each` cannot be used here");
  require_defined(property);
  if (property.error) throw InputError(*property.error);
  return property;
}

const Formula& Model::State::condition(const std::string& text, const std::string& origin) {
  const Property property = reading->read_property(sources.add(origin, text));
  if (property.error) throw InputError(*property.error);
  if (property.formula->is_temporal() || property.goal != nullptr || !property.measured.empty())
    throw InputError(property.span, "expected a condition with no temporal operator");
  return *property.formula;
}

void Model::State::guarded(const std::function<void()>& job) const {
  try {
    on_deep_stack(job);
  } catch (const InputError& error) {
    throw Error(located(error.remark()));
  } catch (const LimitReached& limit) {
    throw Stopped(limit.what());
  } catch (const std::bad_alloc&) {
    throw Stopped(out_of_memory);
  }
}

std::optional<std::string> Model::State::stopped_by(const std::function<void()>& job) {
  std::string reason;
  try {
    budget.check();
    job();
    return std::nullopt;
  } catch (const LimitReached& limit) {
    reason = limit.what();
  } catch (const std::bad_alloc&) {
    reason = out_of_memory;
  } catch (const std::logic_error& fault) {
    reason = fmt::format("a fault in quia, which we would be glad to hear of: {}", fault.what());
  } catch (const std::bad_optional_access&) {
    reason = "a fault in quia, which we would be glad to hear of: a trace could not be completed";
  }
  if (engine_) engine_->release();
  return reason;
}

}  // namespace quia
