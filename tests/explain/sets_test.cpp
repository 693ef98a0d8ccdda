/// What only a C++ caller can do with sets. python/tests compares their operations with a listed graph.

#include "quia/sets.hpp"

#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

TEST(StateSets, OutliveTheirModel) {
  std::optional<Model> model = Model::load(example("lake.rr"));
  const States safe = States::where(*model, "AG Veg+");
  const Components whole = Components::whole(*model);
  model.reset();
  EXPECT_EQ((~safe).count(), "19");
  const Components parts = whole.split("safe", safe).after({"AG Veg-"});
  EXPECT_EQ(parts.parts.at(2), safe);
  EXPECT_EQ(parts.graph().edges.at(0).events.at(0).rule, "C1");
}

TEST(StateSets, OfDifferentModelsDoNotMix) {
  Model lake = Model::load(example("lake.rr"));
  Model again = Model::load(example("lake.rr"));
  Model graph = Model::load(example("causes/small.aut"));
  EXPECT_THROW(States::reachable(lake) & States::reachable(again), Error);
  EXPECT_THROW(States::reachable(graph) - States::reachable(lake), Error);
  EXPECT_THROW(static_cast<void>(Components::whole(lake).split("all", States::reachable(graph))), Error);
}

TEST(StateSets, AreListedInPagesAndPacked) {
  for (const char* name : {"lake.rr", "locks.smv", "causes/small.aut"}) {
    Model model = Model::load(example(name));
    const States states = ~States::initial(model);
    std::vector<std::vector<Value>> rows;
    States::Bookmark bookmark;
    for (bool complete = false; !complete;) {
      const StateTable page = states.table(2, {}, &bookmark);
      rows.insert(rows.end(), page.rows.begin(), page.rows.end());
      complete = page.complete;
    }
    EXPECT_EQ(rows, states.table(100).rows) << name;
    EXPECT_EQ(std::to_string(rows.size()), states.count()) << name;

    EXPECT_EQ(States::unpack(model, states.pack()), states) << name;
    for (const std::vector<std::uint32_t>& wrong : {std::vector<std::uint32_t>{}, {999}, {999, 0, 1, 2}, {0, 5, 1, 2}})
      EXPECT_THROW(States::unpack(model, wrong), Error) << name;
  }
}

TEST(StateSets, SurviveALimit) {
  Model model = Model::load(example("lake.rr"));
  const States lost = States::where(model, "Veg-");
  const std::atomic<bool> cancelled = true;
  model.set_limits({.cancel = &cancelled});
  EXPECT_THROW(static_cast<void>(lost.past()), Stopped);
  model.set_limits({});
  EXPECT_EQ(lost.past(), States::where(model, "EF Veg-"));
}

}  // namespace THIS_FILE
}  // namespace quia::test
