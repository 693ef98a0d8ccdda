#pragma once

#include "base/crew.hpp"
#include "engine/timed/store.hpp"

namespace quia::timed {

/// A way through the zone graph: which initial state, and then which successor at each step.
struct Trail {
  std::uint32_t start = 0;
  /// The option, plus the number of options times the arrival. The first is the arrival at the start.
  std::vector<std::uint32_t> turns;
};

/// The reachable symbolic states, up to simulation, found as far as they are asked for.
///
/// The order is breadth first, but a zone that makes an expanded one useless goes next, as it will do the same to that
/// one's successors (after Herbreteau and Tran, FORMATS 2015). Threads expand a batch against a frozen store, and
/// what they find is added in order. So nothing depends on how many there are.
class Exploration {
 public:
  /// Is called with the state loaded, on any thread.
  using Test = std::function<bool(Stepper&)>;
  /// A node that passes the test, or in which it or the network meets a Fault.
  struct Finding {
    StateId node;
    std::optional<Stumble> stumble;
    bool in_network = false;
  };

  Exploration(const Machine& machine, zone::Width width, Budget& budget, unsigned threads);

  /// Tests the nodes that have been expanded already, or the next batch to expand. Findings are in order.
  std::vector<Finding> review(const Test& test);
  std::vector<Finding> advance(const Test& test);
  [[nodiscard]] bool is_complete() const { return waiting_.empty() && urgent_.empty(); }
  [[nodiscard]] std::size_t expanded() const { return expanded_; }
  /// Those of the last batch.
  [[nodiscard]] const std::vector<StateId>& batch() const { return batch_; }
  /// Whether no other node simulates it.
  [[nodiscard]] bool is_live(StateId node) const { return !links_[node].covered; }
  [[nodiscard]] const Store& store() const { return store_; }
  [[nodiscard]] bool has_approximated() const;

  [[nodiscard]] Trail trail_to(StateId node) const;
  /// The path along a trail. Its last state is left loaded in `stepper()`.
  Path follow(const Trail& trail);
  Stepper& stepper() { return *workers_.front().stepper; }
  [[nodiscard]] const std::vector<std::vector<std::int32_t>>& starts() const { return starts_; }

 private:
  struct Link {
    /// For an initial node, which start it is.
    StateId parent;
    std::uint32_t turn : 29;
    bool initial : 1;
    bool expanded : 1;
    bool covered : 1;
  };
  struct Candidate {
    StateId parent;
    std::uint32_t turn;
    std::uint32_t hash;
    std::uint32_t key_size;
    std::uint32_t zone_size;
  };
  /// What a part of a batch has given.
  struct Harvest {
    std::vector<Candidate> candidates;
    std::vector<std::uint32_t> words;
    std::vector<zone::Limits> limits;
    std::vector<Finding> findings;
    std::exception_ptr failure;
    Budget::Work work = 0;
  };
  struct Worker {
    std::unique_ptr<Stepper> stepper;
    std::unique_ptr<zone::Workbench> judge;
  };

  std::vector<Finding> process(const Test& test, bool expands);
  void visit(StateId node, const Test& test, bool expands, Worker& worker, Harvest& harvest) const;
  [[nodiscard]] bool is_covered(std::uint32_t state, const Symbolic& found, StateId oldest,
                                zone::Workbench& judge) const;
  void insert(const Symbolic& found, std::uint32_t hash, Link link, StateId oldest);
  void gather(Harvest& harvest, StateId oldest);

  const Machine& machine_;
  zone::Width width_;
  Budget& budget_;
  unsigned threads_;
  std::vector<std::vector<std::int32_t>> starts_;
  std::vector<Worker> workers_;
  std::optional<Crew> crew_;
  Store store_;
  Growing<Link> links_;
  std::deque<StateId> waiting_;
  std::deque<StateId> urgent_;
  std::vector<StateId> batch_;
  std::vector<StateId> dropped_;
  std::vector<Harvest> harvests_;
  std::size_t expanded_ = 0;
  /// The first Fault of the network itself.
  std::optional<Finding> fault_;
  Kept followed_;
};

}  // namespace quia::timed
