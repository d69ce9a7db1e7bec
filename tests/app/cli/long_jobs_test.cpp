// Resuming, running again, and running under limits.
#include <fmt/format.h>
#include <sys/xattr.h>

#include "tests/app/cli/shell.hpp"

namespace kernelscope::test {
namespace {

class LongJob : public Shell {
 protected:
  LongJob() {
    write("in/a.pgm", "P2 1 1 255 1");
    write("in/b.pgm", "P5 1 1 255\n\2P5 1 1 255\n\3");
    write("in/sub/c.pgm", "P2 1 1 255 4");
  }

  std::string missing_attributes() {
    const bool has_them = setxattr(path("in").c_str(), "user.test", "", 0, 0) == 0;
    return has_them ? "" : "the temporary folder's file system has no extended attributes";
  }

  const Lines images{"a.png", "b_000000.png", "b_000001.png", "sub/c.png"};
};

TEST_F(LongJob, SkipExistingDoesOnlyWhatIsMissingOrCutShort) {
  SKIP_BECAUSE(missing_attributes());
  succeeds("gray in -r -o out");
  shell("cp -r out whole && rm out/b_000001.png && truncate -s -9 out/sub/c.png");
  const std::string report = succeeds("gray in -r -o out --skip-existing").err;
  EXPECT_TRUE(holds(report, "2 frames in "));
  EXPECT_TRUE(holds(report, "2 skipped"));
  EXPECT_EQ(shell("diff -r out whole").status, 0);
  EXPECT_TRUE(holds(succeeds("gray in -r -o out --skip-existing").err, "4 frames skipped"));

  const std::string yolo = "boxes in --format yolo -o labels --overlay overlays";
  succeeds(yolo);
  shell(": > labels/a.txt; truncate -s 4 labels/b_000000.txt; truncate -s 14 labels/b_000000.txt");
  EXPECT_TRUE(holds(succeeds(yolo + " --skip-existing").err, "1 skipped"));
  EXPECT_EQ(read("labels/a.txt") + read("labels/b_000000.txt"), "1 0.5 0.5 1 1\n2 0.5 0.5 1 1\n");
}

TEST_F(LongJob, SkipExistingNeverMixesTheResultsOfDifferentSettings) {
  SKIP_BECAUSE(missing_attributes());
  succeeds("threshold in -o out --threshold 0");
  succeeds("threshold in/a.pgm -o out --threshold 2");
  EXPECT_TRUE(
      holds(succeeds("threshold in -o out --threshold 2 --skip-existing").err, "1 skipped"));
  EXPECT_EQ(load_ids("out/b_000000.png").at(0, 0), 0U);

  const std::string yolo =
      "boxes masks -r --classes-from-folders --format yolo -o l --skip-existing";
  for (const std::string name : {"cat/a", "dog/b", "bird/c", "zebra/a"}) {
    write("masks/" + name + ".pgm", "P2 1 1 255 255");
    succeeds(yolo);
  }
  EXPECT_EQ(shell("cut -c1 l/a.txt l/b.txt l/c.txt").out, "1\n3\n2\n0\n");
  for (const std::string number : {"5", "6"}) {
    write("classes.txt", "*," + number);
    succeeds("boxes in --classes classes.txt --format yolo -o l --skip-existing");
    EXPECT_EQ(read("l/a.txt"), number + " 0.5 0.5 1 1\n");
  }
}

TEST_F(LongJob, SkipExistingReplacesNothingThatSomeoneElseWrote) {
  SKIP_BECAUSE(missing_attributes());
  const std::string yolo = "boxes in --format yolo --skip-existing -o ";
  succeeds(yolo + "labels");
  shell("cp -r labels copy; echo corrected > labels/a.txt");
  succeeds(yolo + "labels");
  EXPECT_EQ(read("labels/a.txt"), "corrected\n");

  // A copy has lost the stamps, so its files are checked by making them again.
  write("copy/a.txt", "of other settings");
  EXPECT_TRUE(holds(fails(yolo + "copy").err, "copy/a.txt: it is not what these settings give"));
  EXPECT_EQ(read("copy/a.txt") + read("copy/b_000000.txt"), "of other settings2 0.5 0.5 1 1\n");
}

TEST_F(LongJob, NoTableOrOverlayReplacesAPhoto) {
  save("photos/a.png", noise({1, 1}, 1, 3));
  save("photos/a.ppm", noise({1, 1}, 1, 3));
  shell("cp photos/a.png photos/a.csv; cp -r photos before");
  for (const std::string call :
       {"boxes in --overlay photos", "boxes in/a.pgm --overlay photos/a.ppm",
        "measure in/a.pgm --format csv -o photos/a.png", "boxes in/a.pgm -o photos/a.csv"}) {
    EXPECT_TRUE(holds(is_refused(call).err, "picture"));
  }
  EXPECT_EQ(shell("diff -r photos before").status, 0);
  for (const std::string name : {"o.png", "o.tif"}) {
    succeeds(fmt::format("boxes in/a.pgm --overlay {0} && cp {0} copy_{0}", name));
    succeeds("boxes in/sub/c.pgm --overlay copy_" + name);
  }
  SKIP_BECAUSE(missing_attributes());
  for (int run = 0; run < 2; ++run) succeeds("boxes in --overlay overlays.ppm");
}

TEST_F(LongJob, NoResultReplacesAPhotoOfItsInputsName) {
  succeeds("generate pebbles --size 200x120 --mask -o masks/a.png");
  succeeds("generate pebbles --size 200x120 -o color/a.png");
  succeeds("gray color -o made");
  // A plain copy has no stamp, like a photo, or a result of 0.1.0.
  shell("cp -r made gray; mkdir before; cp -r color gray before");
  for (const std::string call :
       {"label masks -o gray", "label masks/a.png -o gray/a.png", "clean masks --specks 3 -o color",
        "morph masks --morph open -o gray", "threshold gray --threshold otsu -o color",
        "blur gray -o color"}) {
    EXPECT_TRUE(holds(fails(call).err, "a.png: this picture is no earlier result")) << call;
  }
  EXPECT_EQ(shell("diff -r color before/color && diff -r gray before/gray").status, 0);
  for (const std::string call : {"label masks", "canny color", "blur color", "sobel color",
                                 "morph color --morph open", "threshold color --adaptive 3"}) {
    succeeds(call + " -o first");
    shell("rm -rf again; cp -r first again; rm -r first");
    succeeds(call + " -o again");
  }
  shell("head -c 300 gray/a.png > again/b; mv again/b again/a.png; cp gray/a.png other.png");
  succeeds("label masks -o again");
  succeeds("label masks/a.png -o other.png");
}

TEST_F(LongJob, AnOutputInsideTheInputFolderIsNoInputOfTheNextRun) {
  for (int run = 0; run < 2; ++run) succeeds("blur in -r -o in/out");
  EXPECT_EQ(files_in("in/out"), images);
  shell("rm -r in/out");
  for (int run = 0; run < 2; ++run) EXPECT_EQ(boxes("in -r --overlay ./in/sub/../out").size(), 4U);
  shell("rm -r in/out");
  for (int run = 0; run < 2; ++run) succeeds("blur in -o in --skip-existing");
  EXPECT_EQ(files_in("in").size(), 6U);
}

TEST_F(LongJob, AFolderOfTheUsersOwnIsNotTakenForOutputs) {
  save("in/sub/a.png", noise({9, 9}, 1));
  const std::string original = read("in/sub/a.png");
  is_refused("blur in -r -o in/sub");
  shell("rm in/sub/c.pgm");
  shell("kernelscope blur in/a.pgm in/sub -o in/sub");
  EXPECT_EQ(read("in/sub/a.png"), original);
}

TEST_F(LongJob, ARunWithFailuresKeepsTheFileThatItReplaces) {
  write("all.csv", "the whole dataset");
  EXPECT_TRUE(holds(fails("boxes in/a.pgm typo/ -o all.csv").err, "all.csv.previous"));
  EXPECT_EQ(read("all.csv.previous"), "the whole dataset");
  EXPECT_EQ(lines_of(read("all.csv")).size(), 2U);
  fails("boxes in typo/ -o all.csv");
  EXPECT_EQ(read("all.csv-2.previous"), "the whole dataset");
  EXPECT_EQ(lines_of(read("all.csv.previous")).size(), 2U);
  succeeds(
      "boxes in -o good.csv && kernelscope boxes in -o good.csv && test ! -e good.csv.previous");
}

TEST_F(LongJob, AClosedStreamNeverLeadsIntoAFile) {
  fails("boxes in typo -o open.csv");
  fails("boxes in typo -o a.csv 2>&-");
  fails("boxes in typo -o b.csv <&- >&- 2>&-");
  EXPECT_EQ(read("a.csv"), read("open.csv"));
  EXPECT_EQ(read("b.csv"), read("open.csv"));
  EXPECT_TRUE(holds(fails("boxes in >&-").err, "standard output"));
}

TEST_F(LongJob, TooManyJobsAreFewer) {
  for (int i = 0; i < 200; ++i) write(fmt::format("many/{}.pgm", i), "P2 1 1 255 1");
  Lines limits = {"ulimit -n 32"};
#ifndef __SANITIZE_ADDRESS__  // which reserves terabytes
  limits.emplace_back("ulimit -v 500000");
#endif
  for (const std::string& limit : limits) {
    const Outcome outcome =
        shell(limit +
              "; rm -rf out; kernelscope blur many -o out -j 1024 --kernel cpu && "
              "kernelscope blur in/a.pgm -o one.png -j 1024 --kernel cpu");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(holds(outcome.err, "--jobs 1024 is more"));
    EXPECT_EQ(files_in("out").size(), 200U);
  }
}

}  // namespace
}  // namespace kernelscope::test
