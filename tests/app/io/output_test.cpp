// Images and boxes are written exactly, and whole or not at all.
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "app/io/datasets/box_export.hpp"
#include "app/io/output/overlay.hpp"
#include "app/io/output/write.hpp"
#include "app/scenes/patterns.hpp"
#include "tests/app/io/fixtures.hpp"

namespace {
std::function<void(int)> on_sync;
}

// In place of the C library's, for this program.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int fsync(int descriptor) {
  if (on_sync) on_sync(descriptor);
  return 0;
}

namespace kernelscope::io::fixtures {
namespace {

using Names = std::vector<std::string>;
using nlohmann::json;

const std::vector<Box> one_box = {{.id = 7, .x0 = 2, .y0 = 1, .x1 = 4, .y1 = 2, .area = 5}};

// A frame with one box, between two with none.
std::string exported(BoxFormat format, const std::string& file, const ClassMap& classes = {}) {
  const Folder folder;
  OutputFile out(folder / "boxes");
  const auto writer = make_box_writer(format, out, classes);
  writer->add({"empty.png", 0, {10, 10}, {}});
  writer->add({file, 3, {10, 10}, one_box});
  writer->add({"last.png", 0, {10, 10}, {}});
  writer->finish();
  return contents(out.commit());
}

template <class Id>
HostView<const Id> row_of(const std::vector<Id>& ids) {
  return {ids.data(), static_cast<int>(ids.size()), 1, ids.size() * sizeof(Id)};
}

TEST(WritePicture, EveryFormatReadsBackTheSameCrop) {
  const Folder folder;
  const Picture noise = scenes::generate_picture(scenes::Pattern::noise, {400, 300});
  for (const Channels channels : {Channels::gray, Channels::rgb, Channels::rgba, Channels::bgr}) {
    const HostColorView crop = {noise.pixels.data() + 1, 251, 299, noise.pitch(), channels};
    for (const std::string name : {"a.PNG", "a.ppm", "a.pnm", "a.tif", "a.npy"}) {
      const Picture read = read_picture(write_picture(folder / name, crop));
      ASSERT_EQ(values(make_canvas(read.view())), values(make_canvas(crop))) << name;
    }
  }
}

TEST(WritePicture, TurnsColourToGrayForAPgm) {
  const Folder folder;
  const Picture color = picture_from("P3 2 1 255  255 0 0  10 200 30");
  EXPECT_EQ(values(read_picture(write_picture(folder / "a.pgm", color.view()))), (Values{76, 124}));
}

TEST(WritePicture, RefusesANameThatGivesNoFormat) {
  const Folder folder;
  const Picture color = scenes::generate_picture(scenes::Pattern::ramps, {4, 4});
  EXPECT_REFUSED(write_picture(folder / "a.jpg", color.view()), ".png, .pgm, .ppm, .tif or .npy");
  EXPECT_EQ(folder.names(), Names{});
}

TEST(WriteIds, KeepsEveryIdThatFits) {
  const Folder folder;
  const std::vector<std::uint32_t> narrow = {0, 1, 256, 65535};
  for (const std::string name : {"a.png", "a.pgm", "a.ppm", "a.tiff", "a.npy"}) {
    EXPECT_EQ(values(read_mask(write_ids(folder / name, row_of(narrow)))),
              (Values{0, 1, 256, 65535}));
  }
  const std::vector<std::int32_t> wide = {-1, 2000000000};
  for (const std::string name : {"b.tif", "b.npy"}) {
    EXPECT_EQ(values(read_mask(write_ids(folder / name, row_of(wide)))), (Values{-1, 2000000000}));
  }
}

TEST(WriteIds, RefusesRatherThanWraps) {
  const Folder folder;
  EXPECT_REFUSED(write_ids(folder / "labels.png", row_of<std::uint32_t>({1, 66049})),
                 "labels.png: 66049 labels do not fit a 16-bit PNG; write .tif or .npy");
  EXPECT_REFUSED(write_ids(folder / "labels.pgm", row_of<std::int8_t>({-1})), "negative ids");
  EXPECT_EQ(folder.names(), Names{});
}

TEST(OutputFile, LeavesTheEarlierFileUntilCommitted) {
  const Folder folder;
  const std::string path = folder.put("a.txt", "old");
  OutputFile(path).write(std::string(1 << 20, 'x'));
  EXPECT_EQ(contents(path), "old");
  EXPECT_EQ(folder.names(), Names{"a.txt"});
  EXPECT_EQ(contents(write_file(path, "new")), "new");
}

TEST(OutputFile, KeepTakesTheNextFreeName) {
  const Folder folder;
  for (const char* text : {"1", "2", "3"}) write_file(folder / "shot.png", text, Existing::keep);
  EXPECT_EQ(folder.names(), (Names{"shot-2.png", "shot-3.png", "shot.png"}));
  EXPECT_EQ(contents(folder / "shot.png"), "1");
}

TEST(OutputFile, MakesFoldersAndWritesThroughLinks) {
  const Folder folder;
  const std::string real = write_file(folder / "a/b/real.txt", "old");
  std::filesystem::permissions(real, std::filesystem::perms::owner_all);
  std::filesystem::create_symlink(real, folder / "link.txt");
  write_file(folder / "link.txt", "new");
  EXPECT_EQ(contents(real), "new");
  EXPECT_EQ(std::filesystem::status(real).permissions(), std::filesystem::perms::owner_all);
  EXPECT_REFUSED(write_file(folder / "a", ""), "Is a directory");
}

TEST(OutputFile, AFullDiskIsAnErrorThatSpoilsNothing) {
  const Folder folder;
  const std::string path = folder.put("a.txt", "old");
  rlimit usual = {};
  ::getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small = {1000, usual.rlim_max};
  ::setrlimit(RLIMIT_FSIZE, &small);
  const std::string error = error_of([&] { write_file(path, std::string(5000, 'x')); });
  ::setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_EQ(error, path + ": cannot write it: File too large");
  EXPECT_EQ(contents(path), "old");
  EXPECT_EQ(folder.names(), Names{"a.txt"});
}

[[noreturn]] void be_interrupted_while_writing(const std::string& path) {
  static_cast<void>(std::signal(SIGINT, SIG_DFL));  // a shell ignores it for background jobs
  OutputFile out(path);
  out.write(std::string(1 << 20, 'x'));
  ::kill(::getpid(), SIGINT);
  out.commit();  // as when the same Ctrl-C has ended the input
  std::_Exit(0);
}

TEST(OutputFileDeathTest, CtrlCLeavesNoPartialFile) {
  // The child runs this test afresh, so it learns the folder from its environment.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  std::optional<Folder> folder;
  if (std::getenv("INTERRUPTED_FILE") == nullptr) {
    ::setenv("INTERRUPTED_FILE", folder.emplace().put("a.txt", "old").c_str(), 1);
  }
  EXPECT_EXIT(be_interrupted_while_writing(std::getenv("INTERRUPTED_FILE")),
              testing::KilledBySignal(SIGINT), "");
  ::unsetenv("INTERRUPTED_FILE");
  EXPECT_EQ(folder->names(), Names{"a.txt"});
  EXPECT_EQ(contents(*folder / "a.txt"), "old");
}

TEST(BoxExport, CsvQuotesNames) {
  EXPECT_EQ(
      exported(BoxFormat::csv, "a, \"{b}\".png"),
      "file,frame,id,x0,y0,x1,y1,width,height,area\n\"a, \"\"{b}\"\".png\",3,7,2,1,4,2,3,2,5\n");
}

TEST(BoxExport, TableLinesUp) {
  EXPECT_EQ(exported(BoxFormat::table, "a.png"),
            "frame         id     x0     y0     x1     y1  width height      area  file\n"
            "    3          7      2      1      4      2      3      2         5  a.png\n");
}

TEST(BoxExport, JsonHasAnEntryForEveryFrameAndSurvivesAnyName) {
  const json frames = json::parse(exported(BoxFormat::json, "é\"\\\xFF.png"))["frames"];
  ASSERT_EQ(frames.size(), 3U);
  EXPECT_EQ(frames[1].at("file"), "é\"\\\uFFFDFF.png");
  EXPECT_EQ(frames[1].at("boxes").dump(),
            R"([{"area":5,"height":2,"id":7,"width":3,"x0":2,"x1":4,"y0":1,"y1":2}])");
  EXPECT_EQ(frames[2].at("boxes").dump(), "[]");
}

TEST(BoxExport, CocoTiesBoxesToImagesAndClasses) {
  const ClassMap classes = ClassMap::parse("7,3,car\n8,4,bus", "classes");
  const json coco = json::parse(exported(BoxFormat::coco, "a.jpg", classes));
  ASSERT_EQ(coco.at("images").size(), 3U);
  ASSERT_EQ(coco.at("annotations").size(), 1U);
  const json& box = coco["annotations"][0];
  EXPECT_EQ(box.at("bbox").dump(), "[2,1,3,2]");
  EXPECT_EQ(box.at("category_id"), 3);
  EXPECT_EQ(box.at("image_id"), coco["images"][1].at("id"));
  EXPECT_EQ(coco["images"][1].at("file_name"), "a.jpg");
  EXPECT_EQ(coco.at("categories").at(1).at("name"), "bus");
}

TEST(BoxExport, YoloGivesCentresAsSharesOfTheImage) {
  EXPECT_EQ(exported(BoxFormat::yolo, "a"), "7 0.35 0.2 0.3 0.2\n");
  EXPECT_EQ(exported(BoxFormat::yolo, "a", ClassMap::single()), "0 0.35 0.2 0.3 0.2\n");
  EXPECT_REFUSED(exported(BoxFormat::yolo, "a", ClassMap::parse("1,0", "")),
                 "a: id 7 has no class");
}

TEST(BoxExport, NoNameBecomesAFormulaOrTheSameAsAnother) {
  for (const char* name : {"=1+1.png", "+a.png", "-a.png", "@a.png"}) {
    EXPECT_NE(exported(BoxFormat::csv, name).find(std::string("\n./") + name), std::string::npos);
  }
  const auto name_of = [](const std::string& file) {
    return json::parse(exported(BoxFormat::coco, file))["images"][1]["file_name"];
  };
  EXPECT_EQ(name_of("caf\xE9.png"), "caf\uFFFDE9.png");
  EXPECT_EQ(name_of("caf\xE8.png"), "caf\uFFFDE8.png");
}

TEST(Output, ADocumentReachesTheDiskBeforeItReplacesTheEarlierOne) {
  const Folder folder;
  const std::string path = folder.put("table.csv", "earlier");
  std::string at_sync;
  on_sync = [&](int descriptor) {
    at_sync = contents(path) + ", " + contents("/proc/self/fd/" + std::to_string(descriptor));
  };
  write_file(path, "later");
  on_sync = nullptr;
  EXPECT_EQ(at_sync, "earlier, later");
  EXPECT_EQ(contents(path), "later");
}

}  // namespace
}  // namespace kernelscope::io::fixtures
