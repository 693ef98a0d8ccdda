#pragma once

#include <map>

#include "base/budget.hpp"
#include "base/hash_map.hpp"
#include "model/system.hpp"
#include "read/expression_parser.hpp"

namespace quia {

/// Something that has a name in the tree of instances.
struct Entity {
  /// A group is an array, or what stands before the dot of a dotted name. A parameter is a define.
  enum class Kind : std::uint8_t { Group, Instance, Variable, Define, Running, Dead };
  enum class Progress : std::uint8_t { Untouched, Lowering, Done };

  Kind kind = Kind::Group;
  Progress progress = Progress::Untouched;
  bool is_parameter = false;
  bool reads_step = false;
  std::string name;
  /// The variable; or the event by which an instance moves.
  std::uint32_t index = 0;
  /// Of a define: its body, the instance that the body is read in, and its value once that is known.
  const Syntax* body = nullptr;
  Entity* scope = nullptr;
  Expr value;
  std::map<std::int64_t, Entity*> cells;
};

/// The tree of names, and the symbolic constants, which are global.
class Names {
 public:
  Names(System& system, Budget& budget) : system_(system), budget_(budget) {}

  Entity& main() { return entities_.front(); }
  [[nodiscard]] Entity* field(const Entity& owner, std::string_view name) const;
  /// These make the entity, as a group, if it does not exist. `name` must outlive the tree.
  Entity& make_field(Entity& owner, std::string_view name, Span span);
  Entity& make_cell(Entity& owner, std::int64_t index, Span span);
  /// Throws InputError if this many more names would pass the limit on a model's size.
  void reserve(const Integer& count, Span span) const;
  std::deque<Entity>& all() { return entities_; }

  [[nodiscard]] ExpressionParser::Declared declared(std::string_view name) const;

  std::int64_t make_symbol(const std::string& name);
  [[nodiscard]] std::optional<std::int64_t> symbol(std::string_view name) const;

  /// Throws InputError, with a guess at what was meant. `bare` says that no owner was written.
  [[noreturn]] void refuse_undefined(const Entity& owner, std::string_view name, Span span, bool bare) const;

 private:
  Entity& make(std::string name, Span span);

  System& system_;
  Budget& budget_;
  std::deque<Entity> entities_{Entity{.kind = Entity::Kind::Instance}};
  HashMap<std::pair<const Entity*, std::string_view>, Entity*> fields_;
  std::deque<std::string> symbol_texts_;
  HashMap<std::string_view, std::int64_t> symbols_;
  std::size_t name_bytes_ = 0;
};

/// `a.b.c` for a chain of names and fields; otherwise empty.
std::string dotted_name(const Syntax& syntax);

}  // namespace quia
