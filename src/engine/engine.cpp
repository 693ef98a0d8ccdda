#include "engine/engine.hpp"

#include <numeric>

#include "engine/explicit/checker.hpp"
#include "engine/portfolio/portfolio.hpp"
#include "engine/symbolic/checker.hpp"

namespace quia {
namespace {

using Question = Property::Question;

std::size_t size_of(const Cones::Cone& cone) { return std::ranges::count(cone, true); }

Cones::Cone united(Cones::Cone cone, const Cones::Cone& other) {
  for (std::size_t id = 0; id < cone.size(); ++id) cone[id] = cone[id] || other[id];
  return cone;
}

}  // namespace

Engine::Engine(System& system, Budget& budget, std::size_t small_model)
    : system_(system), budget_(budget), small_model_(small_model) {
  if (system.transitions) return;
  stepper_.emplace(encoding_.emplace(system, budget));
  cones_.emplace(*encoding_);
}

Engine::~Engine() = default;

void Engine::release() {
  checker_.reset();
  listed_.reset();
}

Encoding& Engine::encoding() {
  if (!encoding_) throw InputError({}, "this needs a model with variables, and not a graph or a process");
  return *encoding_;
}

Stepper& Engine::stepper() {
  encoding();
  return *stepper_;
}

Engine::Group Engine::group_for(std::vector<Lit> roots, bool with_justice) {
  if (with_justice) {
    roots.insert(roots.end(), encoding_->machine().justice.begin(), encoding_->machine().justice.end());
    for (const auto& [trigger, response] : system_.compassion) {
      roots.insert(roots.end(), {encoding_->predicate(trigger.condition), encoding_->predicate(response.condition)});
    }
  }
  Cones::Cone cone = cones_->of(roots);
  if (encoding_->machine().state.size() <= small_model_ || system_.runs_may_end) cone.assign(cone.size(), true);
  return {std::move(cone), with_justice, std::move(roots)};
}

Engine::Group Engine::whole_model() {
  encoding();
  Group group = group_for({}, true);
  group.cone.assign(group.cone.size(), true);
  return group;
}

std::vector<std::size_t> Engine::plan(const std::vector<const Property*>& properties, Method method) {
  std::vector<std::size_t> order(properties.size());
  std::iota(order.begin(), order.end(), 0);
  rest();
  if (system_.transitions) return order;
  std::vector<Group> own;
  for (const Property* property : properties) {
    std::vector<Lit> roots;
    for (const Expr atom : property->atoms()) roots.push_back(encoding_->predicate(atom));
    own.push_back(group_for(std::move(roots), property->question != Question::Invariant));
    budget_.spend(encoding_->circuit().size() / 4);
  }
  std::vector<std::size_t> sizes;
  for (const Group& group : own) sizes.push_back(size_of(group.cone));
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t index) { return sizes[index]; });

  // A property joins a group if that makes neither cone much larger: a second exploration would cost more.
  groups_.clear();
  group_of_.clear();
  std::vector<std::size_t> founders;
  for (const std::size_t index : order) {
    budget_.require_time();
    std::size_t group = 0;
    for (; group < groups_.size(); ++group) {
      const std::size_t joint = size_of(united(groups_[group].cone, own[index].cone));
      if (joint <= founders[group] + founders[group] / 4 + 4 && joint <= sizes[index] * 3 / 2 + 8) break;
    }
    if (group == groups_.size()) {
      groups_.push_back({own[index].cone});
      founders.push_back(sizes[index]);
    }
    Group& joined = groups_[group];
    joined.cone = united(joined.cone, own[index].cone);
    joined.with_justice |= own[index].with_justice;
    joined.roots.insert(joined.roots.end(), own[index].roots.begin(), own[index].roots.end());
    group_of_[properties[index]] = group;
  }
  // Small cones and plain questions go first, so that a limit finds as many verdicts as may be.
  std::ranges::sort(order, {}, [&](std::size_t index) {
    return std::tuple(groups_.size() - group_of_[properties[index]], properties[index]->question != Question::Invariant,
                      index);
  });
  if (method == Method::Diagrams) return order;
  std::vector<const Property*> planned;
  for (const std::size_t index : order) planned.push_back(properties[index]);
  portfolio_ = std::make_unique<portfolio::Portfolio>(*encoding_, *stepper_, *cones_, method, std::move(planned),
                                                      [this] { release(); });
  return order;
}

symbolic::Checker& Engine::checker_for(const Group& group) {
  if (!checker_ || current_.cone != group.cone || current_.with_justice != group.with_justice ||
      current_.roots != group.roots) {
    checker_.reset();
    checker_ =
        symbolic::Checker::make(*encoding_, *stepper_, cones_->slice(group.cone, group.with_justice), group.roots);
    current_ = group;
  }
  return *checker_;
}

/// Every cone holds all that can block a run, so the one at hand will do.
symbolic::Checker& Engine::any_checker(bool with_justice) {
  const bool has_fairness = !system_.justice.empty() || !system_.compassion.empty();
  if (checker_ && (current_.with_justice || !with_justice || !has_fairness)) return *checker_;
  return checker_for(group_for({}, with_justice));
}

bool Engine::has_initial_state() {
  if (!has_initial_state_) has_initial_state_ = system_.transitions || stepper_->start({});
  return *has_initial_state_;
}

void Engine::rest() { portfolio_.reset(); }

bool Engine::is_ready(const Property& property) const { return portfolio_ && portfolio_->is_ready(property); }

Answer Engine::check_by_diagrams(const Property& property, bool wants_witness) {
  Answer answer = checker_for(groups_[group_of_.at(&property)]).check(property, wants_witness);
  if (property.formula->modal != nullptr && (!answer.holds || wants_witness))
    improve_modal_argument(*property.formula, answer, wants_witness);
  answer.engine = name_of(Method::Diagrams);
  return answer;
}

Answer Engine::check(const Property& property, bool wants_witness) {
  if (system_.transitions) return check_graph(property, wants_witness);
  if (has_initial_state()) {
    // Only the diagrams can show why CTL holds.
    if (!portfolio_ || (wants_witness && property.question == Question::Branching))
      return check_by_diagrams(property, wants_witness);
    Answer own;
    std::optional<Answer> other = portfolio_->check(property, [&] { own = check_by_diagrams(property, false); });
    return std::move(other ? *other : own);
  }
  if (property.question == Question::Least) return {.value = "infinity"};
  return property.question == Question::Most ? Answer{.value = "undefined"} : Answer{};
}

bool Engine::has_fair_run(bool compassion) {
  compassion &= !system_.compassion.empty();
  if (!has_initial_state() || system_.runs_may_end) return has_initial_state();
  if (encoding_->machine().is_total() && encoding_->machine().justice.empty() && !compassion) return true;
  bool own = false;
  const auto by_diagrams = [&] { own = any_checker(true).has_fair_run(compassion); };
  if (!portfolio_) by_diagrams();
  const std::optional<bool> other = portfolio_ ? portfolio_->has_fair_run(compassion, by_diagrams) : std::nullopt;
  return other.value_or(own);
}

std::optional<Run> Engine::dead_end() {
  if (!may_hide_dead_ends() || !has_initial_state()) return std::nullopt;
  return any_checker(false).dead_end();
}

symbolic::Checker& Engine::explored() {
  symbolic::Checker& checker = checker_for(whole_model());
  checker.explored();
  return checker;
}

}  // namespace quia
