// One channel of a file, alpha above all, and masks that are not what they seem.
#include <cmath>

#include "tests/app/io/read_all.hpp"

namespace kernelscope::io::fixtures {
namespace {

const ReadOptions alpha_only = {.channel = Channel::alpha};

std::string two_entry_palette(const Values& colors, const std::string& more = "") {
  return png({2, 1}, 8, 3, little({0, 0, 1}), png_chunk("PLTE", little(colors)) + more);
}

TEST(Channel, IsReadAloneAsThePictureOrTheIds) {
  for (const std::string& file :
       {png({2, 1}, 8, 2, little({0, 1, 2, 3, 4, 5, 6})), two_entry_palette(counting(6)),
        npy("|u1", "(1, 2, 3)", little(counting(6)))}) {
    EXPECT_EQ(ids_of(file, {.channel = Channel::red}), (Values{1, 4}));
    EXPECT_EQ(pixels_of(file, {.channel = Channel::blue}), (Values{3, 6}));
    EXPECT_REFUSED(ids_of(file, alpha_only), "no alpha");
  }
  EXPECT_EQ(
      ids_of(png({1, 1}, 16, 2, little({0}) + big({1, 999, 3}, 2)), {.channel = Channel::green}),
      Values{999});
  EXPECT_EQ(ids_of("P2 1 1 255 7", {.channel = Channel::green}), Values{7});
}

TEST(Channel, AShapeInAlphaGetsANoticeAndIsReadInEveryFormat) {
  const std::string pixels = little({9, 9, 9, 0, 9, 9, 9, 255});
  for (const std::string& file :
       {png({2, 1}, 8, 6, little({0}) + pixels), png({2, 1}, 8, 4, little({0, 9, 0, 9, 255})),
        two_entry_palette(Values(6, 9), png_chunk("tRNS", little({0}))),
        bmp({2, 1}, 32, 0, "", pixels), tga({2, 1}, 2, 32, 8, pixels),
        npy("|u1", "(1, 2, 4)", pixels),
        tiff({{.size = {2, 1},
               .samples = {9, 9, 9, 0, 9, 9, 9, 255},
               .channels = 4,
               .photometric = 2}})}) {
    EXPECT_TRUE(says(picture_from(file).notices, "--channel alpha")) << file;
    EXPECT_EQ(ids_of(file, alpha_only), (Values{0, 255})) << file;
    EXPECT_EQ(pixels_of(file, alpha_only), (Values{0, 255})) << file;
  }
  EXPECT_EQ(
      ids_of(png({2, 1}, 8, 0, little({0, 5, 6}), png_chunk("tRNS", big({5}, 2))), alpha_only),
      (Values{0, 255}));
}

TEST(Channel, ABlackObjectAmongOthersGetsTheNoticeButACutOutPhotoDoesNot) {
  const std::string file = png({3, 1}, 8, 6, little({0, 0, 0, 0, 0, 0, 0, 0, 255, 9, 0, 0, 255}));
  EXPECT_TRUE(says(mask_from(file).notices, "--channel alpha"));
  EXPECT_TRUE(picture_from(file).notices.empty());
}

TEST(ColourMask, APaletteIsReadByColourOnRequest) {
  const std::string file = two_entry_palette({255, 0, 0, 0, 255, 0});
  EXPECT_EQ(ids_of(file), (Values{0, 1}));
  EXPECT_EQ(ids_of(file, {.ids = IdColors::rgb}), (Values{255, 65280}));
}

TEST(Mask, NanIsBackgroundWhicheverIdIs) {
  EXPECT_EQ(ids_of(npy("<f4", "(1, 3)", reals<float>({NAN, 0, 2}))), (Values{-1, 0, 2}));
  EXPECT_EQ(ids_of(npy("<f8", "(1, 1, 3)", reals<double>({NAN, NAN, NAN}))), Values{-1});
}

TEST(Mask, SoftEdgesAreRefusedWithAdviceThatSuitsTheirLevels) {
  const auto refusal = [](Values row) {
    row.resize(row.size() + 16);
    std::string rows;
    for (int y = 0; y < 8; ++y) rows += little({0}) + little(row);
    const std::string file = png({static_cast<int>(row.size()), 8}, 8, 0, rows);
    return error_of([&] { mask_from(file, {.mask_use = MaskUse::ids_unless_picture}); });
  };
  EXPECT_SAYS(refusal({0, 0, 90, 255, 255, 170, 0}), "--from threshold --threshold 127");
  EXPECT_SAYS(refusal({0, 0, 30, 76, 76, 50, 0}), "--from threshold --threshold otsu");
  EXPECT_SAYS(refusal(counting(99)), "no error");
  EXPECT_SAYS(refusal({0, 255, 1, 1, 2, 2, 3, 3, 255, 0}), "no error");
  EXPECT_SAYS(refusal({0, 128, 255, 255, 128, 0}), "no error");
}

TEST(Png, AnAnimationGetsANotice) {
  const std::string frames = png_chunk("acTL", big({2, 0}, 4));
  EXPECT_TRUE(
      says(mask_from(png({1, 1}, 8, 0, little({0, 1}), frames)).notices, "only the first frame"));
}

TEST(Png, ADamagedChunkThatChangesThePictureIsRefused) {
  std::string turned = png_chunk("eXIf", exif(6));
  turned.back() ^= 1;
  EXPECT_REFUSED(picture_from(png({1, 1}, 8, 0, little({0, 1}), turned)), "CRC error");
}

TEST(Orientation, APicturesSizeIsUprightWithoutDecoding) {
  const Folder folder;
  for (const std::string& file :
       {jpeg({16, 8}, {9}, {std::string("Exif\0\0", 6) + exif(6)}),
        webp({16, 8}, Values(384), true, exif(6)),
        tiff({{.size = {16, 8}, .samples = Values(128), .orientation = 6}}),
        png({16, 8}, 8, 0, std::string(17 * 8, '\0'), png_chunk("eXIf", exif(6)))}) {
    EXPECT_EQ(read_picture_header(folder.put("a", file)).size, (Size{8, 16})) << file;
  }
}

}  // namespace
}  // namespace kernelscope::io::fixtures
