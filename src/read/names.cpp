#include "read/names.hpp"

#include <fmt/core.h>

#include "base/spelling.hpp"

namespace quia {
namespace {

constexpr std::int64_t most_names = 5'000'000;
constexpr std::size_t most_name_bytes = std::size_t{1} << 30;

std::string usual_cause(std::string_view name, bool bare) {
  if (const std::size_t dash = name.find('-'); dash != std::string_view::npos) {
    if (name.find("--") == dash) return "a name may contain `-`: put a space before a comment";
    if (dash + 1 == name.size())
      return fmt::format("a name may contain `-`: put a space after `{}`", name.substr(0, dash));
    return fmt::format("a name may contain `-`: to subtract, write `{} - {}`", name.substr(0, dash),
                       name.substr(dash + 1));
  }
  if (name == "running") return "`running` exists only in `main` and in instances declared with `process`";
  if (bare && (name == "true" || name == "True")) return "write `TRUE`";
  if (bare && (name == "false" || name == "False")) return "write `FALSE`";
  return {};
}

}  // namespace

Entity* Names::field(const Entity& owner, std::string_view name) const {
  const auto found = fields_.find({&owner, name});
  return found == fields_.end() ? nullptr : found->second;
}

void Names::reserve(const Integer& count, Span span) const {
  if (count + std::ssize(entities_) <= most_names && name_bytes_ <= most_name_bytes) return;
  throw InputError(span, fmt::format("the flattened model has more than {} names, or 1 GB of them", most_names));
}

Entity& Names::make(std::string name, Span span) {
  budget_.spend(16 + name.size() / 16);
  name_bytes_ += name.size();
  reserve(1, span);
  return entities_.emplace_back(Entity{.name = std::move(name)});
}

Entity& Names::make_field(Entity& owner, std::string_view name, Span span) {
  Entity*& entity = fields_[{&owner, name}];
  if (entity == nullptr)
    entity = &make(owner.name.empty() ? std::string(name) : fmt::format("{}.{}", owner.name, name), span);
  return *entity;
}

Entity& Names::make_cell(Entity& owner, std::int64_t index, Span span) {
  Entity*& entity = owner.cells[index];
  if (entity == nullptr) entity = &make(fmt::format("{}[{}]", owner.name, index), span);
  return *entity;
}

ExpressionParser::Declared Names::declared(std::string_view name) const {
  using Declared = ExpressionParser::Declared;
  const Entity* entity = field(entities_.front(), name);
  if (entity == nullptr) return symbol(name) ? Declared::Value : Declared::No;
  return entity->cells.empty() ? Declared::Value : Declared::Array;
}

std::int64_t Names::make_symbol(const std::string& name) {
  if (const auto known = symbol(name)) return *known;
  system_.symbols.push_back(name);
  return symbols_[symbol_texts_.emplace_back(name)] = first_symbol + std::ssize(system_.symbols) - 1;
}

std::optional<std::int64_t> Names::symbol(std::string_view name) const {
  const auto found = symbols_.find(name);
  return found == symbols_.end() ? std::nullopt : std::optional(found->second);
}

void Names::refuse_undefined(const Entity& owner, std::string_view name, Span span, bool bare) const {
  std::vector<std::string_view> candidates;
  std::string elsewhere;
  for (const auto& [key, entity] : fields_) {
    if (key.first == &owner) candidates.push_back(key.second);
    if (key.second == name && (elsewhere.empty() || entity->name < elsewhere)) elsewhere = entity->name;
  }
  if (bare) candidates.insert(candidates.end(), symbol_texts_.begin(), symbol_texts_.end());
  const std::string_view front = name.substr(0, name.find('-'));
  const bool splits = front == name || field(owner, front) != nullptr || symbol(front);
  std::string hint = splits ? usual_cause(name, bare) : "";
  if (hint.empty() && bare && !elsewhere.empty()) {
    hint = owner.name.empty()
               ? fmt::format("did you mean `{}`?", elsewhere)
               : fmt::format("a module sees only its own names: pass `{}` to it as a parameter", elsewhere);
  }
  if (hint.empty()) hint = suggest_spelling(name, candidates);
  const std::string written = bare || owner.name.empty() ? std::string(name) : fmt::format("{}.{}", owner.name, name);
  throw InputError(span, fmt::format("`{}` is undefined", written), hint);
}

std::string dotted_name(const Syntax& syntax) {
  if (syntax.form == Form::Name) return std::string(syntax.text);
  std::string name = syntax.form == Form::Field ? dotted_name(syntax[0]) : "";
  if (!name.empty()) name.append(".").append(syntax.text);
  return name;
}

}  // namespace quia
