#pragma once

#include "engine/portfolio/race.hpp"
#include "engine/sat/completion.hpp"
#include "model/answer.hpp"
#include "monitor/product.hpp"

namespace quia::portfolio {

/// Races the other engines against the diagrams, which run in the caller's thread. The diagrams have a head start, so
/// that a small model needs no thread.
class Portfolio {
 public:
  /// `free_diagrams` is called if they run out of memory while others are still at work.
  Portfolio(Encoding& encoding, Stepper& stepper, const Cones& cones, Method method,
            std::vector<const Property*> planned, std::function<void()> free_diagrams);
  Portfolio(const Portfolio&) = delete;
  Portfolio& operator=(const Portfolio&) = delete;
  ~Portfolio();

  /// The job answers by diagrams. It may be abandoned and called again. Nothing is returned if it finished.
  std::optional<Answer> check(const Property& property, const std::function<void()>& by_diagrams);
  std::optional<bool> has_fair_run(bool compassion, const std::function<void()>& by_diagrams);
  [[nodiscard]] bool is_ready(const Property& property) const;

 private:
  /// A product, with the engines at work on it.
  struct Heat {
    Heat(Product made, Method method, Relay& relay, const Budget& budget)
        : product(std::move(made)), race(trimmed(product.netlist), method, relay, budget) {}

    Product product;
    Race race;
  };
  using Job = std::function<void()>;

  bool wins_alone(const Job& by_diagrams);
  std::unique_ptr<Heat> start(Product product, bool asked = true);
  void start_conditions();
  std::optional<Board::Finding> await(Heat& heat, std::size_t goal, const Job& by_diagrams);
  bool diagrams_finish(const Board& board, std::size_t goal, const Job& by_diagrams);
  std::optional<Answer> decide(const Property& property, const Violation& violation, const Job& by_diagrams);
  std::optional<Answer> by_lasso(const Violation& violation, const Job& by_diagrams);
  Completion replayed(const Product& product, std::size_t goal, const Witness& witness, bool with_last_step,
                      const Frame* first = nullptr);

  Encoding& encoding_;
  Stepper& stepper_;
  const Cones& cones_;
  Budget& budget_;
  Method method_;
  std::vector<const Property*> planned_;
  std::vector<const Property*>::iterator next_ = planned_.begin();
  Job free_diagrams_;
  /// Called at each pause of the diagrams.
  Job referee_;
  Budget::Work lost_work_ = 0;
  Budget::Work longest_overtime_ = 0;
  /// Why the diagrams gave up on the present question.
  std::exception_ptr diagrams_failure_;
  Budget::Work paid_work_ = 0;

  Relay relay_;
  std::optional<Relay::Seat> seat_;
  /// One race serves all the properties that only ask for a condition to be kept.
  std::unique_ptr<Heat> conditions_;
  std::optional<HashMap<const Property*, std::size_t>> goals_;
};

}  // namespace quia::portfolio
