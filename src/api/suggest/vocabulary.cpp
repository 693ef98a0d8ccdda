#include "api/suggest/vocabulary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

namespace quia::suggesting {
namespace {

using Kind = Signal::Kind;

/// Candidates grow with the square of the atoms.
constexpr std::size_t most_variables = 24;
constexpr std::size_t most_atoms = 48;
constexpr std::size_t most_symbols = 16;
constexpr std::size_t most_numbers = 5;

/// A handshake is shown by its channel, but formulas see only its tag.
const std::string& label_of(const Step& step) { return step.tags.empty() ? step.event : step.tags.front(); }
std::string name_of(const Signal& signal) { return signal.kind == Kind::State ? "" : signal.name; }
bool is_graph(const Trace& trace) { return !trace.signals.empty() && trace.signals.front().kind == Kind::State; }

/// A variable, and the values that it has been seen to take.
struct Range {
  std::string name;
  Kind kind;
  std::vector<Value> values;
  bool is_covered = false;
  bool is_word = false;

  [[nodiscard]] std::size_t room() const { return kind == Kind::Number ? most_numbers : most_symbols; }
  [[nodiscard]] bool is_boolean() const { return !values.empty() && std::holds_alternative<bool>(values.front()); }
  /// One more than there is room for tells that there are too many.
  void add(const Value& value) {
    if (values.size() <= room() && std::ranges::count(values, value) == 0) values.push_back(value);
  }
};

class Gatherer {
 public:
  Gatherer(std::span<Subject> subjects, SuggestReport& report) : subjects_(subjects), report_(report) {}

  Vocabulary gather() {
    list_shared_variables();
    read_traces();
    choose_variables();
    find_words();
    while (find_further_values()) read_traces();
    for (Range& range : ranges_) add_atoms(range);
    return std::move(vocabulary_);
  }

 private:
  void list_shared_variables() {
    const std::vector<Signal>& others = subjects_.back().traces().front().signals;
    std::map<std::string, Kind> kinds;
    for (const Signal& signal : others) {
      vocabulary_.is_timed |= signal.kind == Kind::Location;
      if (!signal.is_input && signal.kind != Kind::Clock) kinds[name_of(signal)] = signal.kind;
    }
    for (const Signal& signal : subjects_.front().traces().front().signals) {
      vocabulary_.is_timed |= signal.kind == Kind::Location;
      const auto other = kinds.find(name_of(signal));
      if (signal.is_input || other == kinds.end()) continue;
      // A switch can be written as any other Boolean.
      if (signal.kind == other->second || std::max(signal.kind, other->second) == Kind::Switch)
        ranges_.push_back({other->first, std::min(signal.kind, other->second)});
    }
    if (ranges_.empty() && subjects_.size() > 1)
      throw Error({.message = "the two models share no variable", .hint = "variables are matched by name and type"});
  }

  void read_traces() {
    std::map<std::string, Range*> named;
    for (Range& range : ranges_) named[range.name] = &range;
    const auto add = [&](const std::string& name, const Value& value) {
      if (const auto found = named.find(name); found != named.end()) found->second->add(value);
    };
    for (const Subject& subject : subjects_) {
      for (const Trace& trace : subject.traces()) {
        for (const Step& step : trace.steps) {
          if (!is_graph(trace)) {
            for (const auto& [signal, value] : step.changes) add(trace.signals[signal].name, value);
          } else if (&step != trace.steps.data()) {
            add("", label_of(step));
          }
        }
      }
    }
  }

  /// Those that change say most, unless they have too many values to name.
  void choose_variables() {
    std::ranges::stable_sort(ranges_, {}, [](const Range& each) {
      return each.values.size() < 2 ? 2 : each.values.size() > each.room() ? 1 : 0;
    });
    std::size_t chosen = 0;
    for (std::size_t atoms = 0; chosen < std::min(ranges_.size(), most_variables) && atoms < most_atoms; ++chosen)
      atoms += ranges_[chosen].is_boolean() ? 1 : ranges_[chosen].values.size();
    if (chosen < ranges_.size())
      note_incomplete(report_, fmt::format("only {} of the {} variables were tried", chosen, ranges_.size()));
    ranges_.erase(ranges_.begin() + static_cast<std::ptrdiff_t>(chosen), ranges_.end());
  }

  [[nodiscard]] std::string spelt(const Range& range, const Value& value, bool equal) const {
    if (const bool* truth = std::get_if<bool>(&value)) {
      const bool on = *truth == equal;
      return range.kind == Kind::Switch ? range.name + (on ? "+" : "-") : (on ? "" : "!") + range.name;
    }
    if (range.kind == Kind::State) return fmt::format("{}\"{}\"", equal ? "" : "!", to_text(value));
    if (range.kind == Kind::Location) return fmt::format("{}{}.{}", equal ? "" : "!", range.name, to_text(value));
    return fmt::format("{} {} {}", range.is_word ? "toint(" + range.name + ")" : range.name,
                       !equal                 ? "!="
                       : vocabulary_.is_timed ? "=="
                                              : "=",
                       to_text(value));
  }

  /// A trace shows a word of SMV as a number, but it cannot be compared with one.
  void find_words() {
    std::vector<Range*> numbers;
    std::vector<std::string> conditions;
    for (Range& range : ranges_) {
      if (range.kind != Kind::Number || vocabulary_.is_timed) continue;
      numbers.push_back(&range);
      conditions.push_back(range.name + " = 0 || true");
    }
    for (std::size_t index = 0; const Verdict& verdict : subjects_.front().check(conditions))
      numbers[index++]->is_word = verdict.result == Result::Error;
  }

  /// Walks miss rare values, so the models are asked for a run to any other. Returns whether it is worth asking again.
  bool find_further_values() {
    std::vector<Range*> open;
    std::vector<std::string> claims;
    for (Range& range : ranges_) {
      if (range.is_covered || range.is_boolean() || range.values.empty() || range.values.size() > range.room() ||
          std::exchange(asked_with_[range.name], range.values.size()) == range.values.size())
        continue;
      std::vector<std::string> cases;
      for (const Value& value : range.values) cases.push_back(spelt(range, value, true));
      claims.push_back(fmt::format("Globally, it is always the case that {{{}}}.", fmt::join(cases, " || ")));
      open.push_back(&range);
      range.is_covered = true;
    }
    for (Subject& subject : subjects_) {
      for (std::size_t index = 0; const Verdict& verdict : subject.check(claims))
        open[index++]->is_covered &= verdict.result == Result::Holds;
    }
    return !open.empty();
  }

  /// Not every value can be written in a property: a location may have no name, or belong to one model alone.
  void drop_unreadable(Range& range) {
    for (Subject& subject : subjects_) {
      std::vector<std::string> conditions;
      for (const Value& value : range.values) conditions.push_back("(" + spelt(range, value, true) + ") || true");
      std::vector<Value> readable;
      for (std::size_t index = 0; const Verdict& verdict : subject.check(conditions)) {
        const Value& value = range.values[index++];
        if (verdict.result != Result::Error) {
          readable.push_back(value);
        } else {
          note_incomplete(report_, "some values were left out, since a property cannot name them");
        }
      }
      range.values = std::move(readable);
    }
  }

  void add_atoms(Range& range) {
    if (range.values.size() > range.room()) {
      note_incomplete(report_, "of variables or labels with many values, only the first few were tried");
      range.values.pop_back();
    }
    if (range.is_boolean()) range.values = {true};
    std::ranges::sort(range.values);
    if (!range.is_covered) drop_unreadable(range);
    if (range.values.size() <= (range.is_covered ? 1 : 0)) return;
    const std::size_t variable = vocabulary_.variables.size();
    if (range.is_covered && range.values.size() == 2) {
      vocabulary_.variables.push_back({.name = range.name, .is_binary = true});
      vocabulary_.atoms.push_back(
          {variable, range.values[1], spelt(range, range.values[1], true), spelt(range, range.values[0], true)});
      return;
    }
    vocabulary_.variables.push_back({range.name, range.is_covered, range.is_boolean()});
    for (const Value& value : range.values)
      vocabulary_.atoms.push_back({variable, value, spelt(range, value, true), spelt(range, value, false)});
  }

  std::span<Subject> subjects_;
  SuggestReport& report_;
  std::vector<Range> ranges_;
  /// How many values each variable had when the models were last asked for more.
  std::map<std::string, std::size_t> asked_with_;
  Vocabulary vocabulary_;
};

}  // namespace

Sample Vocabulary::sample_of(const Trace& trace, const Value& unseen) const {
  Sample sample;
  if (trace.steps.empty()) return sample;
  std::vector<std::size_t> signals;
  for (const Variable& variable : variables)
    signals.push_back(std::ranges::find(trace.signals, variable.name, name_of) - trace.signals.begin());
  std::vector<Value> values(trace.signals.size() + 1, unseen);
  for (std::size_t step = 0; step < trace.steps.size(); ++step) {
    for (const auto& [signal, value] : trace.steps[step].changes) values[signal] = value;
    if (is_graph(trace)) values.front() = step + 1 < trace.steps.size() ? label_of(trace.steps[step + 1]) : "";
    std::vector<bool>& state = sample.states.emplace_back();
    for (const Atom& atom : atoms) state.push_back(values[signals[atom.variable]] == atom.value);
  }
  const std::size_t last = trace.steps.size() - 1;
  if (trace.dead_end || trace.end == Trace::End::Waits || trace.end == Trace::End::Stuck) {
    sample.loop = last;
  } else if (trace.loop && *trace.loop < last && trace.drifting.empty()) {
    sample.loop = trace.loop;
    sample.states.pop_back();
  } else if (is_graph(trace)) {
    sample.states.pop_back();  // its label is not known
  }
  return sample;
}

Vocabulary vocabulary_of(std::span<Subject> subjects, SuggestReport& report) {
  return Gatherer(subjects, report).gather();
}

}  // namespace quia::suggesting
