#pragma once

#include "base/sequences.hpp"
#include "engine/timed/machine.hpp"
#include "engine/timed/path.hpp"
#include "engine/timed/regions.hpp"

namespace quia::timed {

/// A discrete state with a zone over the clocks that are active in it.
struct Symbolic {
  /// The packed cells, then the side of each diagonal, and then whatever a search adds.
  Sequences::Words key;
  Sequences::Words meta;
  Sequences::Words zone;
  /// By place in the zone. Only a new one has them.
  std::span<const zone::Limits> limits;
};

/// A Fault that the valuations in a region of the loaded zone meet.
struct Stumble {
  Remark remark;
  Region region;
};

/// The successors of one symbolic state at a time. Each thread has its own. Throws Stumble and zone::Overflow.
class Stepper {
 public:
  /// Edges, and a region in which they can be taken together.
  struct Option {
    std::uint32_t first_edge = 0;
    std::uint32_t edges = 0;
    std::uint32_t first_constraint = 0;
    std::uint32_t constraints = 0;
    std::pair<int, int> priority;
  };

  Stepper(const Machine& machine, zone::Width width);

  /// The key and the zone must stay where they are until the next load.
  void load(const Symbolic& state);
  /// With every valuation of the clocks.
  void load_freely(const Symbolic& state);
  /// With all clocks at zero.
  void load_start(const std::vector<std::int32_t>& locations);

  // In options.cpp.
  const std::vector<Option>& options();

  /// Makes the updates, unless the zone or a discrete invariant rules that out. Then `arrive` may follow any number of
  /// times, and the next `fire`, or `rest`, takes the updates back.
  bool fire(const Option& option) {
    return fire(std::span(edges_).subspan(option.first_edge, option.edges), guard_of(option), {});
  }
  /// The same, within a region.
  bool fire(const Option& option, const Region& within);
  /// The same with no edge.
  bool stand(std::span<const zone::Constraint> guard, std::span<const ClockUpdate> updates = {}) {
    return fire({}, guard, updates);
  }
  void rest() { run_.undo(); }
  /// The states after the updates and a delay: several only if diagonals split the zone. They last until the next call.
  std::span<const Symbolic> arrive(std::span<const zone::Constraint> entry = {},
                                   std::span<const zone::Constraint> exit = {});
  /// The discrete part of the state that the updates lead to.
  Symbolic target();
  [[nodiscard]] const Stay& target_stay() const { return target_stay_; }
  [[nodiscard]] const std::vector<ClockUpdate>& updates() const { return run_.updates; }
  /// What was last fired, and how it arrived.
  [[nodiscard]] Move move() const;
  [[nodiscard]] Leg leg(const Symbolic& arrival) const;

  // In conditions.cpp. These speak of the loaded state, or of the target while updates are in force.
  std::int32_t value(Program::Entry entry);
  /// Disjoint regions that meet the zone, and in which the condition holds.
  std::vector<Region> where(const Program::Condition& condition, const Region& within = {});
  bool is_possible(const Program::Condition& condition);
  /// Loads the state with every valuation. False only if it is easy to see that none satisfies the condition.
  bool may_ever_hold(const Symbolic& state, const Program::Condition& condition);
  /// Of the loaded state.
  const Stay& stay();
  /// Makes room for conditions that were compiled after it was made.
  void catch_up() { run_.catch_up(); }

  Cutter cutter;
  /// Whether a stopwatch has made some zone larger than the truth.
  bool has_approximated = false;
  [[nodiscard]] std::span<const zone::Limits> limits() const { return source_.limits; }

 private:
  using Transition = Machine::Transition;
  using Edges = std::span<const Transition* const>;

  /// The active clocks of a discrete state.
  struct Frame {
    std::vector<ClockId> clocks;
    std::vector<zone::Limits> limits;
    /// By clock: its place among them, or zero.
    std::vector<std::uint32_t> places;
  };

  [[nodiscard]] const Machine::Place& place_of(const Machine::Component& process) const {
    return process.places[run_.memory[process.cell]];
  }
  [[nodiscard]] std::span<const zone::Constraint> guard_of(const Option& option) const {
    return std::span(guards_).subspan(option.first_constraint, option.constraints);
  }
  void unpack(const Symbolic& state);
  void settle(zone::Zone zone, bool holds_its_future);
  zone::Zone filled(bool free, std::vector<std::uint32_t>& buffer);
  void survey(Frame& frame);
  bool survey(Stay& stay);
  bool has_urgent_move();
  bool fire(Edges edges, std::span<const zone::Constraint> guard, std::span<const ClockUpdate> updates);
  [[nodiscard]] zone::Origin origin_of(ClockId clock) const;
  /// Where the move that was last fired is possible.
  [[nodiscard]] Region source_region() const;
  void split_along_diagonals();

  bool passes(Program::Entry entry);
  Address channel_of(const Transition& edge) {
    return edge.channel_code == Program::nothing ? edge.channel : value(edge.channel_code);
  }
  template <class Next>
  void offer(const Transition& edge, const Next& next);
  void set_off(const Transition& edge);
  void join(std::span<const Machine::Partner> partners, const Transition* leader, std::optional<Address> channel);
  void add_option(int priority);
  void apply_priorities();
  std::vector<Region> pasts_of_all_moves();
  std::vector<Region> deadlocks(const Region& within);

  const Machine& machine_;
  Interpreter run_;
  std::unique_ptr<zone::Workbench> bench_;

  // The loaded state.
  std::vector<std::uint32_t> key_;
  zone::Zone zone_ = nullptr;
  std::vector<std::uint32_t> own_zone_;
  Frame source_;
  Stay source_stay_;
  /// Whether waiting stays in the zone, so that a move that misses the zone is of no concern to it.
  bool holds_its_future_ = true;
  bool knows_stay_ = false;
  bool knows_options_ = false;
  bool is_committed_ = false;
  std::vector<Option> options_;
  std::vector<const Transition*> edges_;
  Region guards_;
  std::vector<const Transition*> chosen_;

  // The move that was fired.
  Edges fired_;
  std::span<const zone::Constraint> guard_;
  Region narrowed_;
  std::span<const zone::Constraint> entry_;
  std::span<const zone::Constraint> exit_;
  /// Whether the bench holds the zone within the guard.
  bool is_guarded_ = false;
  Frame target_;
  Stay target_stay_;
  std::vector<zone::Limits> dense_;
  std::vector<zone::Origin> origins_;
  std::vector<ClockId> stopped_;
  std::vector<std::uint32_t> target_key_;
  std::vector<std::uint32_t> target_meta_;
  std::vector<Symbolic> arrivals_;
  std::deque<std::vector<std::uint32_t>> pieces_;
};

}  // namespace quia::timed
