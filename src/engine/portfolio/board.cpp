#include "engine/portfolio/board.hpp"

#include "circuit/witnesses.hpp"

namespace quia::portfolio {
namespace {

void require_agreement(const Board::Finding& finding, bool reachable) {
  if (finding.is_decided() && (finding.witness != nullptr) != reachable) throw std::logic_error("two engines disagree");
}

}  // namespace

Board::Finding Board::finding(std::size_t goal) const {
  const std::scoped_lock lock(mutex_);
  return findings_[goal];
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

bool Board::has_fault() const {
  const std::scoped_lock lock(mutex_);
  return fault_ != nullptr;
}

void Board::rethrow_fault() const {
  const std::scoped_lock lock(mutex_);
  if (fault_) std::rethrow_exception(fault_);
}

void Board::prove(std::size_t goal, Method by) {
  const std::scoped_lock lock(mutex_);
  require_agreement(findings_[goal], false);
  if (findings_[goal].is_decided()) return;
  findings_[goal].by = by;
  ++version_;
}

void Board::reach(std::size_t goal, Witness witness, Method by) {
  const std::scoped_lock lock(mutex_);
  Finding& finding = findings_[goal];
  require_agreement(finding, true);
  if (finding.witness && finding.witness->inputs.size() <= witness.inputs.size()) return;
  finding.by = by;
  finding.witness = std::make_shared<Witness>(std::move(witness));
  ++version_;
}

void Board::rule_out(std::size_t goal, std::size_t moments) {
  const std::scoped_lock lock(mutex_);
  Finding& finding = findings_[goal];
  const bool was_final = finding.is_final();
  finding.least = std::max(finding.least, moments + 1);
  if (finding.is_final() != was_final) ++version_;
}

void Board::drop(std::size_t goal) {
  const std::scoped_lock lock(mutex_);
  findings_[goal].dropped = true;
  ++version_;
}

void Board::leave(const std::exception_ptr& fault) {
  const std::scoped_lock lock(mutex_);
  if (fault) fault_ = fault;
  --engines_;
}

void Task::reach(std::size_t goal, Witness witness) const {
  if (!witness.loop && witness.inputs.size() > board.finding(goal).least)
    witness = shortened(netlist, netlist.bad[goal], std::move(witness), budget);
  if (saves_state) {
    const auto saves = [](const std::vector<bool>& row) { return row.back(); };
    witness.loop = std::ranges::find_if(witness.inputs, saves) - witness.inputs.begin();
    witness.inputs.pop_back();
  }
  board.reach(goal, std::move(witness), method);
}

}  // namespace quia::portfolio
