#include "read/reader.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "read/graphs/graph_reading.hpp"
#include "read/rules/rules.hpp"
#include "read/smv/smv.hpp"
#include "read/timed/timed.hpp"

namespace quia {
namespace {

std::unique_ptr<Reading> read_as(const std::string& format, const std::string& name, std::istream& input,
                                 Sources& sources, const ReadOptions& options, Budget& budget) {
  if (options.synchronous && format != "bnet")
    throw InputError({}, "only a Boolean network can be updated synchronously");
  const auto file = [&] { return sources.add(name, read_all(input, name, budget)); };
  if (format == "rr" || format == "mrr") return rules::read_rules(sources, file(), options, budget);
  if (format == "bnet") return rules::read_network(sources, file(), options, budget);
  if (!options.switched_off.empty()) throw InputError({}, "this kind of model has no rules to switch off");
  if (format == "smv" || format == "nusmv") return smv::read(sources, file(), options.definitions, budget);
  if (format == "xml") return timed::read_xml(sources, file(), options.definitions, budget);
  if (format == "xta" || format == "ta") return timed::read_xta(sources, file(), options.definitions, budget);
  if (format == "tck" && !options.definitions.empty())
    throw InputError({}, "a .tck file has no constant for -D to set");
  if (format == "tck") return timed::read_tck(sources, file(), budget);
  if (format == "aut") return graphs::reading_of(graphs::parse_aut(input, name, sources, budget), sources, budget);
  if (format == "dot" || format == "gv")
    return graphs::reading_of(graphs::parse_dot(sources, file(), budget), sources, budget);
  if (format == "ccs") return graphs::read_ccs(sources, file(), budget);
  if (format == "caal") return graphs::read_caal(sources, file(), budget);
  throw InputError(
      {}, fmt::format("cannot tell the language of {}", name),
      "name it .smv, .rr, .mrr, .bnet, .xml, .xta, .ta, .tck, .aut, .dot, .ccs or .caal, or give --format");
}

}  // namespace

std::unique_ptr<Reading> read_model(const std::string& format, const std::string& name, std::istream& input,
                                    Sources& sources, const ReadOptions& options, Budget& budget) {
  // No UTF-8 text starts as either of the byte-order marks of UTF-16 does.
  if (input.peek() >= 0xFE) throw InputError(sources.add(name, ""), "this is UTF-16", "save the file as UTF-8");
  std::unique_ptr<Reading> reading = read_as(format, name, input, sources, options, budget);
  reading->payer = &budget;
  return reading;
}

}  // namespace quia
