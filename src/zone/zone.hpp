#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>

/// Clock zones as difference bound matrices (Dill, 1989; Bengtsson and Yi, 2004). Clock 0 is always zero.
namespace quia::zone {

/// Twice the constant, plus one if it may be met. So a smaller bound is a tighter one.
using Bound = std::int64_t;
constexpr Bound unbounded = INT64_MAX;
constexpr Bound at_most(std::int64_t constant) { return 2 * constant + 1; }
constexpr Bound below(std::int64_t constant) { return 2 * constant; }
constexpr std::int64_t constant_of(Bound bound) { return bound >> 1; }
constexpr bool is_strict(Bound bound) { return (bound & 1) == 0; }
constexpr Bound sum(Bound a, Bound b) { return a + b - ((a | b) & 1); }

/// A bound on x - y.
struct Constraint {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  Bound bound = unbounded;

  [[nodiscard]] Constraint negated() const { return {y, x, 1 - bound}; }
  [[nodiscard]] bool is_upper() const { return y == 0 && x != 0; }
};

/// The largest constants in a clock's lower and upper bounds that can still matter.
struct Limits {
  static constexpr std::int32_t none = -1;
  std::int32_t lower = none;
  std::int32_t upper = none;

  [[nodiscard]] bool any() const { return (lower & upper) != none; }
  bool operator==(const Limits&) const = default;
};

/// A clock's new value: that of an old one, plus a number.
struct Origin {
  std::uint32_t clock = 0;
  std::int64_t offset = 0;
};

/// A canonical matrix that is not empty, after a word for its dimension. Some words past its end must be readable.
using Zone = const std::uint32_t*;
constexpr std::size_t slack = 8;

/// A zone has the mark if an entry is at least the bound. Whatever simulates it needs the mark too if, besides, the
/// entry for the column's lower bound is at least the floor.
struct Mark {
  std::uint32_t entry;
  std::uint32_t column;
  std::int32_t bound;
  std::int32_t floor;
};
/// A bit for each of some marks.
struct Signature {
  std::uint64_t has = 0;
  std::uint64_t needs = 0;
};

/// The bits of an entry.
enum class Width : std::uint8_t { Narrow = 16, Middle = 32, Wide = 64 };
/// The narrowest that is likely to do.
Width width_for(std::int64_t largest_constant);

/// An entry has grown past what the width can add safely.
class Overflow : public std::exception {};

/// Holds one zone, and works on it with the vector instructions that the processor has. Throws Overflow.
/// After a call has returned false, the zone is empty and only `load` and `fill` may follow.
class Workbench {
 public:
  static std::unique_ptr<Workbench> make(Width width);
  virtual ~Workbench() = default;

  /// The zone must stay where it is until it has been changed or stored.
  virtual void load(Zone zone) = 0;
  /// All clocks are zero; or, if `free`, anything.
  virtual void fill(std::uint32_t dimension, bool free) = 0;
  /// A constraint's clocks are looked up in `places`.
  virtual bool constrain(std::span<const Constraint> constraints, const std::uint32_t* places) = 0;
  /// Resets, copies, drops and adds clocks, all at once.
  virtual void remap(std::span<const Origin> origins) = 0;
  /// Lets time pass within upper bounds. With stopped clocks the result is only the smallest zone around the true one.
  virtual bool elapse(std::span<const Constraint> uppers, std::span<const std::uint32_t> stopped,
                      const std::uint32_t* places) = 0;
  /// Those rules of Extra+LU (Behrmann, Bouyer, Larsen and Pelánek, 2006) that keep a matrix canonical.
  virtual void extrapolate(std::span<const Limits> limits) = 0;
  /// Valid until the next call of it.
  virtual std::span<const std::uint32_t> store() = 0;

  [[nodiscard]] virtual Bound bound(Zone zone, std::uint32_t x, std::uint32_t y) const = 0;
  [[nodiscard]] virtual Signature sign(Zone zone, std::span<const Mark> marks) const = 0;
  /// Sets the limits of the tests that follow.
  virtual void compare_under(std::span<const Limits> limits) = 0;
  /// Whether each valuation of `small` is simulated by one of `large` (Herbreteau, Srivathsan and Walukiewicz, LICS
  /// 2012).
  [[nodiscard]] virtual bool covers(Zone large, Zone small) const = 0;
};

}  // namespace quia::zone
