#pragma once

#include "base/hash_map.hpp"
#include "model/timed/network.hpp"

namespace quia::timed {

/// Guards, invariants, updates and functions, compiled to three-address code. Every operand is an address: after the
/// network's cells come the compiler's constants and intermediate values.
class Program {
 public:
  enum class Op : std::uint8_t {
    Yes,  ///< ends, with the value at a
    No,
    Set,    ///< c = a
    Fetch,  ///< c = the cell at a, plus the number b
    Put,    ///< c = a, for a cell of the network
    PutAt,  ///< the same, to the cell at c, plus the number b
    Index,  ///< c = a times the number b, once a is checked
    Add,
    Subtract,
    Apply,  ///< any other operator
    Jump,   ///< to c
    IfEqual,
    IfUnequal,
    IfLess,
    IfAtLeast,
    Repeat,  ///< a jump backwards
    Call,
    Return,
    Copy,
    Same,
    Fail,
    Count,   ///< c = the number of constraints
    Drop,    ///< keeps the first a of them
    AtMost,  ///< adds a constraint on the clocks at a and b
    Below,
    Rate,
    SetClock,
  };
  struct Instruction {
    Op op;
    std::int32_t a = 0;
    std::int32_t b = 0;
    std::int32_t c = 0;
    TermId origin = zero;
  };
  /// Where a piece of code starts. The first does nothing, and succeeds.
  using Entry = std::int32_t;
  static constexpr Entry nothing = 0;

  /// A condition that need not be convex. Its leaves are.
  struct Condition {
    enum class Kind : std::uint8_t { Convex, All, Any, Deadlock, Live };

    Kind kind = Kind::Convex;
    Entry entry = nothing;
    std::vector<Condition> parts;
  };

  explicit Program(const Network& network);

  Entry value(TermId term);
  Entry update(TermId term);
  Condition condition(TermId term, bool positive = true);

  std::vector<Instruction> code;
  std::vector<std::int32_t> memory;

 private:
  using Jumps = std::vector<std::size_t>;
  struct Place {
    /// Nothing if the address is just the offset.
    std::optional<Address> base;
    std::int32_t offset = 0;
  };

  void excuse(const Term& term, bool when, Jumps& jumps);
  [[nodiscard]] Entry here() const { return static_cast<Entry>(code.size()); }
  std::size_t emit(Op op, std::int32_t a = 0, std::int32_t b = 0, std::int32_t c = 0, TermId origin = zero);
  void land(const Jumps& jumps);
  Address fresh(std::int32_t first = 0);
  Address constant(std::int32_t number);
  Address compute(TermId id);
  /// A value that the later terms cannot change.
  Address kept(Address operand, std::initializer_list<TermId> later);
  Place place(TermId id);
  Address address(TermId id);
  Address call(const Term& term);
  void loop(const Term& term);
  /// Jumps if the truth of the term is `when`. For a timed term that is the way of failure.
  void branch(TermId id, bool when, Jumps& jumps);

  const Terms& terms_;
  HashMap<std::int32_t, Address> constants_;
  HashMap<TermId, Entry> functions_;
  Jumps* breaks_ = nullptr;
  Jumps* continues_ = nullptr;
};

}  // namespace quia::timed
