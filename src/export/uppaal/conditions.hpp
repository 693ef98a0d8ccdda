#pragma once

#include <map>

#include "logic/patterns/catalogue.hpp"
#include "model/timed/network.hpp"

namespace quia::uppaal {

/// Writes terms in UPPAAL's language. Only a query can look into a process, so elsewhere a global variable mirrors
/// what is read there.
class Conditions {
 public:
  struct Mirror {
    std::uint32_t process;
    std::string name;
    /// The variable as its template calls it; empty for the process's location.
    std::string local;
  };

  Conditions(const timed::Network& network, std::string prefix) : network_(network), prefix_(std::move(prefix)) {}

  /// Throws InputError, at `place`, if the term cannot be written.
  std::string text(timed::TermId term, bool is_global, Span place);

  std::map<timed::Address, Mirror> mirrors;

 private:
  std::string written(timed::TermId id);
  std::string loaded(timed::TermId address, std::int32_t offset);
  std::string named(timed::Address address);
  [[nodiscard]] InputError refusal() const;

  const timed::Network& network_;
  std::string prefix_;
  bool is_global_ = false;
  Span place_;
};

/// Something that can be an operand.
std::string operand(const std::string& text);
/// `slots` are operands.
std::string all_of(const patterns::Literals& literals, const std::vector<std::string>& slots);

}  // namespace quia::uppaal
