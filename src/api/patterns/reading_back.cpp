/// Tries each row and scope with the formula's parts in its slots. Short lassos rule out nearly all; what is left is
/// proved equivalent, so that a match is exact.

#include "api/patterns/reading_back.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <random>
#include <sstream>

#include "api/state.hpp"
#include "model/evaluator.hpp"
#include "model/run_truth.hpp"
#include "read/tokenizer.hpp"

namespace quia {
namespace {

using patterns::Pattern;
using patterns::Requirement;
using patterns::Scope;

constexpr std::size_t most_leaves = 12;
constexpr std::size_t most_slots = 6;
/// Slots, and one more for each that is negated.
constexpr std::size_t highest_cost = 6;
constexpr std::int64_t highest_count = 5;
constexpr std::size_t lassos = 300;
constexpr double most_seconds = 20;

struct Filling {
  std::size_t part;
  bool is_negated;
};
using Fillings = std::vector<Filling>;

/// The letters of a row's slots, for each way to take or leave the optional ones.
std::vector<std::string> slot_letters(std::string_view words) {
  const std::size_t at = words.find_first_of("<[");
  if (at == std::string_view::npos) return {""};
  std::vector<std::string> own{""};
  std::size_t end = at + 1;
  if (words[at] == '[') {
    for (int depth = 1; depth > 0; ++end) depth += words[end] == '[' ? 1 : words[end] == ']' ? -1 : 0;
    const std::string inner = slot_letters(words.substr(at + 1, end - at - 2)).back();
    const std::size_t most = inner.empty() ? 0 : words.substr(end).starts_with('*') ? most_slots : 1;
    while (own.size() <= most) own.push_back(own.back() + inner);
  } else if (words[end] >= 'A' && words[end] <= 'Z') {
    own = {std::string(1, words[end])};
  }
  std::vector<std::string> all;
  for (const std::string& rest : slot_letters(words.substr(end))) {
    for (const std::string& first : own) all.push_back(first + rest);
  }
  return all;
}

/// Every sentence that could match, over the variables s0, s1, ...
std::vector<Requirement> shapes_for(const Outline& outline) {
  std::vector<Requirement> shapes;
  const auto add_numbers = [&](Requirement shape) {
    const auto has = [&](std::string_view item) {
      return shape.pattern->sentence.find(item) != std::string_view::npos;
    };
    if (!shape.pattern->is_open) shapes.push_back(shape);
    while (has("<n>") && shape.count++ < highest_count) shapes.push_back(shape);
    for (const auto& [low, high] : outline.windows) {
      const auto add = [&](std::int64_t from, std::optional<std::int64_t> to) {
        std::tie(shape.low, shape.high) = std::pair(from, to);
        shapes.push_back(shape);
      };
      if (has("<time>")) add(low, high);
      if (has("<time>") && low == high && low > 0) add(low, std::nullopt);
      if (has("<time>") && low == 0) add(high + 1, std::nullopt);
      if (has("<t>")) add(0, high + (shape.pattern->is_open ? 1 : 0));
    }
  };
  for (const Pattern& pattern : patterns::catalogue()) {
    const std::size_t scopes = pattern.duty == Pattern::Duty::Branching ? 1 : patterns::scope_phrases().size();
    for (std::size_t scope = 0; scope < scopes; ++scope) {
      for (const std::string& letters :
           slot_letters(fmt::format("{} {}", patterns::scope_phrases()[scope], pattern.sentence))) {
        Requirement shape{&pattern, static_cast<Scope>(scope)};
        for (const char letter : letters) shape.slots.push_back({letter, fmt::format("s{}", shape.slots.size())});
        if (letters.size() <= most_slots) add_numbers(shape);
      }
    }
  }
  return shapes;
}

std::string free_model(std::size_t leaves) {
  std::string text = "MODULE main VAR ";
  for (std::size_t leaf = 0; leaf < leaves; ++leaf) text += fmt::format("a{} : boolean; ", leaf);
  for (std::size_t slot = 0; slot < most_slots; ++slot) text += fmt::format("s{} : boolean; ", slot);
  return text;
}

/// Brings the numbers in a formula close together, in the same order.
std::string with_short_windows(std::string_view formula) {
  constexpr std::int64_t widest_gap = 4;
  const auto is_number = [](const std::string& word) {
    return word.size() <= 10 && std::ranges::all_of(word, is_digit);
  };
  std::vector<std::string> words;
  std::map<std::int64_t, std::int64_t> numbers{{0, 0}};
  for (; !formula.empty(); formula.remove_prefix(words.back().size())) {
    words.emplace_back(formula.substr(0, std::max<std::size_t>(word_length(formula), 1)));
    if (is_number(words.back())) numbers.try_emplace(std::stoll(words.back()));
  }
  for (auto before = numbers.begin(), at = std::next(before); at != numbers.end(); before = at++)
    at->second = before->second + std::min(at->first - before->first, widest_gap);
  std::string text;
  for (const std::string& word : words) text += is_number(word) ? std::to_string(numbers[std::stoll(word)]) : word;
  return text;
}

class Search {
 public:
  explicit Search(const Outline& outline)
      : outline_(outline),
        shapes_(shapes_for(outline)),
        prover_(Model::from_text("free.smv", free_model(outline.leaves), {.limits = {.seconds = most_seconds}})) {
    std::istringstream text(free_model(outline.leaves));
    reading_ = read_model("smv", "free.smv", text, sources_, {}, budget_);
    for (const Outline::Part& part : outline.parts) parts_.push_back(part.is_temporal ? nullptr : read(part.renamed));
  }

  /// With `is_loose`, a trigger need not rise.
  std::optional<Requirement> linear(bool is_loose) {
    const Formula* target = outline_.linear ? read(*outline_.linear) : nullptr;
    if (target == nullptr || target->has_quantifier ||
        std::ranges::any_of(outline_.parts, [&](const Outline::Part& part) {
          return !part.is_temporal && parts_[&part - outline_.parts.data()] == nullptr;
        }))
      return std::nullopt;
    if (samples_.empty()) draw_samples(*target);
    const auto formula = [&](const Requirement& requirement) {
      std::string text = formula_of(requirement, false);
      for (std::size_t at = 0; is_loose && (at = text.find("!Y ")) != std::string::npos;) text.erase(at, 3);
      return text;
    };
    std::map<const Requirement*, const Formula*> formulas;
    return first(false, false, [&](const Requirement& shape, const Fillings& fillings) {
      // Loosened, Existence after Q is Response, which is the better reading.
      const bool is_response = shape.scope == Scope::After && shape.pattern->trigger == Pattern::Trigger::Opening &&
                               shape.pattern->duty == Pattern::Duty::Deliver;
      if (is_loose && (shape.ignores_rise() || is_response)) return false;
      const auto [known, is_new] = formulas.try_emplace(&shape);
      if (is_new) known->second = read(formula(shape));
      return known->second != nullptr && agrees_on_samples(*known->second, fillings) &&
             is_proved(formula(filled(shape, fillings, &Outline::Part::renamed)), *target);
    });
  }

  std::optional<Requirement> branching(bool may_nest) {
    const Formula* target = outline_.branching ? read(*outline_.branching) : nullptr;
    if (target == nullptr || target->has_linear) return std::nullopt;
    return first(true, may_nest, [&](const Requirement& shape, const Fillings& fillings) {
      const Formula* candidate = read(formula_of(filled(shape, fillings, &Outline::Part::renamed), false));
      return candidate != nullptr && are_alike(*candidate, *target);
    });
  }

 private:
  using Test = std::function<bool(const Requirement&, const Fillings&)>;
  struct Sample {
    Run run;
    bool truth;
    /// By moment and part.
    std::vector<std::vector<bool>> parts;
  };

  /// Null if it cannot be read.
  const Formula* read(const std::string& text) {
    const Property property = reading_->read_property(sources_.add("<formula>", text));
    return property.error ? nullptr : property.formula;
  }

  [[nodiscard]] Requirement filled(Requirement shape, const Fillings& fillings,
                                   std::string Outline::Part::*text) const {
    for (std::size_t slot = 0; slot < fillings.size(); ++slot) {
      const std::string& part = outline_.parts[fillings[slot].part].*text;
      const bool is_word =
          std::ranges::all_of(part, [](char byte) { return is_letter(byte) || is_digit(byte) || byte == '.'; });
      shape.slots[slot].text = !fillings[slot].is_negated ? part : is_word ? "!" + part : "!(" + part + ")";
    }
    return shape;
  }

  /// Fills the remaining slots so that all leaves are used. Among more than three slots, none is used twice.
  /// A temporal part may be at most `nests` long.
  bool fill(const Requirement& shape, Fillings& fillings, std::size_t negations, std::size_t nests, const Test& test) {
    std::set<std::size_t> used;
    for (const Filling& each : fillings)
      used.insert(outline_.parts[each.part].leaves.begin(), outline_.parts[each.part].leaves.end());
    const std::size_t left = shape.slots.size() - fillings.size();
    if (negations > left || (shape.slots.size() > 3 && used.size() + left > outline_.leaves)) return false;
    budget_.check();
    if (left == 0) return used.size() == outline_.leaves && test(shape, fillings);
    for (std::size_t part = 0; part < outline_.parts.size(); ++part) {
      const bool overlaps =
          std::ranges::any_of(outline_.parts[part].leaves, [&](std::size_t leaf) { return used.contains(leaf); });
      if ((overlaps && shape.slots.size() > 3) ||
          (outline_.parts[part].is_temporal && outline_.parts[part].renamed.size() > nests) ||
          std::ranges::count(fillings, part, &Filling::part) > 0)
        continue;
      for (std::size_t negated = 0; negated <= std::min<std::size_t>(negations, 1); ++negated) {
        fillings.push_back({part, negated == 1});
        if (fill(shape, fillings, negations - negated, nests, test)) return true;
        fillings.pop_back();
      }
    }
    return false;
  }

  /// The simplest sentence that passes. The less of a formula it leaves in its slots, the better.
  std::optional<Requirement> first(bool is_branching, bool may_nest, const Test& test) {
    std::set<std::size_t> lengths{0};
    for (const Outline::Part& part : outline_.parts) {
      if (may_nest && part.is_temporal) lengths.insert(part.renamed.size());
    }
    for (const std::size_t nests : lengths) {
      for (std::size_t cost = 1; cost <= highest_cost; ++cost) {
        for (const Requirement& shape : shapes_) {
          Fillings fillings;
          if ((shape.pattern->duty == Pattern::Duty::Branching) == is_branching && shape.slots.size() <= cost &&
              fill(shape, fillings, cost - shape.slots.size(), nests, test))
            return filled(shape, fillings, &Outline::Part::written);
        }
      }
    }
    return std::nullopt;
  }

  void add_sample(Run run, const Formula& target) {
    const bool truth = truth_on(reading_->system, run, target) == true;
    Sample& sample = samples_.emplace_back(Sample{std::move(run), truth});
    Evaluator evaluator(reading_->system.expressions);
    for (const Moment& moment : sample.run.moments) {
      evaluator.at(moment, moment.values);
      sample.parts.emplace_back();
      for (const Formula* part : parts_) sample.parts.back().push_back(part != nullptr && evaluator.holds(part->atom));
    }
  }

  void draw_samples(const Formula& target) {
    std::mt19937 dice;  // NOLINT(bugprone-random-generator-seed): the same formula must take the same time
    while (samples_.size() < lassos) {
      Run run{std::vector(1 + dice() % 8, Moment{Valuation(outline_.leaves + most_slots)})};
      for (std::size_t leaf = 0; leaf < outline_.leaves; ++leaf) {
        const std::size_t bias = 1 + dice() % 4;
        for (Moment& moment : run.moments) moment.values[leaf] = dice() % 5 < bias ? 1 : 0;
      }
      run.loop = dice() % run.moments.size();
      run.moments.push_back(run.moments[*run.loop]);
      add_sample(std::move(run), target);
    }
  }

  bool agrees_on_samples(const Formula& shape, const Fillings& fillings) {
    const auto differs = std::ranges::find_if(samples_, [&](Sample& sample) {
      for (std::size_t at = 0; at < sample.parts.size(); ++at) {
        for (std::size_t slot = outline_.leaves; const auto [part, is_negated] : fillings)
          sample.run.moments[at].values[slot++] = sample.parts[at][part] != is_negated ? 1 : 0;
      }
      return truth_on(reading_->system, sample.run, shape) != sample.truth;
    });
    if (differs == samples_.end()) return true;
    // What refutes one candidate is likely to refute the next.
    std::rotate(samples_.begin(), differs, differs + 1);
    return false;
  }

  /// The free model has every run. A run that tells the two apart joins the samples.
  bool is_proved(const std::string& candidate, const Formula& target) {
    if (const Formula* own = read(candidate); own != nullptr && are_alike(*own, target)) return true;
    const std::string claim = fmt::format("({}) <-> ({})", candidate, *outline_.linear);
    const auto check = [&](const std::string& text) { return prover_.check({.texts = {text}}).properties.front(); };
    // Long windows make a proof slow, and short ones nearly always show the same differences.
    const std::string shorter = with_short_windows(claim);
    Verdict verdict = check(shorter);
    if (verdict.result == Result::Holds && shorter != claim) verdict = check(claim);
    if (verdict.result == Result::Holds) return true;
    if (!verdict.trace) throw LimitReached(verdict.reason);
    Run run{{}, verdict.trace->loop.value_or(verdict.trace->steps.size() - 1)};
    Moment moment{Valuation(outline_.leaves + most_slots)};
    for (const Step& step : verdict.trace->steps) {
      for (const auto& [signal, value] : step.changes) moment.values.at(signal) = value == Value(true) ? 1 : 0;
      run.moments.push_back(moment);
    }
    if (!verdict.trace->loop) run.moments.push_back(moment);
    add_sample(std::move(run), target);
    return false;
  }

  /// Whether two formulas differ only in Boolean logic, at any depth. No one model could decide that for CTL.
  bool are_alike(const Formula& a, const Formula& b) {
    if (a.id == b.id) return true;
    std::vector<const Formula*> kinds;
    std::map<std::uint32_t, std::size_t> kind_of;
    const std::function<void(const Formula&)> sort_out = [&](const Formula& node) {
      if (node.connective < Connective::Until) {
        for (const Formula* operand : {node.left, node.right}) {
          if (operand != nullptr) sort_out(*operand);
        }
        return;
      }
      const auto same = std::ranges::find_if(kinds, [&](const Formula* other) {
        return std::tie(node.connective, node.quantifier, node.window, node.mode) ==
                   std::tie(other->connective, other->quantifier, other->window, other->mode) &&
               are_alike(*node.left, *other->left) && are_alike(*node.right, *other->right);
      });
      kind_of[node.id] = same - kinds.begin();
      if (same == kinds.end()) kinds.push_back(&node);
    };
    sort_out(a);
    sort_out(b);
    if (kinds.size() > most_leaves) return false;
    Evaluator evaluator(reading_->system.expressions);
    Moment moment{Valuation(outline_.leaves + most_slots)};
    for (std::size_t bits = 0; bits < std::size_t{1} << (outline_.leaves + kinds.size()); ++bits) {
      budget_.check();
      for (std::size_t leaf = 0; leaf < outline_.leaves; ++leaf)
        moment.values[leaf] = (bits >> (kinds.size() + leaf) & 1U) != 0 ? 1 : 0;
      evaluator.at(moment, moment.values);
      const std::function<bool(const Formula&)> holds = [&](const Formula& node) {
        switch (node.connective) {
          case Connective::Atom: return evaluator.holds(node.atom);
          case Connective::Not: return !holds(*node.left);
          case Connective::And: return holds(*node.left) && holds(*node.right);
          case Connective::Or: return holds(*node.left) || holds(*node.right);
          default: return (bits >> kind_of[node.id] & 1U) != 0;
        }
      };
      if (holds(a) != holds(b)) return false;
    }
    return true;
  }

  const Outline& outline_;
  std::vector<Requirement> shapes_;
  Model prover_;
  Sources sources_;
  Budget budget_{most_seconds};
  std::unique_ptr<Reading> reading_;
  /// Null for a temporal one.
  std::vector<const Formula*> parts_;
  std::vector<Sample> samples_;
};

}  // namespace

ReadBack read_back(const Outline& outline) {
  if (outline.leaves > most_leaves)
    throw LimitReached(fmt::format("the formula has more than {} conditions", most_leaves));
  Search search(outline);
  ReadBack found;
  if (const auto match = search.linear(false)) found.matches.push_back(*match);
  if (const auto match = search.branching(found.matches.empty())) found.matches.push_back(*match);
  if (found.matches.empty()) found.nearest = search.linear(true);
  return found;
}

}  // namespace quia
