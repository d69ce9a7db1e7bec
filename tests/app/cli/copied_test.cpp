// What the window copies, run: the command and both scripts all give the chain's own pixels.
#include <fmt/format.h>

#include <filesystem>
#include <regex>

#include "app/chain/pixels.hpp"
#include "app/io/output/write.hpp"
#include "app/live/loader.hpp"
#include "app/live/saving.hpp"
#include "app/measure/trial.hpp"
#include "tests/app/chain/compute_answer.hpp"
#include "tests/app/chain/operations_of.hpp"
#include "tests/app/cli/shell.hpp"
#include "tests/gpu/variants.hpp"

namespace kernelscope::test {
namespace {

class Copied : public Shell {
 protected:
  void SetUp() override { SKIP_BECAUSE(missing_image_modules()); }

  void expect_output(const std::string& stem, const char* wide_extension, const Answer& expected) {
    if (describe(expected.operation).output == Kind::distance) {
      io::write_picture(path("right.npy"), expected.pixels.view());
      run_python(
          fmt::format("import cv2\nname = '{}{}'\n"
                      "got = np.load(name) if name.endswith('.npy') else cv2.imread(name, -1)\n"
                      "assert got.dtype == np.float32 and (got == np.load('right.npy')).all()\n",
                      stem, wide_extension),
          system_python());
      return;
    }
    if (expected.operation == Operation::clean &&
        std::filesystem::exists(path(stem + wide_extension))) {
      const Pixels got = load_ids(stem + wide_extension);
      const AnyView right = expected.pixels.view();
      EXPECT_EQ(got.bytes, paint(
                               right.size, [&](int x, int y) { return channel_at(right, x, y); },
                               got.pixel_bytes)
                               .bytes);
      return;
    }
    const bool is_ids = describe(expected.operation).output == Kind::ids;
    Pixels got = load_ids(stem + (is_ids ? wide_extension : ".png"));
    const AnyView view = is_ids                 ? AnyView(got.view<std::uint32_t>())
                         : got.pixel_bytes == 2 ? AnyView(got.view<std::uint16_t>())
                                                : AnyView(got.view());
    EXPECT_EQ(compare(view, expected.pixels.view()).description, "");
  }

  void expect_script(const Settings& settings, const std::string& file,
                     const io::ReadOptions& reading = {}, std::size_t frame = 0,
                     bool and_command = false) {
    const auto image =
        live::Loader().load({{.paths = {file}, .reading = reading_for(reading, settings)},
                             frame,
                             settings.reads_ids() ? io::Content::mask : io::Content::picture});
    Chain chain;
    chain.load(image->input_with(*image->pixels));
    const Answer expected = compute_answer(chain, by_reference(settings));
    const std::string name(name_of(expected.operation));
    Lines boxes_expected;
    for (const auto& [id, x0, y0, x1, y1, area] : expected.findings.boxes) {
      boxes_expected.push_back(fmt::format("{},{},{},{},{},{}", id, x0, y0, x1, y1, area));
    }

    write("script.py", as_script({settings}, live::script_input(*image, file), {}, library));
    SCOPED_TRACE(read("script.py"));
    const Outcome ran = shell(fmt::format("rm -f {}.*; {} script.py", name, python));
    ASSERT_EQ(ran.status, 0) << ran.err;
    const bool is_table = expected.pixels.view().empty();
    if (is_table) {
      Lines rows = lines_of(read(name + ".csv"));
      // Other tests follow the measures.
      for (std::string& row : rows)
        row = std::regex_replace(row, std::regex("^((\\d+,){5}\\d+).*"), "$1");
      EXPECT_EQ(rows, boxes_expected);
    } else {
      expect_output(name, ".npy", expected);
    }
    if (!and_command) return;
    const Outcome called = shell(fmt::format("rm -f {}.*; {} -q --kernel cpu{}", name,
                                             as_command_line({settings, {}, reading}, file),
                                             is_table ? " --format csv" : ""));
    ASSERT_EQ(called.status, 0) << called.err;
    if (!is_table) return expect_output(name, ".tif", expected);
    Lines rows;
    for (const Record& row : records_of(called.out))
      rows.push_back(fmt::format("{},{},{},{},{},{}", row.at("id"), row.at("x0"), row.at("y0"),
                                 row.at("x1"), row.at("y1"), row.at("area")));
    EXPECT_EQ(rows, boxes_expected);
  }

  void expect_every_operation(bool and_command);

  ScriptLibrary library = ScriptLibrary::opencv;
  std::string python = system_python();
};

void Copied::expect_every_operation(bool and_command) {
  succeeds("generate shapes --size 150x90 -o 'it'\\''s \"é\".png'");
  succeeds("generate shapes --size 150x90 --mask -o mask.png");
  std::size_t turn = 0;
  for (const Operation operation : operations()) {
    for (const Variant& variant : main_variants(operation)) {
      if (variant.sample != Sample::u8 || variant.intensity_bytes > 2) continue;
      const char* source = ++turn % 2 == 0 ? "edges" : "threshold";
      const bool from_ids =
          describe(operation).output != Kind::table && variant.input_kind(operation) == Kind::ids;
      Settings settings = command_settings(
          operation,
          {from_ids ? "ids" : source, {{"--threshold", 120}, {"--blur", turn % 3 == 0 ? 5 : 0}}});
      settings.last().values = Values(operation);
      for (const auto& [name, value] : variant.values) {
        if (presentation_of(operation).control(name) != nullptr)
          settings.last().values.set(name, value);
      }
      expect_script(settings, path(from_ids ? "mask.png" : "it's \"é\".png"), {}, 0, and_command);
    }
  }
}

TEST_F(Copied, EveryOperationAfterEverySource) { expect_every_operation(true); }

TEST_F(Copied, EveryOperationAsCallsOfThePythonPackage) {
#ifdef PYTHON_PACKAGE
  library = ScriptLibrary::kernelscope;
  python = fmt::format("PYTHONPATH={} {}", shell_word(PYTHON_PACKAGE), shell_word(PACKAGE_PYTHON));
  SKIP_BECAUSE(missing_python());
  expect_every_operation(false);
  for (std::uint32_t seed = 16; seed < 24; ++seed)
    expect_script(random_chain(seed, Kind::picture), path("mask.png"));
#else
  GTEST_SKIP() << "this build has no Python package";
#endif
}

TEST_F(Copied, ChainsOfAnyOrderOnOneChannel) {
  succeeds("generate pebbles --size 150x90 -o a.ppm");
  int piped = 0;
  for (std::uint32_t seed = 0; seed < 16; ++seed) {
    const Settings chain = random_chain(seed, Kind::picture);
    piped += as_options(chain) ? 0 : 1;
    expect_script(chain, path("a.ppm"),
                  {.channel = seed % 2 == 0 ? io::Channel::blue : io::Channel::all}, 0, true);
  }
  EXPECT_GT(piped, 5);
}

TEST_F(Copied, ADeepPictureIsMappedAsItWasRead) {
  const Settings blur = command_settings(Operation::blur);
  for (const char* name : {"deep.png", "deep.tif", "deep.npy", "deep.pgm", "latin\xe9.png"}) {
    save(name, paint({40, 30}, [](int x, int y) { return 97 * x + 13 * y; }, 2));
    expect_script(blur, path(name));
    expect_script(blur, path(name), {.range = io::Range{500, 2500.5}});
  }
  save("plain.npy", noise({40, 30}, 1, 3));
  expect_script(blur, path("plain.npy"));
  save("plain.png", noise({40, 30}, 1, 3));
  expect_script(blur, path("plain.png"), {.range = io::Range{30, 200}});
}

TEST_F(Copied, EveryDepthGivesTheSameMask) {
  write("make.py", R"(import numpy as np, tifffile, cv2
values = np.random.default_rng(1).integers(0, 4000, (30, 40, 3))
cv2.imwrite("rgb.png", values.astype(np.uint16))
tifffile.imwrite("signed.tif", values[..., 0].astype(np.int16) - 1000)
np.save("wide.npy", values[..., 0].astype(np.int32) * 50 - 99000)
reals = values.astype(np.float32) - np.float32(999.25)
reals[3, 4] = np.nan
np.save("colors.npy", reals)
tifffile.imwrite("real.tif", reals[..., 0]))");
  ASSERT_EQ(shell(system_python() + " make.py").status, 0);
  using Given = decltype(StepOptions::given);
  for (const char* name : {"rgb.png", "signed.tif", "wide.npy", "colors.npy", "real.tif"}) {
    for (const Given& given : {Given{{"--threshold", 1000.75}, {"--invert", 1}},
                               Given{{"--threshold", no_number}, {"--blur", 3}},
                               Given{{"--adaptive", 5}, {"--offset", 300.5}}}) {
      expect_script(command_settings(Operation::threshold, {.given = given}), path(name), {}, 0,
                    true);
    }
    expect_script(command_settings(Operation::canny), path(name), {}, 0, true);
  }
  expect_script(command_settings(Operation::blur), path("rgb.png"),
                {.channel = io::numbered_channel(3)}, 0, true);
}

TEST_F(Copied, FewBitsAndWhiteAsZeroGiveTheSamePixelsIdsAndIntensities) {
  write("make.py", R"(import numpy as np, tifffile, PIL.Image
values = np.random.default_rng(1).integers(0, 101, (30, 40, 3), np.uint8)
gray = values[..., 0].copy()
open("hundred.pgm", "wb").write(b"P5 40 30 100 " + gray.tobytes())
open("hundred.ppm", "wb").write(b"P6 40 30 100 " + values.tobytes())
open("thousand.pgm", "wb").write(b"P5 40 30 1000 " + (gray * 10.0).astype(">u2").tobytes())
np.save("bit.npy", gray > 70)
for name in ("bit.png", "bit.pbm"): PIL.Image.fromarray(gray > 70).save(name)
tifffile.imwrite("white8.tif", gray * 2, photometric="miniswhite")
tifffile.imwrite("white16.tif", gray.astype(np.uint16) * 600, photometric="miniswhite"))");
  ASSERT_EQ(shell(system_python() + " make.py").status, 0);
  const StepOptions otsu{"threshold", {{"--threshold", no_number}}};
  for (const char* name : {"hundred.pgm", "hundred.ppm", "bit.npy", "bit.png", "bit.pbm",
                           "white8.tif", "white16.tif"}) {
    SCOPED_TRACE(name);
    expect_script(command_settings(Operation::blur), path(name), {}, 0, true);
    expect_script(command_settings(Operation::blur), path(name), {.range = io::Range{0, 20000}});
    expect_script(command_settings(Operation::measure, otsu), path(name));
    const std::vector<Record> rows =
        records_of(succeeds(fmt::format("measure {} --threshold otsu --format csv", name)).out);
    ASSERT_FALSE(rows.empty());
    const Lines copied = lines_of(read("measure.csv"));
    EXPECT_TRUE(holds(copied.at(0), fmt::format(",{},{},", rows[0].at("min"), rows[0].at("max"))));
  }
  for (const char* name : {"hundred.pgm", "hundred.ppm", "thousand.pgm", "bit.npy", "bit.png",
                           "bit.pbm", "white8.tif"})
    expect_script(command_settings(Operation::boxes), path(name));
}

TEST_F(Copied, StacksChannelsAndPalettesAreReadAsTheyWere) {
  SKIP_BECAUSE(
      shell(system_python() + " -c 'import tifffile'").status == 0 ? "" : "tifffile is missing");
  write("make.py", R"(import numpy as np, tifffile, PIL.Image
planes = np.random.default_rng(1).integers(0, 9, (3, 20, 30), np.uint8)
np.save("first.npy", planes)
np.save("last.npy", np.moveaxis(planes, 0, -1))
tifffile.imwrite("planar.tif", planes, photometric="rgb", planarconfig="separate")
PIL.Image.fromarray(np.dstack([*planes, planes[0] + planes[1]])).save("alpha.png")
PIL.Image.fromarray(np.dstack(planes)).quantize(9).save("palette.png"))");
  ASSERT_EQ(shell(system_python() + " make.py").status, 0);
  const Settings boxes = command_settings(Operation::boxes);
  for (const Settings& settings : {boxes, command_settings(Operation::gray)}) {
    for (const char* name : {"first.npy", "last.npy", "planar.tif"}) {
      expect_script(settings, path(name), {.planes = io::Planes::frames}, 1);
    }
    expect_script(settings, path("first.npy"), {.planes = io::Planes::color});
    expect_script(settings, path("alpha.png"), {.channel = io::Channel::alpha});
  }
  expect_script(boxes, path("palette.png"), {.ids = io::IdColors::rgb});
}

TEST_F(Copied, RealPhotosAndMasksGiveTheSameAnswers) {
  SKIP_WITHOUT_DATA();
  for (const char* photo :
       {"photos/rocket.jpg", "photos/coins.png", "masks/stardist_nuclei_u16.photo.tif"}) {
    expect_script(command_settings(Operation::canny), std::filesystem::absolute(data_file(photo)));
  }
  int masks = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator(std::filesystem::absolute(data_file("masks")))) {
    const std::string file = entry.path();
    if (file.find(".photo.") != std::string::npos ||
        !(file.ends_with(".png") || file.ends_with(".tif") || file.ends_with(".npy")))
      continue;
    expect_script(command_settings(Operation::boxes), file);
    ++masks;
  }
  EXPECT_GT(masks, 3);
}

}  // namespace
}  // namespace kernelscope::test
