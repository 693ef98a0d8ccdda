#include "read/rules/bindings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "read/constant_expression.hpp"

namespace quia::rules {
namespace {

constexpr std::size_t most_bindings = 1'000'000;

std::int64_t sum_of_numbers(const Syntax& syntax) {
  std::int64_t sum = syntax.form == Form::Number ? value_under(syntax, {}) : 0;
  for (const Syntax* operand : syntax.operands) sum += sum_of_numbers(*operand);
  return sum;
}

/// Backtracks over the indices, and tests each subscript as soon as all that it mentions is bound.
class Solver {
 public:
  Solver(const Rule& rule, const std::vector<Subscript>& subscripts, Binding fixed, Budget& budget)
      : rule_(rule), binding_(std::move(fixed)), budget_(budget) {
    for (const auto* quantified : {&rule.any, &rule.all}) {
      for (const Token& name : *quantified) {
        if (name.text == "self" || std::ranges::count(names_, name.text) > 0)
          throw InputError(name.span, fmt::format("`{}` is already bound", name.text));
        if (std::ranges::none_of(subscripts, [&](const Subscript& each) { return mentions(each.index, name.text); })) {
          throw InputError(name.span, fmt::format("`{}` is quantified, but is the index of nothing", name.text));
        }
        names_.push_back(name.text);
      }
    }
    ready_.resize(names_.size());
    for (const Subscript& subscript : subscripts) {
      reach_ = std::max(reach_, 2 * subscript.size + sum_of_numbers(*subscript.index) +
                                    (binding_.empty() ? 0 : binding_.begin()->second));
      const auto last = std::find_if(names_.rbegin(), names_.rend(),
                                     [&](std::string_view name) { return mentions(subscript.index, name); });
      if (last != names_.rend()) ready_[names_.rend() - last - 1].push_back(subscript);
    }
  }

  std::vector<Expansion> solve() {
    search(0);
    if (found_.empty()) throw InputError(rule_.span, "no value of the quantified indices fits this rule");
    return std::move(found_);
  }

 private:
  void search(std::size_t depth) {
    if (depth == names_.size()) return accept();
    const auto in_range = [&](const Subscript& subscript) {
      const std::int64_t index = value_under(*subscript.index, binding_);
      return index >= 0 && index < subscript.size;
    };
    // An index that stands alone in a subscript needs no wider search.
    const auto plain =
        std::ranges::find(ready_[depth], Form::Name, [](const Subscript& each) { return each.index->form; });
    const auto [first, last] = plain != ready_[depth].end() ? std::pair<std::int64_t, std::int64_t>(0, plain->size - 1)
                                                            : std::pair(-reach_, reach_);
    for (std::int64_t value = first; value <= last; ++value) {
      budget_.spend(16);
      binding_[names_[depth]] = value;
      if (std::ranges::all_of(ready_[depth], in_range)) search(depth + 1);
    }
  }

  void accept() {
    if (rule_.filter != nullptr && value_under(*rule_.filter, binding_) == 0) return;
    if (++accepted_ > most_bindings)
      throw InputError(rule_.span, fmt::format("this rule has more than {} bindings", most_bindings));
    Binding any = binding_;
    for (const Token& name : rule_.all) any.erase(name.text);
    if (found_.empty() || found_.back().any != any) found_.push_back({std::move(any)});
    for (const Token& name : rule_.all) found_.back().all[name.text].insert(binding_[name.text]);
  }

  const Rule& rule_;
  Binding binding_;
  Budget& budget_;
  std::vector<std::string_view> names_;
  std::vector<std::vector<Subscript>> ready_;  // by the last name that they mention
  std::int64_t reach_ = 0;
  std::size_t accepted_ = 0;
  std::vector<Expansion> found_;
};

}  // namespace

bool mentions(const Syntax* index, std::string_view name) {
  if (index == nullptr || index->form == Form::Name) return index != nullptr && index->text == name;
  return std::ranges::any_of(index->operands, [&](const Syntax* operand) { return mentions(operand, name); });
}

std::int64_t value_under(const Syntax& index, const Binding& binding) {
  const Integer value = constant_value(index, [&](const Syntax& name) {
    if (const auto found = binding.find(name.text); found != binding.end()) return found->second;
    throw InputError(name.span, fmt::format("`{}` is not bound", name.text),
                     name.text == "self" ? "only a replicated location has `self`"
                                         : fmt::format("end the rule with `for any {0}` or `for all {0}`", name.text));
  });
  if (Type::integer().wrap(value) != value) throw InputError(index.span, "this does not fit 32 bits");
  return value.small();
}

std::vector<Expansion> expansions(const Rule& rule, const std::vector<Subscript>& subscripts, const Binding& fixed,
                                  Budget& budget) {
  return Solver(rule, subscripts, fixed, budget).solve();
}

}  // namespace quia::rules
