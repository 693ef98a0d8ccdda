#include "explain/state_table.hpp"

#include "engine/symbolic/description.hpp"
#include "explain/traces.hpp"

namespace quia {

using dd::Bdd;

StateTable table_of(Engine& engine, const symbolic::Space& space, const Bdd& states,
                    const std::vector<VariableId>& over, std::size_t most, std::vector<std::uint32_t>& bookmark) {
  const Encoding& encoding = engine.encoding();
  const System& system = engine.system();
  std::vector<VariableId> columns = over;
  for (VariableId id = 0; id < system.variables.size() && over.empty(); ++id) {
    if (!system.variables[id].is_input()) columns.push_back(id);
  }
  StateTable table;
  const std::vector<Signal> signals = signals_of(system);
  for (const VariableId id : columns) table.signals.push_back(signals[id]);
  std::vector<BitId> bits = encoding.machine().state;
  std::erase_if(bits,
                [&](BitId id) { return !over.empty() && std::ranges::count(over, encoding.bits()[id].variable) == 0; });
  std::ranges::sort(bits, {}, [&](BitId id) {
    return std::pair(std::ranges::find(columns, encoding.bits()[id].variable), ~encoding.bits()[id].weight);
  });
  // A bookmark has one number more than there are bits, so that it is never empty.
  const std::vector<std::uint32_t> before = bookmark;
  if (!before.empty() && before.size() != bits.size() + 1) throw InputError({}, "the bookmark is of another table");

  Frame frame(encoding.bits().size());
  std::vector<std::uint32_t> path(bits.size() + 1);
  std::vector<std::uint32_t> last = before;
  const auto add_row = [&] {
    table.complete = table.rows.size() < most;
    if (!table.complete) return;
    engine.budget().spend(system.variables.size());
    const Moment moment = engine.stepper().decode(frame);
    std::vector<Value>& row = table.rows.emplace_back();
    for (const VariableId id : columns) row.push_back(shown_value(system, id, moment.values[id]));
    last = path;
  };
  dd::Manager& manager = space.diagrams().manager();
  const std::function<void(const Bdd&, std::size_t, bool)> visit = [&](const Bdd& rest, std::size_t depth,
                                                                       bool retracing) {
    if (rest.empty() || !table.complete) return;
    if (depth == bits.size()) return retracing ? void() : add_row();
    const Bdd bit = manager.literal({space.diagrams().variable(bits[depth])});
    for (std::uint32_t value = retracing ? before[depth] : 0; value < 2; ++value) {
      frame[bits[depth]] = value == 1;
      path[depth] = value;
      visit(manager.and_exists(rest, value == 1 ? bit : ~bit, bit), depth + 1, retracing && value == before[depth]);
    }
  };
  visit(symbolic::projection(space, states, over), 0, !before.empty());
  bookmark = std::move(last);
  return table;
}

StateTable table_of(const enumerated::Listing& listing, const BitSet& states, std::size_t most,
                    std::vector<std::uint32_t>& bookmark) {
  StateTable table{signals_of(listing.system)};
  std::vector<std::uint32_t> last = bookmark;
  std::size_t state = last.empty() ? states.bits.find_first() : states.bits.find_next(last.front());
  for (; state < states.bits.size() && table.rows.size() < most; state = states.bits.find_next(state)) {
    listing.budget.spend(1);
    last = {static_cast<StateId>(state)};
    table.rows.push_back({shown_value(listing.system, 0, listing.values(last.front()).front())});
  }
  table.complete = state >= states.bits.size();
  bookmark = std::move(last);
  return table;
}

}  // namespace quia
