#include "engine/portfolio/board.hpp"

#include "circuit/witnesses.hpp"

namespace quia::portfolio {
namespace {

void require_agreement(const Board::Finding& finding, bool reachable) {
  if (finding.is_decided() && (finding.witness != nullptr) != reachable) throw std::logic_error("two engines disagree");
}

}  // namespace

Board::Finding Board::read(std::size_t goal) const {
  const std::scoped_lock lock(mutex_);
  if (fault_) std::rethrow_exception(fault_);
  return findings_[goal];
}

const std::atomic<bool>& Board::watch(std::size_t goal) {
  const std::scoped_lock lock(mutex_);
  watched_ = goal;
  news_ = false;
  return news_;
}

std::vector<std::size_t> Board::open_goals(bool with_improvable) const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::size_t> goals;
  for (std::size_t goal = 0; goal < findings_.size(); ++goal) {
    const Finding& finding = findings_[goal];
    if (!finding.dropped && !(with_improvable ? finding.is_final() : finding.is_decided())) goals.push_back(goal);
  }
  return goals;
}

bool Board::is_open(std::size_t goal) const {
  const std::scoped_lock lock(mutex_);
  return !findings_[goal].dropped && !findings_[goal].is_decided();
}

bool Board::is_decided(std::size_t goal) const {
  const std::scoped_lock lock(mutex_);
  return findings_[goal].is_decided();
}

void Board::announce(std::size_t goal) {
  ++version_;
  const auto is_closed = [](const Finding& finding) { return finding.dropped || finding.is_decided(); };
  if (watched_ == all_goals ? std::ranges::all_of(findings_, is_closed) : goal == watched_) news_ = true;
}

void Board::prove(std::size_t goal, Method by) {
  const std::scoped_lock lock(mutex_);
  require_agreement(findings_[goal], false);
  if (findings_[goal].is_decided()) return;
  findings_[goal].by = by;
  announce(goal);
}

void Board::reach(std::size_t goal, Witness witness, Method by) {
  const std::scoped_lock lock(mutex_);
  Finding& finding = findings_[goal];
  require_agreement(finding, true);
  if (finding.witness && finding.witness->inputs.size() <= witness.inputs.size()) return;
  finding.by = by;
  finding.witness = std::make_shared<Witness>(std::move(witness));
  announce(goal);
}

void Board::rule_out(std::size_t goal, std::size_t moments) {
  const std::scoped_lock lock(mutex_);
  Finding& finding = findings_[goal];
  const bool was_final = finding.is_final();
  finding.least = std::max(finding.least, moments + 1);
  if (finding.is_final() != was_final) announce(goal);
}

void Board::drop(std::size_t goal) {
  const std::scoped_lock lock(mutex_);
  findings_[goal].dropped = true;
  ++version_;
}

void Board::leave(const std::exception_ptr& fault) {
  const std::scoped_lock lock(mutex_);
  if (fault) fault_ = fault;
  if (--engines_ == 0 || fault) news_ = true;
}

void Task::reach(std::size_t goal, Witness witness) const {
  if (!witness.loop && witness.inputs.size() > board.read(goal).least)
    witness = shortened(netlist, netlist.bad[goal], std::move(witness), budget);
  if (saves_state) {
    const auto saves = [](const std::vector<bool>& row) { return row.back(); };
    witness.loop = std::ranges::find_if(witness.inputs, saves) - witness.inputs.begin();
    witness.inputs.pop_back();
  }
  board.reach(goal, std::move(witness), method);
}

}  // namespace quia::portfolio
