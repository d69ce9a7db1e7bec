// Folders, lists, pages and video give each frame once, in order.
#include "app/io/sequence.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <mutex>
#include <thread>

#include "tests/app/io/fixtures.hpp"
#include "tests/support/environment.hpp"

namespace kernelscope::io::fixtures {
namespace {

using Names = std::vector<std::string>;

std::string dot(int value, int maxval = 255) {
  return "P2 1 1 " + std::to_string(maxval) + " " + std::to_string(value);
}

Names relative_names(const std::string& folder, bool recursive) {
  Names names;
  for (const Input& input : find_inputs(Names{folder}, recursive)) names.push_back(input.relative);
  return names;
}

struct Batch {
  std::vector<Values> frames;
  Values first_values;
  std::string errors;
};

// On three threads, put back in order.
template <class Image = Picture>
Batch read_all(const Names& paths) {
  FrameStream stream(find_inputs(paths), {});
  std::map<std::size_t, std::pair<std::string, Values>> results;
  std::mutex mutex;
  const auto work = [&] {
    Image image;
    while (const std::optional<Frame> frame = stream.next(image)) {
      const std::scoped_lock lock(mutex);
      results[frame->order] = {frame->error, frame->error.empty() ? values(image) : Values{}};
    }
  };
  {
    const std::jthread first(work);
    const std::jthread second(work);
    work();
  }
  EXPECT_EQ(results.rbegin()->first + 1, results.size());
  Batch batch;
  for (const auto& [order, result] : results) {
    batch.errors += result.first;
    if (!result.first.empty()) continue;
    batch.frames.push_back(result.second);
    batch.first_values.push_back(result.second[0]);
  }
  return batch;
}

#define EXPECT_SAYS(text, words) EXPECT_PRED_FORMAT2(testing::IsSubstring, words, text)

TEST(Inputs, SortNaturally) {
  const Names sorted = {"a/9.png",
                        "a/10.png",
                        "a b/1.png",
                        "f01.png",
                        "f1.png",
                        "F2.png",
                        "f10.png",
                        "f99999999999999999999.png",
                        "f100000000000000000000.png",
                        "g.png"};
  Names names(sorted.rbegin(), sorted.rend());
  std::ranges::sort(names, natural_less);
  EXPECT_EQ(names, sorted);
}

TEST(Inputs, FoldersPassOverHiddenFilesAndSidecars) {
  const Folder folder;
  for (const char* name : {"f10.PGM", "f2", "sub/f1.pgm", "._f2.pgm", ".git/a.pgm", "f2.pgm~"}) {
    folder.put(name, dot(1));
  }
  for (const char* name : {"f2.json", "Thumbs.db", "LICENSE", "broken.png"})
    folder.put(name, "text");
  std::filesystem::create_directory_symlink(folder.path(), folder / "sub/loop");
  EXPECT_EQ(relative_names(folder.path(), false), (Names{"broken.png", "f2", "f10.PGM"}));
  EXPECT_EQ(relative_names(folder / "", true),
            (Names{"broken.png", "f2", "f10.PGM", "sub/f1.pgm"}));
}

TEST(Inputs, AFolderWithNoImageSaysHowToGoDeeper) {
  const Folder folder;
  folder.put("sub/a.pgm", dot(1));
  EXPECT_SAYS(read_all({folder.path()}).errors, "--recursive");
}

TEST(Inputs, ListsAreTheSameHoweverTheyWereSaved) {
  const Folder folder;
  for (const char* text :
       {"a b.png\n#é,1.png", "\uFEFFa b.png\r\n\r\n#é,1.png\r\n", "\"a b.png\"\r #é,1.png \r"}) {
    EXPECT_EQ(read_path_list(folder.put("list", text)), (Names{"a b.png", "#é,1.png"}));
  }
  const Values utf16 = {0xFEFF, 'a', '\r', '\n', 0xE9, 0x732B, 0xD83D, 0xDC08, '\r', '\n'};
  for (const std::string& text : {little(utf16, 2), big(utf16, 2)}) {
    EXPECT_EQ(read_path_list(folder.put("list", text)), (Names{"a", "é猫\U0001F408"}));
  }
}

TEST(Inputs, AListMayEndEachNameWithAZeroButIsNoImage) {
  const Folder folder;
  EXPECT_EQ(read_path_list(folder.put("list", little({'a', '\n', 'b', 0, ' ', 'c', 0}))),
            (Names{"a\nb", " c"}));
  EXPECT_REFUSED(read_path_list(folder.put("list", tga({1, 1}, 3, 8, 0, little({0})))),
                 "not a list of paths");
}

TEST(Inputs, AFolderReportsPhotosThatCannotBeRead) {
  const Folder folder;
  folder.put("a.pgm", dot(1));
  folder.put("b.HEIC", big({24}, 4) + "ftypheic");
  EXPECT_SAYS(read_all({folder.path()}).errors, "b.HEIC: HEIC and AVIF are not read");
}

TEST(Inputs, APipeIsReadOnce) {
  const Folder folder;
  ASSERT_EQ(::mkfifo((folder / "pipe").c_str(), 0600), 0);
  const std::jthread writer([&] { folder.put("pipe", dot(7)); });
  EXPECT_EQ(read_all({folder / "pipe"}).first_values, Values{7});
}

TEST(PhotoIndex, FindsTheMasksPhoto) {
  const Folder folder;
  for (const char* name : {"x/a.JPG", "y/a.jpg", "b_1.jpeg", "b_1_mask.png", "c.jpg", "c.png"}) {
    folder.put(name, "");
  }
  const PhotoIndex photos(folder.path());
  const auto photo_of = [&](const std::string& name) {
    return photos.photo_of({folder / name, name});
  };
  EXPECT_EQ(photo_of("x/a.png"), "x/a.JPG");
  EXPECT_EQ(photo_of("b_1_mask.png"), "b_1.jpeg");
  EXPECT_REFUSED(photo_of("c.tif"), "both c.jpg and c.png");
  EXPECT_REFUSED(photo_of("d.png"), "no photo");
  EXPECT_REFUSED(photo_of("c_2.png"), "no photo");
}

TEST(FrameStream, GoesOnAfterABadFile) {
  const Folder folder;
  const Batch batch = read_all({folder.put("1", dot(1)), folder / "gone",
                                folder.put("cut", "P5 9 9 "), folder.put("2", "P2 2 1 255 2 0")});
  EXPECT_EQ(batch.frames, (std::vector<Values>{{1}, {2, 0}}));
  EXPECT_SAYS(batch.errors, "gone: cannot read it");
  EXPECT_SAYS(batch.errors, "cut: the file is cut short");
}

TEST(FrameStream, DecodesIntoTheCallersMemory) {
  const Folder folder;
  std::vector<std::uint8_t> memory(128);
  std::pmr::monotonic_buffer_resource arena(memory.data(), memory.size(),
                                            std::pmr::null_memory_resource());
  Picture picture = {.pixels = Buffer(&arena)};
  FrameStream stream(find_inputs(Names(9, folder.put("a", dot(7)))), {});
  while (const std::optional<Frame> frame = stream.next(picture)) ASSERT_EQ(frame->error, "");
  EXPECT_EQ(std::ranges::count(memory, 7), 1);
}

TEST(FrameStream, DeepFramesShareOneMapping) {
  const Folder folder;
  const Names paths = {folder.put("1", dot(160, 65535)), folder.put("2", dot(160)),
                       folder.put("3", dot(4095, 65535))};
  EXPECT_EQ(read_all(paths).first_values, (Values{10, 160, 255}));
  Picture first;
  Sequence(find_inputs(paths), {}).read(0, first);
  EXPECT_EQ(values(first), Values{10});
}

TEST(FrameStream, ReachesEachPageInEitherByteOrderAndInABigTiff) {
  const Folder folder;
  for (const char* mode : {"wl", "wb", "wl8", "wb8"}) {
    const std::string stack = tiff({{{1, 1}, {1}}, {{1, 1}, {2}}, {{1, 1}, {3}}}, mode);
    EXPECT_EQ(read_all<Mask>({folder.put("a.tif", stack)}).first_values, (Values{1, 2, 3})) << mode;
  }
}

TEST(FrameStream, PagesAreFramesButThumbnailsAreNot) {
  const Folder folder;
  const std::string stack = tiff({{{1, 1}, {1}},
                                  {.size = {1, 1}, .samples = {9}, .thumbnail = true},
                                  {{2, 1}, {2, 0}},
                                  {{1, 1}, {3}}});
  EXPECT_EQ(read_all<Mask>({folder.put("a.tif", stack)}).first_values, (Values{1, 2, 3}));
  const Batch cut = read_all<Mask>({folder.put("b.tif", stack.substr(0, stack.size() - 40))});
  EXPECT_EQ(cut.first_values, (Values{1, 2}));
  EXPECT_SAYS(cut.errors, "b.tif: frame 2: the file is cut short");

  Sequence sequence(find_inputs(Names{folder.put("c", dot(5)), folder / "a.tif"}), {});
  ASSERT_EQ(sequence.size(), 4U);
  EXPECT_EQ(sequence.frame(3).index, 2);
  Mask mask;
  sequence.read(3, mask);
  EXPECT_EQ(values(mask), Values{3});
}

class Video : public testing::Test {
 protected:
  void SetUp() override { SKIP_BECAUSE(missing_ffmpeg()); }
  void TearDown() override { ::setenv("PATH", usual_path.c_str(), 1); }

  // 40 gray frames of 32x16 whose values are 1, 2, 3... times `step`, at 10 a second.
  std::string film(const std::string& name, const std::string& options, int step = 1) {
    std::string frames;
    for (int i = 1; i <= 40; ++i) frames += std::string(32 * 16, static_cast<char>(i * step));
    return convert("-f rawvideo -pix_fmt gray -s 32x16 -r 10", folder.put("raw", frames), options,
                   name);
  }

  std::string convert(const std::string& before, const std::string& input, const std::string& after,
                      const std::string& name) {
    const std::string command = "ffmpeg -nostdin -v error " + before + " -i '" + input + "' " +
                                after + " '" + (folder / name) + "'";
    EXPECT_EQ(std::system(command.c_str()), 0);  // NOLINT(bugprone-command-processor)
    return folder / name;
  }

  const Folder folder;
  const std::string usual_path = std::getenv("PATH");
};

TEST_F(Video, GivesEachFrameOnceAtAVariableRateUnderAnyName) {
  const std::string path = film("-a:b $(c) %d.mkv", "-c:v ffv1 -bsf:v 'setts=ts=floor(N*N/8)*40'");
  const Batch batch = read_all<Mask>({path});
  EXPECT_EQ(batch.errors, "");
  EXPECT_EQ(batch.first_values, counting(40));
}

TEST_F(Video, ScrubbingFindsTheFramesThatPlayingDoes) {
  for (const char* name : {"a.mp4", "a.ts"}) {
    const std::string path = film(name, "-c:v mpeg4 -q:v 1 -bf 2 -g 7", 6);
    const Batch played = read_all({path});
    Sequence sequence(find_inputs(Names{path}), {});
    ASSERT_EQ(sequence.size(), 40U);
    ASSERT_EQ(played.frames.size(), 40U);
    Picture picture;
    for (const int index : {39, 20, 21, 25, 2}) {
      sequence.read(index, picture);
      EXPECT_EQ(values(picture), played.frames[index]) << name << " " << index;
    }
  }
}

TEST_F(Video, IsTurnedUpright) {
  std::string bytes = contents(film("a.mp4", "-c:v mpeg4"));
  bytes.replace(bytes.find("tkhd") + 44, 20, big({0, 0x10000, 0, -0x10000, 0}, 4));
  Picture picture;
  Sequence(find_inputs(Names{folder.put("turned.mp4", bytes)}), {}).read(0, picture);
  EXPECT_EQ(picture.size, (Size{16, 32}));
}

TEST_F(Video, HoldsIdsOnlyIfLossless) {
  EXPECT_SAYS(read_all<Mask>({film("a.avi", "-c:v mpeg4")}).errors, "mpeg4 video cannot hold ids");
  EXPECT_SAYS(read_all<Mask>({film("b.avi", "-c:v ffv1 -pix_fmt yuv420p")}).errors,
              "only gray or RGB");
}

TEST_F(Video, CutShortIsAnErrorAfterItsWholeFrames) {
  for (const char* name : {"a.mkv", "a.avi", "a.mov"}) {
    const std::string bytes =
        contents(film(name, "-c:v rawvideo -pix_fmt uyvy422 -movflags faststart"));
    const Batch batch = read_all({folder.put(name, bytes.substr(0, bytes.size() / 2))});
    EXPECT_GT(batch.frames.size(), 5U) << name;
    EXPECT_SAYS(batch.errors, std::string(name) + ": ffmpeg failed after");
  }
}

TEST_F(Video, CutShortIsAnErrorEvenWhereFfmpegSaysNothing) {
  for (const char* name : {"a.y4m", "a.ts", "a.avi"}) {
    const std::string bytes = contents(film(name, "-pix_fmt yuv420p"));
    EXPECT_EQ(read_all({folder / name}).errors, "");
    EXPECT_SAYS(read_all({folder.put(name, bytes.substr(0, bytes.size() - 30))}).errors, name);
  }
}

TEST_F(Video, WorksWithAnFfmpegThatKnowsOnlyVsync) {
  const std::string script = folder.put("ffmpeg", R"(#!/bin/sh
case "$*" in *"-vsync passthrough"*) ;;
  *) echo "[error] Unrecognized option 'fps_mode'." >&2; exit 1 ;;
esac
printf 'P7\nWIDTH 1\nHEIGHT 1\nDEPTH 1\nMAXVAL 255\nENDHDR\nA')");
  ::chmod(script.c_str(), 0700);
  ::setenv("PATH", folder.path().c_str(), 1);
  const Batch batch = read_all({folder.put("a.mkv", "\x1A\x45\xDF\xA3")});
  EXPECT_EQ(batch.errors, "");
  EXPECT_EQ(batch.first_values, Values{'A'});
}

TEST_F(Video, CutWithinItsIndexGivesNoFrame) {
  const std::string bytes = contents(film("a.mp4", "-c:v mpeg4"));
  const Batch batch = read_all({folder.put("a.mp4", bytes.substr(0, bytes.find("moov") + 60))});
  EXPECT_SAYS(batch.errors, "a.mp4: ");
  EXPECT_TRUE(batch.frames.empty());
}

TEST_F(Video, FfmpegMissingOrDyingIsAnError) {
  const std::string path = folder.put("a.mkv", "\x1A\x45\xDF\xA3");
  ::setenv("PATH", folder.path().c_str(), 1);
  EXPECT_SAYS(read_all({path}).errors, "a.mkv: video needs the ffmpeg program");

  const std::string script = folder.put("ffmpeg",
                                        "#!/bin/sh\nprintf 'P7\\nWIDTH 1\\nHEIGHT 1\\nDEPTH "
                                        "1\\nMAXVAL 255\\nENDHDR\\nA'\nkill -9 $$");
  ::chmod(script.c_str(), 0700);
  const Batch batch = read_all({path});
  EXPECT_EQ(batch.first_values, Values{'A'});
  EXPECT_SAYS(batch.errors, "killed by signal 9");
}

}  // namespace
}  // namespace kernelscope::io::fixtures
