// Missing, cut-short, corrupt and lying files get a clear error, and nothing worse.
#include <tiff.h>

#include <cstdlib>
#include <random>

#include "app/io/codecs/decoders.hpp"
#include "app/io/datasets/classes.hpp"
#include "tests/app/io/fixtures.hpp"

namespace kernelscope::io::fixtures {
namespace {

const std::string palette = little(counting(16), 4);

// Each ends with its last needed byte.
std::vector<std::string> sound_files() {
  return {
      png({2, 2}, 8, 0, little({0, 1, 2, 0, 3, 4}), png_chunk("eXIf", exif(6))),
      jpeg({16, 16}, {1, 2, 3}),
      webp({4, 2}, counting(24), true),
      gif({5, 4}, counting(20), true),
      "P1 2 2 0 1 1 0",
      "P2 # comment\n2 2 300 1 2 300 4",
      "P4 9 2\n" + little(counting(4)),
      "P5 3 2 65535\n" + little(counting(12)),
      "P6 2 2 99\n" + little(counting(12)),
      npy("<i8", "(2, 3)", little(counting(6), 8)),
      npy(">f2", "(2, 2, 3)", little(counting(12), 2), true, 2),
      npy("<f4", "(2, 2, 1)", reals<float>({1, 2, 3, 4})),
      bmp({8, 2}, 4, 0, palette, little(counting(8))),
      bmp({4, -2}, 24, 0, "", little(counting(24))),
      bmp({2, 2}, 16, 3, little({0xF800, 0x7E0, 0x1F}, 4), little(counting(8))),
      bmp({4, 2}, 8, 1, palette, little({0, 3, 1, 2, 3, 0, 1, 2, 0, 0, 0, 2, 2, 0, 1, 3, 0, 1})),
      bmp({6, 1}, 4, 2, palette, little({3, 0x12, 0, 3, 0x32, 0x10, 0, 1})),
      tga({20, 4}, 2, 24, 0, little(counting(240))),
      little({0, 1, 9, 0, 0, 2, 0, 24}) + little({0, 0, 3, 1, 8}, 2) +
          little({1, 2, 3, 4, 5, 6, 0x82, 1}),
      tga({9, 2}, 3, 1, 0, little(counting(4))),
      tga({4, 1}, 11, 8, 0, little({0x81, 7, 0x01, 8, 9})),
  };
}

std::vector<std::string> sound_tiffs() {
  return {
      tiff({{.size = {5, 9}, .samples = counting(45), .bits = 16}}),
      tiff({{.size = {3, 2},
             .samples = counting(18),
             .channels = 3,
             .photometric = PHOTOMETRIC_RGB,
             .compression = COMPRESSION_PACKBITS,
             .tiled = true,
             .planar = true}}),
      tiff({{.size = {3, 2},
             .samples = counting(6),
             .bits = 4,
             .photometric = PHOTOMETRIC_PALETTE}}),
  };
}

// $KERNELSCOPE_FUZZ_ROUNDS makes a longer run of it.
int fuzz_rounds() {
  const char* rounds = std::getenv("KERNELSCOPE_FUZZ_ROUNDS");
  return rounds == nullptr ? 400 : std::stoi(rounds);
}

std::string mutate(std::string bytes, std::mt19937& random) {
  constexpr std::string_view telling("\0\1\2\4\10\20\40\177\200\377 #\n,*-\"09()", 21);
  for (int edits = 1 + static_cast<int>(random() % 3); edits > 0 && !bytes.empty(); --edits) {
    const std::size_t at = random() % bytes.size();
    const std::size_t kind = random() % 8;
    if (kind < 3) bytes[at] = telling[random() % telling.size()];
    if (kind == 3) bytes[at] ^= static_cast<char>(1U << (random() % 8));
    if (kind == 4) bytes[at] = static_cast<char>(random());
    if (kind == 5) bytes.replace(at, 4, "\xFF\xFF\xFF\x7F");
    if (kind == 6) bytes.insert(at, std::to_string(random()));
    if (kind == 7) bytes.erase(at, 1 + random() % 8);
  }
  return bytes;
}

// Stands for a machine that has 500 MB and no more.
class CappedMemory : public std::pmr::memory_resource {
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    if (bytes > 500'000'000) throw Error("(allocated before refusing)");
    return std::pmr::new_delete_resource()->allocate(bytes, alignment);
  }
  void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
    std::pmr::new_delete_resource()->deallocate(memory, bytes, alignment);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

void decode_under_cap(const std::string& bytes) {
  CappedMemory memory;
  Buffer pixels(&memory);
  StoredRaster raster(pixels, default_max_pixels);
  InputFile source(bytes.data(), bytes.size());
  decode(source, raster);
}

// Tiny files whose headers claim this square.
std::vector<std::string> liars(int side) {
  const std::string text = std::to_string(side);
  std::string photo = jpeg({8, 8}, {1, 2, 3});
  photo.replace(photo.find("\xFF\xC0") + 5, 4, big({side, side}, 2));
  std::string scan = tiff({{.size = {2, 2}, .samples = counting(4), .bits = 16}});
  for (const int tag : {TIFFTAG_IMAGEWIDTH, TIFFTAG_IMAGELENGTH, TIFFTAG_ROWSPERSTRIP}) {
    scan.replace(scan.find(little({tag, TIFF_SHORT, 1, 0}, 2)) + 8, 2, little({side}, 2));
  }
  return {png({side, side}, 8, 2, "abc"),
          "P5 " + text + " " + text + " 255\nabc",
          "P3 " + text + " " + text + " 255\n1 2 3",
          npy("<i8", "(" + text + ", " + text + ")", "abc"),
          bmp({side, side}, 24, 0, "", "abcdefghijkl"),
          bmp({side, side}, 8, 1, palette, little({0, 1})),
          tga({side, side}, 10, 24, 0, "abcd"),
          gif({1, 1}, {1}, false).replace(6, 4, little({side, side}, 2)),
          photo,
          scan};
}

TEST(BadInput, NamesTheFileAndTheCause) {
  const Folder folder;
  EXPECT_REFUSED(read_picture(folder / "gone.png"), "gone.png: cannot read it: No such file");
  EXPECT_REFUSED(read_picture(folder.put("none.png", "")), "none.png: the file is empty");
  EXPECT_REFUSED(read_picture(folder.put("a\nb.png", "<html>")), "a?b.png: this is not a PNG");
  EXPECT_REFUSED(read_mask(folder.put("lfs.png", "version https://git-lfs.github.com")),
                 "git lfs pull");
  EXPECT_REFUSED(read_mask(folder.path()), "this is a folder");
}

TEST(BadInput, EveryCutOfEveryFormatIsRefused) {
  for (const std::string& file : sound_files()) {
    EXPECT_NO_THROW(picture_from(file)) << file.substr(0, 4);
    // A GIF's last byte only says that no further frame follows.
    for (std::size_t size = 0; size < file.size() - (file.starts_with("GIF") ? 1 : 0); ++size) {
      ASSERT_THROW(picture_from(file.substr(0, size)), Error) << file.substr(0, 4) << size;
    }
    EXPECT_REFUSED(picture_from(file.substr(0, file.size() - 2)), "cut short");
  }
}

TEST(BadInput, ATiffCutAnywhereIsRefusedEvenInItsPalette) {
  for (const std::string& file : sound_tiffs()) {
    for (std::size_t size = 4; size < file.size(); ++size) {
      EXPECT_REFUSED(picture_from(file.substr(0, size)), "cut short") << size;
    }
  }
}

TEST(BadInput, AChangedPngByteFailsItsChecksum) {
  const std::string file = png({2, 1}, 8, 0, little({0, 1, 2}));
  // The last four are the checksum of the empty closing chunk, which guards no pixel.
  for (std::size_t at = 0; at < file.size() - 4; ++at) {
    std::string damaged = file;
    damaged[at] ^= 1;
    EXPECT_THROW(picture_from(damaged), Error) << at;
  }
}

TEST(BadInput, AJpegWithAHoleIsRefused) {
  std::string file = jpeg({256, 256}, {1, 2, 3});
  EXPECT_REFUSED(picture_from(file.erase(file.size() - 200, 100)), "premature end");
}

TEST(BadInput, PnmValuesMustFitMaxval) {
  EXPECT_REFUSED(picture_from("P2 1 1 9 10"), "holds 10 but its maxval is 9");
  EXPECT_REFUSED(picture_from("P5 1 1 0\na"), "maxval is 0");
  EXPECT_REFUSED(picture_from("P5 0 1 255\n"), "no pixels");
}

TEST(BadInput, AHeaderThatPromisesTooMuchIsRefusedBeforeAllocating) {
  for (const std::string& file : liars(30000)) EXPECT_REFUSED(decode_under_cap(file), "cut short");
}

TEST(BadInput, ThePixelLimitIsCheckedFromTheHeaderAndCanBeMoved) {
  for (const std::string& file : liars(40000)) {
    EXPECT_REFUSED(decode_under_cap(file), "40000x40000 is past the limit of 1073741824 pixels");
  }
  EXPECT_REFUSED(picture_from("P1 2 2 0000", {.max_pixels = 3}), "--max-pixels");
  EXPECT_NO_THROW(picture_from("P1 2 2 0000", {.max_pixels = 4}));
}

TEST(Fuzz, MutatedImagesAreReadOrRefused) {
  std::vector<std::string> files = sound_files();
  for (const std::string& file : sound_tiffs()) files.push_back(file);
  files.push_back(npy("<u2", "(2, 3, 2, 2)", little(counting(24), 2), true));
  files.emplace_back("P5 1 1 255\nAP5 2 1 255\nBC");
  const ReadOptions options = {.max_pixels = 1 << 16};
  std::mt19937 random(1);
  for (const std::string& file : files) {
    for (int round = 0; round < fuzz_rounds(); ++round) {
      const std::string bytes = mutate(file, random);
      error_of([&] {
        const Picture picture = picture_from(bytes, options);
        ASSERT_EQ(picture.pixels.size(), picture.pitch() * picture.size.height);
        const Mask mask = mask_from(bytes, options);
        ASSERT_EQ(mask.size.pixels(), picture.size.pixels());
        ASSERT_EQ(mask.pixels.size(), mask.pitch() * mask.size.height);
      });
    }
  }
}

TEST(Fuzz, MutatedClassFilesAreReadOrRefused) {
  const std::vector<std::string> files = {"id,class\r\n1,0,\"a \"\"b\"\"\"\n5-9;1;c\n7000 d\n*,2\n",
                                          "1,0,a\n5-9;1;c\n7 d\n",
                                          "a b\n\"c\"\nd, e\n",
                                          "name,color,x\na,#010203,1\nb,\"1,2,4\"\n",
                                          "nc: 2\nnames:\n  7: a\n  8: [b]\n",
                                          "a:1,2,3::\nb:::\n"};
  std::mt19937 random(2);
  for (int round = 0; round < 10 * fuzz_rounds(); ++round) {
    const std::string text = mutate(files[round % files.size()], random);
    error_of([&] {
      const ClassMap map = ClassMap::parse(text, "classes");
      const std::optional<std::uint32_t> number = map.class_of(7);
      ASSERT_TRUE(!number || map.names().contains(*number));
    });
  }
}

}  // namespace
}  // namespace kernelscope::io::fixtures
