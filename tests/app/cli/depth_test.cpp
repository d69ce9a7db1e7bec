// Pictures keep their stored values: levels, intensities, channels, stacks and units.
#include <fmt/format.h>

#include <algorithm>

#include "tests/app/cli/shell.hpp"

namespace kernelscope::test {
namespace {

class Stored : public Shell {
 protected:
  void SetUp() override {
    SKIP_BECAUSE(missing_python());
    make("save('mask.tif', a)");
  }

  // In the script `a` has 200 pixels of 1 and 320 of 2, `of(x, y, z)` gives those and the rest
  // values, and `discs` is true on 12 discs.
  std::string make(const std::string& script) {
    return run_python(R"(from tifffile import imwrite as save, imread
a = np.zeros((48, 64), np.uint16)
a[4:14, 6:26], a[24:40, 36:56] = 1, 2
def of(first, second, rest=0, type=np.uint16): return np.choose(a, [rest, first, second]).astype(type)
y, x = np.indices((96, 128))
discs = (y % 32 - 16) ** 2 + (x % 32 - 16) ** 2 < 64
grain = np.random.default_rng(1).integers(0, 20, discs.shape)
)" + script);
  }

  // Of each row, the cells in those columns.
  Lines cells(const std::string& call, const Lines& names = {"area"}) {
    Lines all;
    for (Record& row : records_of(succeeds("measure --format csv " + call).out)) {
      for (const std::string& name : names)
        all.push_back(row.contains(name) ? row[name] : "no such column");
    }
    return all;
  }

  Lines means(const std::string& call) { return cells(call, {"mean"}); }

  const Lines both{"200", "320"};
  const Lines twelve = Lines(12, "193");
};

TEST_F(Stored, NoFilesResultDependsOnAnother) {
  make(
      "import os; os.mkdir('plate')\n"
      "save('plate/a.tif', (100 + discs * 100 + grain).astype(np.uint16))\n"
      "save('plate/b.tif', (100 + discs * 60000 + grain).astype(np.uint16))");
  EXPECT_EQ(cells("plate --threshold otsu"), Lines(24, "193"));
  for (const std::string how : {"canny", "blur --range full"}) {
    succeeds(how + " plate -o all");
    succeeds(how + " plate/a.tif -o alone.png");
    EXPECT_EQ(load_ids("all/a.png").bytes, load_ids("alone.png").bytes) << how;
    EXPECT_GT(std::ranges::max(load_ids("alone.png").bytes), 150) << how;
  }
}

TEST_F(Stored, AnOffsetOrAHotPixelHidesNothing) {
  make(
      "save('offset.tif', (32768 + discs * 150 + grain).astype(np.uint16))\n"
      "hot = (100 + discs * 150 + grain).astype(np.uint16); hot[1, 1] = 65535; save('hot.tif', "
      "hot)");
  EXPECT_EQ(cells("offset.tif --threshold otsu"), twelve);
  EXPECT_TRUE(
      holds(succeeds("threshold offset.tif -o m.png --threshold otsu").out, "threshold 32787"));
  Lines with_hot = twelve;
  with_hot.insert(with_hot.begin(), "1");
  EXPECT_EQ(cells("hot.tif --adaptive 51 --offset -50"), with_hot);
  // Canny gets 8 bits, in which the discs still stand out.
  EXPECT_EQ(cells("offset.tif --from edges").size(), 12U);
  EXPECT_EQ(cells("hot.tif --from edges --min-area 30").size(), 12U);
}

TEST_F(Stored, LevelsAreInStoredValuesOfEveryType) {
  make(
      "save('cam.tif', of(200, 4000, 100)); save('prob.tif', of(0.6, 0.9, 0.1, np.float32))\n"
      "save('ct.tif', of(-100, 700, -1000, np.int16)); np.save('wide.npy', of(5000001, 2 ** 31 + "
      "9, 5000000, np.int64))\n"
      "np.save('close.npy', of(1 + 1e-12, 1e9, 1, np.float64)); save('bytes.png', of(100, 200, 9, "
      "np.uint8))");
  for (const char* call :
       {"cam.tif --threshold 150", "prob.tif --threshold 0.5", "ct.tif --threshold -100.5",
        "wide.npy --threshold 5000000", "close.npy --threshold 1", "prob.tif --threshold otsu",
        "ct.tif --threshold otsu"}) {
    EXPECT_EQ(cells(call), both) << call;
  }
  for (const char* call :
       {"cam.tif --threshold 1000", "prob.tif --threshold 0.7", "ct.tif --threshold -100",
        "wide.npy --threshold 5000001", "cam.tif --range 0,2550 --threshold 20"}) {
    EXPECT_EQ(cells(call), Lines{"320"}) << call;
  }
  EXPECT_EQ(cells("ct.tif --threshold -2000"), Lines{"3072"});
  EXPECT_EQ(cells("ct.tif --threshold 1e6"), Lines{});
  EXPECT_EQ(cells("prob.tif --blur 3 --threshold 0.899"), Lines{"252"});
  EXPECT_TRUE(
      holds(fails("measure bytes.png --threshold 1000").err, "at 8 bits it must be from 0 to 255"));
}

TEST_F(Stored, NanIsNeverForegroundAndIsLeftOutOfMeasures) {
  make(
      "p = of(0.25, 0.75, 2, np.float32); p[4, 6:26] = p[24:40, 36:56] = np.nan; save('p.tif', p)");
  for (const char* how : {"--threshold 1", "--threshold otsu", "--adaptive 45 --offset 0.5"})
    EXPECT_EQ(cells(fmt::format("p.tif --invert {}", how)), Lines{"180"}) << how;
  EXPECT_EQ(cells("mask.tif --photos p.tif", {"area", "mean", "sum", "std"}),
            (Lines{"200", "0.25", "45", "0", "320", "", "0", ""}));
  EXPECT_TRUE(holds(succeeds("measure mask.tif --photos p.tif --format json").out,
                    R"("mean": null, "sum": 0)"));
}

TEST_F(Stored, IntensitiesAreNumPysOnEveryType) {
  make(
      "r = np.random.default_rng(2).normal(size=a.shape)\n"
      "for t, v in [('u1', 99 + 9 * r), ('u2', 4e4 + 5e3 * r), ('i1', 20 * r), ('i2', 3e3 * r), "
      "('u4', 3e9 + 1e8 * r), ('i4', 1e8 * r),"
      " ('i8', 1e3 * r), ('f2', r), ('f4', 33.5 + r), ('f8', 1e-9 * r)]: np.save(t + '.npy', "
      "v.astype(t))");
  for (const std::string type : {"u1", "u2", "i1", "i2", "u4", "i4", "i8", "f2", "f4", "f8"}) {
    // The range is for the steps, and changes no intensity.
    succeeds(fmt::format("measure mask.tif --photos {0}.npy --range 0,9 -o {0}.csv", type));
  }
  make(
      "import csv, glob\n"
      "for name in glob.glob('*.csv'):\n"
      "  for row in csv.DictReader(open(name)):\n"
      "    v = np.load(name[:2] + '.npy').astype(float)[a == int(row['id'])]\n"
      "    for key in ('min', 'max', 'mean', 'sum', 'std'):\n"
      "      assert abs(float(row[key]) - getattr(v, key)()) < 1e-8 * abs(v).max(), (name, key)\n"
      "assert len(glob.glob('*.csv')) == 10");
}

TEST_F(Stored, IntensitiesAreStoredValuesWhateverShadeTheyStandFor) {
  make(
      "v = of(40, 100, 0, np.uint8); open('hundred.pgm', 'wb').write(b'P5 64 48 100 ' + "
      "v.tobytes())\n"
      "np.save('bit.npy', a == 2); save('white8.tif', v, photometric='miniswhite')\n"
      "save('white16.tif', v.astype(np.uint16), photometric='miniswhite')");
  for (const char* call :
       {"mask.tif --photos hundred.pgm", "hundred.pgm --threshold 101",
        "white8.tif --threshold 254 --invert", "white16.tif --threshold 65534 --invert"}) {
    EXPECT_EQ(means(call), (Lines{"40", "100"})) << call;
  }
  EXPECT_EQ(means("mask.tif --photos bit.npy"), (Lines{"0", "1"}));
}

TEST_F(Stored, ImageJsSignedValuesAreReadAsSignedAndOtherCalibrationsAreToldOf) {
  make(
      "v = (of(-100, 700, -1000, np.int32) + 32768).astype(np.uint16)\n"
      "save('ct.tif', v, metadata=None, "
      "description='ImageJ=1.54f\\ncf=0\\nc0=-32768.0\\nc1=1.0\\nvunit=Gray Value\\n')\n"
      "save('od.tif', v, metadata=None, description='ImageJ=1.54f\\ncf=0\\nc0=0.0\\nc1=0.5\\n')");
  EXPECT_EQ(means("mask.tif --photos ct.tif"), (Lines{"-100", "700"}));
  EXPECT_TRUE(
      holds(succeeds("measure mask.tif --photos od.tif").err, "without ImageJ's calibration"));
}

TEST_F(Stored, APictureIsWrittenInItsOwnUnits) {
  make(
      "save('cam.tif', of(200, 4000, 100)); save('ct.tif', of(-100, 700, -1000, np.int16))\n"
      "save('real.tif', (grain / 7).astype(np.float32))");
  succeeds("morph cam.tif --morph open -o cam.png");
  EXPECT_EQ(load_ids("cam.png").at(40, 30), 4000U);
  succeeds("morph ct.tif --morph open -o ct-open.tif");
  succeeds("gray real.tif -o same.npy");
  succeeds("morph real.tif --morph erode --morph-size 1 -o near.tif");
  make(
      "assert imread('ct-open.tif').dtype == np.int16 and (imread('ct-open.tif') == "
      "imread('ct.tif')).all()\n"
      "assert np.load('same.npy').dtype == np.float32 and (np.load('same.npy') == "
      "imread('real.tif')).all()\n"
      "assert abs(imread('near.tif') - imread('real.tif')).max() < 19 / 7 / 65535");
  EXPECT_TRUE(holds(fails("blur real.tif -o real.png").err,
                    "a PNG cannot hold real values; write .tif or .npy"));
  EXPECT_TRUE(holds(fails("blur ct.tif -o ct.pgm").err, "a PGM cannot hold signed values"));
  EXPECT_TRUE(holds(fails("blur real.tif ct.tif -o both").err, "real values; add --format tif or"));
  succeeds("blur real.tif ct.tif -o both --format tif");
}

TEST_F(Stored, AChannelReachesThePhotoAndEveryChannelIsMeasured) {
  make(
      "c = np.stack([of(1000, 2000), of(3000, 500), of(7, 9)])\n"
      "save('two.tif', c[:2], imagej=True, metadata={'axes': 'CYX'}); save('three.tif', c, "
      "ome=True, metadata={'axes': 'CYX'})\n"
      "save('rgb.tif', np.dstack(c), photometric='rgb'); save('gray_rgb.tif', np.dstack([a] * "
      "3).astype(np.uint8))\n"
      "save('palette.tif', a.astype(np.uint8), colormap=np.uint16([np.arange(256) * 256, [0] * "
      "256, [0] * 256]))\n"
      "save('colors.tif', np.dstack([a, a * 2, a * 0]).astype(np.uint8)); save('one.tif', c[0])");
  EXPECT_EQ(cells("mask.tif --photos two.tif", {"mean", "mean_1", "mean_2", "max_2", "mean_3"}),
            (Lines{"1000", "1000", "3000", "3000", "no such column", "2000", "2000", "500", "500",
                   "no such column"}));
  const Lines second{"3000", "500"};
  for (const char* mask : {"mask.tif", "palette.tif", "gray_rgb.tif", "colors.tif --ids rgb"}) {
    for (const char* photo :
         {"three.tif --channel green", "two.tif --channel 2", "rgb.tif --channel 2"})
      EXPECT_EQ(means(fmt::format("{} --photos {}", mask, photo)), second) << mask << photo;
  }
  EXPECT_TRUE(
      holds(fails("measure colors.tif --photos rgb.tif --channel green").err, "could mean either"));
  EXPECT_EQ(cells("colors.tif --photos one.tif --channel 2", {"id", "mean"}),
            (Lines{"2", "1000", "4", "2000"}));
  EXPECT_TRUE(
      holds(fails("measure mask.tif --photos two.tif --channel 3").err, "it has 2 channels"));
  EXPECT_TRUE(
      holds(fails("measure mask.tif --photos one.tif --channel 2").err, "it has one channel"));
  EXPECT_TRUE(holds(is_refused("gray one.tif -o a.png --channel 0").err, "a number from 1"));
  EXPECT_EQ(
      cells("three.tif --channel 2 --threshold 1000", {"frame", "c", "mean", "mean_1", "mean_3"}),
      (Lines{"0", "2", "3000", "1000", "7"}));
}

TEST_F(Stored, AStackOfPhotosIsMeasuredFrameByFrame) {
  make(
      "import os; os.mkdir('m'); os.mkdir('p')\n"
      "movie = np.stack([of(1000 + 100 * k, 2000 - 100 * k) for k in range(5)])\n"
      "save('movie.tif', movie); save('p/a.tif', movie); np.save('m/a_mask.npy', np.stack([a, a, a "
      "* 0, a, a]))\n"
      "save('short.tif', np.stack([a, a]))");
  const Lines all = cells("mask.tif --photos movie.tif", {"frame", "mean", "t"});
  ASSERT_EQ(all.size(), 30U);
  EXPECT_EQ(Lines(all.end() - 6, all.end()),
            (Lines{"4", "1400", "no such column", "4", "1600", "no such column"}));
  EXPECT_EQ(means("m --photos p"),
            (Lines{"1000", "2000", "1100", "1900", "1300", "1700", "1400", "1600"}));
  EXPECT_EQ(cells("short.tif --photos mask.tif", {"frame", "mean"}),
            (Lines{"0", "1", "0", "2", "1", "1", "1", "2"}));
  EXPECT_TRUE(
      holds(fails("measure short.tif --photos movie.tif").err, "it has 2 frames and its photo"));
  succeeds("measure mask.tif --photos movie.tif --overlay over");
  EXPECT_EQ(files_in("over").size(), 5U);
}

TEST_F(Stored, RowsSayWhereTheyLieAlongAFilesAxes) {
  make(
      "t, z, c = np.indices((2, 3, 2))[..., None, None]\n"
      "v = ((a == 1) * (1 + 100 * t + 10 * z + c)).astype(np.uint16)\n"
      "save('ij.tif', v, imagej=True, metadata={'axes': 'TZCYX'})\n"
      "save('ome.tif', v.transpose(2, 1, 0, 3, 4), ome=True, photometric='minisblack', "
      "metadata={'axes': 'CZTYX'})\n"
      "save('masks.tif', (v[:, :, 0] > 0).transpose(1, 0, 2, 3).astype(np.uint8), ome=True, "
      "photometric='minisblack', metadata={'axes': 'ZTYX'})");
  for (const std::string file : {"ij.tif", "ome.tif"}) {
    for (const auto& [call, count] : {std::pair{file + " --threshold 0", 12U},
                                      {file + " --threshold 0 --channel 2", 6U},
                                      {"mask.tif --ignore 2 --photos " + file, 6U},
                                      {"masks.tif --channel 2 --photos " + file, 6U}}) {
      const std::vector<Record> rows = records_of(succeeds("measure --format csv " + call).out);
      EXPECT_EQ(rows.size(), count) << call;
      for (const Record& row : rows) {
        const int base = 100 * std::stoi(row.at("t")) + 10 * std::stoi(row.at("z"));
        EXPECT_EQ(std::stoi(row.at("mean")), base + std::stoi(row.at("c"))) << call;
        EXPECT_EQ(std::stoi(row.at("mean_2")), base + 2) << call;
      }
    }
  }
}

TEST_F(Stored, AFilesPixelSizeIsUsedInOneUnitForTheRun) {
  make(
      "def ij(name, across, down, unit): save(name, a, imagej=True, resolution=(across, down), "
      "metadata={'unit': unit})\n"
      "ij('ij.tif', 2, 2, 'micron'); ij('px.tif', 2, 2, 'px'); ij('other.tif', 4, 4, 'um')\n"
      "save('ome.tif', a, ome=True, metadata={'PhysicalSizeX': 500, 'PhysicalSizeXUnit': 'nm', "
      "'PhysicalSizeY': 0.5})\n"
      "save('dots.tif', a, resolution=(72, 72))");
  const Lines scaled{"unit", "area_scaled"};
  const Lines in_um{"um", "50", "um", "80"};
  EXPECT_EQ(cells("ij.tif", scaled), in_um);
  EXPECT_EQ(cells("mask.tif --photos ij.tif", scaled), in_um);
  EXPECT_EQ(cells("ij.tif --photos ome.tif", scaled), in_um);
  EXPECT_EQ(cells("ij.tif ome.tif px.tif", scaled),
            (Lines{"um", "50", "um", "80", "um", "50", "um", "80", "", "", "", ""}));
  EXPECT_EQ(cells("px.tif dots.tif", {"unit"}), Lines(4, "no such column"));
  EXPECT_TRUE(holds(fails("measure ij.tif --photos other.tif").err,
                    "its pixels are 0.5um, but those of its photo"));
  EXPECT_TRUE(holds(succeeds("measure ij.tif --photos other.tif --pixel-size 0.5um").err,
                    "the file's 0.25um"));
  EXPECT_FALSE(holds(succeeds("measure ij.tif --pixel-size 500nm").err, "the file's"));
  const Lines by_dpi = cells("ij.tif --pixel-size 300dpi", scaled);
  EXPECT_EQ(by_dpi.at(0), "mm");
  EXPECT_NEAR(std::stod(by_dpi.at(1)), 200 * 25.4 * 25.4 / 300 / 300, 1e-9);
}

TEST_F(Stored, NoOmeSeriesIsReadByAnothersDescription) {
  make(
      "from tifffile import TiffWriter, tiffcomment\n"
      "def ome(name, *series):\n"
      "  with TiffWriter(name, ome=True) as file:\n"
      "    for axes, side in series: file.write(np.stack([of(5, 6), of(7, 8)]), metadata={'axes': "
      "axes, 'PhysicalSizeX': side, 'PhysicalSizeY': side, 'PhysicalSizeZ': 3})\n"
      "ome('alike.tif', ('CYX', 0.5), ('CYX', 0.5)); ome('sides.tif', ('CYX', 0.5), ('CYX', 2))\n"
      "ome('axes.tif', ('ZYX', 0.5), ('CYX', 0.5)); ome('quotes.tif', ('CYX', 0.5), ('CYX', 0.5))\n"
      "tiffcomment('quotes.tif', tiffcomment('quotes.tif').replace('\" ', '\"\\n').replace('\"', "
      "chr(39)))");
  for (const std::string name : {"alike.tif", "quotes.tif"}) {
    EXPECT_EQ(cells(name + " --channel 2 --threshold 7", {"frame", "mean_1", "area_scaled"}),
              (Lines{"0", "6", "80", "1", "6", "80"}));
  }
  EXPECT_EQ(cells("sides.tif --channel 2 --threshold 7", {"mean_1", "area_scaled"}),
            (Lines{"6", "no such column", "6", "no such column"}));
  EXPECT_TRUE(holds(succeeds("measure sides.tif --threshold 7").err, "differ in their pixel size"));
  EXPECT_TRUE(holds(fails("measure axes.tif --channel 2 --threshold 7").err, "its series differ"));
  EXPECT_EQ(cells("axes.tif --threshold 7", {"frame", "z"}),
            (Lines{"1", "no such column", "3", "no such column"}));
}

TEST_F(Stored, PixelsThatAreNotSquareGiveTheRealShape) {
  make(
      "slant = (abs(x - 2 * y - 5) < 9) & (y < 40)\n"
      "save('tall.tif', slant.astype(np.uint8), imagej=True, resolution=(2, 1), metadata={'unit': "
      "'um'})");
  succeeds("measure tall.tif -o file.csv");
  succeeds("measure tall.tif --pixel-size 0.5x1um -o given.csv");
  EXPECT_EQ(read("file.csv"), read("given.csv"));
  make(
      "import csv; row, = csv.DictReader(open('file.csv')); ys, xs = "
      "np.nonzero(imread('tall.tif')); xs = xs / 2\n"
      "minor, major = 4 * np.sqrt(np.linalg.eigvalsh(np.cov(xs, ys, bias=True)))\n"
      "right = dict(area=len(xs) / 2, centroid_x=xs.mean(), centroid_y=ys.mean(), "
      "major_axis=major, minor_axis=minor,"
      " height=40, diameter=np.sqrt(2 * len(xs) / np.pi))\n"
      "for key, value in right.items(): assert abs(float(row[key + '_scaled']) - value) < 1e-8, "
      "key\n"
      "assert row['perimeter_scaled'] == ''");
}

TEST_F(Stored, AnOldPresetKeepsItsLevelsOnEachFileAlone) {
  make("save('cam.tif', of(1000, 4000, 100)); save('bright.tif', of(60000, 60000))");
  const auto preset = [](int format, const std::string& level, const std::string& more = "") {
    return fmt::format(
        R"({{"kernelscope_chain": {}, "steps": [{{"op": "gray"}}, {{"op": "threshold", "level": {}}}, {{"op": "label"}}, {{"op": "measure"}}]{}}})",
        format, level, more);
  };
  // Shifted right by 4, the objects are 62 and 250.
  write("old.json", preset(1, "100"));
  EXPECT_EQ(cells("cam.tif bright.tif --preset old.json", {"area", "mean"}),
            (Lines{"320", "4000", "200", "60000", "320", "60000"}));
  write("saved.json", preset(2, "100", R"(, "range": "full")"));
  EXPECT_EQ(cells("cam.tif --preset saved.json"), Lines{"320"});
  EXPECT_EQ(cells("cam.tif --threshold 100 --range full"), Lines{"320"});
  write("new.json", preset(2, "100"));
  EXPECT_EQ(cells("cam.tif --preset new.json"), both);
  write("ranged.json", preset(1, "100", R"(, "range": [0, 1020])"));
  EXPECT_EQ(cells("cam.tif --preset ranged.json"), both);
}

TEST_F(Stored, EveryVersionThatTakes16BitsIsVerifiedOnThem) {
  make("save('real.tif', (grain / 7).astype(np.float32))");
  for (const auto& [input, bits] :
       {std::pair{"--size 97x61 --bits 16", "16"}, {"real.tif", "32"}}) {
    const std::vector<Record> rows =
        records_of(succeeds(fmt::format("verify all {} --format csv", input)).out);
    EXPECT_GE(rows.size(), 10U);
    for (const Record& row : rows) {
      EXPECT_EQ(row.at("result"), "ok");
      if (row.at("op") == "blur" || row.at("op") == "canny") {
        EXPECT_EQ(row.at("bits"), row.at("op") == "blur" ? bits : "8");
      }
    }
  }
  EXPECT_TRUE(holds(succeeds("list blur").out, "It takes only 8 bits."));
}

}  // namespace
}  // namespace kernelscope::test
