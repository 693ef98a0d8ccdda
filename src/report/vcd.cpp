#include <fmt/core.h>

#include <algorithm>

#include "base/integer.hpp"
#include "quia/output.hpp"

/// The value change dump of IEEE 1364, with GTKWave's strings for symbols. One step is one unit of time.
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

}  // namespace

std::string to_vcd(const Trace& trace) {
  std::vector<Signal> signals = trace.signals;
  const std::size_t event = signals.size();
  const bool has_events = std::ranges::any_of(trace.steps, [](const Step& step) { return !step.event.empty(); });
  if (has_events) signals.push_back({"(event)", Signal::Kind::Symbol});
  if (trace.loop) signals.push_back({"(loop)"});

  std::string text = "$version quia $end\n$timescale 1 ns $end\n$scope module main $end\n";
  for (std::size_t index = 0; index < signals.size(); ++index) {
    const bool symbolic = signals[index].kind >= Signal::Kind::Symbol;
    text += fmt::format("$var {} {} {} {} $end\n", symbolic ? "string" : "wire", symbolic ? 1 : signals[index].width,
                        code_of(index), one_word(signals[index].name));
  }
  text += "$upscope $end\n$enddefinitions $end\n";
  for (std::size_t step = 0; step < trace.steps.size(); ++step) {
    text += fmt::format("#{}\n", step);
    for (const auto& [signal, value] : trace.steps[step].changes) text += change(signals[signal], signal, value);
    if (trace.loop && (step == 0 || step == trace.loop))
      text += change(signals.back(), signals.size() - 1, step == trace.loop);
    if (step + 1 == trace.steps.size()) break;
    // As in a circuit, inputs stand beside the state that they act on.
    const Step& next = trace.steps[step + 1];
    for (const auto& [signal, value] : next.inputs) text += change(signals[signal], signal, value);
    if (has_events) text += change(signals[event], event, next.event);
  }
  return text + fmt::format("#{}\n", trace.steps.size());
}

}  // namespace quia
