#include <fmt/core.h>

#include <algorithm>

#include "base/rational.hpp"
#include "report/timed.hpp"

/// The value change dump of IEEE 1364, with GTKWave's strings for symbols.
namespace quia {
namespace {

std::string code_of(std::size_t signal) {
  constexpr std::size_t printable = '~' - '%' + 1;
  std::string code;
  for (++signal; signal > 0; signal = (signal - 1) / printable)
    code += static_cast<char>('%' + (signal - 1) % printable);
  return code;
}

/// White space ends a name, and a dollar starts a command.
std::string one_word(std::string text) {
  std::erase(text, '"');
  std::ranges::replace_if(
      text, [](unsigned char byte) { return byte <= ' ' || byte == '$' || byte == '\\'; }, '_');
  return text.empty() ? "_" : text;
}

std::string change(const Signal& signal, std::size_t index, const Value& value) {
  if (const bool* truth = std::get_if<bool>(&value)) return fmt::format("{:d}{}\n", *truth, code_of(index));
  const std::string text = to_text(value);
  if (signal.kind != Signal::Kind::Number) return fmt::format("s{} {}\n", one_word(text), code_of(index));
  const Integer number = text.starts_with('-') ? 0 - Integer::parse(text.substr(1), 10) : Integer::parse(text, 10);
  std::string bits;
  for (unsigned bit = signal.width; bit-- > 0;) {
    if (number.bit(bit) || !bits.empty() || bit == 0) bits += number.bit(bit) ? '1' : '0';
  }
  return fmt::format("b{} {}\n", bits, code_of(index));
}

/// When each step is dumped, and then when the dump ends.
struct Schedule {
  std::vector<Integer> ticks;
  std::string comment;
};

Schedule by_step(const Trace& trace) {
  Schedule schedule;
  for (std::int64_t step = 0; step <= std::ssize(trace.steps); ++step) schedule.ticks.emplace_back(step);
  return schedule;
}

/// A viewer shows one value for each tick, so steps at the same instant get ticks of their own, just after it.
Schedule by_time(const Trace& trace) {
  const std::vector<timed::Time> times = timed::times_of(trace);
  const Integer most_ticks = Integer::power_of_two(62);
  Integer scale = 1;
  std::vector<std::int64_t> earlier(times.size());  // steps at the same instant
  for (std::size_t step = 1; step < times.size() && scale < most_ticks; ++step) {
    scale = scale * (times[step] * Rational(scale, 1)).denominator();
    if (times[step] == times[step - 1]) earlier[step] = earlier[step - 1] + 1;
  }
  // A power of ten, where one will do, lets the viewer's ruler be read as the model's time.
  for (Integer power = 1; power <= 1'000'000; power = power * 10) {
    if (power % scale != 0) continue;
    scale = power;
    break;
  }
  for (std::int64_t room = 10 * std::ranges::max(earlier); room > 0; room /= 10) scale = scale * 10;
  Schedule schedule{.comment = fmt::format("$comment one unit of the model's time is {} ns $end\n", scale.to_string())};
  for (std::size_t step = 0; step < times.size(); ++step)
    schedule.ticks.push_back((times[step] * Rational(scale, 1)).whole_part() + earlier[step]);
  schedule.ticks.push_back(schedule.ticks.back() + scale);
  return schedule.ticks.back() < most_ticks ? schedule : by_step(trace);
}

}  // namespace

std::string to_vcd(const Trace& trace) {
  std::vector<Signal> signals = trace.signals;
  const std::size_t event = signals.size();
  const bool has_events = std::ranges::any_of(trace.steps, [](const Step& step) { return !step.event.empty(); });
  if (has_events) signals.push_back({"(event)", Signal::Kind::Symbol});
  const std::vector<timed::Time> times = timed::is_timed(trace) ? timed::times_of(trace) : std::vector<timed::Time>();
  const bool is_timed = !times.empty();
  const std::size_t time = signals.size();
  if (is_timed) signals.push_back({"(time)", Signal::Kind::Symbol});
  if (trace.loop) signals.push_back({"(loop)"});

  const auto [ticks, comment] = is_timed ? by_time(trace) : by_step(trace);
  std::string text = fmt::format("$version quia $end\n{}$timescale 1 ns $end\n$scope module main $end\n", comment);
  for (std::size_t index = 0; index < signals.size(); ++index) {
    const bool symbolic = signals[index].kind >= Signal::Kind::Symbol;
    text += fmt::format("$var {} {} {} {} $end\n", symbolic ? "string" : "wire", symbolic ? 1 : signals[index].width,
                        code_of(index), one_word(signals[index].name));
  }
  text += "$upscope $end\n$enddefinitions $end\n";
  for (std::size_t step = 0; step < trace.steps.size(); ++step) {
    text += fmt::format("#{}\n", ticks[step].to_string());
    for (const auto& [signal, value] : trace.steps[step].changes) text += change(signals[signal], signal, value);
    if (trace.loop && (step == 0 || step == trace.loop))
      text += change(signals.back(), signals.size() - 1, step == trace.loop);
    if (is_timed) {
      text += change(signals[time], time, times[step].to_string());
      if (has_events) text += change(signals[event], event, trace.steps[step].event);
    }
    if (is_timed || step + 1 == trace.steps.size()) continue;
    // As in a circuit, inputs stand beside the state that they act on.
    const Step& next = trace.steps[step + 1];
    for (const auto& [signal, value] : next.inputs) text += change(signals[signal], signal, value);
    if (has_events) text += change(signals[event], event, next.event);
  }
  return text + fmt::format("#{}\n", ticks.back().to_string());
}

}  // namespace quia
