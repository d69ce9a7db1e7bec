// Each format's variants, as real tools save them, give the right pixels and ids.
#include <tiff.h>

#include <array>
#include <cmath>

#include "tests/app/io/fixtures.hpp"

namespace kernelscope::io::fixtures {
namespace {

const std::string four_colors = little({0x000000, 0xFF0000, 0xFF0000, 0x0000FF}, 4);

TEST(Png, KeepsPaletteEntriesOfOneColourApart) {
  const std::string file = png(
      {3, 1}, 8, 3, little({0, 0, 1, 2}),
      png_chunk("PLTE", little({0, 0, 0, 9, 8, 7, 9, 8, 7})) + png_chunk("tRNS", little({0, 128})));
  EXPECT_EQ(ids_of(file), (Values{0, 1, 2}));
  EXPECT_EQ(pixels_of(file), (Values{0, 0, 0, 9, 8, 7, 9, 8, 7}));
}

TEST(Png, ScalesLowDepthsForPicturesOnly) {
  const std::string file = png({4, 1}, 2, 0, little({0, 0b00'01'10'11}));
  EXPECT_EQ(ids_of(file), (Values{0, 1, 2, 3}));
  EXPECT_EQ(pixels_of(file), (Values{0, 85, 170, 255}));
}

TEST(Png, IgnoresAlphaInMasks) {
  EXPECT_EQ(ids_of(png({2, 1}, 8, 4, little({0, 7, 0, 9, 255}))), (Values{7, 9}));
  EXPECT_EQ(ids_of(png({1, 1}, 8, 6, little({0, 1, 2, 3, 99}))), (Values{0x030201}));
}

TEST(ColourMask, AllGrayIsReadAsGrayUnlessTold) {
  const std::string gray = "P3 2 1 255 0 0 0 5 5 5";
  EXPECT_EQ(ids_of(gray), (Values{0, 5}));
  EXPECT_TRUE(says(mask_from(gray).notices, "--ids rgb|gray"));
  EXPECT_TRUE(mask_from(gray, {.ids = IdColors::gray}).notices.empty());
  EXPECT_EQ(ids_of(gray, {.ids = IdColors::rgb}), (Values{0, 0x050505}));
  EXPECT_REFUSED(mask_from("P3 1 1 255 1 2 3", {.ids = IdColors::gray}), "--ids rgb");
  EXPECT_REFUSED(mask_from("P3 1 1 65535 1 2 300"), "from 0 to 255");
}

TEST(Orientation, AllEightTurnThePictureUpright) {
  const std::array<Values, 8> upright = {{{1, 2, 3, 4, 5, 6},
                                          {3, 2, 1, 6, 5, 4},
                                          {6, 5, 4, 3, 2, 1},
                                          {4, 5, 6, 1, 2, 3},
                                          {1, 4, 2, 5, 3, 6},
                                          {4, 1, 5, 2, 6, 3},
                                          {6, 3, 5, 2, 4, 1},
                                          {3, 6, 2, 5, 1, 4}}};
  const Values rgb = {1, 0, 0, 2, 0, 0, 3, 0, 0, 4, 0, 0, 5, 0, 0, 6, 0, 0};
  for (int tag = 1; tag <= 8; ++tag) {
    SCOPED_TRACE(tag);
    const Values& expected = upright[tag - 1];
    const std::string rows = little({0, 1, 2, 3, 0, 4, 5, 6});
    EXPECT_EQ(pixels_of(png({3, 2}, 8, 0, rows, png_chunk("eXIf", exif(tag)))), expected);
    EXPECT_EQ(pixels_of(tiff({{.size = {3, 2}, .samples = counting(6), .orientation = tag}})),
              expected);
    Values reds = pixels_of(webp({3, 2}, rgb, true, exif(tag)));
    std::erase(reds, 0);
    EXPECT_EQ(reds, expected);
    const std::string photo =
        jpeg({3, 2}, {9}, {"XMP comes first", std::string("Exif\0\0", 6) + exif(tag)});
    EXPECT_EQ(picture_from(photo).size, (tag < 5 ? Size{3, 2} : Size{2, 3}));
  }
}

TEST(Orientation, LeavesAMaskAsItIsStoredWithANotice) {
  const Mask mask = mask_from(tiff({{.size = {3, 2}, .samples = counting(6), .orientation = 6}}));
  EXPECT_EQ(mask.size, (Size{3, 2}));
  EXPECT_EQ(values(mask), counting(6));
  EXPECT_TRUE(says(mask.notices, "orientation"));
}

TEST(Jpeg, ReadsGrayAndCmyk) {
  EXPECT_EQ(pixels_of(jpeg({2, 1}, {77})), (Values{77, 77}));
  EXPECT_EQ(pixels_of(jpeg({1, 1}, {255, 128, 64, 255})), (Values{255, 129, 65}));
}

TEST(LossyFiles, CannotHoldIds) {
  EXPECT_REFUSED(mask_from(jpeg({8, 8}, {1})), "a JPEG cannot hold ids; use --from threshold");
  EXPECT_REFUSED(mask_from(webp({1, 1}, {1, 2, 3}, false)), "--from threshold");
  EXPECT_REFUSED(
      mask_from(tiff({{.size = {8, 8}, .samples = counting(64), .compression = COMPRESSION_JPEG}})),
      "--from threshold");
}

TEST(Pnm, SixteenBitsAreBigEndian) {
  EXPECT_EQ(ids_of("P5 3 1 65535\n" + little({0x00, 0x01, 0x01, 0x00, 0x65, 0x91})),
            (Values{1, 256, 26001}));
}

TEST(Pnm, TakesCommentsAndAnyLineEnds) {
  for (const std::string header : {"P5\n# GIMP\n2 1\n255\n", "P5#a\n2#b\r1 #c\n255#d\n",
                                   "P5\r\n2 1\r\n255\r\n", "P5\r2\t1\r255\r"}) {
    EXPECT_EQ(pixels_of(header + "\n#"), (Values{'\n', '#'})) << header;
  }
  EXPECT_EQ(pixels_of("P2\r\n2 1\r\n255\r\n1 # one\r\n002"), (Values{1, 2}));
}

TEST(Pnm, ScalesMaxvalForPicturesOnly) {
  EXPECT_EQ(pixels_of("P2 3 1 100 0 50 100"), (Values{0, 128, 255}));
  EXPECT_EQ(ids_of("P2 3 1 100 0 50 100"), (Values{0, 50, 100}));
}

TEST(Pnm, BitmapsAreBlackWhereSet) {
  for (const std::string& file :
       {std::string("P1 3 2 101\n0 1 0"), "P4 3 2\n" + little({0xA0, 0x40})}) {
    EXPECT_EQ(pixels_of(file), (Values{0, 255, 0, 255, 0, 255}));
    EXPECT_EQ(ids_of(file), (Values{1, 0, 1, 0, 1, 0}));
  }
}

TEST(DeepPicture, KeepsItsValuesLessTheLeastOfSignedOnes) {
  EXPECT_EQ(pixels_of("P2 3 1 65535 15 16 4095"), (Values{15, 16, 4095}));
  EXPECT_EQ(pixels_of(npy("<i4", "(1, 2)", little({-5, 65530}, 4))), (Values{0, 65535}));
  EXPECT_TRUE(picture_from("P2 1 1 65535 4095").notices.empty());
}

TEST(DeepPicture, ItsFullRangeIsShiftedByTheFewestBitsThatFit) {
  const ReadOptions full{.to_bytes = ToBytes::by_full_range};
  EXPECT_EQ(pixels_of("P2 2 1 65535 7 255", full), (Values{7, 255}));
  EXPECT_EQ(pixels_of("P2 2 1 65535 7 256", full), (Values{3, 128}));
  EXPECT_EQ(pixels_of("P2 3 1 65535 15 16 4095", full), (Values{0, 1, 255}));
  EXPECT_EQ(pixels_of(npy("<i4", "(1, 2)", little({-5, 1 << 30}, 4)), full), (Values{0, 128}));
  EXPECT_TRUE(says(picture_from("P2 1 1 65535 4095", full).notices, "from 0 to 4080"));
}

TEST(DeepPicture, OpaqueAlphaDoesNotDarkenIt) {
  EXPECT_EQ(pixels_of(png({1, 1}, 16, 4, little({0}) + big({200, 65535}, 2))), (Values{200}));
}

TEST(DeepPicture, RangeSetsTheMapping) {
  const Picture picture =
      picture_from("P2 4 1 65535 0 1000 1200 9000", {.range = Range{1000, 2000}});
  EXPECT_EQ(values(picture), (Values{0, 0, 51, 255}));
  EXPECT_TRUE(picture.notices.empty());
  EXPECT_REFUSED(picture_from("P2 1 1 9 0", {.range = Range{5, 5}}), "LO below HI");
}

TEST(DeepPicture, RealsFromZeroToOneFillTheRange) {
  EXPECT_EQ(pixels_of(npy("<f4", "(1, 4)", reals<float>({0, 0.2F, 1, NAN})),
                      {.to_bytes = ToBytes::by_full_range}),
            (Values{0, 51, 255, 0}));
}

TEST(Npy, ReadsEveryIntegerTypeInBothByteOrders) {
  for (const int width : {1, 2, 4, 8}) {
    const std::string size = std::to_string(width);
    EXPECT_EQ(ids_of(npy("<u" + size, "(1, 2)", little({1, 200}, width))), (Values{1, 200}));
    EXPECT_EQ(ids_of(npy(">i" + size, "(1, 2)", big({-1, 100}, width))), (Values{-1, 100}));
  }
  EXPECT_EQ(ids_of(npy("|b1", "(1, 3)", little({0, 1, 255}))), (Values{0, 1, 1}));
  EXPECT_EQ(pixels_of(npy("|b1", "(1, 2)", little({0, 1}))), (Values{0, 255}));
}

TEST(Npy, ReadsEveryVersionOrderAndUnitAxis) {
  for (const int version : {1, 2, 3}) {
    for (const std::string shape : {"(2, 3)", "(2L, 3L)", "(2, 3, 1)"}) {
      EXPECT_EQ(ids_of(npy("<i8", shape, little(counting(6), 8), false, version)), counting(6));
      EXPECT_EQ(ids_of(npy("<i2", shape, little({1, 4, 2, 5, 3, 6}, 2), true, version)),
                counting(6));
    }
  }
  EXPECT_EQ(mask_from(npy("|u1", "(1, 1, 2, 5)", little(counting(10)))).size, (Size{5, 2}));
  EXPECT_EQ(pixels_of(npy("|u1", "(1, 2, 3)", little({1, 4, 2, 5, 3, 6}), true)), counting(6));
  EXPECT_REFUSED(mask_from(npy("|O", "()", "")), "pickled");
}

TEST(Npy, IdsMustBeWholeAndFit32Bits) {
  const Values wide = {0, 2, 16777215, 4294967295};
  EXPECT_EQ(ids_of(npy("<u4", "(1, 4)", little(wide, 4))), wide);
  EXPECT_EQ(ids_of(npy("<i8", "(1, 4)", little(wide, 8))), wide);
  EXPECT_EQ(ids_of(npy("<f8", "(1, 2)", reals<double>({-1, 70000}))), (Values{-1, 70000}));
  EXPECT_EQ(ids_of(npy("<f2", "(1, 2)", little({0x3C00, 0x6400}, 2))), (Values{1, 1024}));
  EXPECT_REFUSED(mask_from(npy("<i8", "(1, 1)", little({1L << 32}, 8))), "4294967296 does not fit");
  EXPECT_REFUSED(mask_from(npy("<f4", "(1, 2)", reals<float>({1, 0.5F}))),
                 "0.5 at column 1, row 0");
}

TEST(Bmp, KeepsPaletteIndicesInEitherRowOrder) {
  const std::string rows = little({1, 2, 0, 0, 3, 0, 0, 0});
  EXPECT_EQ(ids_of(bmp({2, 2}, 8, 0, four_colors, rows)), (Values{3, 0, 1, 2}));
  EXPECT_EQ(ids_of(bmp({2, -2}, 8, 0, four_colors, rows)), (Values{1, 2, 3, 0}));
  EXPECT_EQ(pixels_of(bmp({2, 1}, 4, 0, four_colors, little({0x13}, 4))),
            (Values{255, 0, 0, 0, 0, 255}));
}

TEST(Bmp, ExpandsRuns) {
  const std::string bytes = little({0, 3, 1, 2, 3, 0, 1, 2, 0, 0, 0, 2, 2, 0, 1, 3, 0, 1});
  EXPECT_EQ(ids_of(bmp({4, 2}, 8, 1, four_colors, bytes)), (Values{0, 0, 3, 0, 1, 2, 3, 2}));
  const std::string nibbles = little({3, 0x12, 0, 3, 0x32, 0x10, 0, 1});
  EXPECT_EQ(ids_of(bmp({6, 1}, 4, 2, four_colors, nibbles)), (Values{1, 2, 1, 3, 2, 1}));
}

TEST(Bmp, ReadsColourAtEveryDepth) {
  EXPECT_EQ(pixels_of(bmp({1, 1}, 24, 0, "", little({3, 2, 1, 0}))), (Values{1, 2, 3}));
  EXPECT_EQ(
      pixels_of(bmp({1, 1}, 32, 3, little({0xFF, 0xFF00, 0xFF0000}, 4), little({1, 2, 3, 0}))),
      (Values{1, 2, 3}));
  EXPECT_EQ(pixels_of(bmp({1, 1}, 16, 0, "", little({0x7C01}, 4))), (Values{255, 0, 8}));
}

TEST(Tga, ReadsRunsAndEveryCorner) {
  EXPECT_EQ(pixels_of(tga({2, 1}, 10, 24, 0, little({0x81, 3, 2, 1}))), (Values{1, 2, 3, 1, 2, 3}));
  EXPECT_EQ(pixels_of(tga({2, 2}, 3, 8, 0x00, little(counting(4)))), (Values{3, 4, 1, 2}));
  EXPECT_EQ(pixels_of(tga({2, 2}, 3, 8, 0x30, little(counting(4)))), (Values{2, 1, 4, 3}));
  EXPECT_EQ(ids_of(tga({2, 2}, 3, 8, 0x30, little(counting(4)))), (Values{2, 1, 4, 3}));
}

TEST(Tga, ReadsOneBitAPixel) {
  EXPECT_EQ(ids_of(tga({3, 2}, 3, 1, 0x00, little({0x80, 0x60}))), (Values{0, 1, 1, 1, 0, 0}));
  EXPECT_EQ(pixels_of(tga({2, 2}, 3, 1, 0x20, little({0x80, 0x40}))), (Values{255, 0, 0, 255}));
  EXPECT_REFUSED(ids_of(tga({3, 2}, 3, 1, 0, little({0x80}))), "cut short");
}

TEST(Tga, KeepsPaletteIndices) {
  const std::string file = little({0, 1, 1, 0, 0, 2, 0, 32}) + little({0, 0, 2, 1, 8}, 2) +
                           little({0x010203, 0x010203}, 4) + little({1, 0});
  EXPECT_EQ(ids_of(file), (Values{1, 0}));
  EXPECT_EQ(pixels_of(file), (Values{1, 2, 3, 1, 2, 3}));
}

TEST(Gif, KeepsPaletteIndicesWhenInterlaced) {
  EXPECT_EQ(ids_of(gif({2, 11}, counting(22), true)), counting(22));
  EXPECT_EQ(pixels_of(gif({1, 1}, {5}, false)), (Values{5, 0, 200}));
  EXPECT_TRUE(says(picture_from(gif({1, 1}, {5}, false, 2)).notices, "first frame"));
}

TEST(Tiff, KeepsIdsInEveryLayout) {
  for (const char* mode : {"wl", "wb", "w8"}) {
    for (const int compression : {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE}) {
      for (const int bits : {12, 16, 32, 64}) {
        for (const bool tiled : {false, true}) {
          const TiffPage page = {.size = {35, 19},
                                 .samples = counting(35 * 19),
                                 .bits = bits,
                                 .compression = compression,
                                 .tiled = tiled};
          ASSERT_EQ(ids_of(tiff({page}, mode)), page.samples) << mode << compression << " " << bits;
        }
      }
    }
  }
  EXPECT_EQ(ids_of(tiff({{.size = {2, 1}, .samples = {-1, 9}, .bits = 16, .format = 2}})),
            (Values{-1, 9}));
}

TEST(Tiff, InterleavesPlanes) {
  for (const bool tiled : {false, true}) {
    const TiffPage page = {.size = {17, 5},
                           .samples = counting(255),
                           .channels = 3,
                           .photometric = PHOTOMETRIC_RGB,
                           .tiled = tiled,
                           .planar = true};
    EXPECT_EQ(pixels_of(tiff({page})), page.samples);
  }
}

TEST(Tiff, ShowsPicturesAsAViewerDoesButKeepsIds) {
  const std::string fax = tiff({{.size = {3, 1},
                                 .samples = {1, 0, 1},
                                 .bits = 1,
                                 .photometric = PHOTOMETRIC_MINISWHITE,
                                 .compression = COMPRESSION_CCITTFAX4}});
  EXPECT_EQ(pixels_of(fax), (Values{0, 255, 0}));
  EXPECT_EQ(ids_of(fax), (Values{1, 0, 1}));
  const std::string palette =
      tiff({{.size = {1, 1}, .samples = {5}, .photometric = PHOTOMETRIC_PALETTE}});
  EXPECT_EQ(pixels_of(palette), (Values{5, 0, 250}));
  EXPECT_EQ(ids_of(palette), (Values{5}));
  const std::string inks = tiff({{.size = {1, 2},
                                  .samples = {255, 0, 0, 0, 0, 0, 0, 255},
                                  .channels = 4,
                                  .photometric = PHOTOMETRIC_SEPARATED,
                                  .orientation = 4}});
  EXPECT_EQ(pixels_of(inks), (Values{0, 0, 0, 255, 0, 255, 255, 255}));
}

TEST(Tiff, PassesOverALeadingThumbnail) {
  EXPECT_EQ(
      pixels_of(tiff({{.size = {1, 1}, .samples = {9}, .thumbnail = true}, {{2, 1}, {1, 2}}})),
      (Values{1, 2}));
}

TEST(Reading, GoesByContentWhateverTheName) {
  const Folder folder;
  EXPECT_EQ(values(read_mask(folder.put("Été, 2.JPG", png({1, 1}, 8, 0, little({0, 7}))))),
            (Values{7}));
}

}  // namespace
}  // namespace kernelscope::io::fixtures
