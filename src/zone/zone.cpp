#include "zone/zone.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <vector>

// Rows are short, so wider vectors than AVX2's gain nothing. Highway's own assertions would need its library.
#define HWY_DISABLED_TARGETS (HWY_SSE4 | HWY_AVX3 | HWY_AVX3_DL)
#define HWY_IS_DEBUG_BUILD 0
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "zone/zone.cpp"
#include <hwy/foreach_target.h>
// Highway reads this file again for each instruction set.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace quia::zone::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Rows are padded to whole vectors with infinity while they are worked on, and stored with no padding.
template <class T>
class Matrix final : public Workbench {
  using Tag = hn::CappedTag<T, slack * sizeof(std::uint32_t) / sizeof(T)>;
  using Vector = hn::Vec<Tag>;
  static constexpr Tag tag{};
  static constexpr std::size_t lanes = hn::MaxLanes(tag);
  static constexpr T infinity = std::numeric_limits<T>::max();
  /// Three entries of this size can be added.
  static constexpr T largest = infinity / 4;

 public:
  void load(Zone zone) override {
    size_ = step_ = *zone;
    view_ = entries(zone);
  }

  void fill(std::uint32_t dimension, bool free) override {
    begin(dimension);
    for (std::size_t i = 0; i < size_; ++i) {
      for (std::size_t j = 0; j < step_; ++j) row(i)[j] = j < size_ && (!free || i == 0 || i == j) ? T{1} : infinity;
    }
  }

  bool constrain(std::span<const Constraint> constraints, const std::uint32_t* places) override {
    for (const Constraint& each : constraints) {
      const std::size_t x = places[each.x];
      const std::size_t y = places[each.y];
      const T now = at(x, y);
      if (now != infinity && each.bound >= now) continue;
      if (at(y, x) != infinity && sum(at(y, x), each.bound) < 1) return false;
      own();
      require_small(each.bound);
      Vector spread = hn::Zero(tag);
      for (std::size_t i = 0; i < size_; ++i) {
        if (row(i)[x] != infinity) relax(i, sum(row(i)[x], each.bound), y, spread);
      }
      require_small(spread);
    }
    return true;
  }

  void remap(std::span<const Origin> origins) override {
    bool moves = origins.size() != size_;
    bool shifts = false;
    for (std::size_t i = 0; i < origins.size(); ++i) {
      moves |= origins[i].clock != i;
      shifts |= origins[i].offset != 0;
    }
    if (moves) gather(origins);
    if (!shifts) return;
    own();
    for (std::size_t i = 0; i < size_; ++i) {
      for (std::size_t j = 0; j < size_; ++j) {
        if (row(i)[j] != infinity) row(i)[j] = require_small(row(i)[j] + 2 * (origins[i].offset - origins[j].offset));
      }
    }
  }

  bool elapse(std::span<const Constraint> uppers, std::span<const std::uint32_t> stopped,
              const std::uint32_t* places) override {
    own();
    if (!stopped.empty()) return elapse_partly(stopped, places), constrain(uppers, places);
    for (const Constraint& each : uppers) {
      if (sum(row(0)[places[each.x]], each.bound) < 1) return false;
      require_small(each.bound);
    }
    Vector spread = hn::Zero(tag);
    for (std::size_t i = 1; i < size_; ++i) {
      Bound least = unbounded;
      for (const Constraint& each : uppers) {
        const T entry = row(i)[places[each.x]];
        least = std::min(least, entry == infinity ? unbounded : sum(entry, each.bound));
      }
      hn::StoreU(hn::IfThenElse(hn::FirstN(tag, 1), hn::Set(tag, infinity), hn::LoadU(tag, row(i))), tag, row(i));
      if (least != unbounded) lower_row(i, least, 0, spread);
    }
    require_small(spread);
    return true;
  }

  void extrapolate(std::span<const Limits> limits) override {
    own();
    for (std::size_t x = 1; x < size_; ++x) {
      if (row(0)[x] > below(-limits[x].lower)) continue;
      for (std::size_t j = 0; j < step_; j += lanes) hn::StoreU(hn::Set(tag, infinity), tag, row(x) + j);
      row(x)[x] = 1;
    }
    for (std::size_t x = 1; x < size_; ++x) {
      if (row(0)[x] > below(-limits[x].upper)) continue;
      const Bound floor = limits[x].upper == Limits::none ? at_most(0) : below(-limits[x].upper);
      for (std::size_t i = 0; i < size_; ++i)
        row(i)[x] = row(i)[0] == infinity ? infinity : static_cast<T>(sum(row(i)[0], floor));
      row(x)[x] = 1;
    }
  }

  std::span<const std::uint32_t> store() override {
    const std::size_t words = 1 + (size_ * size_ * sizeof(T) + 3) / 4;
    if (stored_.size() < words + 2 * slack) stored_.resize(words + 2 * slack);
    stored_[0] = static_cast<std::uint32_t>(size_);
    T* out = reinterpret_cast<T*>(&stored_[1]);
    for (std::size_t i = 0; i < size_; ++i) {
      for (std::size_t j = 0; j < size_; j += lanes)
        hn::StoreU(hn::LoadU(tag, view_ + i * step_ + j), tag, out + i * size_ + j);
    }
    hn::StoreU(hn::Zero(tag), tag, out + size_ * size_);
    return {stored_.data(), words};
  }

  [[nodiscard]] Bound bound(Zone zone, std::uint32_t x, std::uint32_t y) const override {
    const T entry = read(entries(zone) + std::size_t{x} * *zone + y);
    return entry == infinity ? unbounded : entry;
  }

  [[nodiscard]] Signature sign(Zone zone, std::span<const Mark> marks) const override {
    Signature made;
    for (const Mark& mark : marks) {
      made.has = made.has * 2 + (read(entries(zone) + mark.entry) >= mark.bound ? 1 : 0);
      made.needs = made.needs * 2 + (read(entries(zone) + mark.column) >= mark.floor ? 1 : 0);
    }
    return {made.has, made.has & made.needs};
  }

  void compare_under(std::span<const Limits> limits) override {
    floors_.assign(padded(limits.size()), infinity);
    ceilings_.clear();
    for (std::size_t x = 0; x < limits.size(); ++x) {
      if (limits[x].upper != Limits::none) floors_[x] = require_small(below(-limits[x].upper));
      if (limits[x].lower != Limits::none)
        ceilings_.emplace_back(x * limits.size(), require_small(below(limits[x].lower)));
    }
  }

  /// It fails on two clocks x and y where `small` lets x be at most U(x), `large` bounds y - x more tightly than
  /// `small` does, and so tightly that y would be at most L(y) for the least such x.
  [[nodiscard]] bool covers(Zone large, Zone small) const override {
    for (std::size_t j = 0; j < floors_.size(); j += lanes) {
      const Vector lower = hn::LoadU(tag, entries(small) + j);
      const auto matters = hn::Gt(lower, hn::LoadU(tag, &floors_[j]));
      const Vector base = hn::IfThenElseZero(matters, lower);
      const Vector rounded = hn::Add(base, hn::And(base, hn::Set(tag, T{1})));
      for (const auto& [start, ceiling] : ceilings_) {
        const Vector needed =
            hn::Min(hn::LoadU(tag, entries(small) + start + j), hn::Add(rounded, hn::Set(tag, ceiling)));
        if (!hn::AllFalse(tag, hn::And(matters, hn::Lt(hn::LoadU(tag, entries(large) + start + j), needed))))
          return false;
      }
    }
    return true;
  }

 private:
  static const T* entries(Zone zone) { return reinterpret_cast<const T*>(zone + 1); }
  static std::size_t padded(std::size_t size) { return (size + lanes - 1) / lanes * lanes; }
  static T read(const T* place) {
    T entry;
    std::memcpy(&entry, static_cast<const void*>(place), sizeof entry);
    return entry;
  }
  static T require_small(Bound value) {
    if (value > largest || value < -largest) throw Overflow();
    return static_cast<T>(value);
  }
  static void require_small(Vector spread) {
    if (!hn::AllFalse(tag, hn::Gt(spread, hn::Set(tag, largest)))) throw Overflow();
  }

  [[nodiscard]] T at(std::size_t i, std::size_t j) const { return read(view_ + i * step_ + j); }
  T* row(std::size_t i) { return work_.data() + i * step_; }

  /// Turns to the other buffer, so that what was viewed can still be read.
  void begin(std::size_t dimension) {
    size_ = dimension;
    step_ = padded(dimension);
    work_.swap(spare_);
    if (work_.size() < size_ * step_) work_.resize(size_ * step_);
    view_ = work_.data();
  }

  void own() {
    if (view_ == work_.data()) return;
    const T* from = view_;
    begin(size_);
    for (std::size_t j = 0; j < size_; j += lanes) {
      const auto inside = hn::FirstN(tag, std::min(size_ - j, lanes));
      for (std::size_t i = 0; i < size_; ++i)
        hn::StoreU(hn::IfThenElse(inside, hn::LoadU(tag, from + i * size_ + j), hn::Set(tag, infinity)), tag,
                   row(i) + j);
    }
  }

  void gather(std::span<const Origin> origins) {
    const T* from = view_;
    const std::size_t from_step = step_;
    begin(origins.size());
    for (std::size_t i = 0; i < size_; ++i) {
      const T* source = from + origins[i].clock * from_step;
      T* target = row(i);
      hn::StoreU(hn::Set(tag, infinity), tag, target + step_ - lanes);
      for (std::size_t j = 0; j < origins.size(); ++j) target[j] = read(source + origins[j].clock);
    }
  }

  /// Lowers row i to the paths that reach clock y at this cost. `spread` gathers the sizes of the finite results.
  void lower_row(std::size_t i, Bound cost, std::size_t y, Vector& spread) {
    const Vector first = hn::Set(tag, static_cast<T>(cost));
    const Vector none = hn::Set(tag, infinity);
    for (std::size_t j = 0; j < step_; j += lanes) {
      const Vector rest = hn::LoadU(tag, row(y) + j);
      const auto finite = hn::Lt(rest, none);
      const Vector path =
          hn::Sub(hn::Add(hn::IfThenElseZero(finite, rest), first), hn::And(hn::Or(rest, first), hn::Set(tag, T{1})));
      const Vector result = hn::Min(hn::LoadU(tag, row(i) + j), hn::IfThenElse(finite, path, none));
      spread = hn::Or(spread, hn::IfThenElseZero(finite, hn::Abs(result)));
      hn::StoreU(result, tag, row(i) + j);
    }
  }

  void relax(std::size_t i, Bound cost, std::size_t y, Vector& spread) {
    if (cost < row(i)[y]) lower_row(i, cost, y, spread);
  }

  void elapse_partly(std::span<const std::uint32_t> stopped, const std::uint32_t* places) {
    for (std::size_t i = 1; i < size_; ++i) {
      if (std::ranges::any_of(stopped, [&](std::uint32_t clock) { return places[clock] == i; })) continue;
      row(i)[0] = infinity;
      for (const std::uint32_t clock : stopped) row(i)[places[clock]] = infinity;
    }
  }

  std::size_t size_ = 0;
  std::size_t step_ = 0;
  const T* view_ = nullptr;
  std::vector<T> work_;
  std::vector<T> spare_;
  std::vector<std::uint32_t> stored_;
  std::vector<T> floors_;
  std::vector<std::pair<std::size_t, T>> ceilings_;
};

}  // namespace

std::unique_ptr<Workbench> make_matrix(Width width) {  // NOLINT(misc-use-internal-linkage): unused for some targets
  if (width == Width::Narrow) return std::make_unique<Matrix<std::int16_t>>();
  if (width == Width::Middle) return std::make_unique<Matrix<std::int32_t>>();
  return std::make_unique<Matrix<std::int64_t>>();
}

}  // namespace quia::zone::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quia::zone {

/// Highway's dispatcher is in a library that takes 4 ms to load, which is as long as a whole small check.
std::unique_ptr<Workbench> Workbench::make(Width width) {
#if HWY_ARCH_X86 && (HWY_TARGETS & HWY_AVX2) && (HWY_TARGETS & HWY_SSSE3)
  if (__builtin_cpu_supports("x86-64-v3")) return N_AVX2::make_matrix(width);
  if (__builtin_cpu_supports("ssse3")) return N_SSSE3::make_matrix(width);
#endif
  return HWY_STATIC_DISPATCH(make_matrix)(width);
}

Width width_for(std::int64_t largest_constant) {
  return largest_constant < INT16_MAX / 16   ? Width::Narrow
         : largest_constant < INT32_MAX / 16 ? Width::Middle
                                             : Width::Wide;
}

}  // namespace quia::zone
#endif
