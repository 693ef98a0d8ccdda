#pragma once

#include <deque>

#include "base/scoped.hpp"
#include "model/timed/network.hpp"
#include "read/timed/document.hpp"

namespace quia::timed {

/// A type, as it lies in cells.
struct Shape {
  /// What is Statistical, a `double` or a hybrid clock, plays no part in a verdict.
  enum class Kind : std::uint8_t { Void, Boolean, Integer, Statistical, Clock, Channel, Array, Structure };
  struct Field {
    std::string_view name;
    const Shape* shape;
    std::int32_t offset;
  };

  Kind kind = Kind::Void;
  /// The values of an integer, or the indices of an array.
  std::int32_t low = 0;
  std::int32_t high = 0;
  /// Whether the range was given, and is not that of a plain `int`.
  bool bounded = true;
  bool constant = false;
  bool meta = false;
  Channel channel;
  const Shape* element = nullptr;
  std::vector<Field> fields;
  std::int32_t size = 1;
  std::uint32_t depth = 0;
  /// A bit for each kind among its parts, at any depth.
  std::uint32_t kinds_inside = 0;
  /// The least that the `.field` and `[index]` in the names of all its cells add up to.
  std::int64_t suffix_bytes = 0;

  [[nodiscard]] bool is_number() const { return kind == Kind::Boolean || kind == Kind::Integer; }
  /// Whether the two have the same cells, but for their ranges.
  [[nodiscard]] bool matches(const Shape& other) const;
  [[nodiscard]] bool has(Kind wanted) const {
    return kind == wanted || (kinds_inside >> static_cast<unsigned>(wanted) & 1U) != 0;
  }
};

struct Function;
struct Scope;

/// What a name or an expression stands for.
struct Meaning {
  /// A Place has an address. A Time is one clock less another, plus a number. A Family is the processes of one name.
  enum class Kind : std::uint8_t {
    Void,
    Number,
    Place,
    Time,
    Rate,
    Statistical,
    Type,
    Function,
    Template,
    Family,
    Process
  };
  /// Whose cells a Place has, unless they are those of a function's reference parameter with this number.
  enum Owner : int { state = -1, local = -2 };

  Kind kind = Kind::Void;
  TermId term = zero;
  const Shape* shape = nullptr;
  int owner = state;
  bool read_only = false;
  TermId plus = zero;
  TermId minus = zero;
  Function* function = nullptr;
  const Declaration* declaration = nullptr;
  std::uint32_t process = 0;
};

struct Function {
  struct Parameter {
    std::string_view name;
    const Shape* shape;
    Address cell;
    bool is_reference;
    bool is_written = false;
  };

  std::string_view name;
  std::vector<Parameter> parameters;
  const Shape* shape = nullptr;
  Address result = 0;
  /// Nothing while it is being read.
  std::optional<TermId> body;
  bool writes_state = false;
};

struct Scope {
  /// What the names of a Nest meant in its scope before it, if anything.
  using Hidden = HashMap<std::string_view, std::optional<Meaning>>;

  const Scope* outer = nullptr;
  /// What the names of its cells start with.
  std::string prefix;
  HashMap<std::string_view, Meaning> names;
  /// That of the innermost Nest, if the scope belongs to one.
  Hidden* hidden = nullptr;

  [[nodiscard]] const Meaning* find(std::string_view name) const;
  /// These throw InputError.
  [[nodiscard]] const Meaning& at(std::string_view name, Span span) const;
  void define(const Token& name, const Meaning& meaning);
};

/// What is defined in the current scope while one lives, goes with it. Those within each other share a scope, or a name
/// would cost as much as it lies deep.
class Nest {
 public:
  explicit Nest(Scope*& current)
      : own_{current},
        scope_(current->hidden != nullptr ? *current : own_),
        current_(current, &scope_),
        innermost_(scope_.hidden, &hidden_) {}
  Nest(const Nest&) = delete;
  Nest& operator=(const Nest&) = delete;
  ~Nest();

  /// Defines a name, or gives it its next value.
  void set(std::string_view name, const Meaning& meaning);

 private:
  Scope own_;
  Scope& scope_;
  Scope::Hidden hidden_;
  Scoped<Scope*> current_;
  Scoped<Scope::Hidden*> innermost_;
};

}  // namespace quia::timed
