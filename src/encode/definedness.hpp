#pragma once

#include "circuit/solver.hpp"
#include "encode/blaster.hpp"
#include "encode/machine.hpp"

namespace quia {

/// Refuses what can be undefined, or leave its range, for some values of the declared domains, reachable or not.
/// Each check throws InputError, with those values in its hint.
class Definedness {
 public:
  Definedness(const System& system, Circuit& circuit, const std::vector<Bit>& bits, const Blaster::Leaves& leaves,
              Blaster& blaster, Budget& budget)
      : system_(system), circuit_(circuit), bits_(bits), leaves_(leaves), blaster_(blaster), budget_(budget) {}

  void check_system();
  void check(Expr condition) { check(std::vector<Constraint>{{condition}}); }

 private:
  void check(const std::vector<Constraint>& constraints);
  void check(const Assignment& assignment, Lit applies);
  bool can_hold(Lit bad);
  /// If `bad` can hold, says how `value` goes wrong there.
  void refuse_if(Lit bad, Expr value, const Assignment* assignment);

  const System& system_;
  Circuit& circuit_;
  const std::vector<Bit>& bits_;
  const Blaster::Leaves& leaves_;
  Blaster& blaster_;
  Budget& budget_;
  std::unique_ptr<Solver> solver_;
};

}  // namespace quia
