#include "engine/timed/machine.hpp"

#include <algorithm>
#include <bit>

namespace quia::timed {
namespace {

/// The invariant's constant upper bounds, if there is nothing else in it.
bool add_uppers(const Network& network, TermId id, Region& uppers) {
  const Term& term = network.terms[id];
  if (term.code == Code::And) return add_uppers(network, term.in[0], uppers) && add_uppers(network, term.in[1], uppers);
  const std::optional<Address> clock = network.terms.known(term.in[0]);
  const std::optional<std::int32_t> bound = network.terms.known(term.in[2]);
  if (term.code != Code::Bound || clock.value_or(0) == 0 || term.in[1] != zero || !bound) return false;
  uppers.push_back({static_cast<ClockId>(network.cells[*clock].value), 0,
                    term.value != 0 ? zone::below(*bound) : zone::at_most(*bound)});
  return true;
}

}  // namespace

void Machine::pack(const Ranges& ranges) {
  field_at.resize(network.cells.size());
  std::vector<std::uint32_t> used;
  for (Address address = 0; std::cmp_less(address, network.cells.size()); ++address) {
    const Cell& cell = network.cells[address];
    const auto [low, high] = ranges.of_cell(address);
    if (!cell.is_state() || low == high || std::ranges::binary_search(abstraction.everywhere.ignored, address))
      continue;
    if (cell.kind == Cell::Kind::Meta) {
      metas.push_back(address);
      continue;
    }
    const auto bits = static_cast<std::uint32_t>(std::bit_width(static_cast<std::uint64_t>(high - low)));
    if (used.empty() || used.back() + bits > 32) used.push_back(0);
    field_at[address] = {address, static_cast<std::int32_t>(low), static_cast<std::uint32_t>(used.size() - 1),
                         used.back(), UINT32_MAX >> (32 - bits)};
    fields.push_back(field_at[address]);
    used.back() += bits;
  }
  key_size = std::max<std::uint32_t>(used.size(), 1);
}

Machine::Machine(const Network& source, const Ranges& ranges, const Needs& needs, const Budget& allowed)
    : network(source),
      budget(allowed),
      abstraction(source, ranges, needs),
      program(source),
      horizon(program.condition(needs.horizon)),
      receivers(source.channels.size()) {
  pack(ranges);
  HashMap<std::pair<std::uint32_t, std::int32_t>, std::vector<Transition*>> joining;
  for (std::uint32_t number = 0; number < network.processes.size(); ++number) {
    const Process& process = network.processes[number];
    std::vector<Place>& places = processes.emplace_back(Component{process.cell}).places;
    for (const Location& location : process.locations) {
      Place place{.limits = abstraction.local[number][places.size()],
                  .committed = location.committed,
                  .stops_time = location.committed || location.urgent};
      if (!add_uppers(network, location.invariant, place.uppers)) {
        place.uppers.clear();
        place.invariant = program.condition(location.invariant).entry;
      }
      places.push_back(std::move(place));
    }
    for (std::uint32_t index = 0; index < process.edges.size(); ++index) {
      const Edge& edge = process.edges[index];
      Place& place = places[edge.from];
      const std::optional<Address> channel = network.terms.known(edge.channel);
      Transition& made = transitions_.emplace_back(Transition{{number, index},
                                                              process.cell,
                                                              edge.to,
                                                              program.condition(edge.guard),
                                                              program.update(edge.update),
                                                              channel ? Program::nothing : program.value(edge.channel),
                                                              channel.value_or(0),
                                                              edge.role == Edge::Role::Sends,
                                                              place.committed});
      if (edge.role <= Edge::Role::Sends) place.active.push_back(&made);
      if (edge.role == Edge::Role::Joins) joining[{number, made.channel}].push_back(&made);
      if (edge.role == Edge::Role::Joins || edge.role == Edge::Role::Internal) continue;
      for (const Address address : ranges.targets(edge.channel)) {
        if (made.sends) {
          if (network.channel_at(address).urgent && (place.urgent.empty() || place.urgent.back() != &made))
            place.urgent.push_back(&made);
          has_urgent_channels |= !place.urgent.empty();
          continue;
        }
        std::vector<Partner>& partners = receivers[network.cells[address].value];
        if (partners.empty() || partners.back().process != number)
          partners.push_back({number, process.cell, true, std::vector<Transitions>(places.size())});
        partners.back().edges[edge.from].push_back(&made);
      }
    }
  }
  if (network.has_observer) {
    const auto last = static_cast<std::uint32_t>(processes.size() - 1);
    observer = {last, processes[last].cell, false, std::vector<Transitions>(processes[last].places.size())};
    for (const Transition* each : joining[{last, 0}]) observer->edges[network.edge(each->choice).from].push_back(each);
  }
  for (const Component& process : processes) {
    const auto presses = [](const Place& place) {
      return place.stops_time || !place.uppers.empty() || place.invariant != Program::nothing;
    };
    if (std::ranges::any_of(process.places, [](const Place& place) { return !place.limits.empty(); }))
      clocked.push_back(&process);
    if (std::ranges::any_of(process.places, presses)) pressed.push_back(&process);
  }
  for (const std::vector<Participant>& vector : network.vectors) {
    const auto number = static_cast<std::uint32_t>(vectors.size());
    std::vector<Partner>& partners = vectors.emplace_back();
    // The part that is ready in the smallest share of its locations leads, so that few look-ups are in vain.
    std::pair<double, std::uint32_t> leader{2, 0};
    for (const auto& [process, event, weak] : vector) {
      Partner partner{process, processes[process].cell, weak,
                      std::vector<Transitions>(processes[process].places.size())};
      for (const Transition* each : joining[{process, event}])
        partner.edges[network.edge(each->choice).from].push_back(each);
      const auto ready = std::ranges::count_if(partner.edges, [](const Transitions& edges) { return !edges.empty(); });
      if (!weak)
        leader =
            std::min(leader, {static_cast<double>(ready) / static_cast<double>(partner.edges.size()), partners.size()});
      partners.push_back(std::move(partner));
    }
    if (vector[leader.second].weak) {
      leaderless.push_back(number);
      continue;
    }
    for (Transition* each : joining[{vector[leader.second].process, vector[leader.second].event}]) {
      if (each->leads.empty())
        processes[each->choice.process].places[network.edge(each->choice).from].active.push_back(each);
      each->leads.push_back(number);
    }
  }
}

}  // namespace quia::timed
