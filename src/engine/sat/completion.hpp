#pragma once

#include "engine/sat/stepper.hpp"

namespace quia {

/// A path that an engine found on some of the bits.
struct Sketch {
  struct Point {
    /// For each of `bits`.
    std::vector<bool> values;
    /// A condition on the step that leaves this state.
    Lit duty = true_lit;
    /// Those of that step, where the engine knows them. To find them again could mean to invert a product.
    std::vector<Lit> inputs;
    /// Whether it is a dead end, which only repeats.
    bool stuck = false;
  };

  std::vector<BitId> bits;
  std::vector<Point> points;
  std::optional<std::size_t> loop;
  /// A condition on every step.
  Lit always = true_lit;
  /// A run that nobody will read need not be quiet, nor its loop close on the other bits.
  bool is_shown = true;
};

struct Completion {
  Run run;
  std::vector<Frame> frames;
};

/// Fills in the events, the inputs and the bits outside the cone. A loop is unrolled until the whole state repeats;
/// if that takes too long, the run says which variables drift. The run starts from `first`, or else in an initial
/// state.
Completion complete(const Sketch& sketch, Encoding& encoding, Stepper& stepper, const Frame* first = nullptr);

}  // namespace quia
