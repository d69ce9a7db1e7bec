// The window's background threads, with no window. These also run under ThreadSanitizer.
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "app/live/session.hpp"
#include "app/recipes/step_options.hpp"
#include "tests/support/content.hpp"
#include "tests/support/environment.hpp"

namespace kernelscope::live {
namespace {

class Background : public testing::Test {
 protected:
  // Shows each state of the results to `seen`, until all work is done.
  void finish(const std::function<void()>& seen = [] {}) {
    do {
      std::unique_lock lock(mutex);
      woken.wait_for(lock, std::chrono::milliseconds(5));
      lock.unlock();
      if (session->collect(results)) seen();
    } while (session->busy());
  }

  Request request_for(Operation last, Operation chosen, const StepOptions& options = {}) {
    Settings chain = command_settings(last, options);
    chain.memory = machine.gpu ? Memory::device : Memory::host;
    return {image, until(chain, chosen), chain};
  }

  void expect_right_snapshot(const Request& request) {
    ASSERT_TRUE(results.snapshot && results.comparison) << results.failure;
    EXPECT_EQ(results.snapshot->request, request);
    EXPECT_EQ(results.comparison->snapshot.lock(), results.snapshot);
    EXPECT_EQ(results.comparison->difference.description, "");
  }

  Machine machine = find_machine(0);
  std::shared_ptr<const Image> image = Loader().load({.origin = {.size = {97, 61}}});
  std::mutex mutex;
  std::condition_variable woken;
  Results results;
  std::optional<Session> session{std::in_place, machine, [this] { woken.notify_all(); }};
};

TEST_F(Background, AFifoThatNobodyWritesHoldsUpNeitherTheNextImageNorTheEnd) {
  const std::string fifo = testing::TempDir() + "kernelscope-fifo-" + std::to_string(getpid());
  ASSERT_EQ(mkfifo(fifo.c_str(), 0600), 0);
  const auto let_it_begin = [] { std::this_thread::sleep_for(std::chrono::milliseconds(100)); };
  session->load({.origin = {.paths = {fifo}}});
  let_it_begin();
  session->load({.origin = {.size = {40, 30}}});
  finish();
  ASSERT_TRUE(results.load && results.load->image);
  EXPECT_EQ(results.load->image->size(), (Size{40, 30}));

  session->load({.origin = {.paths = {fifo}}});
  session->load({.origin = {.photo = fifo}, .content = io::Content::mask});
  let_it_begin();
  session.reset();
  unlink(fifo.c_str());
}

TEST_F(Background, TheNewestDisassemblyWins) {
  const CodeWanted slow{assembly::Language::sass, &find_version(Operation::blur, "tuned")};
  const CodeWanted newest{assembly::Language::ptx, &find_version(Operation::gray, "naive")};
  session->disassemble(slow);
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  session->disassemble(newest);
  finish();
  ASSERT_TRUE(results.disassembly);
  EXPECT_EQ(results.disassembly->subject, newest);
  EXPECT_EQ(results.disassembly->code.routines.at(0).name, "convert<unsigned char>");
  session->disassemble(slow);
}

TEST(Loader, APipeCanBeReadAgainInAnotherWay) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const std::string_view file = "P3 1 1 255 1 2 3";
  ASSERT_EQ(write(ends[1], file.data(), file.size()), std::ssize(file));
  close(ends[1]);
  Loader loader;
  Wanted wanted =
      loader.load({.origin = {.paths = {"/dev/fd/" + std::to_string(ends[0])}}})->wanted;
  wanted.origin.reading.channel = io::Channel::blue;
  EXPECT_EQ(channel_at(*loader.load(wanted)->pixels, 0, 0), 3);
  close(ends[0]);
}

TEST_F(Background, TheNewestOfAStormOfRequestsWins) {
  Request request;
  for (std::uint32_t turn = 0; turn < 300; ++turn) {
    const Operation last = operations()[test::scramble(turn / 4, 0, 0) % operations().size()];
    request = request_for(last, last, {"edges", {{"--low", turn % 90}}});
    if (turn % 7 == 0) request.settings.last().version = "reference";
    request.retimings = static_cast<int>(turn / 50);
    session->run(request);
    if (turn % 5 == 0) session->load({.origin = {.size = {40 + static_cast<int>(turn), 30}}});
    if (turn % 60 == 59) finish();
    if (session->collect(results) && results.load) image = results.load->image;
    // Readers keep layers while later runs reuse their memory.
    if (results.snapshot) {
      AnyImage room;
      EXPECT_GE(channel_at(on_host(*results.snapshot->output(), room, nullptr), 0, 0), 0);
    }
  }
  session->run(request);
  finish();
  expect_right_snapshot(request);
}

TEST_F(Background, EveryRungAndEveryWorkingStepGetsItsTime) {
  const Request request = request_for(Operation::boxes, Operation::label,
                                      {"threshold", {{"--blur", 3}, {"--threshold", no_number}}});
  session->run(request);
  finish();
  expect_right_snapshot(request);
  for (const Trial& rung : results.survey->ladder) {
    const bool can_run = machine.gpu || !rung.version().on_gpu();
    EXPECT_EQ(rung.measured && rung.check && !rung.check->any(), can_run) << rung.version().name;
  }
  std::vector<Operation> timed;
  for (const Trial& step : results.survey->steps) {
    if (step.measured) timed.push_back(step.version().operation);
  }
  using enum Operation;
  EXPECT_EQ(timed, (std::vector{gray, blur, boxes}));
  EXPECT_EQ(version_of(results.timings.value().settings).operation, label);
  EXPECT_EQ(results.survey->transfers.has_value(), machine.gpu.has_value());
}

TEST_F(Background, TheWholeChainIsRunWhileAnEarlierStepIsOnShow) {
  const StepOptions options{"threshold", {{"--threshold", 140}}};
  session->run(request_for(Operation::measure, Operation::measure, options));
  finish();
  const auto count = results.snapshot->count();
  EXPECT_GT(count, 1);
  EXPECT_EQ(results.whole, nullptr);
  session->run(request_for(Operation::measure, Operation::gray, options));
  finish();
  ASSERT_TRUE(results.whole);
  EXPECT_EQ(results.whole->count(), count);
}

TEST_F(Background, TheFloorFollowsTheWidthOfTheIdsThatAStepReads) {
  SKIP_WITHOUT_GPU();
  image = Loader().load({.origin = {.size = {97, 61}}, .content = io::Content::mask});
  for (const bool splits : {false, true}) {
    session->run(request_for(Operation::boxes, Operation::boxes, {.splits = splits}));
    finish();
    EXPECT_EQ(results.survey->floor.value().bytes,
              97U * 61 * (splits ? 4 : image->pixels->pixel_bytes()));
  }
  EXPECT_LT(image->pixels->pixel_bytes(), 4);
}

TEST_F(Background, ACpuVersionsFirstRunIsShownWithoutATime) {
  Request request = request_for(Operation::canny, Operation::canny);
  request.settings.last().version = "cpu";
  Mailbox mailbox([] {});
  Previewer previewer(machine, mailbox);
  ASSERT_TRUE(previewer.run(request, {}) && mailbox.collect(results));
  EXPECT_FALSE(results.timings);
  previewer.settle({});
  mailbox.collect(results);
  EXPECT_TRUE(results.timings.value().settled);
}

TEST_F(Background, AThresholdsDragKeepsTheLayersBeforeIt) {
  session->run(request_for(Operation::canny, Operation::canny));
  finish();
  const auto before = results.snapshot->steps;
  session->run(request_for(Operation::canny, Operation::canny, {.given = {{"--low", 9}}}));
  finish();
  const auto& after = results.snapshot->steps;
  EXPECT_EQ(after.at(Operation::blur).output, before.at(Operation::blur).output);
  EXPECT_EQ(after.at(Operation::canny).cells, before.at(Operation::canny).cells);
  EXPECT_NE(after.at(Operation::canny).output, before.at(Operation::canny).output);
}

TEST_F(Background, ClosingWithWorkInFlightStillFinishesASave) {
  bool saved = false;
  session->run(request_for(Operation::boxes, Operation::boxes, {"edges"}));
  session->save([&] { return (saved = true) ? "here" : ""; });
  session.reset();
  EXPECT_TRUE(saved);
}

}  // namespace
}  // namespace kernelscope::live
