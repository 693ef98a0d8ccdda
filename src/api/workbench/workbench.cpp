#include "quia/workbench.hpp"

#include <algorithm>

#include "api/workbench/replies.hpp"
#include "base/given_files.hpp"
#include "quia/output.hpp"

namespace quia {
namespace {

using workbench::ModelText;
using workbench::Request;

constexpr std::size_t most_options = 60;

Model loaded(const ModelText& model, const Limits& limits) {
  const GivenFiles given(model.files);
  return Model::from_text(model.name, model.text,
                          {.definitions = model.definitions,
                           .initial = model.initial,
                           .switched_off = model.switched_off,
                           .compact = model.compact,
                           .synchronous = model.synchronous,
                           .limits = limits,
                           .process = model.process});
}

/// The order of a walk's options depends on all that its model has been asked. So it has a model of its own and only
/// goes forwards, and the same choices always give the same run.
class ChosenWalk {
 public:
  ChosenWalk(const ModelText& text, const Limits& limits)
      : text_(text), model_(loaded(text, limits)), walk_(model_, 1) {
    list_options();
  }

  [[nodiscard]] bool leads_to(const Request& request) const {
    return *request.model == text_ && std::ranges::mismatch(choices_, request.choices).in1 == choices_.end();
  }

  std::string follow(const std::vector<std::size_t>& choices, const Limits& limits) {
    model_.set_limits(limits);
    while (choices_.size() < choices.size()) {
      walk_.choose(choices_.emplace_back(choices[choices_.size()]));
      list_options();
    }
    return workbench::walk_reply(walk_, options_, has_more_);
  }

 private:
  void list_options() {
    options_ = walk_.options(most_options + 1);
    has_more_ = options_.size() > most_options;
    if (has_more_) options_.pop_back();
  }

  ModelText text_;
  Model model_;
  Walk walk_;
  std::vector<std::size_t> choices_;
  std::vector<Step> options_;
  bool has_more_ = false;
};

std::string answered(const std::string& text, const std::function<std::string(const Request&)>& with_model) {
  try {
    const Request request = workbench::parse_request(text);
    std::optional<std::string> reply = workbench::reply_without_model(request);
    return reply ? std::move(*reply) : with_model(request);
  } catch (const Error& error) {
    return to_json(Messages{{error.diagnostic()}});
  } catch (const std::exception& stopped) {
    return workbench::stopped_reply(stopped.what());
  }
}

}  // namespace

std::string answer_request(Model& model, const std::string& request) {
  return answered(request, [&](const Request& read) { return workbench::reply_about(model, read); });
}

struct Workbench::State {
  ModelText text;
  std::optional<Model> model;
  std::unique_ptr<ChosenWalk> simulation;

  std::string answer(const Request& request, const Limits& limits) {
    if (!request.model) throw Error({.message = "the request has no model"});
    if (request.ask == "simulate") return simulate(request, limits);
    if (!model || text != *request.model) {
      model.reset();
      text = *request.model;
      model = loaded(text, limits);
    }
    model->set_limits(limits);
    return workbench::reply_about(*model, request);
  }

  /// One that fails half way is not kept.
  std::string simulate(const Request& request, const Limits& limits) {
    std::unique_ptr<ChosenWalk> used = std::move(simulation);
    if (!used || !used->leads_to(request)) used = std::make_unique<ChosenWalk>(*request.model, limits);
    std::string reply = used->follow(request.choices, limits);
    simulation = std::move(used);
    return reply;
  }
};

Workbench::Workbench() : state_(std::make_unique<State>()) {}
Workbench::Workbench(Workbench&& other) noexcept = default;
Workbench& Workbench::operator=(Workbench&& other) noexcept = default;
Workbench::~Workbench() = default;

std::string Workbench::answer(const std::string& request, const Limits& limits) {
  return answered(request, [&](const Request& read) { return state_->answer(read, limits); });
}

}  // namespace quia
