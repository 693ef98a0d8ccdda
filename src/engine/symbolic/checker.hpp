#pragma once

#include "engine/fixpoint/arguing.hpp"
#include "engine/sat/completion.hpp"
#include "engine/symbolic/space.hpp"
#include "model/property.hpp"

namespace quia::symbolic {

/// Answers properties of one machine with decision diagrams, sharing what it learns among them.
///
/// Knowing the reachable states makes most fixpoints far cheaper, but finding them can cost far more than the
/// property itself. So the two are tried in turn, with allowances that double.
class Checker {
 public:
  /// `roots` holds the atoms of all that will be asked.
  Checker(Encoding& encoding, Stepper& stepper, const Machine& machine, const std::vector<Lit>& roots,
          const VariableOrder& order);
  /// Tries the structural orders in turn, with allowances that double: under a bad one, the relation may never be
  /// built.
  static std::unique_ptr<Checker> make(Encoding& encoding, Stepper& stepper, Machine machine,
                                       const std::vector<Lit>& roots);

  Answer check(const Property& property, bool wants_witness);
  /// Whether some initial state starts a run that is fair, by compassion too if asked.
  bool has_fair_run(bool compassion);
  /// A shortest run to a state with no successor.
  std::optional<Run> dead_end();

  /// From here on, the space's universe is the reachable states.
  Space& explored();
  fixpoint::Ctl<Space>& ctl() { return *ctl_; }

 private:
  using Reasons = fixpoint::Arguing<Space>::Argument;

  template <class Job>
  auto solve(const Job& job);
  void explore();

  std::optional<Reasons> argue(const Formula& ctl, bool wanted);
  bool proves_forwards(const Formula& ctl, bool wanted, Budget::Work steering);
  std::optional<Argument> refute_invariant(const Formula& atom, bool of_steps);
  std::optional<Argument> refute_modal(const Formula& modal);
  std::optional<Argument> refute_linear(const Formula& ltl);
  std::optional<Argument> refute_by_tableau(const Formula& ltl);
  std::optional<Argument> realized(const std::optional<Reasons>& reasons, Space& base, Lit always = true_lit,
                                   const Frame* first = nullptr);

  Encoding& encoding_;
  Stepper& stepper_;
  Budget& budget_;
  Machine machine_;  // for steering; make() sets it once the relation is built
  Diagrams diagrams_;
  Space space_;
  fixpoint::Wave<Space> wave_;  // forward from the initial states
  Bdd reached_;                 // as far as chaining has come
  bool explored_ = false;
  Budget::Work exploring_ = 0;  // spent so far
  std::optional<fixpoint::Ctl<Space>> ctl_;
};

}  // namespace quia::symbolic
