// SAM's three calls, against their definitions written out plainly.
#include "kernelscope/sam.hpp"

#include <bit>
#include <climits>

#include "tests/gpu/stack.hpp"
#include "tests/gpu/suite.hpp"

namespace kernelscope::test {
namespace {

class SamVersion : public EveryVersion {
 protected:
  // Calls check(masks, spacing) on batches of each size, the hard ones included.
  template <class Check>
  static void each_batch(Check check) {
    std::vector<Size> sizes{{1, 1}, {37, 21}, {64, 33}};
    if (version().name == "tuned" || version().name == "cpu") {
      sizes.insert(sizes.end(), {{256, 256}, {288, 288}, {3, 3072}, {417, 333}});
    }
    std::uint32_t turn = 0;
    for (const Size size : sizes) {
      const auto cut = [&](const Pixels& gray, std::uint32_t level) {
        return paint(size, [&](int x, int y) { return gray.at(x, y) > level ? gray.at(x, y) : 0; });
      };
      const std::vector<Pixels> masks{
          cut(blobs(size, 1), 130), Pixels(size), cut(patchwork(size, 2), 120),
          cut(noise(size, 3), 100), cut(noise(size, 4), 250), dots(size),
          // These two have more runs than any shared memory holds.
          checkerboard(size),
          paint(size, [](int x, int y) { return x % 2 == 0 && scramble(x, y, 5) % 8 != 0; }),
          spiral(size, 1, 255, 255), paint(size, [](int, int) { return 1; }),
          paint(size, [&](int x, int y) { return x == size.width - 1 && y == size.height - 1; })};
      for (int round = 0; round < 2; ++round) check(masks, spacings[turn++ % spacings.size()]);
      check({masks.front()}, spacings.front());
    }
  }

  static AnyView shape_of(const std::vector<Pixels>& images, Sample sample) {
    AnyView shape(images.front().size, sample);
    shape.count = static_cast<int>(images.size());
    shape.memory = version().memory;
    return shape;
  }

  static Stack::Images each_of(const std::vector<Pixels>& images) {
    return [&](int index) -> auto& { return images[index]; };
  }
};

class SamComponents : public SamVersion {};
class SamFillHoles : public SamVersion {};
class SamMasksToBoxes : public SamVersion {};

Pixels labels_of(const Pixels& mask) { return Case(Operation::label, "a mask", mask, {}).output; }

Pixels areas_of(const Pixels& labels) {
  std::vector<std::uint32_t> areas(labels.size.pixels() + 1);
  for (int y = 0; y < labels.size.height; ++y) {
    for (int x = 0; x < labels.size.width; ++x) ++areas[labels.at(x, y)];
  }
  areas[0] = 0;
  return paint(labels.size, [&](int x, int y) { return areas[labels.at(x, y)]; }, 4);
}

TEST_P(SamComponents, GivesLabelsAndEachPixelsArea) {
  const Lane lane(version().memory);
  each_batch([&](const std::vector<Pixels>& masks, Spacing spacing) {
    std::vector<Pixels> labels;
    std::vector<Pixels> areas;
    areas.reserve(masks.size());
    for (const Pixels& mask : masks)
      areas.push_back(areas_of(labels.emplace_back(labels_of(mask))));
    const Stack input(lane, shape_of(masks, Sample::u8), spacing, each_of(masks));
    const Stack got_labels(lane, shape_of(masks, Sample::i32), spacing);
    const Stack got_areas(lane, shape_of(masks, Sample::u32), {});
    sam::Components components(masks[0].size, options_for(version(), lane, input.view().count));
    components(input.view(), got_labels.view(), got_areas.view(), lane.stream());
    EXPECT_EQ(got_labels.first_difference(each_of(labels)), "");
    EXPECT_EQ(got_areas.first_difference(each_of(areas)), "");
  });
}

struct ScoreBits {
  Sample sample;
  std::array<std::uint32_t, 4> background;  // -1, both zeros, and minus infinity
  std::array<std::uint32_t, 4> other;       // 1, the least above 0, and no number of either sign
  std::uint32_t tenth;
};

const std::array<ScoreBits, 3> score_types{
    {{Sample::f32,
      {0xbf800000, 0, 0x80000000, 0xff800000},
      {0x3f800000, 1, 0x7fc00000, 0xffc00000},
      std::bit_cast<std::uint32_t>(0.1F)},
     {Sample::f16, {0xbc00, 0, 0x8000, 0xfc00}, {0x3c00, 1, 0x7e00, 0xfe00}, 0x2e66},
     {Sample::bf16, {0xbf80, 0, 0x8000, 0xff80}, {0x3f80, 1, 0x7fc0, 0xffc0}, 0x3dcd}}};

TEST_P(SamFillHoles, FillsSmallBackgroundComponentsAtTheBorderToo) {
  const Lane lane(version().memory);
  std::uint32_t turn = 0;
  each_batch([&](const std::vector<Pixels>& backgrounds, Spacing spacing) {
    const ScoreBits& type = score_types[scramble(++turn, 0, 0) % score_types.size()];
    const std::uint32_t max_area = std::array{8, 1, 500, 0, INT_MAX}[turn % 5];
    std::vector<Pixels> scores;
    std::vector<Pixels> filled;
    for (const Pixels& background : backgrounds) {
      const Pixels areas = areas_of(labels_of(background));
      const auto score = [&](int x, int y) {
        return (background.at(x, y) != 0 ? type.background : type.other)[scramble(x, y, 0) % 4];
      };
      const auto filled_score = [&](int x, int y) {
        return background.at(x, y) != 0 && areas.at(x, y) <= max_area ? type.tenth : score(x, y);
      };
      scores.push_back(paint(background.size, score, bytes_of(type.sample)));
      filled.push_back(paint(background.size, filled_score, bytes_of(type.sample)));
    }
    const Stack input(lane, shape_of(scores, type.sample), spacing, each_of(scores));
    const Stack got(lane, shape_of(scores, type.sample), spacing);
    sam::FillHoles fill(scores[0].size, options_for(version(), lane, input.view().count));
    fill(input.view(), got.view(), max_area, lane.stream());
    EXPECT_EQ(got.first_difference(each_of(filled)), "") << "up to " << max_area;
  });
}

TEST_P(SamMasksToBoxes, BoundsEachMaskAndGivesZerosForAnEmptyOne) {
  const Lane lane(version().memory);
  each_batch([&](const std::vector<Pixels>& masks, Spacing spacing) {
    std::vector<Pixels> boxes;
    for (const Pixels& mask : masks) {
      std::array<int, 4> box{INT_MAX, INT_MAX, -1, -1};
      for (int y = 0; y < mask.size.height; ++y) {
        for (int x = 0; x < mask.size.width; ++x) {
          if (mask.at(x, y) != 0)
            box = {std::min(box[0], x), std::min(box[1], y), std::max(box[2], x), y};
        }
      }
      const auto side = [&](int i, int) {
        return std::bit_cast<std::uint32_t>(box[3] < 0 ? 0.F : static_cast<float>(box[i]));
      };
      boxes.push_back(paint({4, 1}, side, 4));
    }
    const Stack input(lane, shape_of(masks, Sample::u8), spacing, each_of(masks));
    sam::MasksToBoxes bound(masks[0].size, options_for(version(), lane, input.view().count));
    for (int call = 0; call < 2; ++call) {
      const Stack got(lane, shape_of(boxes, Sample::f32), {});
      bound(input.view(), static_cast<float*>(got.view().data), lane.stream());
      EXPECT_EQ(got.first_difference(each_of(boxes)), "");
    }
  });
}

TEST(Sam, RefusesViewsOfTheWrongType) {
  Pixels mask({4, 4});
  Pixels wide({4, 4}, 4);
  const Options cpu{.version = "cpu"};
  EXPECT_THROW(sam::FillHoles({4, 4}, cpu)(mask.view(), wide.view<std::uint32_t>(), 8),
               ArgumentError);
  EXPECT_THROW(sam::Components({4, 4}, cpu)(mask.view(), wide.view<std::uint32_t>(),
                                            wide.view<std::uint32_t>()),
               ArgumentError);
  EXPECT_THROW(sam::MasksToBoxes({4, 4}, cpu)(mask.view(), nullptr), ArgumentError);
}

INSTANTIATE(SamComponents, version.operation == Operation::label);
INSTANTIATE(SamFillHoles, version.operation == Operation::clean);
INSTANTIATE(SamMasksToBoxes, version.operation == Operation::boxes);

}  // namespace
}  // namespace kernelscope::test
