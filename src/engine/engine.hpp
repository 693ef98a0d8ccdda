#pragma once

#include <functional>

#include "encode/cone.hpp"
#include "engine/explicit/listing.hpp"
#include "engine/portfolio/method.hpp"
#include "engine/sat/stepper.hpp"
#include "model/answer.hpp"
#include "model/property.hpp"

namespace quia {

namespace symbolic {
class Checker;
}

namespace enumerated {
class Checker;
}

namespace portfolio {
class Portfolio;
}

/// A listing, with what the engines know of its states. It is of use until the engine is next asked to check.
struct Survey {
  std::shared_ptr<const enumerated::Listing> listing;
  /// Where a formula of CTL or the mu-calculus holds.
  std::function<BitSet(const Formula&)> where;
  /// Describes some of the initial states. It is not set for a graph, which has only one.
  std::function<Description(const std::vector<StateId>&)> describe;
};

/// Chooses how each question is answered, and keeps what one answer can give to the next.
/// Every call may throw what the budget throws; the engine stays usable.
class Engine {
 public:
  /// A model with no more state bits than `small_model` is never cut down to a cone: it gains no time by that, and
  /// its loops and closed sets read better whole. Throws InputError.
  Engine(System& system, Budget& budget, std::size_t small_model = 16);
  ~Engine();

  [[nodiscard]] System& system() const { return system_; }
  [[nodiscard]] Budget& budget() const { return budget_; }
  /// These throw InputError for a graph, which has no circuit.
  Encoding& encoding();
  Stepper& stepper();

  /// Says what will be asked, so that properties with like cones can share their diagrams. Returns the order in
  /// which they are best checked. Their atoms are defined everywhere. With any method but diagrams, threads may work on
  /// them until rest() is called.
  std::vector<std::size_t> plan(const std::vector<const Property*>& properties, Method method = Method::Diagrams);
  /// The property was in the last plan.
  Answer check(const Property& property, bool wants_witness);
  /// Whether a thread has settled a planned property while others were being checked.
  [[nodiscard]] bool is_ready(const Property& property) const;
  /// Ends the plan's threads.
  void rest();

  bool has_initial_state();
  /// Whether some run is infinite and fair, by compassion too if asked.
  bool has_fair_run(bool compassion);
  /// Whether there may be dead ends that CTL and LTL leave out.
  [[nodiscard]] bool may_hide_dead_ends() const { return !system_.runs_may_end && !encoding_->machine().is_total(); }
  std::optional<Run> dead_end();

  /// The checker for the whole model, with its reachable states known.
  symbolic::Checker& explored();
  /// Likewise, with its states listed. Throws InputError unless runs may end.
  enumerated::Checker& listed();
  /// Lists the states as far as the atoms depend on them; with no list of atoms, whole.
  Survey survey(const std::optional<std::vector<Expr>>& atoms, const enumerated::Scope& scope);
  /// Whether diagrams soon show that such a survey has at most this many states. A graph always passes.
  bool is_small(const std::optional<std::vector<Expr>>& atoms, StateId most);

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
  Group group_around(const std::optional<std::vector<Expr>>& atoms);
  Answer check_graph(const Property& property, bool wants_witness);
  Answer check_by_diagrams(const Property& property, bool wants_witness);
  void improve_modal_argument(const Formula& modal, Answer& answer, bool wants_witness);
  symbolic::Checker& checker_for(const Group& group);
  symbolic::Checker& any_checker(bool with_justice);

  System& system_;
  Budget& budget_;
  std::optional<Encoding> encoding_;
  std::optional<Stepper> stepper_;
  std::optional<Cones> cones_;
  std::size_t small_model_;
  std::vector<Group> groups_;
  HashMap<const Property*, std::size_t> group_of_;
  Group current_;
  std::unique_ptr<symbolic::Checker> checker_;
  std::unique_ptr<enumerated::Checker> listed_;
  std::optional<bool> has_initial_state_;
  std::unique_ptr<portfolio::Portfolio> portfolio_;
};

}  // namespace quia
