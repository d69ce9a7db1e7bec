// kernelscope run, on chains that options cannot spell.
#include <fmt/format.h>

#include "tests/app/cli/shell.hpp"

namespace kernelscope::test {
namespace {

class RunCommand : public Shell {
 protected:
  // In blue, a speck and a bar with a gap of one pixel. In red, a block elsewhere.
  RunCommand() {
    save("a.ppm", paint(
                      {40, 20},
                      [](int x, int y) {
                        const bool is_blue = (x == 3 && y == 3) ||
                                             (y >= 8 && y < 14 && x >= 10 && x < 30 && x != 20);
                        return is_blue ? 0xC80000 : x > 33 ? 0xC8 : 0;
                      },
                      3));
  }

  void write_chain(const std::string& last_steps,
                   const std::string& members = R"("channel": "blue")") {
    write("p.json", fmt::format(R"({{"kernelscope_chain": 2, {}, "steps": [{{"op": "gray"}},
        {{"op": "threshold", "level": 99}}, {{"op": "morph", "action": "open"}},
        {{"op": "morph", "action": "close"}}{}]}})",
                                members, last_steps));
  }
};

TEST_F(RunCommand, OpensAndThenClosesTheChannelThatThePresetNames) {
  write_chain(R"(, {"op": "label"}, {"op": "boxes"})");
  const Lines bar{"1,10,8,29,13,120"};
  EXPECT_EQ(boxes("p.json a.ppm", "run"), bar);
  EXPECT_EQ(boxes("a.ppm --preset p.json"), bar);
  EXPECT_EQ(boxes("p.json a.ppm --channel red", "run"), Lines{"1,34,0,39,19,120"});
  EXPECT_TRUE(holds(is_refused("boxes a.ppm --preset p.json --morph-size 5").err, "2 morph steps"));
  is_refused("run p.json a.ppm -o p.json");
}

TEST_F(RunCommand, WritesTheImagesOfAFolderAndRefusesATablesOptions) {
  write_chain("");
  succeeds("run p.json . -o out --format pgm");
  EXPECT_EQ(boxes("out/a.pgm"), Lines{"255,10,8,29,13,120"});
  EXPECT_TRUE(holds(is_refused("run p.json a.ppm").err, "add -o OUT"));
  EXPECT_TRUE(holds(is_refused("run p.json a.ppm -o b.png --overlay c.png").err, "ends in morph"));
  EXPECT_TRUE(holds(is_refused("run p.json a.ppm -o b --format csv").err, "--format"));
}

TEST_F(RunCommand, WritesDistancesAsTiffsAndRefusesFormatsOfWholeNumbers) {
  write_chain(R"(, {"op": "distance"})");
  succeeds("run p.json . -o out");
  EXPECT_EQ(files_in("out"), Lines{"a.tif"});
  EXPECT_TRUE(holds(fails("run p.json a.ppm -o b.png").err, "cannot hold real values"));
  SKIP_BECAUSE(missing_python());
  // The bar is 6 rows high and 20 columns long.
  EXPECT_EQ(run_python("import tifffile\nd = tifffile.imread('out/a.tif')\n"
                       "print(d.dtype, d[7:15, 20].tolist())\n"),
            "float32 [0.0, 1.0, 2.0, 3.0, 3.0, 2.0, 1.0, 0.0]\n");
}

TEST_F(RunCommand, NamesWhatIsWrongWithAPreset) {
  std::string many;
  for (int step = 0; step < 29; ++step) many += R"(, {"op": "blur"})";
  write_chain(many);
  EXPECT_TRUE(holds(fails("run p.json a.ppm -o b.png").err, "at most 32"));
  write_chain("", R"("channel": "teal")");
  EXPECT_TRUE(holds(fails("run p.json a.ppm -o b.png").err, "'channel': 'teal' is not allowed"));
  write_chain("", R"("ids": "rgb")");
  EXPECT_TRUE(holds(fails("run p.json a.ppm -o b.png").err, "'ids' would have no effect"));
}

}  // namespace
}  // namespace kernelscope::test
