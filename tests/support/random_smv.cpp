#include "support/random_smv.hpp"

#include <fmt/core.h>

namespace quia::test {

using naive::Transition;

RandomSmv::RandomSmv(int seed)
    : dice_(seed), has_input_(dice_.one_in(3)), events_(dice_.one_in(3) ? 3 : 1), processes_(events_) {
  declare();
  assign();
  constrain();
  for (int event = 1; event < events_; ++event) text_ += fmt::format("VAR p{0} : process m{0}(self);\n", event);
  text_ += "DEFINE m := self;\n" + processes_[0];
  for (int event = 1; event < events_; ++event) text_ += fmt::format("MODULE m{}(m)\n{}", event, processes_[event]);
  build_graph();
}

naive::Term RandomSmv::variable(int index, bool next) const {
  const std::string name = fmt::format(fmt::runtime(next ? "next(m.v{})" : "m.v{}"), index);
  return {sizes_[index] == 2 ? "toint(" + name + ")" : name,
          [=](const Transition& step) { return (next ? *step.next : *step.now)[index]; }};
}

naive::Term RandomSmv::condition(int depth, bool inputs, bool next) {
  if (depth > 0 && !dice_.one_in(3)) {
    const Term a = condition(depth - 1, inputs, next);
    const Term b = condition(depth - 1, inputs, next);
    const int kind = dice_.below(4);
    return {fmt::format("({} {} {})", a.text, std::array{"&", "|", "->", "<->"}.at(kind), b.text),
            [=](const Transition& step) {
              const int x = a.value(step);
              const int y = b.value(step);
              return std::array{x & y, x | y, (1 - x) | y, x == y ? 1 : 0}.at(kind);
            }};
  }
  if (const int event = dice_.below(events_); inputs && events_ > 1 && dice_.one_in(3)) {
    return {event == 0 ? "m.running" : fmt::format("m.p{}.running", event),
            [=](const Transition& step) { return step.event == event; }};
  }
  const int index = dice_.below(sizes_.size());
  const Term a = inputs && has_input_ && dice_.one_in(3)
                     ? Term{"m.i", [](const Transition& step) { return step.input; }}
                     : variable(index, next && dice_.one_in(2));
  const int constant = dice_.below(sizes_[index]);
  const Term b = dice_.one_in(4) ? variable(dice_.below(sizes_.size()), false)
                                 : Term{std::to_string(constant), [=](const Transition&) { return constant; }};
  const int kind = dice_.below(3);
  return {fmt::format("({} {} {})", a.text, std::array{"=", "!=", "<="}.at(kind), b.text), [=](const Transition& step) {
            return std::array{a.value(step) == b.value(step), a.value(step) != b.value(step),
                              a.value(step) <= b.value(step)}
                .at(kind);
          }};
}

naive::Term RandomSmv::assigned(int target, bool is_step, int readable) {
  const int size = sizes_[target];
  const Term own = variable(target, is_step);
  if (dice_.one_in(3)) {
    const Term a = assigned(target, is_step, readable);
    const Term b = assigned(target, is_step, readable);
    if (!is_step || dice_.one_in(3))
      return {fmt::format("({} union {})", a.text, b.text),
              [=](const Transition& step) { return a.value(step) | b.value(step); }};
    const Term guard = condition(1, true, false);
    return {fmt::format("case {} : {}; TRUE : {}; esac", guard.text, a.text, b.text),
            [=](const Transition& step) { return guard.value(step) != 0 ? a.value(step) : b.value(step); }};
  }
  // Only earlier variables are read at the same instant, so there is no cycle.
  const bool same_instant = readable > 0 && dice_.one_in(is_step ? 6 : 2);
  const Term source = same_instant ? variable(dice_.below(readable), is_step)
                      : is_step    ? variable(dice_.one_in(2) ? target : dice_.below(sizes_.size()), false)
                                   : Term{"0", [](const Transition&) { return 0; }};
  const int offset = dice_.below(size);
  return {fmt::format("(({} + {}) mod {}{})", source.text, offset, size, size == 2 ? " = 1" : ""),
          [=](const Transition& step) { return own.value(step) == (source.value(step) + offset) % size; }};
}

void RandomSmv::declare() {
  for (int states = 1; states <= 12;) states *= sizes_.emplace_back(dice_.any_of<int>({2, 2, 3, 4}));
  inertial_.resize(sizes_.size());
  for (std::size_t index = 0; index < sizes_.size(); ++index) {
    inertial_[index] = dice_.one_in(10);
    text_ += fmt::format("{} v{} : {};\n", inertial_[index] ? "FROZENVAR" : "VAR", index,
                         sizes_[index] == 2 ? "boolean" : fmt::format("0..{}", sizes_[index] - 1));
  }
  if (has_input_) text_ += "IVAR i : 0..2;\n";
}

void RandomSmv::assign() {
  for (int index = 0; index < std::ssize(sizes_); ++index) {
    if (!inertial_[index] && index > 0 && dice_.one_in(8)) {
      text_ += fmt::format("ASSIGN v{} := {};\n", index, always_.emplace_back(assigned(index, false, index)).text);
      continue;
    }
    if (!dice_.one_in(4))
      text_ +=
          fmt::format("ASSIGN init(v{}) := {};\n", index, initially_.emplace_back(assigned(index, false, index)).text);
    std::vector<std::optional<Term>> by_event(events_);
    const bool is_free = inertial_[index] || dice_.one_in(5);
    for (int event = 0; event < events_ && !is_free; ++event) {
      if (events_ > 1 && dice_.one_in(2)) continue;
      by_event[event] = assigned(index, true, index);
      processes_[event] += fmt::format("ASSIGN next(m.v{}) := {};\n", index, by_event[event]->text);
      inertial_[index] = true;
    }
    if (!inertial_[index]) continue;
    steps_.push_back({"", [=](const Transition& step) {
                        return by_event[step.event] ? by_event[step.event]->value(step)
                                                    : static_cast<int>((*step.now)[index] == (*step.next)[index]);
                      }});
  }
}

void RandomSmv::constrain() {
  // Some constraints take the shape of a definition, which the encoder treats specially.
  const auto constraint = [&](bool is_step) -> Term {
    Term rest = condition(2, is_step, is_step && dice_.one_in(2));
    const int index = dice_.below(sizes_.size());
    if (sizes_[index] != 2 || dice_.one_in(3)) return rest;
    const Term bit = variable(index, is_step);
    return {fmt::format("({} = 1) <-> {}", bit.text, rest.text),
            [=](const Transition& step) { return bit.value(step) == rest.value(step); }};
  };
  while (dice_.one_in(6)) text_ += "INIT " + initially_.emplace_back(constraint(false)).text + "\n";
  while (dice_.one_in(5)) text_ += "INVAR " + always_.emplace_back(constraint(false)).text + "\n";
  while (dice_.one_in(3)) text_ += "TRANS " + steps_.emplace_back(constraint(true)).text + "\n";
  const auto fairness = [&] { return fairness_.emplace_back(condition(dice_.below(2), true, false)).text; };
  for (int count = dice_.one_in(2) ? 0 : dice_.below(4); count > 0; --count) {
    model_.graph.justice |= 1U << fairness_.size();
    text_ += "JUSTICE " + fairness() + "\n";
  }
  for (int count = dice_.one_in(5) ? 1 + dice_.below(2) : 0; count > 0; --count) {
    model_.graph.compassion.emplace_back(1U << fairness_.size(), 2U << fairness_.size());
    text_ += "COMPASSION (" + fairness();
    text_ += ", " + fairness() + ")\n";
  }
}

void RandomSmv::build_graph() {
  const auto meets = [](const std::vector<Term>& terms, const Transition& step) {
    return std::ranges::all_of(terms, [&](const Term& term) { return term.value(step) != 0; });
  };
  for (naive::State state(sizes_.size()); state.back() < sizes_.back();) {
    if (meets(always_, {&state})) {
      model_.states.push_back(state);
      model_.initial.push_back(meets(initially_, {&state}));
    }
    for (std::size_t index = 0; ++state[index] == sizes_[index] && index + 1 < sizes_.size(); ++index) state[index] = 0;
  }
  naive::Graph& graph = model_.graph;
  graph.size = static_cast<int>(model_.states.size());
  const int inputs = has_input_ ? 3 : 1;
  for (int pair = 0; pair < graph.size * graph.size; ++pair) {
    for (int choice = 0; choice < inputs * events_; ++choice) {
      naive::Graph::Edge edge{pair / graph.size, pair % graph.size, 0, choice % inputs, choice / inputs};
      if (!meets(steps_, model_.transition(edge))) continue;
      for (std::size_t bit = 0; bit < fairness_.size(); ++bit)
        edge.marks |= fairness_[bit].value(model_.transition(edge)) << bit;
      graph.edges.push_back(edge);
    }
  }
}

}  // namespace quia::test
