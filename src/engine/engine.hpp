#pragma once

#include <functional>

#include "encode/cone.hpp"
#include "engine/sat/stepper.hpp"
#include "model/answer.hpp"
#include "model/property.hpp"

namespace quia {

namespace symbolic {
class Checker;
}

/// Chooses how each question is answered, and keeps what one answer can give to the next.
/// Every call may throw what the budget throws; the engine stays usable.
class Engine {
 public:
  /// A model with no more state bits than `small_model` is never cut down to a cone: it gains no time by that, and
  /// its loops and closed sets read better whole. Throws InputError.
  Engine(System& system, Budget& budget, std::size_t small_model = 16);
  ~Engine();

  Encoding& encoding() { return encoding_; }
  Stepper& stepper() { return stepper_; }

  /// Says what will be asked, so that properties with like cones can share their diagrams. Returns the order in
  /// which they are best checked. Their atoms are defined everywhere.
  std::vector<std::size_t> plan(const std::vector<const Property*>& properties);
  /// The property was in the last plan.
  Answer check(const Property& property, bool wants_witness);

  bool has_initial_state();
  /// Whether some run is infinite and fair, by compassion too if asked.
  bool has_fair_run(bool compassion);
  /// Whether there may be dead ends that CTL and LTL leave out.
  [[nodiscard]] bool may_hide_dead_ends() const {
    return !encoding_.system().runs_may_end && !encoding_.machine().is_total();
  }
  std::optional<Run> dead_end();

  /// The checker for the whole model, with its reachable states known.
  symbolic::Checker& explored();
  /// Frees the diagrams.
  void release();

 private:
  struct Group {
    Cones::Cone cone;
    bool with_justice = false;
    std::vector<Lit> roots;
  };

  Group group_for(std::vector<Lit> roots, bool with_justice);
  Group whole_model();
  symbolic::Checker& checker_for(const Group& group);
  symbolic::Checker& any_checker(bool with_justice);

  Encoding encoding_;
  Stepper stepper_;
  Cones cones_;
  std::size_t small_model_;
  std::vector<Group> groups_;
  HashMap<const Property*, std::size_t> group_of_;
  Group current_;
  std::unique_ptr<symbolic::Checker> checker_;
  std::optional<bool> has_initial_state_;
};

}  // namespace quia
