// An image in the type that a user's file asks for.
#include "app/user_kernel/input.hpp"

#include <gmock/gmock.h>

namespace kernelscope::user_kernel {
namespace {

using testing::ElementsAre;

// Of two pixels, one above the other.
template <class To, class From>
std::vector<To> converted(std::vector<From> pixels, Channels from, Channels to) {
  const auto column = [](auto& samples, Channels channels) {
    using Value = std::decay_t<decltype(samples[0])>;
    AnyView view({1, 2}, integer_sample(sizeof(Value), std::is_signed_v<Value>));
    view.data = samples.data();
    view.channels = channels;
    view.pitch = view.row_bytes();
    return view;
  };
  std::vector<To> result(2 * channel_count(to));
  convert_input(column(pixels, from), column(result, to), nullptr);
  return result;
}

TEST(UsersInput, ColourIsInRgbOrderWithAnAlpha) {
  using enum Channels;
  const auto colours = converted<std::uint8_t, std::uint8_t>;
  EXPECT_THAT(colours({1, 2}, gray, rgba), ElementsAre(1, 1, 1, 255, 2, 2, 2, 255));
  EXPECT_THAT(colours({1, 2, 3, 4, 5, 6}, rgb, rgb), ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(colours({1, 2, 3, 4, 5, 6}, bgr, rgba), ElementsAre(3, 2, 1, 255, 6, 5, 4, 255));
  EXPECT_THAT(colours({1, 2, 3, 4, 5, 6, 7, 8}, bgra, rgba), ElementsAre(3, 2, 1, 4, 7, 6, 5, 8));
  EXPECT_THAT(colours({1, 2, 3, 4, 5, 6, 7, 8}, rgba, rgb), ElementsAre(1, 2, 3, 5, 6, 7));
}

TEST(UsersInput, IdsAreWidenedWithTheirSign) {
  const auto ids = [](auto first, auto second) {
    return converted<std::uint32_t>(std::vector{first, second}, Channels::gray, Channels::gray);
  };
  EXPECT_THAT(ids(std::uint8_t{255}, std::uint8_t{7}), ElementsAre(255, 7));
  EXPECT_THAT(ids(std::int8_t{-1}, std::int8_t{7}), ElementsAre(0xffffffff, 7));
  EXPECT_THAT(ids(std::uint16_t{65535}, std::uint16_t{7}), ElementsAre(65535, 7));
  EXPECT_THAT(ids(std::int16_t{-2}, std::int16_t{300}), ElementsAre(0xfffffffe, 300));
  EXPECT_THAT(ids(-2, 70'000), ElementsAre(0xfffffffe, 70'000));
}

}  // namespace
}  // namespace kernelscope::user_kernel
