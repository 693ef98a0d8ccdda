#pragma once

#include <mutex>

#include "base/relay.hpp"
#include "circuit/netlist.hpp"
#include "engine/portfolio/method.hpp"

namespace quia::portfolio {

/// What is known of the goals of one netlist. The search for a cycle counts as one goal. Any thread may call it.
class Board {
 public:
  struct Finding {
    /// Who reached the goal or proved that it cannot be; All until then.
    Method by = Method::All;
    std::shared_ptr<const Witness> witness;
    /// No witness has fewer moments.
    std::size_t least = 1;
    bool dropped = false;

    [[nodiscard]] bool is_decided() const { return by != Method::All; }
    [[nodiscard]] bool is_shortest() const { return witness && !witness->loop && witness->inputs.size() <= least; }
    /// Nothing better can be found.
    [[nodiscard]] bool is_final() const { return is_decided() && (!witness || witness->loop || is_shortest()); }
  };

  explicit Board(std::size_t goals) : findings_(goals) {}

  [[nodiscard]] Finding finding(std::size_t goal) const;
  /// The goals that nobody has decided; or also those whose witness may not be the shortest.
  [[nodiscard]] std::vector<std::size_t> open_goals(bool with_improvable = false) const;
  [[nodiscard]] bool is_open(std::size_t goal) const;
  [[nodiscard]] bool has_fault() const;
  /// Throws what an engine has thrown, if any has.
  void rethrow_fault() const;
  [[nodiscard]] bool is_deserted() const { return engines_ == 0; }
  /// Rises with each change to the open goals.
  [[nodiscard]] std::size_t version() const { return version_; }

  /// These throw std::logic_error if engines disagree.
  void prove(std::size_t goal, Method by);
  void reach(std::size_t goal, Witness witness, Method by);
  void rule_out(std::size_t goal, std::size_t moments);
  void drop(std::size_t goal);

  void enter() { ++engines_; }
  void leave(const std::exception_ptr& fault);

 private:
  mutable std::mutex mutex_;
  std::vector<Finding> findings_;
  std::exception_ptr fault_;
  std::atomic<std::size_t> engines_ = 0;
  std::atomic<std::size_t> version_ = 0;
};

/// What one engine is given. It returns when it has no more to add.
struct Task {
  /// Trimmed, and the thread's own.
  Netlist netlist;
  Board& board;
  Budget& budget;
  Relay::Seat& seat;
  Method method;
  /// If no other engine is at work, it must not give up on what looks hopeless.
  bool alone = false;
  /// Whether the netlist's one goal stands for a cycle, by with_saved_state().
  bool saves_state = false;

  void prove(std::size_t goal) const { board.prove(goal, method); }
  /// Shortens the witness first.
  void reach(std::size_t goal, Witness witness) const;
};

}  // namespace quia::portfolio
