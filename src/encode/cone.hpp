#pragma once

#include "encode/encoding.hpp"

namespace quia {

/// The cone of influence, in a form that cannot change a verdict. Every true constraint is in every cone, since it
/// may block runs; only rules that can always be met are left out. Initial conditions are left out if they share no
/// bit with the cone, which is right provided that the model has an initial state at all.
class Cones {
 public:
  /// A flag for each bit.
  using Cone = std::vector<bool>;

  explicit Cones(const Encoding& encoding);

  /// The bits that the roots depend on.
  [[nodiscard]] Cone of(std::vector<Lit> roots) const;
  /// The machine on the bits of a cone, or of a union of cones. Justice stays only if asked, and must then be in the
  /// cone.
  [[nodiscard]] Machine slice(const Cone& cone, bool with_justice) const;

 private:
  const Circuit& circuit_;
  const Machine& machine_;
  std::vector<std::vector<Lit>> ties_;  // by bit: the rules that set it and the initial conditions that mention it
  std::vector<Lit> constraints_;
};

}  // namespace quia
