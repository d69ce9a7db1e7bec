// Showing and saving an output of any type.
#include "app/live/depiction.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <limits>

#include "app/base/temporary_folder.hpp"
#include "app/io/output/write.hpp"

namespace kernelscope::live {
namespace {

using testing::ElementsAre;

template <class Value>
Layer row_of(std::vector<Value> values, Sample sample, Channels channels = Channels::gray) {
  const auto owner = std::make_shared<std::vector<Value>>(std::move(values));
  AnyView row({static_cast<int>(owner->size()) / channel_count(channels), 1}, sample);
  row.data = owner->data();
  row.channels = channels;
  row.pitch = row.row_bytes();
  return make_layer(row, owner);
}

std::vector<int> bytes_in(const Layer& row) {
  return {row->row(0), row->row(0) + row->row_bytes()};
}

TEST(Depiction, StretchesTheFiniteValuesFromBlackToWhite) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const Depiction real =
      depict(row_of<float>({-1, 0, 3, infinity, -infinity, std::numeric_limits<float>::quiet_NaN()},
                           Sample::f32),
             false);
  EXPECT_THAT(bytes_in(real.picture), ElementsAre(0, 64, 255, 255, 0, 0));
  EXPECT_EQ(real.levels->black, -1);
  EXPECT_EQ(real.levels->white, 3);
  EXPECT_THAT(bytes_in(depict(row_of<int>({-1, 1}, Sample::i32), false).picture),
              ElementsAre(0, 255));
  EXPECT_THAT(bytes_in(depict(row_of<int>({-1, 1}, Sample::u32), false).picture),
              ElementsAre(255, 0));
  EXPECT_THAT(bytes_in(depict(row_of<int>({7, 7}, Sample::u32), false).picture), ElementsAre(0, 0));
}

TEST(Depiction, LeavesBytesAloneAndAFourthChannelOut) {
  const Layer bytes = row_of<std::uint8_t>({3, 4}, Sample::u8);
  EXPECT_EQ(depict(bytes, false).picture, bytes);
  EXPECT_FALSE(depict(bytes, false).levels);
  const Depiction colour =
      depict(row_of<float>({0, 1, 0.2F, 99}, Sample::f32, Channels::rgba), false);
  EXPECT_THAT(bytes_in(colour.picture), ElementsAre(0, 255, 51));
}

TEST(Depiction, PlotsEachChannelAndKeepsALongArraysPeaks) {
  const Plot three =
      depict(row_of<int>({1, 2, 3, 4, 5, -6}, Sample::i32, Channels::rgb), true).plot;
  EXPECT_THAT(three.curves, ElementsAre(ElementsAre(1, 4), ElementsAre(2, 5), ElementsAre(3, -6)));

  std::vector<int> items(2 * Plot::most_points + 1, 1);
  items[4] = -9;
  items.back() = 7;
  const Plot plot = depict(row_of(items, Sample::i32), true).plot;
  EXPECT_EQ(plot.items_per_point, 3);
  ASSERT_EQ(plot.curves.at(0).size(), 1366U);
  EXPECT_EQ(plot.curves[0][1], -9);
  EXPECT_EQ(plot.curves[0].back(), 7);
}

TEST(Depiction, FloatsAreSavedAsTheyAre) {
  const TemporaryFolder folder;
  const Layer floats = row_of<float>({1, 2, 0.1F}, Sample::f32, Channels::rgb);
  std::ifstream file(io::write_picture(folder / "a.npy", *floats), std::ios::binary);
  std::string header(128, ' ');
  std::array<float, 3> stored{};
  file.read(header.data(), std::ssize(header))
      .read(reinterpret_cast<char*>(stored.data()), sizeof stored);
  EXPECT_THAT(header,
              testing::HasSubstr("'descr': '<f4', 'fortran_order': False, 'shape': (1, 1, 3)"));
  EXPECT_THAT(stored, ElementsAre(1, 2, 0.1F));
  EXPECT_THROW(io::write_picture(folder / "a.png", *floats), Error);
}

}  // namespace
}  // namespace kernelscope::live
