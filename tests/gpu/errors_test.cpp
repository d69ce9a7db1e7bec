// A call that is not allowed is refused before it touches a pixel, and says what is allowed.
#include <cmath>
#include <functional>

#include "gpu/presentation/presentation.hpp"
#include "tests/gpu/suite.hpp"

namespace kernelscope::test {
namespace {

constexpr Size size{16, 8};

testing::AssertionResult refused(const std::function<void()>& call, std::string_view saying) {
  try {
    call();
  } catch (const ArgumentError& error) {
    if (std::string_view(error.what()).find(saying) != std::string_view::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << '"' << error.what() << "\" lacks \"" << saying << '"';
  }
  return testing::AssertionFailure() << "it was accepted";
}

// A call that is allowed, until a test changes a member.
struct Attempt {
  explicit Attempt(const Version& version)
      : lane(version.memory),
        buffer(lane.allocate(4096)),
        operation(version.operation),
        any(operation, size, {.version = std::string(version.name)}, 8),
        input(Variant{}.input_at(operation, buffer.data(), size, 128, version.memory)),
        output(output_at(operation, buffer.data() + 2048, size, 128, version.memory)) {
    lane.fill(buffer.data(), 0, buffer.size());
  }

  void run(const Variant& variant = {}) {
    any(input, output, variant.values_for(operation), lane.stream());
    lane.wait();
  }

  testing::AssertionResult is_refused(std::string_view saying, const Variant& variant = {}) {
    return refused([&] { run(variant); }, saying);
  }

  Lane lane;
  Buffer buffer;
  Operation operation;
  AnyOperator any;
  AnyView input;
  AnyView output;
};

TEST_P(EveryVersion, RefusesViewsThatCannotBeRight) {
  Attempt attempt(version());
  const AnyView good = attempt.input;
  const std::vector<std::tuple<void*, Size, std::size_t, std::string_view>> inputs{
      {nullptr, size, 128, "at least 1x1"},       {good.data, {0, 8}, 128, "at least 1x1"},
      {good.data, {16, -1}, 128, "at least 1x1"}, {good.data, {17, 8}, 128, "at most 16x8"},
      {good.data, {16, 9}, 128, "at most 16x8"},  {good.data, size, 15, "row's 16 bytes"}};
  for (const auto& [data, sides, pitch, saying] : inputs) {
    attempt.input = Variant{}.input_at(operation(), data, sides, pitch, good.memory);
    EXPECT_TRUE(attempt.is_refused(saying));
  }
  attempt.input = good;
  attempt.input.memory = version().on_gpu() ? Memory::host : Memory::device;
  EXPECT_TRUE(attempt.is_refused(version().on_gpu() ? "takes device views" : "takes host views"));
}

TEST_P(EveryVersion, RefusesABlockShapeThatItDoesNotAccept) {
  Rig rig(version(), size, 8);
  AnyOperator& any = rig.any();
  for (const BlockShape block : {BlockShape{0, 0}, {-32, -1}, {64, 64}, {1 << 16, 1 << 16}}) {
    EXPECT_TRUE(refused([&] { any.set_block(block); }, version().blocks.describe()));
  }
  EXPECT_EQ(any.block(), version().blocks.preferred);
}

TEST_P(BlurVersion, RefusesOverlapButTakesCropsSideBySide) {
  Attempt attempt(version());
  for (const int distance : {0, 15, 128, 7 * 128 + 15}) {
    attempt.output.data = attempt.input.row(0) + distance;
    EXPECT_TRUE(attempt.is_refused("overlap")) << distance << " bytes apart";
  }
  attempt.output.data = attempt.input.row(0) + size.width;
  EXPECT_NO_THROW(attempt.run());
  attempt.output.size.height = 7;
  EXPECT_TRUE(attempt.is_refused("one size"));
}

TEST_P(BlurVersion, RefusesBadSizesAndSigmas) {
  Attempt attempt(version());
  for (const int bad : {4, 0, -3, 33}) {
    EXPECT_TRUE(attempt.is_refused("odd, from 1 to 31", {{{"size", bad}}}));
  }
  for (const double bad : {-1.0, std::nan(""), HUGE_VAL}) {
    EXPECT_TRUE(attempt.is_refused("0 or more", {{{"sigma", bad}}}));
  }
}

TEST_P(CannyVersion, RefusesNegativeAndNanThresholds) {
  Attempt attempt(version());
  for (const double bad : {-1.0, std::nan(""), HUGE_VAL}) {
    EXPECT_TRUE(attempt.is_refused("0 or more", {{{"low", bad}}}));
    EXPECT_TRUE(attempt.is_refused("0 or more", {{{"high", bad}}}));
  }
}

TEST_P(LabelVersion, RefusesBadParametersAndMisalignedLabels) {
  Attempt attempt(version());
  EXPECT_TRUE(attempt.is_refused("0 to 255", {{{"threshold", -1}}}));
  EXPECT_TRUE(attempt.is_refused("0 to 255", {{{"threshold", 256}}}));
  EXPECT_TRUE(attempt.is_refused("8, 4", {{{"connectivity", 6}}}));
  attempt.output.pitch += 2;
  EXPECT_TRUE(attempt.is_refused("multiples of"));
}

TEST_P(BoxesVersion, RefusesOddIdWidthsAndNoCapacity) {
  HostIdView ids;
  ids.bytes_per_id = 3;
  EXPECT_TRUE(refused([&] { static_cast<void>(AnyView(ids)); }, "1, 2 or 4"));
  EXPECT_TRUE(refused([] { const Rig rig(version(), size, 0); }, "from 1 to"));
}

TEST_P(EveryVersion, RefusesAnotherOperationsValuesAndTheWrongTypes) {
  Attempt attempt(version());
  const Values others(operation() == Operation::gray ? Operation::blur : Operation::gray);
  EXPECT_TRUE(refused([&] { attempt.any(attempt.input, attempt.output, others); }, "values"));
  attempt.input.sample = Sample::u16;
  attempt.input.channels = Channels::rgb;
  const bool takes_it = operation() == Operation::gray && version().depth != Depth::bits8;
  EXPECT_TRUE(attempt.is_refused(takes_it ? "the output must have" : "the input must have"));
}

TEST(Versions, EveryDescriptionIsWhole) {
  for (const Operation operation : operations()) {
    const Description& description = describe(operation);
    const Presentation& shown = presentation_of(operation);
    EXPECT_FALSE(description.summary.empty() || shown.purpose.empty() || shown.result.empty() ||
                 shown.examples.empty() || shown.python == nullptr)
        << name_of(operation);
    for (const Parameter& parameter : description.parameters)
      EXPECT_TRUE(parameter.allows(parameter.initial)) << parameter.name;
    for (const Control& control : shown.controls) {
      EXPECT_FALSE(control.option.empty() || control.help.empty() || control.label.empty())
          << control.name;
      EXPECT_EQ(control.word_labels.size(), control.words.size()) << control.name;
    }
  }
}

TEST(Versions, UnknownNamesListTheValidOnes) {
  EXPECT_TRUE(refused([] { find_operation("sharpen"); }, "gray, blur, sobel"));
  EXPECT_TRUE(refused([] { const Canny canny(size, {.version = "best"}); }, "reference, cpu"));
  EXPECT_TRUE(refused([] { Values(Operation::canny).set("middle", 9); }, "low, high, l2"));
}

TEST(Versions, EveryLadderRunsFromReferenceToTuned) {
  for (const Operation operation : operations()) {
    const auto ladder = versions(operation);
    ASSERT_GE(ladder.size(), 4) << name_of(operation);
    EXPECT_EQ(ladder[0]->name, "reference");
    EXPECT_EQ(ladder[1]->name, "cpu");
    EXPECT_EQ(ladder[2]->name, "naive");
    EXPECT_EQ(ladder.back()->name, "tuned");
    EXPECT_FALSE(ladder.back()->synchronises) << name_of(operation);
    for (const Version* version : ladder) {
      EXPECT_FALSE(version->summary.empty()) << version;
      EXPECT_EQ(version->drawback.empty(), !version->on_gpu() || version->name == "naive")
          << version;
      EXPECT_EQ(version->blocks.accepts(version->blocks.preferred), version->on_gpu());
    }
  }
}

}  // namespace
}  // namespace kernelscope::test
