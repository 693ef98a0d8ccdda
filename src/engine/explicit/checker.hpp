#pragma once

#include "engine/explicit/space.hpp"
#include "engine/fixpoint/arguing.hpp"
#include "model/property.hpp"

namespace quia::enumerated {

/// Answers properties on a whole listing whose runs may end.
class Checker {
 public:
  explicit Checker(std::unique_ptr<Listing> listing) : listing_(std::move(listing)), space_(*listing_), ctl_(space_) {}

  Answer check(const Property& property, bool wants_witness);
  [[nodiscard]] const Listing& listing() const { return *listing_; }
  fixpoint::Ctl<Space>& ctl() { return ctl_; }

 private:
  using Reasons = fixpoint::Arguing<Space>::Argument;

  Argument realized(const Reasons& reasons, const Moment* first, Commentary* commentary);

  std::unique_ptr<Listing> listing_;
  Space space_;
  fixpoint::Ctl<Space> ctl_;
};

/// Decides a formula of the mu-calculus, with the winner's play as its argument. On a listing with open states, it
/// gives nothing if they matter.
std::optional<Answer> check_modal(const Listing& listing, const Formula& modal, const fixpoint::Where<BitSet>& where,
                                  bool wants_witness);

}  // namespace quia::enumerated
