// What a page may say, and what it may upload.
#include "app/serve/messages.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <random>

#include "app/base/failure.hpp"
#include "app/serve/files.hpp"

namespace kernelscope::serve {
namespace {

TEST(Messages, EachKindIsRead) {
  const auto pointer = std::get<Pointer>(parse_message(R"(["pointer", -3, 40])"));
  EXPECT_EQ(std::pair(pointer.x, pointer.y), std::pair(-3.0F, 40.0F));
  EXPECT_EQ(std::get<Button>(parse_message(R"(["button", 2, true])")).which, 2);
  EXPECT_EQ(std::get<Wheel>(parse_message(R"(["wheel", 0, -1.5])")).up, -1.5F);
  EXPECT_EQ(std::get<Key>(parse_message(R"(["key", "PageUp", false])")).name, "PageUp");
  EXPECT_EQ(std::get<Text>(parse_message(R"(["text", "µ\"m"])")).typed, "µ\"m");
  EXPECT_EQ(std::get<Resize>(parse_message(R"(["resize", 8192, 1, 2])")).size, (Size{8192, 1}));
  EXPECT_EQ(std::get<Open>(parse_message(R"(["open", 4, 0])")).uploads,
            (std::vector<std::size_t>{4, 0}));
}

TEST(Messages, ABadOneIsRefusedWithItsCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"(["resize", 8193, 100, 1])", "8193 is not from 1 to 8192"},
      {R"(["resize", 100, 0, 1])", "0 is not from 1 to 8192"},
      {R"(["resize", 100, 100, 0])", "0 is not from 0.25 to 8"},
      {R"(["button", 3, true])", "3 is not from 0 to 2"},
      {R"(["pointer", 1e300, 0])", "is not from -65536 to 65536"},
      {R"(["open", "/etc/passwd"])", "must be number"},
      {R"(["open", -1])", "-1 is not from 0"},
      {R"(["pointer", 1])", "out of range"},
      {R"(["run", "ls"])", "unknown name"},
      {R"({"key": "A"})", "bad message"},
      {std::string(longest_message, '['), "bad message"},
      {R"(["text", ")" + std::string(longest_message, 'a') + "\"]", "more than 65536 bytes"}};
  for (const auto& each : cases) {
    const std::string failure = failure_of([&] { parse_message(each.first); });
    EXPECT_NE(failure.find(each.second), std::string::npos) << each.second << ": " << failure;
  }
}

bool is_within_limits(const Message& message) {
  if (const auto* page = std::get_if<Resize>(&message)) {
    const auto [least, most] = std::minmax(page->size.width, page->size.height);
    return least >= 1 && most <= longest_page_side && page->density >= 0.25F && page->density <= 8;
  }
  if (const auto* at = std::get_if<Pointer>(&message))
    return std::abs(at->x) <= 65536 && std::abs(at->y) <= 65536;
  const auto* button = std::get_if<Button>(&message);
  return button == nullptr || (button->which >= 0 && button->which <= 2);
}

TEST(Messages, FuzzedOnesAreWithinTheLimitsOrRefused) {
  constexpr std::array seeds{R"(["pointer",12,345])",     R"(["button",1,true])",
                             R"(["wheel",0.5,-2])",       R"(["key","A",false])",
                             R"(["text","\u00b5 \n"])",   R"(["open",1,22,333])",
                             R"(["resize",1920,1080,2])", R"(["drawn"])"};
  constexpr std::array pieces{"-", "9999", "e308", "e-400",   "null", "[", "]",   "{}",
                              ",", "\"",   "\\",   "\\ud800", "NaN",  ".", "true"};
  std::mt19937 random(31);
  int taken = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::string text = seeds.at(random() % seeds.size());
    for (auto edits = 1 + random() % 3; edits > 0 && !text.empty(); --edits) {
      const std::size_t at = random() % text.size();
      const auto kind = random() % 3;
      if (kind == 0) text[at] = static_cast<char>(random());
      if (kind == 1) text.erase(at, 1 + random() % 3);
      if (kind == 2) text.insert(at, pieces.at(random() % pieces.size()));
    }
    try {
      ASSERT_TRUE(is_within_limits(parse_message(text))) << text;
      ++taken;
    } catch (const Error& error) {
      ASSERT_TRUE(std::string(error.what()).starts_with("the page sent a bad message: ")) << text;
    }
  }
  EXPECT_GT(taken, 300);
}

void write_nothing(io::OutputFile& /*file*/) {}

TEST(Uploads, CannotChooseTheirPathAndGoWithTheirOwner) {
  std::string path;
  {
    Uploads uploads;
    for (const std::string& name : {std::string("../up.png"), std::string("/tmp/up.png"),
                                    std::string(".."), std::string(), std::string("a\0b", 3)})
      EXPECT_THROW(uploads.add(name, 0, write_nothing), ArgumentError) << name;
    path = uploads.find(uploads.add("-", 0, write_nothing)).value_or("");
    EXPECT_TRUE(uploads.holds(std::filesystem::canonical(path)));
    EXPECT_NE(uploads.find(uploads.add("-", 0, write_nothing)), path);
    EXPECT_EQ(uploads.find(2), std::nullopt);
  }
  EXPECT_FALSE(std::filesystem::exists(path));
}

TEST(Uploads, HaveALimitEachAndTogetherTowardsWhichAFailedOneDoesNotCount) {
  Uploads uploads;
  EXPECT_THROW(uploads.add("a", largest_upload + 1, write_nothing), TooLarge);
  EXPECT_THROW(uploads.add("a", 1, [](io::OutputFile&) { throw Error("cut short"); }), Error);
  for (int i = 0; i < 4; ++i) uploads.add("a", largest_upload, write_nothing);
  EXPECT_THROW(uploads.add("a", 1, write_nothing), TooLarge);
}

}  // namespace
}  // namespace kernelscope::serve
