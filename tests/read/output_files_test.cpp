#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

namespace fs = std::filesystem;

TEST(OutputFiles, StayWholeWhenAWriteFails) {
  const Scratch folder;
  fs::create_directory(folder.path("out"));
  folder.write("m.smv", "MODULE main VAR x : 0..9999;");
  folder.write("out/s.csv", "old");
  const Finished finished = shell("trap '' XFSZ; ulimit -f 8; quia states m.smv --csv out/s.csv", folder);
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.err, HasSubstr("cannot write out/s.csv: File too large"));
  EXPECT_EQ(folder.read("out/s.csv"), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path("out")), {}), 1);
}

TEST(OutputFiles, KeepTheirLinksAndPermissions) {
  const Scratch folder;
  const std::string longest(255, 'n');
  fs::permissions(folder.write(longest, "old"), fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(longest, folder.path("link"));
  save_text("new", folder.path("link"));
  EXPECT_TRUE(fs::is_symlink(folder.path("link")));
  EXPECT_EQ(folder.read(longest), "new");
  EXPECT_EQ(fs::status(folder.path(longest)).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_THROW(save_text("", folder.path(longest + "n")), Error);
}

}  // namespace THIS_FILE
}  // namespace quia::test
