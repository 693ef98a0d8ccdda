#include "read/smv/instances.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "read/nesting.hpp"

namespace quia::smv {
namespace {

using Kind = Item::Kind;

class Instantiation {
 public:
  Instantiation(const Program& program, System& system, Names& names, Lowering& lowering)
      : system_(system), names_(names), lowering_(lowering) {
    for (const Module& module : program.modules) {
      if (!modules_.emplace(module.name.text, &module).second) {
        throw InputError(module.name.span, fmt::format("the module `{}` is declared twice", module.name.text));
      }
    }
    if (!modules_.contains("main")) throw InputError(program.modules.front().name.span, "there is no `MODULE main`");
  }

  /// Types may use any define, and a define may be planted in any instance, so each kind waits for the one before.
  std::vector<Placed> run() {
    const Module& main = *modules_["main"];
    if (!main.parameters.empty()) throw InputError(main.parameters.front().span, "`main` cannot have parameters");
    system_.events.push_back({"main"});
    processes_.push_back(&names_.main());
    weight_of(main, main.name.span);
    expand(main, names_.main());
    for (const auto [item, scope] : planted_) define(declare(*item->target, *scope), *item->value, *scope);
    for (const auto [item, scope] : variables_) declare_variable(*item, *scope);
    for (Entity* process : processes_) {
      if (processes_.size() == 1 || names_.field(*process, "running") != nullptr) continue;
      Entity& running = names_.make_field(*process, "running", {});
      running.kind = Entity::Kind::Running;
      running.index = process->index;
    }
    return std::move(rest_);
  }

 private:
  const Module& module_named(const Syntax& use) {
    if (const auto found = modules_.find(use.text); found != modules_.end()) return *found->second;
    std::vector<std::string_view> candidates{"boolean"};
    for (const auto& [name, module] : modules_) candidates.push_back(name);
    const bool infinite = use.text == "integer" || use.text == "real" || use.text == "clock" || use.text == "int";
    throw InputError(use.span, fmt::format("the type or module `{}` is undefined", use.text),
                     infinite             ? "only finite types can be checked: use a range such as 0..100"
                     : use.text == "bool" ? "write `boolean`"
                                          : suggest_spelling(use.text, candidates));
  }

  /// The items of a module and of all its instances, so that too many are refused before any is made.
  std::int64_t weight_of(const Module& module, Span use) {
    constexpr std::int64_t open = -1;
    const auto level = deeper(depth_, use);
    if (const auto [known, is_new] = weights_.try_emplace(&module, open); !is_new) {
      if (known->second == open)
        throw InputError(use, fmt::format("the module `{}` contains itself", module.name.text));
      return known->second;
    }
    std::int64_t weight = 0;
    for (const Item& item : module.items) {
      if (item.kind == Kind::Isa) weight += weight_of(module_named(*item.value), item.span);
      if (item.kind == Kind::State && item.type.kind >= TypeSyntax::Kind::Instance)
        weight += weight_of(module_named(*item.type.detail), item.type.detail->span);
      names_.reserve(++weight, item.span);
    }
    return weights_[&module] = weight;
  }

  void expand(const Module& module, Entity& scope) {
    for (const Item& item : module.items) {
      if (item.kind == Kind::Isa) {
        const Module& base = module_named(*item.value);
        if (!base.parameters.empty()) throw InputError(item.span, "ISA takes a module with no parameters");
        expand(base, scope);
      } else if (item.kind == Kind::Constant) {
        symbol(*item.target);
      } else if (item.kind == Kind::Define && item.target->form == Form::Name) {
        define(declare(*item.target, scope), *item.value, scope);
      } else if (item.kind == Kind::Define) {
        planted_.push_back({&item, &scope});
      } else if (item.kind > Kind::Input) {
        rest_.push_back({&item, &scope});
      } else if (item.type.kind >= TypeSyntax::Kind::Instance) {
        declare_instance(item, scope);
      } else {
        variables_.push_back({&item, &scope});
      }
    }
  }

  void declare_instance(const Item& item, Entity& scope) {
    const Syntax& use = *item.type.detail;
    const Module& module = module_named(use);
    if (item.kind != Kind::State) throw InputError(item.span, "a module can be instantiated only under VAR");
    if (!item.type.dimensions.empty())
      throw InputError(item.span, "an array cannot hold module instances", "declare each, as in `cell[0] : m;`");
    if (use.operands.size() != module.parameters.size()) {
      throw InputError(use.span, fmt::format("`{}` has {}, but is given {}", use.text,
                                             counted(module.parameters.size(), "parameter"), use.operands.size()));
    }
    Entity& instance = declare(*item.target, scope);
    instance.kind = Entity::Kind::Instance;
    instance.index = scope.index;
    if (item.type.kind == TypeSyntax::Kind::Process) {
      instance.index = static_cast<std::uint32_t>(system_.events.size());
      system_.events.push_back({instance.name});
      processes_.push_back(&instance);
    }
    for (std::size_t i = 0; i < use.operands.size(); ++i) {
      const Token& parameter = module.parameters[i];
      Entity& entity = fresh(names_.make_field(instance, parameter.text, parameter.span), parameter.span);
      entity.is_parameter = true;
      define(entity, use[i], scope);
    }
    expand(module, instance);
  }

  static Entity& fresh(Entity& entity, Span span) {
    if (entity.kind != Entity::Kind::Group || entity.progress == Entity::Progress::Done) {
      throw InputError(span, fmt::format("`{}` is declared twice", entity.name));
    }
    return entity;
  }

  Entity& declare(const Syntax& name, Entity& scope) { return fresh(make(name, scope), name.span); }

  Entity& make(const Syntax& name, Entity& scope) {
    if (name.form == Form::Name) return name.text == "self" ? scope : names_.make_field(scope, name.text, name.span);
    if (name.form == Form::Slice) throw InputError(name.span, "expected a name");
    Entity& owner = lowering_.through_aliases(make(name[0], scope));
    if (name.form == Form::Field) return names_.make_field(owner, name.text, name.span);
    return names_.make_cell(owner, lowering_.constant(name[1], scope), name.span);
  }

  void define(Entity& entity, const Syntax& body, Entity& scope) {
    if (body.form != Form::Array) {
      entity.kind = Entity::Kind::Define;
      entity.body = &body;
      entity.scope = &scope;
      return;
    }
    entity.progress = Entity::Progress::Done;
    std::int64_t index = 0;
    for (const Syntax* element : body.operands)
      define(fresh(names_.make_cell(entity, index++, element->span), element->span), *element, scope);
  }

  std::int64_t symbol(const Syntax& name) {
    const std::string text = dotted_name(name);
    if (!text.empty()) return names_.make_symbol(text);
    const bool boolean = name.form == Form::True || name.form == Form::False;
    throw InputError(name.span, "expected a name or a number",
                     boolean ? "the type of TRUE and FALSE is `boolean`" : "");
  }

  std::pair<std::int64_t, std::int64_t> bounds(const Syntax& range, Entity& scope) {
    const Expressions& e = system_.expressions;
    const Expressions::Node& node = e[lowering_.value(range, scope)];
    return {e.value(node.in[0]).small(), e.value(node.in[1]).small()};
  }

  Domain domain(const TypeSyntax& type, Entity& scope) {
    if (type.kind == TypeSyntax::Kind::Boolean) return Domain::of(Type::boolean());
    if (type.kind == TypeSyntax::Kind::Range) {
      const auto [low, high] = bounds(*type.detail, scope);
      return Domain::range(low, high);
    }
    if (type.kind == TypeSyntax::Kind::Enumeration) {
      std::vector<std::int64_t> values;
      for (const Syntax* value : type.detail->operands) {
        values.push_back(value->form == Form::Number || value->form == Form::Negate ? lowering_.constant(*value, scope)
                                                                                    : symbol(*value));
      }
      return Domain::listed(std::move(values));
    }
    const std::uint32_t width = Typing::word_width(lowering_.constant(*type.detail, scope), type.detail->span);
    return Domain::of(Type::word(width, type.kind == TypeSyntax::Kind::SignedWord));
  }

  void declare_variable(const Item& item, Entity& scope) {
    const auto role = item.kind == Kind::State    ? Variable::Role::State
                      : item.kind == Kind::Frozen ? Variable::Role::Frozen
                                                  : Variable::Role::Input;
    const Domain values = domain(item.type, scope);
    std::vector<Entity*> cells{&declare(*item.target, scope)};
    for (const Syntax* dimension : item.type.dimensions) {
      const auto [low, high] = bounds(*dimension, scope);
      names_.reserve(Integer(high - low + 1) * std::ssize(cells), dimension->span);
      for (Entity* array : std::exchange(cells, {})) {
        array->progress = Entity::Progress::Done;
        for (std::int64_t index = low; index <= high; ++index)
          cells.push_back(&fresh(names_.make_cell(*array, index, item.span), item.span));
      }
    }
    for (Entity* cell : cells) {
      cell->kind = Entity::Kind::Variable;
      cell->index = static_cast<VariableId>(system_.variables.size());
      system_.variables.push_back({cell->name, values, role, item.span});
    }
  }

  System& system_;
  Names& names_;
  Lowering& lowering_;
  std::map<std::string_view, const Module*> modules_;
  HashMap<const Module*, std::int64_t> weights_;
  std::vector<Entity*> processes_;
  std::vector<Placed> planted_;  // defines with a dotted name
  std::vector<Placed> variables_;
  std::vector<Placed> rest_;
  std::uint32_t depth_ = 0;
};

}  // namespace

std::vector<Placed> instantiate(const Program& program, System& system, Names& names, Lowering& lowering) {
  return Instantiation(program, system, names, lowering).run();
}

}  // namespace quia::smv
