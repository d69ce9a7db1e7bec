// A fused chain gives the bits of its steps, each run alone by its reference.
#include "kernelscope/fused_chain.hpp"

#include <cuda_runtime_api.h>

#include "kernelscope/device.hpp"
#include "tests/gpu/stack.hpp"
#include "tests/gpu/suite.hpp"

namespace kernelscope::test {
namespace {

using enum Operation;
using Chain = std::vector<Values>;

class FusedVersion : public EveryVersion {};
INSTANTIATE(FusedVersion,
            version.operation == boxes && (version.name == "tuned" || version.name == "cpu"));

AnyView host_view(Pixels& pixels, Channels channels = Channels::gray) {
  AnyView view = pixels.view();
  view.channels = channels;
  view.sample = integer_sample(pixels.pixel_bytes / channel_count(channels));
  return view;
}

// A chain's answers for a batch, and the batch in a version's memory.
class ChainCase {
 public:
  ChainCase(const Chain& chain, std::vector<Pixels> images, Channels channels = Channels::gray)
      : inputs_(std::move(images)), channels_(channels) {
    for (Pixels& input : inputs_) outputs_.push_back(step_by_step(chain, input));
  }

  [[nodiscard]] Size size() const { return inputs_.front().size; }
  [[nodiscard]] int count() const { return static_cast<int>(inputs_.size()); }
  [[nodiscard]] std::uint32_t rows() const { return findings_.boxes.size(); }

  using Run = std::function<void(const AnyView& input, const AnyView& output)>;

  // Empty if all is right.
  std::string check(const FusedChain& fused, const Run& run, const Lane& lane, Memory memory,
                    Spacing spacing) {
    const auto batch_like = [&](AnyView shape) {
      shape.memory = memory;
      shape.count = count();
      return shape;
    };
    const Stack input(lane, batch_like(host_view(inputs_.front(), channels_)), spacing,
                      [&](int i) -> auto& { return inputs_[i]; });
    const bool is_table = outputs_.front().bytes.empty();
    const Stack output(lane, is_table ? AnyView() : batch_like(host_view(outputs_.front())),
                       spacing);
    run(input.view(), output.view());
    const std::string wrong = output.first_difference([&](int i) -> auto& { return outputs_[i]; });
    return wrong.empty() ? first_difference(fused.download(lane.stream()), findings_) : wrong;
  }

 private:
  Pixels step_by_step(const Chain& chain, Pixels pixels) {
    Pixels intensity = pixels;
    Findings found;
    for (const Values& step : chain) {
      const Operation operation = step.operation();
      const Sample sample =
          host_view(pixels, operation == gray ? channels_ : Channels::gray).sample;
      Pixels next(size(), output_bytes(operation, sample));
      AnyOperator any(operation, size(), {.version = "reference"}, size().pixels());
      any(host_view(pixels, operation == gray ? channels_ : Channels::gray),
          operation == measure ? host_view(intensity) : AnyView(),
          next.bytes.empty() ? AnyView() : host_view(next), step);
      found = any.download();
      pixels = std::move(next);
      if (operation == gray) intensity = pixels;
    }
    findings_.figures.insert(findings_.figures.end(), found.figures.begin(), found.figures.end());
    findings_.boxes.insert(findings_.boxes.end(), found.boxes.begin(), found.boxes.end());
    findings_.sums.insert(findings_.sums.end(), found.sums.begin(), found.sums.end());
    findings_.images.resize(findings_.boxes.size(), outputs_.size());
    return pixels;
  }

  std::vector<Pixels> inputs_;
  Channels channels_;
  std::vector<Pixels> outputs_;
  Findings findings_;
};

testing::AssertionResult equals_its_steps(const Version& version, const Chain& chain,
                                          std::vector<Pixels> images,
                                          Channels channels = Channels::gray) {
  ChainCase each(chain, std::move(images), channels);
  const Lane lane(version.memory);
  FusedChain fused(chain, each.size(), options_for(version, lane, each.count()),
                   std::max(each.rows(), 1U));
  const auto run = [&](auto& input, auto& output) { fused(input, output, lane.stream()); };
  for (const Spacing spacing : {spacings[1], spacings[0], spacings[3]}) {
    if (const auto wrong = each.check(fused, run, lane, version.memory, spacing); !wrong.empty()) {
      return testing::AssertionFailure() << wrong << "\n  on " << each.count() << " of "
                                         << each.size().width << 'x' << each.size().height;
    }
  }
  return testing::AssertionSuccess();
}

Pixels colored(Size size, Channels channels, std::uint32_t seed = 1) {
  const Pixels shared = patchwork(size, seed);
  const auto tinted = [&](int x, int y) {
    return shared.at(x, y) * 0x01010101 ^ (scramble(x, y, seed) & 0x0f0f1f07);
  };
  return paint(size, tinted, channel_count(channels));
}

TEST_P(FusedVersion, KeepsSixteenBitsUpToItsThreshold) {
  const auto deep_colors = [](std::uint32_t seed) {
    Pixels colors = noise({3 * 70, 37}, seed, 2);
    colors.size.width /= 3;
    colors.pixel_bytes = 6;
    return colors;
  };
  const Values cut = Values(threshold).set("level", 33000);
  for (const Chain& chain :
       {Chain{Values(gray), Values(blur)}, Chain{Values(gray), Values(blur), cut, Values(morph)},
        Chain{Values(gray), Values(morph), Values(threshold).set("level", 200), Values(label),
              Values(boxes)},
        Chain{Values(gray), Values(blur), cut, Values(label), Values(measure)}}) {
    EXPECT_TRUE(
        equals_its_steps(version(), chain, {deep_colors(1), deep_colors(2)}, Channels::rgb));
    EXPECT_TRUE(equals_its_steps(version(), chain, {noise({64, 37}, 3, 2)}));
  }
}

TEST_P(FusedVersion, APictureIsBlurredAsItsGrayIs) {
  constexpr std::array all_channels{Channels::rgb, Channels::bgra, Channels::bgr, Channels::gray};
  std::size_t turn = 0;
  for (const Size size : {Size{16, 4}, Size{16, 3}, Size{480, 37}, Size{496, 5}, Size{1, 1},
                          Size{976, 131}, Size{83, 19}}) {
    for (const int blur_size : {1, 3, 5, 7, 9}) {
      const Channels channels = all_channels[++turn % all_channels.size()];
      const Chain chain{Values(gray).set("weights", turn % 3 == 0 ? 1 : 0),
                        Values(blur).set("size", blur_size)};
      ASSERT_TRUE(equals_its_steps(version(), chain, {colored(size, channels)}, channels))
          << blur_size;
    }
  }
}

TEST_P(FusedVersion, APictureHasItsStepsEdges) {
  const Chain chain{Values(gray), Values(blur), Values(canny).set("low", 10).set("high", 90)};
  const Size size = version().on_gpu() ? Size{2000, 1201} : Size{208, 90};
  EXPECT_TRUE(equals_its_steps(version(), chain, {colored(size, Channels::rgb)}, Channels::rgb));
  EXPECT_TRUE(equals_its_steps(
      version(), chain, {colored({64, 33}, Channels::rgba), colored({64, 33}, Channels::rgba, 2)},
      Channels::rgba));
}

TEST_P(FusedVersion, ComponentsHaveTheBoxesOfTheirLabels) {
  std::vector<Size> sizes{{1, 1}, {33, 2}, {70, 37}, {3, 4099}, {531, 267}, {49'153, 3}};
  if (version().on_gpu()) sizes.push_back({2003, 1201});
  for (const Size size : sizes) {
    for (const int connectivity : {4, 8}) {
      const Chain chain{Values(label).set("threshold", 120).set("connectivity", connectivity),
                        Values(boxes)};
      for (const Pixels& image :
           {patchwork(size, 1), noise(size, 2), checkerboard(size), snake(size), Pixels(size)}) {
        ASSERT_TRUE(equals_its_steps(version(), chain, {image})) << connectivity;
      }
    }
  }
}

// This is one to run under compute-sanitizer.
TEST_P(FusedVersion, ABatchSharesOneTableInsideExactAllocations) {
  const Chain chain{Values(threshold).set("level", "otsu").set("invert", 1), Values(label),
                    Values(boxes)};
  for (const Size size : {Size{37, 21}, Size{300, 130}}) {
    EXPECT_TRUE(equals_its_steps(
        version(), chain, {patchwork(size, 1), noise(size, 2), snake(size), patchwork(size, 3)}));
  }
  EXPECT_TRUE(equals_its_steps(version(), {Values(gray), Values(blur)},
                               {colored({496, 21}, Channels::rgb)}, Channels::rgb));
}

TEST_P(FusedVersion, AnyOtherChainIsItsSteps) {
  const Pixels picture = colored({208, 90}, Channels::rgb);
  const Values adaptive = Values(threshold).set("adaptive", 11);
  for (const Chain& chain :
       {Chain{Values(gray), Values(blur), adaptive, Values(morph), Values(morph).set("size", 5),
              Values(clean).set("specks", 9), Values(label), Values(measure)},
        Chain{Values(gray), Values(canny), Values(label), Values(boxes)},
        Chain{Values(gray), adaptive, Values(label)},
        Chain{Values(gray), Values(threshold), Values(label).set("threshold", 255)},
        Chain{Values(gray)}}) {
    EXPECT_TRUE(equals_its_steps(version(), chain, {picture}, Channels::rgb));
  }
  EXPECT_TRUE(equals_its_steps(version(), {Values(label).set("from_ids", 1), Values(boxes)},
                               {id_regions({70, 37}, 1, 2)}));
}

TEST_P(FusedVersion, TakesNewValuesAndReportsAnOverflow) {
  const Lane lane(version().memory);
  const Values four = Values(label).set("connectivity", 4);
  ChainCase joined({Values(label), Values(boxes)}, {checkerboard({300, 130})});
  ChainCase apart({four, Values(boxes)}, {checkerboard({300, 130})});
  FusedChain fused({four, Values(boxes).set("background", 1)}, apart.size(),
                   options_for(version(), lane), apart.rows() - 1);
  const auto run = [&](auto& input, auto& output) { fused(input, output, lane.stream()); };
  EXPECT_THROW(apart.check(fused, run, lane, version().memory, {}), CapacityError);
  fused.set(0, Values(label));
  EXPECT_EQ(joined.check(fused, run, lane, version().memory, {}), "");
  EXPECT_THROW(fused.set(0, Values(label).set("from_ids", 1)), ArgumentError);
  EXPECT_THROW(fused.set(1, Values(label)), ArgumentError);
  EXPECT_THROW(fused.set(2, Values(boxes)), ArgumentError);
}

class FusedOnTheGpu : public EveryVersion {};
INSTANTIATE(FusedOnTheGpu, version.operation == boxes && version.name == "tuned");

TEST_P(FusedOnTheGpu, ReplaysFromAGraph) {
  const Lane lane(Memory::device);
  const Chain chain{Values(gray), Values(blur), Values(threshold).set("level", "otsu"),
                    Values(label), Values(boxes)};
  ChainCase each(chain, {colored({640, 480}, Channels::rgb)}, Channels::rgb);
  FusedChain fused(chain, each.size(), options_for(version(), lane), each.rows());
  const auto replay = [&](const AnyView& input, const AnyView& output) {
    cudaGraph_t graph = nullptr;
    check_cuda(cudaStreamBeginCapture(lane.stream(), cudaStreamCaptureModeGlobal), "capturing");
    fused(input, output, lane.stream());
    check_cuda(cudaStreamEndCapture(lane.stream(), &graph), "ending the capture");
    const std::shared_ptr<CUgraph_st> graph_owner(graph, cudaGraphDestroy);
    cudaGraphExec_t ready = nullptr;
    check_cuda(cudaGraphInstantiate(&ready, graph), "instantiating the graph");
    const std::shared_ptr<CUgraphExec_st> ready_owner(ready, cudaGraphExecDestroy);
    for (int i = 0; i < 5; ++i) check_cuda(cudaGraphLaunch(ready, lane.stream()), "replaying");
    lane.wait();
  };
  EXPECT_EQ(each.check(fused, replay, lane, Memory::device, spacings[1]), "");
}

TEST(FusedChain, RefusesStepsThatCannotFollowEachOther) {
  const auto refusal = [](const Chain& chain, const Options& options = {.version = "cpu"}) {
    try {
      static_cast<void>(FusedChain(chain, {8, 8}, options, 8));
    } catch (const ArgumentError& error) {
      return std::string(error.what());
    }
    return std::string();
  };
  EXPECT_EQ(refusal({}), "a chain needs at least one step");
  EXPECT_EQ(refusal({Values(label), Values(blur)}),
            "blur cannot follow label in a chain: it reads gray, not ids");
  EXPECT_EQ(refusal({Values(boxes), Values(boxes)}),
            "boxes cannot follow boxes in a chain: it reads ids, not a table");
  EXPECT_EQ(refusal({Values(blur), Values(gray)}),
            "gray cannot follow blur in a chain: it reads a picture, not gray");
  EXPECT_EQ(refusal({Values(blur)}, {.block = BlockShape{32, 4}}),
            "a fused chain takes no block shape");
}

}  // namespace
}  // namespace kernelscope::test
