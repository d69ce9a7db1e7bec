// The parts of a batch: order, output names and connected regions.
#include <set>
#include <thread>

#include "app/batch/in_order.hpp"
#include "app/batch/names.hpp"
#include "app/recipes/step_options.hpp"
#include "tests/app/chain/compute_answer.hpp"
#include "tests/support/content.hpp"
#include "tests/support/environment.hpp"

namespace kernelscope {
namespace {

using Names = std::vector<std::string>;

struct Recorder : FrameSink {
  void encode(FrameResult& /*result*/, const FramePixels& /*pixels*/) override {}
  void deliver(const FrameResult& result) override {
    if (!result.frame.error.empty()) throw Error(result.frame.error);
    orders.push_back(result.frame.order);
  }
  std::vector<std::size_t> orders;
};

FrameResult frame_at(std::size_t order, std::size_t boxes = 0) {
  FrameResult result;
  result.frame.order = order;
  result.objects.boxes.resize(boxes);
  return result;
}

TEST(InOrder, AThreadFarAheadIsReleasedByTheFrameBeforeIt) {
  Recorder recorder;
  InOrder in_order(recorder);
  EXPECT_TRUE(in_order.put(frame_at(2)));
  std::jthread ahead([&] { EXPECT_TRUE(in_order.put(frame_at(1, 1'000'000))); });
  EXPECT_TRUE(in_order.put(frame_at(0)));
  ahead.join();
  EXPECT_EQ(recorder.orders, (std::vector<std::size_t>{0, 1, 2}));
}

TEST(InOrder, AFailureToDeliverEndsTheBatchForEveryThread) {
  Recorder recorder;
  InOrder in_order(recorder);
  std::jthread ahead([&] { EXPECT_FALSE(in_order.put(frame_at(1, 1'000'000))); });
  FrameResult undeliverable = frame_at(0);
  undeliverable.frame.error = "full";
  EXPECT_FALSE(in_order.put(undeliverable));
  ahead.join();
  EXPECT_THROW(in_order.rethrow(), Error);
  EXPECT_TRUE(recorder.orders.empty());
}

io::Input named(const std::string& path, io::InputKind kind = io::InputKind::image) {
  return {.path = path, .relative = path.substr(path.rfind('/') + 1), .kind = kind};
}

TEST(OutputNames, DistinctNamesLoseTheirFoldersAndExtensions) {
  const OutputNames names({named("a/x.1.png"), named("b/x.2.png")});
  EXPECT_EQ(names.stems, (Names{"x.1", "x.2"}));
  EXPECT_EQ(names.notice, "");
}

TEST(OutputNames, AnImageIsKeptApartFromAVideosFrames) {
  const std::vector inputs{named("clip.mp4", io::InputKind::video), named("clip_000003.png"),
                           named("clip.png")};
  const OutputNames names(inputs);
  EXPECT_EQ(frame_stem(names.stems[0], inputs[0], 3), "clip.mp4_000003");
  EXPECT_EQ(names.stems[2], "clip");
}

TEST(OutputNames, NoTwoOfManyAlikeShareOneOrLeaveTheFolder) {
  const Names folders{"", "a/", "a/b/", "../", "/", "./a/"};
  const Names files{"x", "x.png", "x.jpg", "x.png.png", "x.png-2.png"};
  for (std::uint32_t seed = 0; seed < 100; ++seed) {
    std::vector<io::Input> inputs(2 + seed % 12);
    for (std::uint32_t i = 0; i < inputs.size(); ++i) {
      inputs[i] = named(folders[test::scramble(i, 0, seed) % folders.size()] +
                        files[test::scramble(i, 1, seed) % files.size()]);
    }
    const Names stems = OutputNames(inputs).stems;
    EXPECT_EQ(std::set(stems.begin(), stems.end()).size(), inputs.size()) << seed;
    for (const std::string& stem : stems)
      EXPECT_FALSE(stem.starts_with('/') || stem.starts_with("..")) << stem;
  }
}

TEST(Regions, EqualLabellingEachIdAlone) {
  for (std::uint32_t seed = 0; seed < 40; ++seed) {
    const Size size{1 + static_cast<int>(seed * 7 % 41), 1 + static_cast<int>(seed * 5 % 23)};
    const auto id_at = [&](int x, int y) {
      return static_cast<int>(test::scramble(x / 2, y, seed) % 4) - 1;
    };
    const int connectivity = seed % 2 == 0 ? 4 : 8;
    const Settings settings =
        command_settings(Operation::boxes, {"threshold", {{"--connectivity", connectivity}}});

    std::vector<Box> expected;
    for (const int id : {0, 2}) {
      test::Pixels alone = test::paint(size, [&](int x, int y) { return id_at(x, y) == id; });
      Chain chain;
      chain.load(alone.view());
      for (Box box : compute_answer(chain, by_reference(settings)).findings.boxes) {
        box.id = id;
        expected.push_back(box);
      }
    }
    test::Pixels ids = test::paint(size, id_at, 2);
    Chain chain;
    chain.load(ids.view<std::int16_t>());
    const StepOptions split{"ids", {{"--connectivity", connectivity}, {"--background", 1}}, true};
    Objects regions(
        compute_answer(chain, by_reference(command_settings(Operation::boxes, split))).findings,
        false, {});
    regions.name_regions(chain.output(Operation::label), chain.input(), {});
    EXPECT_EQ(regions.boxes, expected) << seed;
  }
}

}  // namespace
}  // namespace kernelscope
