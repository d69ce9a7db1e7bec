// Polygons and one class for COCO and YOLO, read back by pycocotools and as Ultralytics documents.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tests/app/cli/shell.hpp"

namespace kernelscope::test {
namespace {

using nlohmann::json;
using Polygons = Shell;

TEST_F(Polygons, ASquareHasFourCornersAndRegionsAreJoinedForYolo) {
  save("a.png",
       paint({40, 20}, [](int x, int y) { return x % 20 < 10 && y >= 5 && y < 15 ? 7 : 0; }));
  const json coco =
      json::parse(succeeds("boxes a.png --format coco --segmentation polygon --class cell").out);
  EXPECT_EQ(coco["annotations"][0]["segmentation"],
            json::parse("[[0,5,10,5,10,15,0,15],[20,5,30,5,30,15,20,15]]"));
  EXPECT_EQ(coco["annotations"][0]["category_id"], 1);
  EXPECT_EQ(coco["categories"], json::parse(R"([{"id": 1, "name": "cell", "supercategory": ""}])"));
  EXPECT_EQ(succeeds("boxes a.png --format yolo-seg --class cell --crop 20x20+20+0").out,
            "0 0.5 0.25 0.75 0.25 0.75 0.75 0.5 0.75\n");
  EXPECT_EQ(succeeds("boxes a.png --format yolo-seg").out,
            "7 0 0.25 0.25 0.25 0.25 0.75 0 0.75 0 0.25 0.5 0.25 0.75 0.25 0.75 0.75 0.5 0.75 0.5 "
            "0.25\n");
  is_refused("boxes a.png --format coco --class cell --classes-from-folders");
  is_refused("boxes a.png --format csv --segmentation polygon");
}

TEST_F(Polygons, HoldEachObjectsPixelsAndItsHoles) {
  SKIP_BECAUSE(missing_python());
  save("a.png", paint({97, 61}, [](int x, int y) {
         const int ring = std::max(std::abs(x - 20), std::abs(y - 20)) / 3;
         return ring < 6                    ? ring % 2 * 9
                : scramble(x, y, 0) % 9 < 2 ? 0
                                            : 1 + scramble(x / 5, y / 4, 1) % 6;
       }));
  succeeds("boxes a.png --format coco --segmentation polygon -o coco.json");
  succeeds("boxes a.png --format yolo-seg -o a.txt");
  succeeds("clean a.png -o ids.npy --from ids");
  EXPECT_EQ(run_python(R"(import contextlib, io, pycocotools.coco, scipy.ndimage
with contextlib.redirect_stdout(io.StringIO()):
    coco = pycocotools.coco.COCO("coco.json")
ids = np.load("ids.npy")
for annotation, line in zip(coco.anns.values(), open("a.txt"), strict=True):
    own = ids == annotation["mask_id"]
    filled = scipy.ndimage.binary_fill_holes(own)
    assert (coco.annToMask(annotation) == filled).all()
    assert len(annotation["segmentation"]) == scipy.ndimage.label(own, np.ones((3, 3)))[1]
    for polygon in annotation["segmentation"]:
        is_across = np.diff(np.reshape(polygon + polygon[:4], (-1, 2)), axis=0)[:, 1] == 0
        assert (is_across[1:] != is_across[:-1]).all()
    number, *shares = line.split()
    x, y = (np.array(shares, float).reshape(-1, 2) * (97, 61)).T
    assert int(number) == annotation["mask_id"]
    assert abs((x * np.roll(y, -1) - y * np.roll(x, -1)).sum() / 2 - filled.sum()) < 1e-3
print(len(coco.anns))
)"),
            "7\n");
}

TEST_F(Polygons, AFolderOfYoloFilesGetsItsDescriptionAndAnEditedOneStays) {
  shell("mkdir masks");
  save("masks/a.png", paint({9, 9}, [](int x, int /*y*/) { return x / 4 * 2 % 4; }));
  const std::string start =
      "# To validate on other images than those it trains on, change val.\n"
      "train: \"../../images/train\"\nval: \"../../images/train\"\nnames:\n";
  succeeds("boxes masks --format yolo -o set/labels/train");
  EXPECT_EQ(read("set/labels/train/data.yaml"), start + "  0: \"0\"\n  1: \"1\"\n  2: \"2\"\n");
  shell("rm set/labels/train/data.yaml");
  const std::string call = R"(boxes masks --format yolo-seg --class 'a: "b"' -o set/labels/train)";
  succeeds(call);
  EXPECT_EQ(read("set/labels/train/data.yaml"), start + "  0: \"a: \\\"b\\\"\"\n");
  shell("echo '# mine' >> set/labels/train/data.yaml");
  EXPECT_TRUE(holds(succeeds(call).err, "data.yaml: kept"));
  EXPECT_TRUE(holds(read("set/labels/train/data.yaml"), "# mine"));
}

TEST_F(Polygons, CocoCountsFromOneUnlessTheNumbersAreTheUsers) {
  shell("mkdir cat");
  save("cat/a.png", paint({9, 9}, [](int x, int /*y*/) { return x > 4 ? 1 : 0; }));
  write("lone.txt", "cat\n");
  write("list.txt", "background\ncat\n");
  write("stated.txt", "1,0,cat\n");
  const auto category = [&](const char* options) {
    return json::parse(succeeds(fmt::format("boxes cat --format coco {}", options))
                           .out)["annotations"][0]["category_id"];
  };
  for (const char* options :
       {"", "--threshold 0", "--classes-from-folders", "--classes lone.txt", "--classes list.txt"})
    EXPECT_EQ(category(options), 1) << options;
  EXPECT_EQ(category("--classes stated.txt"), 0);
}

}  // namespace
}  // namespace kernelscope::test
