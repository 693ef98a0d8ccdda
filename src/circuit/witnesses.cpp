#include "circuit/witnesses.hpp"

#include <unordered_map>

#include "circuit/lanes.hpp"

namespace quia {
namespace {

using Rows = std::vector<std::vector<bool>>;
using Visits = std::unordered_map<std::vector<bool>, std::size_t>;

/// From each state it goes on as from its last visit, and it stops where the goal is first met.
Rows without_loops(const Netlist& netlist, Lanes& lanes, Lit goal, const Rows& rows) {
  Visits last_visits;
  std::vector<const std::size_t*> last_visit_by_moment;
  lanes.restart();
  for (std::size_t moment = 0; moment < rows.size(); ++moment) {
    last_visit_by_moment.push_back(&(last_visits[lanes.state(0)] = moment));
    lanes.set_inputs(rows[moment]);
    lanes.evaluate();
    if (lanes[goal] != 0) break;
    if (lanes[netlist.step] == 0 || moment + 1 == rows.size()) throw std::logic_error("a witness misses its goal");
    lanes.advance();
  }
  Rows kept;
  for (std::size_t moment = 0; moment < last_visit_by_moment.size(); ++moment)
    kept.push_back(rows[moment = *last_visit_by_moment[moment]]);
  return kept;
}

/// Each lane leaves out `length` rows, from `first` on in the first lane and `length` later in each next. Returns
/// where a lane that still meets the goal starts to.
std::optional<std::size_t> needless_stretch(const Netlist& netlist, Lanes& lanes, Lit goal, const Rows& rows,
                                            std::size_t first, std::size_t length) {
  Lanes::Word alive = Lanes::all;
  lanes.restart();
  for (std::size_t moment = 0; moment + length < rows.size() && alive != 0; ++moment) {
    const std::size_t begun = moment < first ? 0 : (moment - first) / length + 1;
    const Lanes::Word ahead = begun >= Lanes::width ? Lanes::all : (Lanes::Word{1} << begun) - 1;
    for (std::size_t index = 0; index < netlist.inputs.size(); ++index)
      lanes.set(netlist.inputs[index], (rows[moment][index] ? ~ahead : 0) | (rows[moment + length][index] ? ahead : 0));
    lanes.evaluate();
    if (const Lanes::Word met = lanes[goal] & alive & ahead; met != 0) return first + length * std::countr_zero(met);
    alive &= lanes[netlist.step];
    lanes.advance();
  }
  return std::nullopt;
}

}  // namespace

/// Stretches are halved as in delta debugging (Zeller and Hildebrandt, 2002).
Witness shortened(const Netlist& netlist, Lit goal, Witness witness, Budget& budget) {
  constexpr Budget::Work patience = 1 << 19;
  Lanes lanes(netlist, budget);
  Rows& rows = witness.inputs;
  rows = without_loops(netlist, lanes, goal, rows);
  budget.attempt(patience, [&] {
    for (std::size_t length = std::bit_floor(rows.size() / 2); length > 0; length /= 2) {
      for (std::size_t first = 0; first + length < rows.size();) {
        const std::optional<std::size_t> start = needless_stretch(netlist, lanes, goal, rows, first, length);
        first = start.value_or(first + Lanes::width * length);
        if (!start) continue;
        const auto from = rows.begin() + static_cast<std::ptrdiff_t>(first);
        rows.erase(from, from + static_cast<std::ptrdiff_t>(length));
        rows = without_loops(netlist, lanes, goal, rows);
      }
    }
  });
  return witness;
}

std::optional<Witness> lasso_in(const Netlist& netlist, Witness run, Budget& budget) {
  Lanes lanes(netlist, budget);
  Visits first_visits;
  std::vector<std::size_t> met_before(netlist.justice.size());
  for (std::size_t moment = 0; moment < run.inputs.size(); ++moment) {
    const std::size_t first = first_visits.try_emplace(lanes.state(0), moment).first->second;
    if (first < moment && std::ranges::all_of(met_before, [&](std::size_t end) { return end > first; })) {
      run.inputs.resize(moment);
      run.loop = first;
      return run;
    }
    lanes.set_inputs(run.inputs[moment]);
    lanes.evaluate();
    for (std::size_t index = 0; index < met_before.size(); ++index) {
      if (lanes[netlist.justice[index]] != 0) met_before[index] = moment + 1;
    }
    lanes.advance();
  }
  return std::nullopt;
}

}  // namespace quia
