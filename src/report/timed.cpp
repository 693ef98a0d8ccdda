#include "report/timed.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace quia::timed {

bool is_timed(const Trace& trace) {
  return std::ranges::count(trace.signals, Signal::Kind::Location, &Signal::kind) > 0 ||
         std::ranges::any_of(trace.steps, [](const Step& step) { return !step.delay.empty(); });
}

Time delay_of(const Step& step) { return Time::parse(step.delay).value_or(Time()); }

std::vector<Time> times_of(const Trace& trace) {
  std::vector<Time> times;
  for (const Step& step : trace.steps) times.push_back(times.empty() ? Time() : times.back() + delay_of(step));
  return times;
}

std::optional<std::size_t> loop_of(const Trace& trace) {
  const bool rests = trace.end == Trace::End::Waits || trace.end == Trace::End::Stuck;
  return trace.loop && *trace.loop + 1 < trace.steps.size() && !rests ? trace.loop : std::nullopt;
}

std::string ending_text(const Trace& trace) {
  if (trace.end == Trace::End::Waits)
    return "Then it waits for ever: nothing forces it to leave, even if an edge is enabled.";
  if (trace.end == Trace::End::Stuck) return "Then it is stuck: no edge can be taken, now or after any allowed delay.";
  const auto loop = loop_of(trace);
  if (!loop) return {};
  const std::size_t last = trace.steps.size() - 1;
  return fmt::format(
      "{} for ever{}. Delays and clock values may differ from turn to turn.",
      *loop + 1 == last ? fmt::format("Step {} repeats", last) : fmt::format("Steps {} to {} repeat", *loop + 1, last),
      trace.end == Trace::End::Zeno   ? ", while time cannot pass beyond a bound (a Zeno run)"
      : trace.end == Trace::End::Loop ? ", while time passes"
                                      : "");
}

void Cursor::enter(const Step& step) {
  before_ = values_;
  delay_ = delay_of(step);
  for (const auto& [signal, value] : step.changes) values_[signal] = &value;
}

bool Cursor::was_set(std::size_t clock) const {
  if (trace_.signals[clock].kind != Signal::Kind::Clock || before_[clock] == nullptr) return false;
  const auto before = Time::parse(to_text(*before_[clock]));
  return before && *before + delay_ != Time::parse(to_text(*values_[clock]));
}

}  // namespace quia::timed
