#include <map>

#include "api/timed.hpp"
#include "explain/simulator.hpp"
#include "explain/timed/walker.hpp"
#include "explain/traces.hpp"
#include "explain/verification.hpp"

namespace quia {

struct Walk::State {
  Model::State& model;
  /// One of the two.
  std::optional<Simulator> simulator;
  std::optional<timed::Walker> walker;
  std::vector<Transition> listed;
  std::map<std::string, Expr> constraints{{"", true_expr}};
  std::map<std::string, timed::TermId> conditions{{"", timed::one}};

  timed::TermId condition(const std::string& text) {
    return memoized(conditions, text, [&] { return timed::condition(model, text, "<constraint>"); });
  }

  Expr constraint(const std::string& text) {
    if (!constraints.contains(text)) {
      const Expr condition = model.condition(text, "<constraint>").atom;
      if (!model.system().transitions) model.engine().encoding().require_defined(condition);
      constraints[text] = condition;
    }
    return constraints[text];
  }
};

Walk::Walk(Model& model, std::uint64_t seed) {
  model.state_->guarded([&] {
    state_ = std::make_unique<State>(State{*model.state_});
    if (model.state_->is_timed()) {
      state_->walker.emplace(model.state_->judge().network, model.state_->judge().narrator, seed);
    } else {
      state_->simulator.emplace(model.state_->engine(), seed);
    }
  });
}

Walk::Walk(Walk&& other) noexcept = default;
Walk& Walk::operator=(Walk&& other) noexcept = default;
Walk::~Walk() = default;

bool Walk::step_at_random(const std::string& constraint) {
  if (bool moved = false; state_->walker) {
    state_->model.guarded([&] { moved = state_->walker->step_at_random(state_->condition(constraint)); });
    return moved;
  }
  std::optional<Transition> move;
  state_->model.guarded([&] { move = state_->simulator->random_move(state_->constraint(constraint)); });
  if (move) state_->simulator->take(*move);
  state_->listed.clear();
  return move.has_value();
}

std::vector<Step> Walk::options(std::size_t most, const std::string& constraint) {
  std::vector<Step> steps;
  state_->model.guarded([&] {
    if (state_->walker) {
      steps = state_->walker->options(state_->condition(constraint), most);
      return;
    }
    state_->listed = state_->simulator->moves(state_->constraint(constraint), most);
    for (const auto& [from, to] : state_->listed)
      steps.push_back(step_between(state_->model.system(), from ? &*from : nullptr, to));
  });
  return steps;
}

void Walk::choose(std::size_t option) {
  if (state_->walker && state_->walker->choose(option)) return;
  if (option >= state_->listed.size()) throw Error({.message = "there is no such option"});
  state_->simulator->take(state_->listed[option]);
  state_->listed.clear();
}

bool Walk::undo() {
  state_->listed.clear();
  return state_->walker ? state_->walker->undo() : state_->simulator->undo();
}

Trace Walk::trace() const {
  if (state_->walker) return state_->walker->trace();
  Trace trace;
  state_->model.guarded([&] {
    const Run& run = state_->simulator->run();
    Budget unlimited;  // the steps that a limit cut short are still worth having
    if (!run.moments.empty()) verify(state_->model.system(), run, unlimited);
    trace = trace_of(state_->model.system(), run);
  });
  return trace;
}

}  // namespace quia
