// What a page is sent, and when.
#include "app/serve/link.hpp"

#include <gtest/gtest.h>

#include <deque>
#include <thread>

#include "kernelscope/error.hpp"
#include "tests/app/serve/frames.hpp"

namespace kernelscope::serve {
namespace {

class Page {
 public:
  explicit Page(Link& link) : link_(link), visit_(link.arrive().value_or(0)) {
    sender_ = std::jthread([this] {
      link_.deliver(visit_, [this](const std::string& bytes, bool /*is_text*/) {
        const std::scoped_lock lock(mutex_);
        arrived_.push_back(bytes);
        changed_.notify_one();
        return true;
      });
    });
  }
  Page(const Page&) = delete;
  Page& operator=(const Page&) = delete;
  ~Page() { link_.leave(visit_); }

  std::string next() {
    std::unique_lock lock(mutex_);
    if (!changed_.wait_for(lock, std::chrono::minutes(1), [&] { return !arrived_.empty(); }))
      return "nothing";
    std::string first = arrived_.front();
    arrived_.pop_front();
    return first;
  }
  void say(std::string_view text) { link_.receive(visit_, text); }

 private:
  Link& link_;
  Visit visit_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::string> arrived_;
  std::jthread sender_;
};

Frame gray_frame(std::uint8_t gray) { return test::plain_frame({8, 8}, {}, gray); }
std::string sent_for(std::uint8_t gray) {
  return packed({8, 8}, Patcher().advance(gray_frame(gray)));
}

TEST(Link, ASlowPageGetsOnlyTheNewestFrame) {
  Link link([] {});
  Page page(link);
  EXPECT_EQ(page.next(), R"({"visit":1})");
  link.show(gray_frame(1));
  EXPECT_EQ(page.next(), sent_for(1));
  for (std::uint8_t gray = 2; gray <= 100; ++gray) link.show(gray_frame(gray));
  link.tell("copied", "no frame comes before this");
  EXPECT_EQ(page.next(), R"({"copied":"no frame comes before this"})");
  page.say(R"(["drawn"])");
  EXPECT_EQ(page.next(), sent_for(100));
}

TEST(Link, ASecondPageTakesOverAndADroppedOneCannotTakeItBack) {
  Link link([] {});
  link.tell("title", "a.png", true);
  Page first(link);
  EXPECT_EQ(first.next(), R"({"title":"a.png","visit":1})");
  Page second(link);
  EXPECT_EQ(second.next(), R"({"title":"a.png","visit":2})");
  EXPECT_EQ(first.next(), R"({"ended":"taken"})");
  link.take_messages();
  first.say(R"(["key", "S", true])");
  EXPECT_TRUE(link.take_messages().empty());
  EXPECT_EQ(link.arrive(1), std::nullopt);
  link.close();
  EXPECT_EQ(second.next(), R"({"ended":"closed"})");
}

TEST(Link, AFileSavedWithNoPageIsOfferedToTheNext) {
  Link link([] {});
  link.offer_download(0, "a\xFF.png");
  EXPECT_EQ(Page(link).next(), R"({"saved":[{"name":"a�.png","number":0}],"visit":1})");
}

TEST(Link, MovesOfThePointerMergeAndOtherMessagesHaveALimit) {
  Link link([] {});
  Page page(link);
  link.take_messages();
  for (int i = 0; i < 5000; ++i) page.say(R"(["pointer", 1, 2])");
  EXPECT_EQ(link.take_messages().size(), 1);
  for (int i = 0; i < 4096; ++i) page.say(R"(["leave"])");
  EXPECT_THROW(page.say(R"(["leave"])"), Error);
}

}  // namespace
}  // namespace kernelscope::serve
