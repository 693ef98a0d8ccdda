#include "engine/portfolio/portfolio.hpp"

#include "base/crew.hpp"
#include "base/scoped.hpp"
#include "circuit/lanes.hpp"
#include "model/run_truth.hpp"

namespace quia::portfolio {
namespace {

constexpr Budget::Work head_start = 1 << 17;
/// What the diagrams and the exact engines get to find a shorter witness than the first.
constexpr Budget::Work polishing = 1 << 18;
/// As much as all the other engines together.
constexpr double diagrams_weight = 10;
/// Their work takes longer than the others', since it misses the cache and leaves sifting out.
constexpr Budget::Work diagrams_toll = 3;

Answer answer_by(Method method) { return {.engine = std::string(name_of(method))}; }

}  // namespace

Portfolio::Portfolio(Encoding& encoding, Stepper& stepper, const Cones& cones, Method method,
                     std::vector<const Property*> planned, std::function<void()> free_diagrams)
    : encoding_(encoding),
      stepper_(stepper),
      cones_(cones),
      budget_(encoding.budget()),
      method_(method),
      planned_(std::move(planned)),
      free_diagrams_(std::move(free_diagrams)),
      relay_(budget_.threads > 0 ? budget_.threads : available_cores()) {}

Portfolio::~Portfolio() { budget_.pause = nullptr; }

/// The head start grows with the work that has paid, since what the diagrams learn serves later properties too.
bool Portfolio::wins_alone(const Job& by_diagrams) {
  const Budget::Work start = budget_.work();
  if (method_ != Method::All || !budget_.attempt(head_start + paid_work_ / 8, by_diagrams)) return false;
  paid_work_ += budget_.work() - start;
  return true;
}

/// An engine that may never end is kept from the questions that the user did not ask.
std::unique_ptr<Portfolio::Heat> Portfolio::start(Product product, bool asked) {
  if (!seat_) {
    seat_.emplace(relay_, diagrams_weight);
    budget_.pause = [this, before = budget_.work()] {
      seat_->pause(diagrams_toll * (budget_.work() - std::min(before, budget_.work())));
      if (referee_) referee_();
    };
  }
  const bool may_not_end = method_ == Method::Bmc || method_ == Method::Induction;
  return std::make_unique<Heat>(std::move(product), may_not_end && !asked ? Method::Ic3 : method_, relay_, budget_);
}

/// The properties before the present one are done with.
void Portfolio::start_conditions() {
  if (goals_) return;
  HashMap<const Property*, std::size_t> goals;
  std::vector<Violation> violations;
  for (auto each = next_ - 1; each != planned_.end(); ++each) {
    const std::optional<Violation> violation = violation_of(**each, encoding_.system());
    if (!violation || violation->condition == nullptr) continue;
    goals[*each] = violations.size();
    violations.push_back(*violation);
  }
  if (!violations.empty()) conditions_ = start(product_for_conditions(encoding_, cones_, violations));
  goals_ = std::move(goals);
}

bool Portfolio::is_ready(const Property& property) const {
  return goals_ && goals_->contains(&property) && conditions_->race.board().finding(goals_->at(&property)).is_decided();
}

/// Once another engine has decided the goal, the diagrams are stopped, unless they may soon give a shorter witness or
/// have more to serve. For the properties still to come they get what the others would need at this pace, and all that
/// they have lost so far. What they are building is lost if they stop, so they get it only in stretches that double.
bool Portfolio::diagrams_finish(const Board& board, std::size_t goal, const Job& by_diagrams) {
  const Budget::Work start = budget_.work();
  std::optional<Budget::Work> decided_at;
  std::atomic<bool> moot = false;
  const Job referee = [&] {
    if (board.has_fault()) moot = true;
    const Board::Finding finding = board.finding(goal);
    if (!finding.is_decided()) return;
    if (!decided_at) decided_at = budget_.work();
    const Budget::Work pace = *decided_at - start + head_start;
    const Budget::Work overtime = budget_.work() - *decided_at;
    if (!finding.is_final() && overtime < polishing + pace / 4) return;
    const auto to_come = std::count_if(next_, planned_.end(), [&](const Property* each) { return !is_ready(*each); });
    const Budget::Work stretch = to_come == 0 ? 0 : pace * to_come + lost_work_;
    if (overtime >= stretch || stretch < 2 * longest_overtime_) moot = true;
  };
  const Scoped watching(referee_, referee);
  const bool finished = budget_.attempt_unless(moot, by_diagrams);
  if (finished) paid_work_ += budget_.work() - start;
  if (finished || !decided_at) return finished;
  lost_work_ += *decided_at - start + head_start;
  longest_overtime_ = std::max(longest_overtime_, budget_.work() - *decided_at);
  return false;
}

std::optional<Board::Finding> Portfolio::await(Heat& heat, std::size_t goal, const Job& by_diagrams) {
  const Board& board = heat.race.board();
  try {
    const bool compete = method_ == Method::All && !diagrams_failure_ && !board.finding(goal).is_final();
    if (compete && diagrams_finish(board, goal, by_diagrams)) return std::nullopt;
  } catch (const LimitReached&) {
    budget_.require_time();
    diagrams_failure_ = std::current_exception();
    free_diagrams_();
  }
  for (;; budget_.check()) {
    const bool deserted = board.is_deserted();
    Board::Finding finding = board.finding(goal);
    board.rethrow_fault();
    if (finding.is_decided()) return finding;
    if (deserted) break;
    if (!seat_->pass()) std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  if (diagrams_failure_) std::rethrow_exception(diagrams_failure_);
  by_diagrams();
  return std::nullopt;
}

std::optional<Answer> Portfolio::check(const Property& property, const Job& by_diagrams) {
  // However this ends, the engines need not go on with the property.
  const std::shared_ptr<void> done(nullptr, [&](void*) {
    if (goals_ && goals_->contains(&property)) conditions_->race.board().drop(goals_->at(&property));
  });
  next_ = std::ranges::find(planned_, &property) + 1;
  diagrams_failure_ = nullptr;
  if (!is_ready(property) && wins_alone(by_diagrams)) return std::nullopt;
  start_conditions();
  const std::optional<Violation> violation = violation_of(property, encoding_.system());
  if (!violation) {
    by_diagrams();
    return std::nullopt;
  }
  std::optional<Answer> answer = decide(property, *violation, by_diagrams);
  if (!answer || !answer->argument) return answer;
  answer->holds = false;
  Argument& argument = *answer->argument;
  const std::size_t whole = argument.run.moments.size();
  if (violation->ltl != nullptr) shorten_violation(encoding_.system(), argument.run, *violation->ltl);
  if (answer->continuation && argument.run.moments.size() < whole) {
    answer->continuation->moments.insert(answer->continuation->moments.begin(), argument.run.moments.back());
    ++*answer->continuation->loop;
  }
  if (property.question == Property::Question::Branching) answer->as_ltl = violation->ltl;
  if (const std::size_t last = argument.run.moments.size() - (violation->on_steps ? 2 : 1);
      violation->condition != nullptr && !argument.run.loop && (violation->ltl == nullptr || !violation->on_steps))
    argument.claims.push_back({violation->condition, false, last, last});
  return answer;
}

/// A finite path refutes CTL or LTL only if some fair run goes on from it. If the one found has none, the whole lasso
/// is sought.
std::optional<Answer> Portfolio::decide(const Property& property, const Violation& violation, const Job& by_diagrams) {
  if (!violation.finite) return by_lasso(violation, by_diagrams);
  const bool shared = violation.condition != nullptr;
  std::unique_ptr<Heat> own = shared ? nullptr : start(product_for_prefix(encoding_, cones_, *violation.ltl));
  Heat& heat = shared ? *conditions_ : *own;
  const std::size_t goal = shared ? goals_->at(&property) : 0;
  const std::optional<Board::Finding> finding = await(heat, goal, by_diagrams);
  if (!finding) return std::nullopt;
  heat.race.board().drop(goal);
  Answer answer = answer_by(finding->by);
  if (!finding->witness) return answer;

  const auto [run, frames] = replayed(heat.product, goal, *finding->witness, violation.on_steps);
  answer.argument = {.run = run, .shortest = finding->is_shortest()};
  if (!must_go_on(violation, encoding_)) return answer;
  const Formula& never = *encoding_.system().formulas.atom(false_expr);
  own = start(product_for_lasso(encoding_, cones_, never, violation.with_compassion, &frames.back()), false);
  const std::optional<Board::Finding> rest = await(*own, 0, by_diagrams);
  if (!rest) return std::nullopt;
  if (rest->witness) {
    answer.continuation = replayed(own->product, 0, *rest->witness, true, &frames.back()).run;
    return answer;
  }
  own.reset();
  return by_lasso(violation, by_diagrams);
}

std::optional<Answer> Portfolio::by_lasso(const Violation& violation, const Job& by_diagrams) {
  const std::unique_ptr<Heat> heat =
      start(product_for_lasso(encoding_, cones_, *violation.ltl, violation.with_compassion));
  const std::optional<Board::Finding> finding = await(*heat, 0, by_diagrams);
  if (!finding) return std::nullopt;
  Answer answer = answer_by(finding->by);
  if (finding->witness) answer.argument = {.run = replayed(heat->product, 0, *finding->witness, true).run};
  return answer;
}

std::optional<bool> Portfolio::has_fair_run(bool compassion, const Job& by_diagrams) {
  next_ = planned_.end();
  diagrams_failure_ = nullptr;
  if (wins_alone(by_diagrams)) return std::nullopt;
  const Formula& never = *encoding_.system().formulas.atom(false_expr);
  const std::unique_ptr<Heat> heat = start(product_for_lasso(encoding_, cones_, never, compassion), false);
  const std::optional<Board::Finding> finding = await(*heat, 0, by_diagrams);
  return finding ? std::optional(finding->witness != nullptr) : std::nullopt;
}

/// The witness runs on the netlist as it was before any pass, which gives the values of the model's bits.
Completion Portfolio::replayed(const Product& product, std::size_t goal, const Witness& witness, bool with_last_step,
                               const Frame* first) {
  const Netlist& netlist = product.netlist;
  Lanes lanes(netlist, budget_);
  Sketch sketch{.bits = product.bits, .loop = witness.loop, .always = product.always, .is_shown = first == nullptr};
  for (std::size_t moment = 0; moment < witness.inputs.size() + (with_last_step ? 1 : 0); ++moment) {
    lanes.set_inputs(witness.inputs[std::min(moment, witness.inputs.size() - 1)]);
    lanes.evaluate();
    Sketch::Point& point = sketch.points.emplace_back();
    for (const Lit value : product.values) point.values.push_back(lanes[value] != 0);
    for (const auto& [input, value] : product.inputs) point.inputs.push_back(input ^ (lanes[value] == 0));
    point.stuck = lanes[product.stuck] != 0;
    for (std::size_t index = 0; moment >= witness.loop && index < netlist.justice.size(); ++index) {
      if (lanes[netlist.justice[index]] != 0) point.duty = encoding_.circuit().both(point.duty, product.duties[index]);
    }
    if (!witness.loop && moment + 1 == witness.inputs.size()) point.duty = product.duties[goal];
    lanes.advance();
  }
  return complete(sketch, encoding_, stepper_, first);
}

}  // namespace quia::portfolio
