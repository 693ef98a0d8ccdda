#pragma once

#include <istream>
#include <memory>

#include "model/property.hpp"
#include "model/system.hpp"
#include "model/timed/blueprint.hpp"
#include "model/timed/network.hpp"
#include "quia/automata.hpp"
#include "read/preprocessor.hpp"

namespace quia {

/// A model that has been read, with what is needed to read further properties in its language.
class Reading {
 public:
  virtual ~Reading() = default;

  /// A property given outside the model, in any usual spelling. If it cannot be read, it holds the error.
  virtual Property read_property(Span text) = 0;

  /// The properties in a file, if that is in a format of the language's own.
  virtual std::optional<std::vector<Property>> read_own_file(Span /*file*/) { return std::nullopt; }
  /// The least and the greatest value of a type.
  virtual std::pair<std::int64_t, std::int64_t> range_named(Span name) {
    throw InputError(name, "expected a range, such as 0..3");
  }

  /// A condition in the strict spelling of the model's language, if little need change for that. In a timed model,
  /// one that `is_global` cannot look into a process.
  virtual std::optional<std::string> strictly_spelt(std::string_view /*text*/, bool /*is_global*/) {
    return std::nullopt;
  }
  /// The text of an SMV model, with only those stored properties that are `kept`, and more text in its main module.
  virtual std::string with_properties(const std::vector<Property>& /*kept*/, const std::string& /*added*/) {
    throw InputError({}, "only rules, networks and SMV models can be written as SMV");
  }
  /// If it `gets_monitors`, all that is global is declared before the templates.
  virtual timed::Blueprint blueprint(bool /*gets_monitors*/, const std::vector<std::uint32_t>& /*watched*/) {
    throw InputError({}, "only a timed model can be written for UPPAAL");
  }

  /// That of the model, which also pays for reading its requirements.
  Budget* payer = nullptr;
  System system;
  /// Set for a timed model. The system then holds only the formulas, with a variable for each of their atoms.
  std::unique_ptr<timed::Network> network;
  std::vector<TimedAutomaton> automata;
  std::vector<Property> properties;
  std::vector<Remark> warnings;
};

struct ReadOptions {
  Definitions definitions;
  /// The names or tags of rules to leave out.
  std::vector<std::string> switched_off;
  /// Whether a Boolean network updates all its variables at once.
  bool synchronous = false;
};

/// Reads a model in the language that an extension names. Throws InputError.
std::unique_ptr<Reading> read_model(const std::string& format, const std::string& name, std::istream& input,
                                    Sources& sources, const ReadOptions& options, Budget& budget);

}  // namespace quia
