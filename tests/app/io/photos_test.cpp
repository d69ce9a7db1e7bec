// Pairing masks with their photos.
#include "app/io/datasets/photos.hpp"

#include <algorithm>

#include "tests/app/io/read_all.hpp"

namespace kernelscope::io::fixtures {
namespace {

// Each mask's photo, or its error. The masks lie among the photos only if their names say so.
Names photos_of(const Names& masks, const Names& photos) {
  const Folder folder;
  for (const std::string& name : photos) folder.put(name, "");
  std::vector<Input> inputs;
  for (const std::string& name : masks) {
    const bool is_among_photos = std::ranges::count(photos, name) > 0;
    inputs.push_back({is_among_photos ? folder / name : "/elsewhere/" + name, name});
  }
  Names found;
  for (const Pairing& pair : pair_photos(folder.path(), inputs))
    found.push_back(pair.photo + pair.error);
  return found;
}

TEST(Photos, HaveTheirMasksNamesWhateverTheSuffixOnEitherSide) {
  EXPECT_EQ(
      photos_of({"x/a.png", "b_1_mask.png"}, {"x/a.JPG", "y/a.jpg", "b_1.jpeg", "b_1_mask.png"}),
      (Names{"x/a.JPG", "b_1.jpeg"}));
  EXPECT_EQ(photos_of({"t_00_19_gtFine_labelIds.png", "21_manual1.gif"},
                      {"t_00_19_leftImg8bit.png", "t_00_1_leftImg8bit.png", "21_training.tif"}),
            (Names{"t_00_19_leftImg8bit.png", "21_training.tif"}));
  EXPECT_EQ(photos_of({"yard_mask.png", "yard_gt.png"},
                      {"yard_img.jpg", "barn_img.jpg", "yard_mask.png", "yard_gt.png"}),
            (Names{"yard_img.jpg", "yard_img.jpg"}));
  EXPECT_EQ(photos_of({"train/cat/0.png", "dog/val/0.png"}, {"train/0.jpg", "val/0.jpg"}),
            (Names{"train/0.jpg", "val/0.jpg"}));
}

TEST(Photos, AreNeverGuessed) {
  EXPECT_SAYS(photos_of({"c.tif"}, {"c.jpg", "c.png"})[0], "both c.jpg and c.png");
  EXPECT_SAYS(photos_of({"1_mask.png"}, {"1_left.jpg", "1_right.jpg"})[0],
              "both 1_left.jpg and 1_right.jpg");
  EXPECT_SAYS(photos_of({"c_2.png"}, {"c.jpg"})[0], "no photo");
  EXPECT_SAYS(photos_of({"cat_black.png"}, {"cat_white.jpg", "dog.jpg", "hen.jpg"})[0], "no photo");
  EXPECT_SAYS(photos_of({"1_top.png", "1_side.png"}, {"1_side.jpg"})[0], "no photo");
  EXPECT_SAYS(photos_of({"a/0.png", "b/0.png"}, {"a/0.jpg"})[1], "no photo");
}

TEST(Photos, AMaskWhosePhotoIsMissingBorrowsNoOther) {
  const Names sites{"A01_s2_dapi.png", "A02_s1_dapi.png", "A02_s2_dapi.png"};
  EXPECT_EQ(photos_of({"A02_s1_mask.png"}, sites), Names{"A02_s1_dapi.png"});
  EXPECT_SAYS(photos_of({"A01_s1_mask.png"}, sites)[0], "no photo");
  EXPECT_SAYS(photos_of({"A01_s1.png"}, {"A01_s2.png"})[0], "no photo");
  EXPECT_SAYS(photos_of({"7_left_mask.png"}, {"7_right_img.jpg", "8_left_img.jpg"})[0], "no photo");
  const Names both = photos_of({"7_left_mask.png", "7_right_mask.png"}, {"7_right_img.jpg"});
  EXPECT_SAYS(both[0], "which is that of");
  EXPECT_EQ(both[1], "7_right_img.jpg");
  EXPECT_SAYS(photos_of({"val/0.png"}, {"train/0.jpg", "val/1.jpg"})[0], "no photo");
}

}  // namespace
}  // namespace kernelscope::io::fixtures
