// Tests the text formats of `import`. tests/cli/test_import.py covers zips and the imported
// physics.
#include "io/import/import.hpp"

#include <fmt/core.h>

#include "core/model/compile/compile.hpp"
#include "io/import/matrix_table.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

using ::testing::IsEmpty;
using ::testing::Not;

io::MatrixTable table_of(const std::string& text) {
  return io::read_matrix_table(io::read_sheet(text, "m"));
}

std::string imported(const std::string& bytes) {
  const ScratchDir folder;
  return io::import_scene(folder.write("f", bytes));
}

std::string refusal_of(const std::string& bytes) {
  return refusal([&] { imported(bytes); });
}

TEST(MatrixTable, ReadsEachWayOfWritingNumbers) {
  for (const std::string text : {
           "0.5\t-1\n0.25\t0\n",
           "0.5,-1\n0.25,0",
           "0.5, -1\n0.25, 0\n",
           "0,5;-1\n0,25;0\n",
           "0,5\t-1\n0,25\t0\n",
           " 0,5  -1\n0,25   0 \n",
           "+.5 | \u22121\n2.5E-1 | 0\n",
           "\"0.5\",\"-1\"\n\n,,\n\"0.25\",\"0\"\n",
           "Rules of 12 May, take 2, kept\n\n,0.5,,-1,,\n,0.25,,0,,\nseed,7\n",
           "0,1\n0.5,-1\n0.25,0\n",
           "1,0.5,-1\n2,0.25,0\n",
           ",0,1\n0,0.5,-1\n1,0.25,0\n",
           "kind;1;2\n1;0,5;-1\n2;0,25;0\n",
       }) {
    const io::MatrixTable table = table_of(text);
    EXPECT_THAT(table.matrix.cells(), ElementsAre(0.5, -1, 0.25, 0)) << text;
    EXPECT_THAT(table.names, IsEmpty()) << text;
  }
}

TEST(MatrixTable, ReadsRowsInBrackets) {
  for (
      const std::string text : {
          "[[0.5, -1], [0.25, 0]]",
          "[[ 0.5  -1.  ]\n [ 0.25  0.  ]]\n",
          "array([[ 0.5 ,\n        -1.  ],\n       [ 0.25,  0.  ]], dtype=float32)\n",
          "matrix = [\n  [0.5, -1],  # cod\n  [0.25, 0],\n]\n",
          "[0.5, -1]\n[0.25, 0]\n",
          "A = [0.5 -1; 0.25 0];\n",
          "{{0.5, -1}, {0.25, 0}}",
          R"({"v": 1, "matrices": {"minRadius": [[9, 9], [9, 9]], "forces": [[0.5, -1], [0.25, 0]]}})",
          "From [-1, 1] [0, 1]\n0.5,-1\n0.25,0\n",
      }) {
    const io::MatrixTable table = table_of(text);
    EXPECT_THAT(table.matrix.cells(), ElementsAre(0.5, -1, 0.25, 0)) << text;
    EXPECT_THAT(table.names, IsEmpty()) << text;
  }
  EXPECT_THAT(table_of("[[ 0.1  -0.94  0.51]\n [ 0.08 -0.34  0.58]\n [-0.39 -0.09 -0.73]]\n")
                  .matrix.cells(),
              ElementsAre(0.1, -0.94, 0.51, 0.08, -0.34, 0.58, -0.39, -0.09, -0.73));
}

TEST(MatrixTable, NamesSpeciesByItsLabelsAndPutsColumnsInTheOrderOfTheRows) {
  for (const std::string text : {
           "cod,eel\n0,1\n3,4\n",
           "cod,0,1\neel,3,4\n",
           "cod eel\ncod 0 1\neel 3 4\n",
           "A title\n\tcod\teel\ncod\t0\t1\neel\t3\t4\n",
           "reacts to;EEL;Cod\ncod;1;0\neel;4;3\n",
           "eel,who,cod\n1,cod,0\n4,eel,3\n",
           "who,eel,cod,Remarks\ncod,1,0,fast\neel,4,3\n",
           ",eel,cod\ncod,1,0\neel,4,3,slow\n",
           ",C,E\ncod,0,1\neel,3,4\n",
       }) {
    const io::MatrixTable table = table_of(text);
    EXPECT_THAT(table.matrix.cells(), ElementsAre(0, 1, 3, 4)) << text;
    EXPECT_THAT(table.names, ElementsAre("cod", "eel")) << text;
  }
}

TEST(MatrixTable, SaysWhatItAssumedOrLeftOut) {
  EXPECT_THAT(table_of(",a,b\na,1,2\nb,3,4\n").notes, IsEmpty());
  EXPECT_THAT(table_of(",A1,B1\na,1,2\nb,3,4\n").notes, ElementsAre(HasSubstr("same order")));
  EXPECT_THAT(table_of("1,5,6\n2,7,8\n").notes, ElementsAre(HasSubstr("number the rows")));
  EXPECT_THAT(table_of("0,1\n5,6\n7,8\n").notes, ElementsAre(HasSubstr("number the columns")));
  EXPECT_THAT(table_of("a,1,2\nb,3,4,slow\n").notes, ElementsAre(HasSubstr("to the right")));
  EXPECT_THAT(table_of("Title\n1,2\n3,4\n\n5\n").notes, ElementsAre(HasSubstr("lines 1, 5")));
}

TEST(Import, RefusesAMatrixThatItCouldOnlyGuessAt) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "f: this is empty"},
      {"version = 1\nIt dates from 2022 or so\n", "f: this has no rows of numbers"},
      {std::string("\x89PNG\r\n\x1a\n\0\0", 10), "f: is neither a zip nor UTF-8 text"},
      {"1,2,3\n4,5,6\n", "f:2: the numbers end after 2 rows of 3"},
      {"1,2,3\n4,5\n7,8,9\n", "f:2: this row has 2 cells and line 1 has 3"},
      {"1,2,3\n4,,6\n7,8,9\n", "f:2: number 2 of this row cannot be \"\"; write 0"},
      {"1,2,3\n4,5,6\n7,8,nan\n", "f:3: number 3 of this row cannot be \"nan\""},
      {"a,1,(2),3\nb,4,5,(6)\nc,(7),8,9\n", "f:1: number 2 of this row cannot be \"(2)\""},
      {"a,1,2,3\nb,4,5,9\n", "f:2: the numbers end after 2 rows of 3"},
      {"1,2\n3,1e30\n", "scale the matrix down"},
      {"0,5;1\n0.5;1\n", "f:2: number 1 of this row cannot be \"0.5\"; write all numbers"},
      {"a,1,2\na,3,4\n", "f:2: the label \"a\" is used twice"},
      {"=a,1,2\nb,3,4\n", "f:1: a label cannot be \"=a\""},
      {",cod,eal\ncod,1,2\neel,3,4\n", "f:3: the row \"eel\" has no column of its own; did you"},
      {"[[1, 2],\n [3, 4],\n [5", "f:2: the row after this one is cut short"},
      {"[[1, 2, 3],\n [4, 5, 6]]", "f:2: the numbers end after 2 rows of 3"},
      {"[[1 ... 3]\n [4 ... 6]\n [7 ... 9]]", "f:1: number 2 of this row cannot be \"...\""},
      {"a = [[1, 2], [3, 4]]\nb = [[5, 6], [7, 8]]", "f:2: this is a second matrix"},
      {"a,1,2,3%\nb,4,5,6%\n", "f:2: the numbers end after 2 rows of 3"},
      {"Skr\xE5,1,2\ncod,3,4\n", "f:1: this is not UTF-8 text; save the file as UTF-8"},
      {"1,2\n3,4\n\"5", "f:3: a quote is never closed"}};
  for (const auto& [text, message] : cases) EXPECT_THAT(refusal_of(text), HasSubstr(message));
}

TEST(Import, RefusesATableBeyondTheSpeciesLimit) {
  std::string tall;
  for (int row = 0; row < 2000; ++row) tall += "1,2\n";
  EXPECT_THAT(refusal_of(tall), HasSubstr("at most 1,024 rows"));
  EXPECT_THAT(refusal_of(std::string(200'000, ',')), HasSubstr("more than 100,000 cells"));
}

TEST(Import, GivesLabeledSpeciesTheirNamesAndColors) {
  const Model model = compile(scene_of(imported("Blue;1;2\n\"a \"\"b\"\" #\\\";3;4\n")));
  EXPECT_THAT(model.species_names(), ElementsAre("Blue", "a \"b\" #\\"));
  EXPECT_GT(model.species[0].color[2], 2 * model.species[0].color[0]);
  const Model red = compile(scene_of(imported("red;1;2\nblue;3;4\n")));
  EXPECT_GT(red.species[0].color[0], 2 * red.species[0].color[2]);
}

TEST(Import, WarnsOfAMatrixOnAnotherScale) {
  EXPECT_THAT(imported("1 -80\n3 0\n"), HasSubstr("scale the matrix down"));
  EXPECT_THAT(imported("1 -0.8\n0.3 0\n"), Not(HasSubstr("scale the matrix down")));
}

/// In the layout of Hunar Ahmad's program.
std::string preset(std::string_view radius = "80", std::string_view ending = "5 6 7 0 0.55 ") {
  return fmt::format(
      "10 -20 30 -40 50 60 70 {} 1 2 3 4 15 25 35 45 -1 -2 -3 -4 11 21 31 41 9 8 7 6 12 22 32 42 "
      "{}",
      radius, ending);
}

TEST(Import, ReadsTheCountsOfAPreset) {
  const Model model = compile(scene_of(imported(preset())));
  EXPECT_THAT(model.species_names(), ElementsAre("green", "red", "white", "blue"));
  std::vector<std::int64_t> counts;
  for (const Species& species : model.species) counts.push_back(species.count);
  EXPECT_THAT(counts, ElementsAre(5, 6, 7, 0));
}

TEST(Import, RefusesEveryTruncationOfAPreset) {
  const std::string whole = preset();
  for (std::size_t size = 1; size < whole.size(); ++size) {
    EXPECT_THAT(refusal_of(whole.substr(0, size)), HasSubstr("cut short")) << size;
  }
}

TEST(Import, RefusesAPresetOfAnotherLayout) {
  EXPECT_THAT(refusal_of(preset() + "1 2 "), HasSubstr("has 37, so it is of another layout"));
  EXPECT_THAT(refusal_of(preset() + "\n1 2\n"), HasSubstr("f:2: a preset"));
  EXPECT_THAT(refusal_of(preset("-80")), HasSubstr("the radius of green towards blue"));
  EXPECT_THAT(refusal_of(preset("x")), HasSubstr("number 8"));
  EXPECT_THAT(refusal_of(preset("80", "0.5 6 7 8 1 ")), HasSubstr("the count of green"));
  EXPECT_THAT(refusal_of(preset("80", "5 6 7 8 9 ")), HasSubstr("the viscosity"));
}

TEST(Import, AcceptsViscositiesOfZeroAndOne) {
  const auto speed = [](std::string_view ending) {
    const Frame frame = after_steps(*spawned(scene_of(imported(preset("900", ending)))), 4);
    return length(to_vec3d(frame.velocity[0]));
  };
  EXPECT_GT(speed("9 9 9 9 0 "), 1);
  EXPECT_EQ(speed("9 9 9 9 1 "), 0);
}

TEST(Import, RunsAllOfHunarAhmadsOwnPresets) {
  if (test_data("hunar-particle-life").empty()) GTEST_SKIP() << kNoTestData;
  for (const std::string name : {"coupling", "dna", "flower_cell", "interesting_cells", "ladybug",
                                 "mosquito", "pretty", "soap", "something", "worm"}) {
    const auto simulation =
        spawned(scene_of(io::import_scene(test_data("hunar-particle-life") / name)));
    const Frame before = after_steps(*simulation, 0);
    const Frame after = after_steps(*simulation, test_size(8, 240));
    EXPECT_EQ(after.size(), 4000) << name;
    EXPECT_NE(after.position, before.position) << name;
    EXPECT_THAT(simulation->warnings(), IsEmpty()) << name;
  }
}

}  // namespace
}  // namespace shoal::core::test
