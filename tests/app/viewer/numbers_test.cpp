#include <gtest/gtest.h>

#include <cmath>

#include "app/viewer/widgets/text.hpp"

namespace kernelscope::test {
namespace {

std::string in_letters(double value, std::size_t most) {
  return viewer::number_that_fits(value,
                                  [=](std::string_view text) { return text.size() <= most; });
}

TEST(Numbers, LoseDigitsInANarrowColumnButNeverTheirSize) {
  EXPECT_EQ(in_letters(0.98251, 6), "0.9825");
  EXPECT_EQ(in_letters(0.98251, 5), "0.983");
  EXPECT_EQ(in_letters(-28.048, 4), "-28");
  EXPECT_EQ(in_letters(1234567, 7), "1234567");
  EXPECT_EQ(in_letters(1234567, 6), "1.23e6");
  EXPECT_EQ(in_letters(1.234e-7, 6), "1.2e-7");
  EXPECT_EQ(in_letters(9999999, 5), "1e7");
  EXPECT_EQ(in_letters(-1.234e-70, 5), "…");
  EXPECT_EQ(in_letters(0, 5), "0");
  EXPECT_EQ(in_letters(NAN, 5), "");
}

}  // namespace
}  // namespace kernelscope::test
