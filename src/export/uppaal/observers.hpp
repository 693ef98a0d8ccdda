#pragma once

#include "logic/patterns/observer.hpp"

namespace quia::uppaal {

/// What is added to an edge.
struct Labels {
  std::string select;
  std::string guard;
  std::string update;
};

/// Observers as global data, which every edge that sets a move off advances. A process could not do that, since it
/// would need steps of its own, and committed locations would shut it out.
///
/// All share one variable and one clock: a run follows one of them, so their costs add up and do not multiply.
class Observers {
 public:
  explicit Observers(std::string prefix) : prefix_(std::move(prefix)) {}

  /// Returns its queries. `slots` are global conditions.
  std::vector<std::string> add(const patterns::Requirement& requirement, const std::vector<std::string>& slots);

  [[nodiscard]] bool empty() const { return phases_.size() == first_phase; }
  [[nodiscard]] bool is_timed() const { return !cuts_.empty(); }
  [[nodiscard]] std::string declarations(bool has_urgent_edges) const;
  [[nodiscard]] Labels labels(bool is_urgent) const;

 private:
  using Phase = patterns::Observer::Phase;
  using Test = patterns::Observer::Test;
  /// A number, and whether a clock must exceed it to be past it.
  using Cut = std::pair<std::int64_t, bool>;

  /// Before them come the start, which stands for any initial phase, and the sink.
  static constexpr std::size_t first_phase = 2;

  [[nodiscard]] std::string comparison(const Test& test) const;
  /// The stretches between cuts in which the clock passes both tests.
  [[nodiscard]] std::pair<std::size_t, std::size_t> stretches(const std::optional<Test>& a,
                                                              const std::optional<Test>& b) const;
  /// For each phase, whether the clock may yet be tested before it is restarted.
  [[nodiscard]] std::vector<bool> needs_of_clock() const;

  std::string prefix_;
  std::vector<Phase> phases_{first_phase};
  std::vector<std::size_t> initial_;
  /// The lines of the function that tells whether a phase fits the state.
  std::string fits_;
  std::vector<Cut> cuts_;
};

}  // namespace quia::uppaal
