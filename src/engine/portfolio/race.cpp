#include "engine/portfolio/race.hpp"

#include "circuit/liveness.hpp"
#include "circuit/simplification.hpp"
#include "engine/explicit/search.hpp"
#include "engine/explicit/walks.hpp"
#include "engine/sat/bounded.hpp"
#include "engine/sat/ic3.hpp"

namespace quia::portfolio {

struct Race::Entrant {
  Method method;
  void (*run)(Task&);
  /// Its share of the time for goals, and for a cycle. With none, it runs only if it is chosen.
  double for_goals;
  double for_cycle;
  bool takes_cycles = false;
  bool uses_sat = true;
};

namespace {

struct Dismissed {};

}  // namespace

Race::Race(Netlist netlist, Method method, Relay& relay, const Budget& budget)
    : netlist_(std::move(netlist)),
      method_(method == Method::KLiveness && !netlist_.seeks_cycle() ? Method::Ic3 : method),
      relay_(relay),
      budget_(budget.share()),
      board_(std::max<std::size_t>(1, netlist_.bad.size())) {
  constexpr double first_of_all = 8;
  start(first_of_all, [this](Budget& own, Relay::Seat&) { prepare(own); });
}

Race::~Race() {
  const std::scoped_lock lock(mutex_);
  over_ = true;
  for (Relay::Seat& seat : seats_) seat.dismiss();
}

/// If the system refuses a thread, the others do without it.
void Race::start(double weight, Job job) {
  const std::scoped_lock lock(mutex_);
  if (over_) return;
  Relay::Seat& seat = seats_.emplace_back(relay_, weight);
  board_.enter();
  try {
    threads_.emplace_back([this, &seat, job = std::move(job)] { run(job, seat); });
  } catch (const std::system_error&) {
    board_.leave(nullptr);
    seat.dismiss();
  }
}

void Race::run(const Job& job, Relay::Seat& seat) {
  Budget budget = budget_.share();
  std::size_t surveyed = 0;
  std::size_t version = 0;
  budget.pause = [&] {
    if (!seat.pause(budget.work())) throw Dismissed{};
    const std::size_t latest = board_.version();
    if (std::exchange(version, latest) != latest && board_.open_goals(true).empty()) throw Dismissed{};
    // An engine that has grown gives way before the process meets its limit, as it would if its tables doubled.
    const std::size_t part = budget.memory_limit() / 16;
    if (seat.bytes() > part && std::exchange(surveyed, seat.bytes()) != seat.bytes())
      budget.require_room(std::max(3 * part, seat.bytes() / 4 * 3));
  };
  std::exception_ptr fault;
  try {
    budget.check();
    job(budget, seat);
  } catch (const std::logic_error&) {
    fault = std::current_exception();
  } catch (...) {  // NOLINT(bugprone-empty-catch): dismissed, or out of time or memory; the others go on
  }
  board_.leave(fault);
  seat.dismiss();
}

void Race::prepare(Budget& budget) {
  static constexpr std::array<Entrant, 6> entrants{{
      {Method::Explicit, enumerated::search, 2, 2, true, false},
      {Method::Ic3, sat::ic3, 3, 1.5},
      {Method::Bmc, sat::bmc, 1.5, 1.5},
      {Method::KLiveness, sat::k_liveness, 0, 2, true},
      {Method::Simulation, enumerated::walk_at_random, 0.5, 0, false, false},
      {Method::Induction, sat::k_induction, 0.5, 0},
  }};
  netlist_ = simplified(std::move(netlist_), budget);
  for (const Entrant& entrant : entrants) {
    const double share = netlist_.seeks_cycle() ? entrant.for_cycle : entrant.for_goals;
    // Induction leaves counterexamples to BMC.
    const bool chosen = entrant.method == method_ || (method_ == Method::Induction && entrant.method == Method::Bmc);
    if (chosen || (method_ == Method::All && share > 0))
      start(chosen ? 1 : share, [this, &entrant](Budget& own, Relay::Seat& seat) { compete(entrant, own, seat); });
  }
  if (method_ != Method::Explicit && method_ != Method::Simulation)
    start(1, [this](Budget& own, Relay::Seat&) { sweep(own); });
}

void Race::compete(const Entrant& entrant, Budget& budget, Relay::Seat& seat) {
  const auto run_on = [&](const Netlist& netlist) {
    const bool saves_state = netlist.seeks_cycle() && !entrant.takes_cycles;
    budget.spend(netlist.circuit.size());
    Task task{saves_state ? with_saved_state(netlist) : netlist,
              board_,
              budget,
              seat,
              entrant.method,
              method_ != Method::All,
              saves_state};
    entrant.run(task);
  };
  if (!entrant.uses_sat) return run_on(netlist_);
  if (!budget.attempt_unless(is_swept_, [&] { run_on(netlist_); })) run_on(swept_);
}

/// The engines on SAT start again if the netlist has shrunk enough to repay that.
void Race::sweep(Budget& budget) {
  const Netlist own = netlist_;
  swept_ = simplified(swept(own, budget), budget);
  const auto gates = [](const Netlist& netlist) { return netlist.circuit.size() - netlist.inputs.size(); };
  is_swept_ = 8 * gates(swept_) < 7 * gates(own) || 8 * swept_.latches.size() < 7 * own.latches.size();
}

}  // namespace quia::portfolio
