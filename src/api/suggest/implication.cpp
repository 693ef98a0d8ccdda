#include "api/suggest/implication.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace quia::suggesting {
namespace {

constexpr int calls_between_polls = 10;

/// Conditions stay within reach if every finite run can go on so that they all recur. So `G F` can stand for `AG EF`,
/// except as a premise for liveness, which is about the other runs too.
Candidate as_linear(Candidate candidate) {
  if (candidate.form == Form::WithinReach) candidate.form = Form::Recurs;
  return candidate;
}

}  // namespace

Implication::Implication(Vocabulary vocabulary, Subject& subject)
    : vocabulary_(std::move(vocabulary)), subject_(&subject) {
  std::vector<std::size_t> values(vocabulary_.variables.size());
  for (Vocabulary::Atom& atom : vocabulary_.atoms) {
    atom.value = static_cast<std::int64_t>(values[atom.variable]);
    atom.yes = fmt::format("v{} = {}", atom.variable, values[atom.variable]);
    atom.no = fmt::format("v{} != {}", atom.variable, values[atom.variable]++);
  }
  // One more value stands for all those that have no atom.
  for (std::size_t index = 0; index < values.size(); ++index) {
    vocabulary_.variables[index].name = fmt::format("v{}", index);
    declarations_.push_back(
        fmt::format("VAR v{} : 0..{};\n", index, values[index] - (vocabulary_.variables[index].is_covered ? 1 : 0)));
  }
}

std::string Implication::formula_of(const Candidate& candidate) const {
  return "(" + patterns::formula_of(candidate.requirement(vocabulary_), false) + ")";
}

bool Implication::breaks(std::size_t run, const Candidate& candidate) {
  std::vector<std::optional<bool>>& known = broken_[candidate];
  known.resize(runs_.size());
  if (!known[run]) known[run] = observers_.breaks(runs_[run], candidate, vocabulary_);
  return *known[run];
}

bool Implication::is_refuted(const Candidate& conclusion, const std::vector<Candidate>& premises) {
  for (std::size_t run = runs_.size(); run-- > 0;) {
    const auto is_broken = [&](const Candidate& each) { return breaks(run, each); };
    if (std::ranges::none_of(premises, is_broken) && is_broken(conclusion)) return true;
  }
  return false;
}

/// The variables that its model lacked are given their first value.
void Implication::keep(const Trace& counterexample) {
  Sample run = vocabulary_.sample_of(counterexample, std::int64_t{0});
  if (run.loop) runs_.push_back(std::move(run));
}

bool Implication::follows(const Candidate& conclusion, std::vector<Candidate> premises) {
  if (kind_of(conclusion.form) == Suggestion::Kind::Liveness)
    std::erase_if(premises, [](const Candidate& each) { return each.form == Form::WithinReach; });
  // Premises that no chain of shared variables ties to the conclusion cannot help.
  std::set<std::size_t> variables;
  const auto is_tied = [&](const Candidate& each) {
    return std::ranges::any_of(each.literals,
                               [&](Literal it) { return variables.contains(vocabulary_.variable_of(it)); });
  };
  const auto include = [&](const Candidate& each) {
    for (const Literal literal : each.literals) variables.insert(vocabulary_.variable_of(literal));
    return as_linear(each);
  };
  const Candidate claim = include(conclusion);
  std::vector<Candidate> relevant;
  for (auto tied = premises.begin(); (tied = std::ranges::find_if(premises, is_tied)) != premises.end();) {
    relevant.push_back(include(*tied));
    premises.erase(tied);
  }
  ++checks_;
  if (is_refuted(claim, relevant)) return false;
  std::string given = "TRUE";
  for (const Candidate& premise : relevant) given += " && " + formula_of(premise);
  std::string text = "MODULE main\n";
  for (const std::size_t variable : variables) text += declarations_[variable];
  std::atomic<bool> cancel = false;
  std::optional<std::string> reason;
  // Asking the subject costs more than most decisions do, so only a long one asks.
  const auto poll = [&, calls = 0](const std::string&) mutable {
    if (!cancel && ++calls % calls_between_polls == 0) reason = subject_->limit_reached();
    cancel = reason.has_value();
  };
  Model model = Model::from_text("free.smv", text, {.limits = {.cancel = &cancel, .progress = poll}});
  const Verdict verdict =
      model.check({.texts = {fmt::format("({}) -> {}", given, formula_of(claim))}, .engine = "bdd"}).properties.front();
  if (verdict.result > Result::Fails) throw Stopped(reason.value_or(verdict.reason));
  if (verdict.trace) keep(*verdict.trace);
  return verdict.result == Result::Holds;
}

}  // namespace quia::suggesting
