#include <Random123/threefry.h>

#include <cmath>
#include <numbers>

#include "core/base/hash.hpp"
#include "core/base/math/portable_math.hpp"
#include "core/base/text.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

TEST(PortableMath, MatchesTheCLibrary) {
  for (int n = -2000; n <= 2000; ++n) {
    const double x = n * 0.0137;
    EXPECT_NEAR(portable::exp(x) / std::exp(x), 1, 1e-14) << x;
    EXPECT_NEAR(portable::sin_turns(x), std::sin(2 * std::numbers::pi * x), 1e-13) << x;
    EXPECT_NEAR(portable::cos_turns(x), std::cos(2 * std::numbers::pi * x), 1e-13) << x;
    EXPECT_NEAR(portable::root(std::exp(x), 3) / std::exp(x / 3), 1, 1e-14) << x;
  }
  EXPECT_EQ(portable::exp(-1e9), 0);
  EXPECT_EQ(portable::cos_turns(0.25), 0);
}

TEST(Random, MatchesTheReferenceThreefry) {
  for (std::uint32_t n = 0; n < 100; ++n) {
    const threefry2x32_key_t key = {{n * 2654435761U, ~n}};
    const threefry2x32_ctr_t counter = {{n, n * n}};
    const threefry2x32_ctr_t expected = threefry2x32_R(13, counter, key);
    const auto actual = MotionData::Law().random_bits({key.v[0], key.v[1]}, n, n * n);
    EXPECT_EQ(actual.first, expected.v[0]);
    EXPECT_EQ(actual.second, expected.v[1]);
  }
}

TEST(Hasher, GivesThePublishedValueHoweverItIsFed) {
  EXPECT_EQ(Hasher().value(), 0x2d06800538d394c2U);
  Hasher pieces;
  pieces.add("a", 1);
  pieces.add("bc", 2);
  EXPECT_EQ(pieces.value(), 0x78af5f94892f3950U);
}

TEST(Text, SuggestsAFixForATypoOrListsTheChoices) {
  EXPECT_EQ(suggest("Cohesoin", {"radius", "cohesion"}), "did you mean \"cohesion\"?");
  EXPECT_EQ(suggest("zzzzzz", {"a", "b", "c"}), "use \"a\", \"b\" or \"c\"");
}

TEST(Text, FormatsForPeopleAndForFiles) {
  EXPECT_EQ(quote("a\"b\\\n"), R"("a\"b\\\u000a")");
  EXPECT_EQ(format_count(1234567), "1,234,567");
  EXPECT_EQ(format_bytes(1.5e9), "1.5 GB");
}

TEST(Text, ParsesANumberOnlyIfItIsAllTheText) {
  EXPECT_EQ(parse_double("-.5e1"), -5.0);
  EXPECT_EQ(parse_integer("-ff", 16), -255);
  for (const char* bad : {"", "1 ", "1,5", "x", "1e999", "1e-999"})
    EXPECT_FALSE(parse_double(bad)) << bad;
  for (const char* bad : {"", "1.0", "9223372036854775808"})
    EXPECT_FALSE(parse_integer(bad)) << bad;
}

TEST(Text, PercentEncodes) {
  EXPECT_EQ(percent_encode("a é%"), "a%20%C3%A9%25");
  EXPECT_EQ(percent_decode("a%20%c3%A9%2525"), "a é%25");
  EXPECT_EQ(percent_decode("100% %-1 %g0 %2"), "100% %-1 %g0 %2");
}

TEST(Text, KnowsUtf8) {
  EXPECT_TRUE(is_utf8("a é 魚 🐟"));
  for (const char* bad :
       {"\xE9", "\x80", "\xC3!", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80"}) {
    EXPECT_FALSE(is_utf8(bad)) << bad;
  }
}

}  // namespace
}  // namespace shoal::core::test
