#include "read/rules/rules.hpp"

#include <fmt/format.h>

#include "base/spelling.hpp"
#include "read/rules/bindings.hpp"
#include "read/rules/rule_reading.hpp"

namespace quia::rules {
namespace {

/// A clock variable's value while it is not running.
constexpr std::int64_t idle = -1;
constexpr std::size_t most_events = 1'000'000;

/// One replica of a location.
struct Place {
  const Location* location;
  Entity* entity;
  const Place* outer;
  Binding self;
};

class Flattening {
 public:
  Flattening(RuleReading& reading, const Program& program, Budget& budget)
      : reading_(reading), system_(reading.system), e_(system_.expressions), program_(program), budget_(budget) {}

  void run() {
    names_in(program_.top);
    places_.push_back({&program_.top, &reading_.names().main()});
    declare(places_.front());
    for (const Place& place : places_) {
      std::array<int, 2> counts{};
      for (const Rule& rule : place.location->rules)
        add_rule(place, rule,
                 fmt::format("{}{}", rule.is_constraint ? 'C' : 'R', ++counts[rule.is_constraint ? 1 : 0]));
    }
    for (const Token& clock : program_.clocks) add_tick(clock);
  }

 private:
  /// Refuses too many before any is made.
  std::int64_t names_in(const Location& location) {
    std::int64_t count = 0;
    for (const Declaration& each : location.variables)
      reading_.names().reserve(count += each.size.value_or(1), each.name.span);
    for (const Location& inner : location.locations)
      reading_.names().reserve(count += inner.size.value_or(1) * (1 + names_in(inner)), inner.name.span);
    return count;
  }

  Entity& fresh(Entity& owner, const Token& name) {
    if (reading_.names().field(owner, name.text) != nullptr)
      throw InputError(name.span, fmt::format("`{}` is declared twice", name.text));
    return reading_.names().make_field(owner, name.text, name.span);
  }

  std::vector<Entity*> cells(Entity& owner, const Token& name, std::optional<std::int64_t> size) {
    Entity& whole = fresh(owner, name);
    if (!size) return {&whole};
    std::vector<Entity*> all(*size);
    for (std::int64_t index = 0; index < *size; ++index)
      all[index] = &reading_.names().make_cell(whole, index, name.span);
    return all;
  }

  void declare(const Place& place) {
    for (const Declaration& declaration : place.location->variables) {
      for (std::size_t index = 0; Entity * cell : cells(*place.entity, declaration.name, declaration.size)) {
        declare(*cell, declaration, declaration.initial[std::min(index++, declaration.initial.size() - 1)]);
      }
    }
    for (const Location& inner : place.location->locations) {
      for (std::int64_t index = 0; Entity * cell : cells(*place.entity, inner.name, inner.size)) {
        cell->kind = Entity::Kind::Instance;
        declare(places_.emplace_back(Place{&inner, cell, &place, inner.size ? Binding{{"self", index++}} : Binding{}}));
      }
    }
  }

  void declare(Entity& cell, const Declaration& declaration, const Declaration::Values& initial) {
    const auto [low, high] = declaration.range.value_or(Declaration::Interval{0, 1});
    const Span span = declaration.name.span;
    if (declaration.clock && std::ranges::count(program_.clocks, declaration.clock->text, &Token::text) == 0) {
      throw InputError(declaration.clock->span, fmt::format("the clock `{}` is not declared", declaration.clock->text),
                       "list it under `clocks:`");
    }
    if (declaration.clock && low < 0) throw InputError(span, "a clock variable cannot be negative");
    const Domain domain =
        declaration.range ? Domain::range(declaration.clock ? idle : low, high) : Domain::of(Type::boolean());
    const VariableId id =
        reading_.add_variable(cell, {.domain = domain, .span = span, .description = declaration.description});
    budget_.spend(32);
    declarations_.push_back(&declaration);
    if (!initial && !declaration.clock) return;
    Expr allowed = initial ? false_expr : e_.equal(number(id), e_.integer(idle));
    for (const auto& [first, last] : initial.value_or(std::vector<Declaration::Interval>{})) {
      if (first < low || last > high)
        throw InputError(span, fmt::format("the initial value of `{}` is outside {}..{}", cell.name, low, high));
      allowed = e_.either(
          allowed, first == last ? compare(number(id), "==", e_.integer(first))
                                 : e_.within(number(id), e_.binary(Op::Range, e_.integer(first), e_.integer(last))));
    }
    system_.initially.constraints.push_back({allowed, span});
  }

  /// All arithmetic is on integers, a Boolean being 0 or 1.
  Expr number(VariableId id) {
    const Expr value = system_.expression_for(id);
    return e_.type(value).sort == Sort::Boolean ? e_.ite(value, e_.integer(1), e_.integer(0)) : value;
  }

  Expr compare(Expr a, std::string_view op, Expr b) {
    if (op == "!=") return e_.negation(compare(a, "==", b));
    if (const Expressions::Node& bit = e_[a]; op == "==" && bit.op == Op::Ite && e_.is_constant(b)) {
      return b == bit.in[1] ? bit.in[0] : b == bit.in[2] ? e_.negation(bit.in[0]) : false_expr;
    }
    if (op == "==") return e_.equal(a, b);
    if (op.front() == '>') std::swap(a, b);
    return op.size() == 1 ? e_.binary(Op::Less, a, b) : e_.at_most(a, b);
  }

  Entity& member(const Entity& owner, std::string_view name, Span span, bool is_location) const {
    Entity* found = reading_.names().field(owner, name);
    const Entity* first = found == nullptr || found->cells.empty() ? found : found->cells.begin()->second;
    if (first != nullptr && (first->kind == Entity::Kind::Instance) == is_location) return *found;
    std::vector<std::string_view> known;
    for (const Declaration* declaration : declarations_) known.push_back(declaration->name.text);
    const bool elsewhere = !is_location && std::ranges::count(known, name) > 0;
    throw InputError(span,
                     fmt::format("the {} `{}` is not declared{}", is_location ? "location" : "variable", name,
                                 elsewhere ? " in this location" : ""),
                     elsewhere ? fmt::format("`{0}@@` looks outward, and `{0}@LOCATION` inward", name)
                               : suggest_spelling(name, known));
  }

  /// The variable that an operand names. `choose` picks a cell of an array.
  VariableId resolve(const Place& place, const Operand& operand,
                     const std::function<std::int64_t(Subscript)>& choose) const {
    const auto subscripted = [&](Entity& whole, const Syntax* index) -> Entity& {
      if ((index == nullptr) != whole.cells.empty())
        throw InputError(operand.span,
                         fmt::format("`{}` {}", whole.name, index == nullptr ? "needs an index" : "is not an array"));
      if (index == nullptr) return whole;
      const std::int64_t chosen = choose({index, std::ssize(whole.cells)});
      if (!whole.cells.contains(chosen))
        throw InputError(index->span, fmt::format("the index {} is outside 0..{}", chosen, whole.cells.size() - 1));
      return *whole.cells.at(chosen);
    };
    if (operand.kind == Operand::Kind::Outer && place.outer == nullptr)
      throw InputError(operand.span, "there is no location around this one");
    const Entity* owner = operand.kind == Operand::Kind::Outer ? place.outer->entity : place.entity;
    if (operand.kind == Operand::Kind::Inner)
      owner = &subscripted(member(*owner, operand.location, operand.span, true), operand.replica);
    return subscripted(member(*owner, operand.name, operand.span, false), operand.index).index;
  }

  void add_rule(const Place& place, const Rule& rule, const std::string& local_name) {
    std::vector<Subscript> subscripts;
    for (const auto* clauses : {&rule.conditions, &rule.effects}) {
      for (const Clause& clause : *clauses) {
        for (const Operand* operand : {&clause.left, &clause.right}) {
          if (operand->kind > Operand::Kind::Star)
            resolve(place, *operand, [&](Subscript each) { return subscripts.push_back(each), 0; });
        }
      }
    }
    const std::string name = place.outer == nullptr ? local_name : place.entity->name + "." + local_name;
    for (const Expansion& expansion : expansions(rule, subscripts, place.self, budget_)) {
      std::vector<std::string> values;
      for (const Token& index : rule.any)
        values.push_back(fmt::format("{}={}", index.text, expansion.any.at(index.text)));
      if (system_.events.size() >= most_events)
        throw InputError(rule.span, fmt::format("the model has more than {} actions", most_events));
      Event& event = system_.events.emplace_back(
          Event{.name = values.empty() ? name : fmt::format("{}[{}]", name, fmt::join(values, ",")),
                .family = name,
                .tags = rule.tags,
                .urgent = rule.is_constraint,
                .span = rule.span});
      fill(event, place, rule, expansion);
    }
  }

  /// Calls `visit` for each value of the `for all` indices that a clause mentions.
  static void for_all(const Clause& clause, const Expansion& expansion,
                      const std::function<void(const Binding&)>& visit) {
    std::vector<Binding> bindings{expansion.any};
    for (const auto& [name, values] : expansion.all) {
      const std::array indices{clause.left.index, clause.left.replica, clause.right.index, clause.right.replica};
      if (std::ranges::none_of(indices, [&, &key = name](const Syntax* index) { return mentions(index, key); }))
        continue;
      for (const Binding& binding : std::exchange(bindings, {})) {
        for (const std::int64_t value : values) bindings.emplace_back(binding)[name] = value;
      }
    }
    std::ranges::for_each(bindings, visit);
  }

  void fill(Event& event, const Place& place, const Rule& rule, const Expansion& expansion) {
    std::map<VariableId, std::pair<Expr, const Clause*>> written;
    const auto variable = [&](const Operand& operand, const Binding& binding) {
      budget_.spend(32);
      return resolve(place, operand, [&](Subscript each) { return value_under(*each.index, binding); });
    };
    const auto read = [&](const Operand& operand, const Binding& binding, bool so_far) {
      if (operand.kind <= Operand::Kind::Star)
        return e_.integer(operand.kind == Operand::Kind::Star ? idle : operand.number);
      const VariableId id = variable(operand, binding);
      return so_far && written.contains(id) ? written[id].first : number(id);
    };
    const auto check_star = [&](const Clause& clause, const Binding& binding) {
      const bool is_clock =
          clause.left.kind > Operand::Kind::Star && declarations_[variable(clause.left, binding)]->clock;
      if (clause.right.kind == Operand::Kind::Star && !is_clock)
        throw InputError(clause.left.span, "only a clock variable can be `*`, that is idle");
    };
    for (const Clause& clause : rule.conditions) {
      for_all(clause, expansion, [&](const Binding& binding) {
        check_star(clause, binding);
        event.condition = e_.both(
            event.condition, compare(read(clause.left, binding, false), clause.op, read(clause.right, binding, false)));
      });
    }

    Expr changes = false_expr;
    for (const Clause& clause : rule.effects) {
      for_all(clause, expansion, [&](const Binding& binding) {
        check_star(clause, binding);
        const auto result = [&](bool so_far) {
          const Expr old = read(clause.left, binding, so_far);
          const Expr operand = read(clause.right, binding, so_far);
          return clause.op == "="   ? operand
                 : clause.op == "~" ? e_.binary(Op::Subtract, operand, old)
                                    : e_.binary(clause.op == "+=" ? Op::Add : Op::Subtract, old, operand);
        };
        const VariableId id = variable(clause.left, binding);
        const Expr value = result(true);
        const bool quantified = rule.any.size() + rule.all.size() > 0;
        if (written.contains(id) && written[id].second != &clause &&
            (!quantified || same_target(*written[id].second, clause))) {
          throw InputError(clause.left.span, fmt::format("`{}` is assigned twice", system_.variables[id].name));
        }
        changes = e_.either(changes, compare(number(id), "!=", result(false)));
        if (clause.right.kind != Operand::Kind::Star) event.step.constraints.push_back({fits(id, value, clause)});
        written[id] = {value, &clause};
      });
    }
    event.guard = e_.both(event.condition, changes);
    for (const auto& [id, effect] : written) {
      const bool is_boolean = !declarations_[id]->range;
      event.step.assignments.push_back(
          {id, is_boolean ? compare(effect.first, "==", e_.integer(1)) : effect.first, effect.second->left.span});
    }
  }

  static bool same_target(const Clause& a, const Clause& b) {
    return a.left.index == nullptr && a.left.replica == nullptr && b.left.index == nullptr && b.left.replica == nullptr;
  }

  Expr fits(VariableId id, Expr value, const Clause& clause) {
    const auto [low, high] = declarations_[id]->range.value_or(Declaration::Interval{0, 1});
    const Expr inside = e_.within(value, e_.binary(Op::Range, e_.integer(low), e_.integer(high)));
    if (inside == false_expr && clause.op == "=" && clause.right.kind == Operand::Kind::Number) {
      throw InputError(clause.left.span.to(clause.right.span),
                       fmt::format("{} is outside {}..{}, the range of `{}`", clause.right.number, low, high,
                                   system_.variables[id].name));
    }
    return inside;
  }

  void add_tick(const Token& clock) {
    Event tick{.name = std::string(clock.text), .span = clock.span};
    Expr runs = false_expr;
    for (VariableId id = 0; id < declarations_.size(); ++id) {
      if (!declarations_[id]->clock || declarations_[id]->clock->text != clock.text) continue;
      const Expr running = compare(number(id), "!=", e_.integer(idle));
      runs = e_.either(runs, running);
      tick.guard = e_.both(tick.guard, compare(number(id), "<", e_.integer(declarations_[id]->range->second)));
      tick.step.assignments.push_back(
          {id, e_.ite(running, e_.binary(Op::Add, number(id), e_.integer(1)), number(id)), clock.span});
    }
    tick.condition = tick.guard = e_.both(tick.guard, runs);
    system_.events.push_back(std::move(tick));
  }

  RuleReading& reading_;
  System& system_;
  Expressions& e_;
  const Program& program_;
  Budget& budget_;
  std::deque<Place> places_;
  std::vector<const Declaration*> declarations_;  // by variable
};

}  // namespace

std::unique_ptr<Reading> read_rules(Sources& sources, Span file, const ReadOptions& options, Budget& budget) {
  auto reading = std::make_unique<RuleReading>(sources, rule_grammar(), options, budget);
  const Program program = parse_program(reading->preprocessor().read(file), reading->arena());
  Flattening(*reading, program, budget).run();
  if (reading->system.variables.empty())
    throw InputError({file.source, 0, 0}, "the model has no variable", "declare one as in `Tr+: trees`");
  reading->finish();
  return reading;
}

}  // namespace quia::rules
