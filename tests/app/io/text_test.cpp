// Bytes to text, and how much of it is read.
#include "app/base/text.hpp"

#include "app/base/json.hpp"
#include "app/io/input_file.hpp"
#include "tests/app/io/fixtures.hpp"

namespace kernelscope::io::fixtures {
namespace {

using namespace std::string_view_literals;

TEST(Text, AMarkSettlesTheEncodingForEveryReader) {
  for (const auto decode : {decode_text, decode_keeping_bytes}) {
    EXPECT_EQ(decode("\xFF\xFE\xE9\0\x3D\xD8\0\xDE"sv), "é😀");
    EXPECT_EQ(decode("\xFE\xFF\0\xE9\xD8\x3D\xDE\0"sv), "é😀");
    EXPECT_EQ(decode("\xEF\xBB\xBFé😀"), "é😀");
    EXPECT_EQ(decode(""), "");
    EXPECT_REFUSED(decode("\xFF\xFE\x3D\xD8x\0y"sv), "line 1 is not UTF-16");
  }
}

TEST(Text, OtherBytesAreRefusedInTextAndKeptInPaths) {
  EXPECT_REFUSED(decode_text("tea\r\ncaf\xE9"), "line 2 is not UTF-8; save the file as UTF-8");
  EXPECT_EQ(decode_keeping_bytes("caf\xE9.png"), "caf\xE9.png");
  EXPECT_EQ(as_utf8("caf\xE9.png"),
            "caf\uFFFD"
            "E9.png");
}

TEST(Text, AFileOrAnEndlessPipePastItsLimitIsRefused) {
  const Folder folder;
  const std::string path = folder.put("a", std::string(1 << 20, 'a'));
  EXPECT_EQ(read_whole(path, 1, "a list").size(), 1U << 20);
  EXPECT_REFUSED(read_whole(folder.put("b", std::string((1 << 20) + 1, 'a')), 1, "a list"),
                 "a list has at most 1 MiB");
  EXPECT_REFUSED(read_whole("/dev/zero", 1, "a list"), "a list has at most 1 MiB");
}

TEST(Text, JsonThatIsTooDeepOrRepeatsAMemberIsRefused) {
  EXPECT_REFUSED(parse_json(std::string(100000, '[')), "nested too deeply");
  const char* repeating = R"({"a": {"b": 1}, "b": [{"a": 1, "c": 1, "c": 2}]})";
  EXPECT_EQ(parse_json(repeating)["b"][0]["c"], 2);
  EXPECT_REFUSED(parse_json(repeating, RepeatedMembers::refuse), "'c' is given twice");
}

}  // namespace
}  // namespace kernelscope::io::fixtures
