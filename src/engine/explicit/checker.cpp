#include "engine/explicit/checker.hpp"

#include "engine/explicit/game.hpp"
#include "engine/explicit/product.hpp"
#include "logic/fragments.hpp"
#include "model/run_truth.hpp"

namespace quia::enumerated {

std::optional<Answer> check_modal(const Listing& listing, const Formula& modal, const fixpoint::Where<BitSet>& where,
                                  bool wants_witness) {
  for (const bool assumed : {true, false}) {
    const Game game(listing, *modal.modal, modal.node, where, assumed);
    const auto failing =
        std::ranges::find_if(listing.initial, [&](StateId state) { return !game.holds(modal.node, state); });
    Answer answer{.holds = failing == listing.initial.end()};
    if (listing.first_open != no_state && answer.holds == assumed) continue;
    if (answer.holds && !wants_witness) return answer;
    Route route{answer.holds ? listing.initial.front() : *failing};
    answer.commentary = game.play(modal.node, route);
    answer.argument = {listing.run_along(route, nullptr)};
    answer.argument->run.shorten_stem();
    return answer;
  }
  return std::nullopt;
}

Answer Checker::check(const Property& property, bool wants_witness) {
  const Formula& formula = *property.formula;
  ctl_.forget_heavy_sets();
  if (formula.modal != nullptr)
    return check_modal(
               *listing_, formula, [&](const Formula& leaf) { return ctl_.where(leaf); }, wants_witness)
        .value();
  if (property.question == Property::Question::Linear) {
    const bool finite = is_safety(formula);
    const std::optional<Route> route = Product(*listing_, formula).violation(finite);
    if (!route) return {};
    Argument argument{.run = listing_->run_along(*route, nullptr), .shortest = finite};
    shorten_violation(listing_->system, argument.run, formula);
    return {.holds = false, .argument = std::move(argument)};
  }
  fixpoint::Wave<Space> wave(space_, fixpoint::Direction::Forward, space_.initial(), space_.universe());
  std::optional<Reasons> reasons = fixpoint::Arguing(ctl_, wave).argue(space_.initial(), formula, false);
  Answer answer{.holds = !reasons};
  if (answer.holds && wants_witness) reasons = fixpoint::Arguing(ctl_, wave).argue(space_.initial(), formula, true);
  if (reasons) answer.argument = realized(*reasons, nullptr, &answer.commentary);
  return answer;
}

Argument Checker::realized(const Reasons& reasons, const Moment* first, Commentary* commentary) {
  Route route = ctl_.under(reasons.mode).space().route_of(reasons.run);
  const std::size_t length = route.arcs.size();
  // A run that ends where a modal formula takes over goes on with that formula's play.
  const auto last = std::ranges::find_if(
      reasons.claims, [&](const Claim& each) { return each.formula->modal != nullptr && each.first == length; });
  if (commentary != nullptr && last != reasons.claims.end() && !route.loop && reasons.mode == nullptr) {
    const Formula& modal = *last->formula;
    *commentary = Game(*listing_, *modal.modal, modal.node, [&](const Formula& leaf) {
                    return ctl_.where(leaf);
                  }).play(modal.node, route);
  }
  Argument argument{.run = listing_->run_along(route, first),
                    .claims = reasons.claims,
                    .shortest = reasons.shortest && route.arcs.size() == length,
                    .mode = reasons.mode};
  for (const auto& [claim, branch] : reasons.branches)
    argument.branches.push_back({claim, realized(branch, &argument.run.moments[claim.first], nullptr)});
  for (const auto& [claim, until, states] : reasons.closures)
    argument.closures.push_back(
        {claim, until,
         states ? std::optional(Description{.exact = false, .count = Space::count(*states)}) : std::nullopt});
  return argument;
}

}  // namespace quia::enumerated
