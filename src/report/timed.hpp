#pragma once

#include "base/rational.hpp"
#include "quia/output.hpp"

/// What the text, the waveform and the picture of a timed trace share.
namespace quia::timed {

using Time = Rational;

bool is_timed(const Trace& trace);
Time delay_of(const Step& step);
/// When each step happens.
std::vector<Time> times_of(const Trace& trace);
/// The step that a loop returns to. A run that waits or is stuck has none, though LTL repeats its last state.
std::optional<std::size_t> loop_of(const Trace& trace);
/// A sentence on how the run goes on for ever, or nothing if it is only a prefix.
std::string ending_text(const Trace& trace);

/// The whole state, as a trace is gone through.
class Cursor {
 public:
  explicit Cursor(const Trace& trace) : trace_(trace), values_(trace.signals.size()) {}

  /// Steps must be entered in order.
  void enter(const Step& step);
  /// Null if no step has given one.
  [[nodiscard]] const Value* value(std::size_t signal) const { return values_[signal]; }
  /// Whether the last step left a clock at another value than its delay alone would have.
  [[nodiscard]] bool was_set(std::size_t clock) const;

 private:
  const Trace& trace_;
  std::vector<const Value*> values_;
  std::vector<const Value*> before_;
  Time delay_;
};

std::string step_text(const Step& step, const std::vector<Signal>& signals);
std::string table_text(const Trace& trace, const TextStyle& style);
/// A picture with a lane for each process, in which time runs downwards. An untimed trace has lanes for its
/// variables, and its steps for time.
std::string timeline(const Trace& trace, const std::vector<Evidence>& evidence, const std::string& title);

}  // namespace quia::timed
