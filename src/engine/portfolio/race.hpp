#pragma once

#include <deque>
#include <thread>

#include "engine/portfolio/board.hpp"

namespace quia::portfolio {

/// The engines at work on one netlist, each in a thread of its own. They stop when it is destroyed.
class Race {
 public:
  /// The netlist is trimmed.
  Race(Netlist netlist, Method method, Relay& relay, const Budget& budget);
  Race(const Race&) = delete;
  Race& operator=(const Race&) = delete;
  ~Race();

  Board& board() { return board_; }

 private:
  using Job = std::function<void(Budget&, Relay::Seat&)>;
  struct Entrant;

  void start(double weight, Job job);
  void run(const Job& job, Relay::Seat& seat);
  void prepare(Budget& budget);
  void compete(const Entrant& entrant, Budget& budget, Relay::Seat& seat);
  void sweep(Budget& budget);

  Netlist netlist_;
  /// Set once, before the flag rises.
  Netlist swept_;
  std::atomic<bool> is_swept_ = false;
  Method method_;
  Relay& relay_;
  Budget budget_;
  Board board_;

  std::mutex mutex_;
  bool over_ = false;
  std::deque<Relay::Seat> seats_;
  std::vector<std::jthread> threads_;
};

}  // namespace quia::portfolio
