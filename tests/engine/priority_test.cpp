#include "engine/symbolic/priority.hpp"

#include <sstream>

#include "read/reader.hpp"
#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

TEST(Priority, IsSeenWhereConstraintsOutnumberRules) {
  std::istringstream text(R"(
location cell[6]:
    variables:
        {0..3} level = 0: how full it is
    constraints:
        level == 2 >> level = 3
        level == 3 >> level = 0
    rules:
        level < 2 >> level++
)");
  Sources sources;
  Budget budget;
  const auto reading = read_model("mrr", "m.mrr", text, sources, {}, budget);
  const Encoding encoding(reading->system, budget);
  HashSet<std::uint32_t> read;
  for (const Lit condition : symbolic::common_conditions(encoding, encoding.machine())) {
    for (const std::uint32_t label : encoding.circuit().support(condition))
      read.insert(encoding.bits()[bit_of(label)].variable);
  }
  EXPECT_EQ(read.size(), 6);
}

}  // namespace THIS_FILE
}  // namespace quia::test
