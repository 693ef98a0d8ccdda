#include "engine/sat/completion.hpp"

#include <unordered_map>

namespace quia {
namespace {

constexpr std::size_t most_extra_steps = 2000;

class Completer {
 public:
  Completer(const Sketch& sketch, Encoding& encoding, Stepper& stepper)
      : sketch_(sketch), encoding_(encoding), stepper_(stepper) {
    const HashSet<BitId> known(sketch.bits.begin(), sketch.bits.end());
    std::ranges::copy_if(stepper.open_bits(), std::back_inserter(free_),
                         [&](BitId id) { return sketch.is_shown && !known.contains(id); });
  }

  Completion run(const Frame* first) {
    frames_ = {first != nullptr ? *first : stepper_.start(state_at(0, &Bit::now)).value()};
    const std::size_t last = sketch_.points.size() - 1;
    for (std::size_t point = 0; point < last; ++point) advance(point);
    Run run;
    if (sketch_.loop) run.loop = close_loop(*sketch_.loop, last);
    const bool drifts = sketch_.loop && !run.loop;
    if (drifts) {
      frames_.resize(last + 1);
      run.loop = sketch_.loop;
    }
    for (const Frame& frame : frames_) run.moments.push_back(stepper_.decode(frame));
    for (std::size_t step = 0; step + 1 < frames_.size(); ++step) {
      if (stutters_[step]) run.moments[step].event = Moment::stutter;
    }
    for (VariableId id = 0; drifts && id < encoding_.system().variables.size(); ++id) {
      const bool differs = run.moments[*run.loop].values[id] != run.moments.back().values[id];
      if (differs && !encoding_.system().variables[id].is_input()) run.drifting.push_back(id);
    }
    return {std::move(run), std::move(frames_)};
  }

 private:
  std::vector<Lit> state_at(std::size_t point, Lit Bit::*copy) const {
    std::vector<Lit> lits;
    for (std::size_t i = 0; i < sketch_.bits.size(); ++i)
      lits.push_back(encoding_.bits()[sketch_.bits[i]].*copy ^ !sketch_.points[point].values[i]);
    return lits;
  }

  /// Variables that do not matter are asked to stay as they are, which keeps the trace quiet and lets loops close.
  void advance(std::size_t point) {
    stutters_.push_back(sketch_.points[point].stuck);
    if (stutters_.back()) return frames_.push_back(frames_.back());
    std::vector<Lit> required = state_at(point + 1, &Bit::next);
    for (const Lit lit : state_at(point, &Bit::now)) required.push_back(lit);
    required.insert(required.end(), {sketch_.always, sketch_.points[point].duty});
    std::ranges::copy(sketch_.points[point].inputs, std::back_inserter(required));
    std::vector<Lit> wishes;
    for (const BitId id : free_) wishes.push_back(encoding_.bits()[id].next ^ !frames_.back()[id]);
    frames_.push_back(stepper_.step(frames_.back(), std::move(required), std::move(wishes)).value());
  }

  [[nodiscard]] std::vector<bool> state_of(const Frame& frame) const {
    std::vector<bool> state;
    for (const BitId id : encoding_.machine().state) state.push_back(frame[id]);
    return state;
  }

  std::optional<std::size_t> close_loop(std::size_t start, std::size_t last) {
    std::unordered_map<std::vector<bool>, std::size_t> turns{{state_of(frames_[start]), start}};
    for (;;) {
      const auto [earlier, fresh] = turns.emplace(state_of(frames_.back()), frames_.size() - 1);
      if (!fresh) return earlier->second;
      if (!sketch_.is_shown || frames_.size() > 3 * last + most_extra_steps) return std::nullopt;
      for (std::size_t point = start; point < last; ++point) advance(point);
    }
  }

  const Sketch& sketch_;
  Encoding& encoding_;
  Stepper& stepper_;
  std::vector<BitId> free_;
  std::vector<Frame> frames_;
  std::vector<bool> stutters_;
};

}  // namespace

Completion complete(const Sketch& sketch, Encoding& encoding, Stepper& stepper, const Frame* first) {
  return Completer(sketch, encoding, stepper).run(first);
}

}  // namespace quia
