// Folders, lists, pages and arrays give each frame once, in order.
#include "app/io/frames/sequence.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <thread>

#include "app/io/frames/folder.hpp"
#include "tests/app/io/read_all.hpp"

namespace kernelscope::io::fixtures {
namespace {

std::string dot(int value, int maxval = 255) {
  return "P2 1 1 " + std::to_string(maxval) + " " + std::to_string(value);
}

Names relative_names(const std::string& folder, bool recursive) {
  Names names;
  for (const Input& input : find_inputs(Names{folder}, recursive)) names.push_back(input.relative);
  return names;
}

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

TEST(Inputs, AFolderIsReadOnceUnderItsOwnNameHoweverManyLinksLeadToIt) {
  const Folder folder;
  const Names names = {"a", "b", "c", "d"};
  for (const std::string& name : names) folder.put(name + "/1.pgm", dot(1));
  for (const std::string& from : names) {
    for (const std::string& to : names)
      std::filesystem::create_directory_symlink("../" + to,
                                                std::filesystem::path(folder / from) / to);
  }
  EXPECT_EQ(relative_names(folder.path(), true),
            (Names{"a/1.pgm", "b/1.pgm", "c/1.pgm", "d/1.pgm"}));
}

TEST(Inputs, WhatAFolderHoldsBesidesIsCountedByKind) {
  const Folder folder;
  for (const char* name : {"a.exr", "b.EXR", "c.npz", "notes.txt", "README", "sub/d.pgm"})
    folder.put(name, "text");
  folder.put("IM0001", little({0, 0, 0, 0}) + "DICM");
  folder.put("e.pgm", dot(1));
  PassedOver passed_over;
  EXPECT_EQ(find_inputs(Names{folder.path()}, false, passed_over).size(), 1U);
  const Names notices = passed_over.notices();
  ASSERT_EQ(notices.size(), 2U);
  EXPECT_SAYS(notices[0],
              "4 files of no format that is read (1 without an extension, 2 .exr, 1 .npz)");
  EXPECT_SAYS(notices[1], "sub; --recursive");
}

TEST(FrameStream, ImagesOneAfterTheOtherAreFramesOrGetANotice) {
  const Folder folder;
  EXPECT_EQ(read_all({folder.put("a.pgm", "P5 1 1 255\nAP5 2 1 255\nBC\nP5 1 1 255\nD\n")}).frames,
            (std::vector<Values>{{'A'}, {'B', 'C'}, {'D'}}));
  for (const std::string& one : {dot(1) + "\n", png({1, 1}, 8, 0, little({0, 1})),
                                 jpeg({8, 8}, {9}), npy("|u1", "(1, 1)", "A")}) {
    EXPECT_TRUE(says(read_picture(folder.put("two", one + one)).notices, "further images")) << one;
    EXPECT_EQ(read_picture(folder.put("one", one)).notices, Names{});
  }
  // A camera's preview is no frame.
  EXPECT_EQ(picture_from(jpeg({16, 16}, {9}) + jpeg({8, 8}, {9})).notices, Names{});
  EXPECT_TRUE(says(read_mask(folder / "a.pgm").notices, "the first of its 3 frames"));
}

TEST(FrameStream, ArraysGiveTheSameFramesInEveryOrderOfAxes) {
  const Folder folder;
  const auto frames = [&](const char* shape, const Values& numbers, bool fortran,
                          Planes planes = {}) {
    return read_all<Mask>({folder.put("a.npy", npy("<u2", shape, little(numbers, 2), fortran))},
                          {.planes = planes})
        .frames;
  };
  using Frames = std::vector<Values>;
  EXPECT_EQ(frames("(2, 1, 2)", counting(4), false), (Frames{{1, 2}, {3, 4}}));
  EXPECT_EQ(frames("(2, 2, 2)", counting(8), true), (Frames{{1, 5, 3, 7}, {2, 6, 4, 8}}));
  EXPECT_EQ(frames("(2, 2, 1, 2)", counting(8), false), (Frames{{1, 2}, {3, 4}, {5, 6}, {7, 8}}));
  EXPECT_EQ(frames("(1, 2, 3)", counting(6), false, Planes::frames),
            (Frames{{1, 4}, {2, 5}, {3, 6}}));
  EXPECT_EQ(frames("(3, 1, 2)", counting(6), false, Planes::color), (Frames{{0x050301, 0x060402}}));
  EXPECT_EQ(frames("(2, 1, 1, 3)", counting(6), false), (Frames{{0x030201}, {0x060504}}));
  const Frames thin = frames("(8, 8, 2)", counting(128), false);
  ASSERT_EQ(thin.size(), 2U);
  EXPECT_EQ(thin[1][63], 128);
  EXPECT_EQ(frames("(8, 8, 2, 1)", counting(128), false).size(), 8U);
  EXPECT_SAYS(read_all({folder.put("cut.npy", npy("|u1", "(5, 2, 2)", "1234"))}).errors,
              "cut short");
  EXPECT_SAYS(read_all({folder.put("none.npy", npy("|u1", "(0, 2, 2)", "1234"))}).errors,
              "no frame");
}

TEST(FrameStream, ColourMasksAreAllReadOneWay) {
  const Folder folder;
  const Names grays = {folder.put("1", "P3 1 1 255 7 7 7"), folder.put("2", "P3 1 1 255 8 8 8")};
  EXPECT_EQ(read_all<Mask>(grays).first_values, (Values{7, 8}));
  EXPECT_EQ(read_all<Mask>({grays[0], grays[1], folder.put("3", "P3 1 1 255 9 0 0")}).first_values,
            (Values{0x070707, 0x080808, 9}));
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
  FrameStream stream(open_inputs(Names(9, folder.put("a", dot(7)))), {});
  while (const std::optional<Frame> frame = stream.next(picture)) ASSERT_EQ(frame->error, "");
  EXPECT_EQ(std::ranges::count(memory, 7), 1);
}

TEST(FrameStream, NoFileIsMappedForAnother) {
  const Folder folder;
  const Names paths = {folder.put("1", dot(160, 65535)), folder.put("2", dot(160)),
                       folder.put("3", dot(4095, 65535))};
  EXPECT_EQ(read_all(paths).first_values, (Values{160, 160, 4095}));
  EXPECT_EQ(read_all(paths, {.to_bytes = ToBytes::by_full_range}).first_values,
            (Values{160, 160, 255}));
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

  Sequence sequence(open_inputs(Names{folder.put("c", dot(5)), folder / "a.tif"}), {});
  ASSERT_EQ(sequence.size(), 4U);
  EXPECT_EQ(sequence.frame(3).index, 2);
  Mask mask;
  sequence.read(3, mask);
  EXPECT_EQ(values(mask), Values{3});
}

}  // namespace
}  // namespace kernelscope::io::fixtures
