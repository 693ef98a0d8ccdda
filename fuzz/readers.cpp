/// A libFuzzer target for the reader that the extension in QUIA_FUZZ_FORMAT names. Refusing an input is no fault.

#include <cstdlib>
#include <sstream>

#include "base/given_files.hpp"
#include "read/requirements.hpp"

namespace quia {
namespace {

void read_all_of(const std::string& format, const std::string& text) {
  constexpr const char* rules = "v:\n a+: a\n {0..3}[2] n = 0: n\nrules:\n [go] a+ >> a-, n[0]++\n";
  constexpr const char* smv = "MODULE main VAR a : boolean; n : array 0..1 of 0..3; w : word[4];";
  constexpr const char* graph = "des (0, 2, 2)\n(0, a, 1)\n(1, \"b(1)\", 0)\n";
  constexpr const char* timed =
      "typedef int[1, 2] name_t; const int N = 2; process P(const name_t i) { clock x; state Writing, Waiting, Inside;"
      " init Writing; } system P;";
  // Requirements are read against a model, and each kind of file against one in another language.
  static const std::map<std::string, std::pair<std::string, std::string>> hosts{
      {"txt", {"smv", smv}}, {"csv", {"mrr", rules}}, {"mcf", {"aut", graph}}, {"q", {"xta", timed}}};
  const auto host = hosts.find(format);
  const auto [language, model] = host == hosts.end() ? std::pair(format, text) : host->second;

  // An input must not be able to name a file of this machine.
  const GivenFiles::Texts files{{"part.smv", "#define N 2\n"}, {"part.aut", graph}};
  const GivenFiles only(files);
  Sources sources;
  Budget budget(2);
  std::istringstream input(model);
  try {
    const auto reading = read_model(language, "m." + language, input, sources, {}, budget);
    if (host != hosts.end()) read_requirements(*reading, sources, sources.add("r." + format, text));
  } catch (const InputError& error) {
    const Span span = error.remark().span;
    const bool lies_in_its_text = sources.text(span).size() == span.end - span.begin;
    if (!lies_in_its_text) std::abort();
  } catch (const LimitReached&) {
    return;
  }
}

}  // namespace
}  // namespace quia

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const char* format = std::getenv("QUIA_FUZZ_FORMAT");
  quia::read_all_of(format != nullptr ? format : "smv", {data, data + size});
  return 0;
}
