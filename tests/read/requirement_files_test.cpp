#include "read/requirement_files.hpp"

#include <fmt/core.h>

#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

/// "line name=text|" for each requirement, or "line: message".
std::string split(const std::string& file, const std::string& text) {
  Sources sources;
  std::string found;
  try {
    for (const auto& [name, span] : split_requirement_file(sources, sources.add(file, text)))
      found += fmt::format("{} {}={}|", sources.position(span).line, name, sources.text(span));
  } catch (const InputError& error) {
    return fmt::format("{}: {}", sources.position(error.remark().span).line, error.what());
  }
  return found;
}

TEST(RequirementFiles, NamesMayHaveSpacesHyphensAndDots) {
  EXPECT_EQ(split("r.txt", "REQ-1.2: AG p\r\n\n# no\ndoor stays shut : {p} can occur // why\nbest:\xC2\xA0sup: x"),
            "1 REQ-1.2=AG p|4 door stays shut={p} can occur|5 best=sup: x|");
}

TEST(RequirementFiles, ColonsAndCommentMarksInPropertiesStay) {
  for (const std::string line :
       {"sup: x", "inf{p}: x", "bounds : x", "AG case p : q; TRUE : r; esac", "AG p ? q : r", "A[] forall (i : id_t) p",
        "AG a::b = c", "LTLSPEC NAME n := G p", "{a // b} can occur", "{a #b} can occur"})
    EXPECT_EQ(split("r.txt", line + " # comment"), "1 =" + line + "|");
}

TEST(RequirementFiles, SheetsHaveAnySeparatorAndOrderOfColumns) {
  for (const char separator : {',', ';', '\t'}) {
    const std::string sheet = fmt::format(
        "\xEF\xBB\xBFRequirements{0}{0}\r\n{0}{0}\r\nOwner{0}Sentence{0}Req. ID\r\n"
        "\"Ann{0}\nBo\"{0}\"After {{q}}, {{p}} eventually\"{0}R 1\r\n\r\nCy{0}\"AG \"\"p\"\"\"{0}\"the \"\"2\"\"\"\r\n",
        separator);
    EXPECT_EQ(split("r.CSV", sheet), "5 R 1=After {q}, {p} eventually|7 the \"2\"=AG \"p\"|");
  }
  EXPECT_EQ(split("r.csv", "sep=|\nid|formula\na|AG p\n"), "3 a=AG p|");
}

TEST(RequirementFiles, SheetsNeedNoHeader) {
  EXPECT_EQ(split("r.csv", "a,AG p\nb,\"Globally, p eventually\"\n"), "1 a=AG p|2 b=Globally, p eventually|");
  EXPECT_EQ(split("r.csv", "a;Globally, p eventually\n"), "1 a=Globally, p eventually|");
  EXPECT_EQ(split("r.csv", "After q, p eventually\nAG p\n"), "1 =After q, p eventually|2 =AG p|");
  EXPECT_EQ(split("r.csv", "Requirement\nGlobally, it is nevr\n"), "2 =Globally, it is nevr|");
  EXPECT_EQ(split("r.csv", "Requirement;;\nAG p;;\n"), "2 =AG p|");
  EXPECT_EQ(split("r.csv", ",,\n"), "");
}

TEST(RequirementFiles, DoubtfulSheetsAreRefused) {
  EXPECT_THAT(split("r.csv", "a,AG p,high\n"), HasSubstr("1: there is no header"));
  EXPECT_THAT(split("r.csv", "a,AG p\nAG q\n"), HasSubstr("2: other rows have a name"));
  EXPECT_THAT(split("r.csv", "id,requirement,formula\n"), HasSubstr("1: both `requirement` and `formula`"));
  EXPECT_THAT(split("r.csv", "id,sentence\na,After q, p eventually\n"), HasSubstr("2: this row has more cells"));
  EXPECT_THAT(split("r.csv", "id,sentence\na,\n"), HasSubstr("2: this row has nothing under `sentence`"));
  EXPECT_THAT(split("r.csv", "id,sentence\na,\"AG p\n"), HasSubstr("2: this quote is never closed"));
  EXPECT_THAT(split("r.csv", std::string("\xFF\xFEi\0d\0", 6)), HasSubstr("not UTF-8"));
}

TEST(RequirementFiles, OneWithNoRequirementIsRefused) {
  const Scratch folder;
  Model model = Model::from_text("m.xta", "process P() { state a; init a; } system P;");
  for (const auto& [name, text] : {std::pair("r.txt", ""), {"r.csv", "id,sentence\n"}, {"r.q", "// E<> P.a\n"}}) {
    const std::string path = folder.write(name, text);
    EXPECT_THAT(first_error([&] { return model.check({.files = {path}}); }), HasSubstr(path + " holds no requirement"));
  }
}

TEST(RequirementFiles, ErrorsPointIntoTheSheet) {
  const Scratch folder;
  const std::string path = folder.write("r.csv", "name,property\n\"two\nlines\",AG p\nb,\"AG \"\"p\"\" &\n lost\"\n");
  const CheckReport report = smv("VAR p : boolean;").check({.files = {path}});
  EXPECT_EQ(letters(report), "FE");
  ASSERT_EQ(report.errors.size(), 1U);
  EXPECT_EQ(std::tuple(report.errors[0].file, report.errors[0].line, report.errors[0].column), std::tuple(path, 5, 2));
}

}  // namespace THIS_FILE
}  // namespace quia::test
