#include "engine/timed/stepper.hpp"

namespace quia::timed {
namespace {

void put(std::vector<std::uint32_t>& key, const Machine::Field& field, std::int32_t value) {
  const std::uint32_t code = static_cast<std::uint32_t>(value) - static_cast<std::uint32_t>(field.low);
  key[field.word] = (key[field.word] & ~(field.mask << field.shift)) | (code & field.mask) << field.shift;
}

Region band_of(const Needs::Diagonal& diagonal, std::size_t side) {
  const auto& [x, y, cuts] = diagonal;
  Region band;
  if (side > 0) band.push_back(zone::Constraint{x, y, cuts[side - 1]}.negated());
  if (side < cuts.size()) band.push_back({x, y, cuts[side]});
  return band;
}

void copy_with_slack(Sequences::Words zone, std::vector<std::uint32_t>& into) {
  into.assign(zone.begin(), zone.end());
  into.resize(zone.size() + zone::slack);
}

}  // namespace

Stepper::Stepper(const Machine& machine, zone::Width width)
    : cutter(width, machine.budget),
      machine_(machine),
      run_(machine.network, machine.program, machine.budget),
      bench_(zone::Workbench::make(width)),
      key_(machine.key_size) {
  static_assert(Sequences::slack >= zone::slack);
}

void Stepper::unpack(const Symbolic& state) {
  run_.undo();
  std::copy_n(state.key.begin(), key_.size(), key_.begin());
  for (const Machine::Field& field : machine_.fields)
    run_.memory[field.cell] = static_cast<std::int32_t>((key_[field.word] >> field.shift & field.mask) +
                                                        static_cast<std::uint32_t>(field.low));
  for (std::size_t index = 0; index < state.meta.size(); ++index)
    run_.memory[machine_.metas[index]] = static_cast<std::int32_t>(state.meta[index]);
  survey(source_);
}

void Stepper::settle(zone::Zone zone, bool holds_its_future) {
  zone_ = zone;
  holds_its_future_ = holds_its_future;
  cutter.focus(zone, source_.places.data());
  knows_stay_ = knows_options_ = false;
  run_.constraints.clear();
}

zone::Zone Stepper::filled(bool free, std::vector<std::uint32_t>& buffer) {
  bench_->fill(static_cast<std::uint32_t>(source_.clocks.size()), free);
  copy_with_slack(bench_->store(), buffer);
  return buffer.data();
}

void Stepper::load(const Symbolic& state) {
  unpack(state);
  settle(state.zone.data(), !machine_.abstraction.stops_diagonal);
}

void Stepper::load_freely(const Symbolic& state) {
  unpack(state);
  settle(filled(true, own_zone_), true);
}

void Stepper::load_start(const std::vector<std::int32_t>& locations) {
  run_.undo();
  std::copy_n(machine_.program.memory.begin(), machine_.network.cells.size(), run_.memory.begin());
  for (std::size_t process = 0; process < locations.size(); ++process)
    run_.memory[machine_.processes[process].cell] = locations[process];
  for (const Machine::Field& field : machine_.fields) put(key_, field, run_.memory[field.cell]);
  survey(source_);
  settle(filled(false, own_zone_), false);
}

void Stepper::survey(Frame& frame) {
  dense_ = machine_.abstraction.everywhere.limits;
  for (const Machine::Component* process : machine_.clocked) {
    for (const auto& [clock, limits] : place_of(*process).limits)
      dense_[clock] = {std::max(dense_[clock].lower, limits.lower), std::max(dense_[clock].upper, limits.upper)};
  }
  frame.places.resize(dense_.size());
  frame.clocks.resize(dense_.size());
  frame.limits.resize(dense_.size());
  std::uint32_t count = 0;
  for (ClockId clock = 0; clock < dense_.size(); ++clock) {
    const bool is_active = dense_[clock].any();
    frame.places[clock] = is_active ? count : 0;
    frame.clocks[count] = clock;
    frame.limits[count] = dense_[clock];
    count += is_active ? 1 : 0;
  }
  frame.clocks.resize(count);
  frame.limits.resize(count);
}

bool Stepper::has_urgent_move() {
  // Such edges have no guard on clocks. One that meets a Fault is reported when the state is expanded.
  const auto channel_if_enabled = [&](const Transition* edge) -> Address {
    try {
      if (!run_.run(edge->guard.entry)) return 0;
      return edge->channel_code == Program::nothing ? edge->channel : run_.value(edge->channel_code);
    } catch (const Fault&) {
      return 0;
    }
  };
  for (const Machine::Component& process : machine_.processes) {
    for (const Transition* sender : place_of(process).urgent) {
      const Address address = channel_if_enabled(sender);
      if (address == 0 || !machine_.network.channel_at(address).urgent) continue;
      if (machine_.network.channel_at(address).broadcast) return true;
      for (const Machine::Partner& partner : machine_.receivers[run_.memory[address]]) {
        if (partner.cell != process.cell &&
            std::ranges::count(partner.edges[run_.memory[partner.cell]], address, channel_if_enabled) > 0)
          return true;
      }
    }
  }
  return false;
}

bool Stepper::survey(Stay& stay) {
  stay.uppers.clear();
  stay.others.clear();
  stay.waits = true;
  run_.stopped.clear();
  const std::size_t mark = run_.constraints.size();
  bool holds = true;
  for (const Machine::Component* process : machine_.pressed) {
    const Machine::Place& place = place_of(*process);
    for (const zone::Constraint& upper : place.uppers) stay.uppers.push_back(upper);
    stay.waits &= !place.stops_time;
    holds = holds && run_.run(place.invariant);
  }
  for (const zone::Constraint& each : std::span(run_.constraints).subspan(mark))
    (each.is_upper() ? stay.uppers : stay.others).push_back(each);
  stay.stopped = run_.stopped;
  if (holds && stay.waits && machine_.has_urgent_channels) stay.waits = !has_urgent_move();
  run_.constraints.resize(mark);
  return holds;
}

const Stay& Stepper::stay() {
  rest();
  if (!std::exchange(knows_stay_, true)) survey(source_stay_);
  return source_stay_;
}

bool Stepper::fire(Edges edges, std::span<const zone::Constraint> guard, std::span<const ClockUpdate> updates) {
  rest();
  fired_ = edges;
  guard_ = guard;
  bench_->load(zone_);
  if (!guard.empty() && !bench_->constrain(guard, source_.places.data())) return false;
  is_guarded_ = true;
  run_.updates.assign(updates.begin(), updates.end());
  try {
    for (const Transition* edge : edges) {
      if (!run_.run(edge->update)) return false;
    }
    for (const Transition* edge : edges) run_.write(edge->cell, edge->to);
    return survey(target_stay_);
  } catch (const Fault& fault) {
    throw Stumble{fault.remark(), {guard.begin(), guard.end()}};
  }
}

bool Stepper::fire(const Option& option, const Region& within) {
  if (within.empty()) return fire(option);
  narrowed_ = joined(within, guard_of(option));
  return fire(std::span(edges_).subspan(option.first_edge, option.edges), narrowed_, {});
}

zone::Origin Stepper::origin_of(ClockId clock) const {
  zone::Origin origin{clock};
  for (auto update = run_.updates.rbegin(); update != run_.updates.rend(); ++update) {
    if (update->clock == origin.clock) origin = {update->origin.clock, origin.offset + update->origin.offset};
  }
  return origin;
}

Region Stepper::source_region() const {
  Region region(guard_.begin(), guard_.end());
  for (const auto& [x, y, bound] : target_stay_.invariant()) {
    const zone::Origin first = origin_of(x);
    const zone::Origin second = origin_of(y);
    region.push_back({first.clock, second.clock, bound - 2 * (first.offset - second.offset)});
  }
  return region;
}

Symbolic Stepper::target() {
  target_key_ = key_;
  for (const Interpreter::Write& write : run_.writes)
    put(target_key_, machine_.field_at[write.address], run_.memory[write.address]);
  target_meta_.clear();
  for (const Address address : machine_.metas) target_meta_.push_back(run_.memory[address]);
  return {target_key_, target_meta_};
}

std::span<const Symbolic> Stepper::arrive(std::span<const zone::Constraint> entry,
                                          std::span<const zone::Constraint> exit) {
  if (machine_.observer && run_.memory[machine_.observer->cell] == machine_.network.observer_sink) return {};
  std::tie(entry_, exit_) = std::pair(entry, exit);
  if (!std::exchange(is_guarded_, false)) {
    bench_->load(zone_);
    bench_->constrain(guard_, source_.places.data());
  }
  survey(target_);
  const std::uint32_t* places = target_.places.data();
  origins_.resize(target_.clocks.size());
  for (std::size_t place = 0; place < origins_.size(); ++place)
    origins_[place] = {source_.places[target_.clocks[place]]};
  for (const ClockUpdate& update : run_.updates) {
    const zone::Origin origin = origin_of(update.clock);
    if (places[update.clock] != 0) origins_[places[update.clock]] = {source_.places[origin.clock], origin.offset};
  }
  bench_->remap(origins_);

  const Stay& next = target_stay_;
  const auto keep = [&](std::span<const zone::Constraint> region) {
    return region.empty() || bench_->constrain(region, places);
  };
  stopped_.clear();
  std::ranges::copy_if(next.stopped, std::back_inserter(stopped_), [&](ClockId clock) { return places[clock] != 0; });
  if (!stopped_.empty()) sort_unique(stopped_);
  if (!keep(next.others) || !keep(entry) || ((!next.waits || !stopped_.empty()) && !keep(next.uppers))) return {};
  has_approximated |= next.waits && !stopped_.empty() && stopped_.size() + 1 < origins_.size();
  if (next.waits && !(bench_->elapse(next.uppers, stopped_, places) && keep(next.others) && keep(exit))) return {};

  const bool has_diagonals = !machine_.abstraction.everywhere.diagonals.empty();
  if (!has_diagonals) bench_->extrapolate(target_.limits);
  arrivals_.assign(1, target());
  arrivals_[0].zone = bench_->store();
  arrivals_[0].limits = target_.limits;
  if (has_diagonals) split_along_diagonals();
  return arrivals_;
}

void Stepper::split_along_diagonals() {
  pieces_.clear();
  const auto kept = [&](Sequences::Words words) {
    copy_with_slack(words, pieces_.emplace_back());
    return Sequences::Words(pieces_.back()).first(words.size());
  };
  arrivals_[0].zone = kept(arrivals_[0].zone);
  const std::uint32_t* places = target_.places.data();
  for (const Needs::Diagonal& diagonal : machine_.abstraction.everywhere.diagonals) {
    const auto& [x, y, cuts] = diagonal;
    for (const Symbolic& whole : std::exchange(arrivals_, {})) {
      const zone::Bound lower = bench_->bound(whole.zone.data(), places[y], places[x]);
      const zone::Bound upper = bench_->bound(whole.zone.data(), places[x], places[y]);
      const auto first = static_cast<std::uint32_t>(
          lower == zone::unbounded ? 0 : std::ranges::upper_bound(cuts, 1 - lower) - cuts.begin());
      for (std::uint32_t side = first; side <= cuts.size() && (side == first || cuts[side - 1] < upper); ++side) {
        bench_->load(whole.zone.data());
        if (!bench_->constrain(band_of(diagonal, side), places)) continue;
        std::vector<std::uint32_t> key(whole.key.begin(), whole.key.end());
        key.push_back(side);
        arrivals_.push_back({kept(key), whole.meta, kept(bench_->store()), whole.limits});
      }
    }
  }
}

Move Stepper::move() const {
  Move edges;
  for (const Transition* edge : fired_) edges.push_back(edge->choice);
  return edges;
}

Leg Stepper::leg(const Symbolic& arrival) const {
  const Region invariant = target_stay_.invariant();
  Region exit = joined(invariant, exit_);
  for (std::size_t word = machine_.key_size;
       const Needs::Diagonal& diagonal : machine_.abstraction.everywhere.diagonals)
    exit = joined(exit, band_of(diagonal, arrival.key[word++]));
  return {move(), joined({}, guard_), run_.updates,        joined(invariant, entry_),
          exit,   target_stay_.waits, target_stay_.stopped};
}

}  // namespace quia::timed
