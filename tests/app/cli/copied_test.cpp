// What the window copies, run: the command and both scripts all give the chain's own pixels.
#include <fmt/format.h>

#include <filesystem>
#include <regex>

#include "app/pipeline/live/loader.hpp"
#include "app/pipeline/live/saving.hpp"
#include "app/pipeline/step_options.hpp"
#include "app/pipeline/trial.hpp"
#include "tests/app/cli/shell.hpp"
#include "tests/gpu/variants.hpp"

namespace kernelscope::test {
namespace {

class Copied : public Shell {
 protected:
  void SetUp() override { SKIP_BECAUSE(missing_image_modules()); }

  void expect_output(const std::string& stem, const char* ids_extension,
                     const pipeline::Answer& expected) {
    const bool is_ids = describe(expected.operation).output == Kind::ids;
    Pixels got = load_ids(stem + (is_ids ? ids_extension : ".png"));
    const AnyView view = is_ids ? AnyView(got.view<std::uint32_t>()) : AnyView(got.view());
    EXPECT_EQ(pipeline::compare(view, expected.pixels.view()).description, "");
  }

  void expect_script(const pipeline::Settings& settings, const std::string& file,
                     const io::ReadOptions& reading = {}, std::size_t frame = 0,
                     bool and_command = false) {
    const auto image =
        live::Loader().load({{.paths = {file}, .reading = reading},
                             frame,
                             settings.reads_ids() ? io::Content::mask : io::Content::picture});
    pipeline::Chain chain;
    chain.load(*image->pixels);
    const pipeline::Answer expected = compute_answer(chain, by_reference(settings));
    const std::string name(name_of(expected.operation));
    Lines boxes_expected;
    for (const auto& [id, x0, y0, x1, y1, area] : expected.findings.boxes) {
      boxes_expected.push_back(fmt::format("{},{},{},{},{},{}", id, x0, y0, x1, y1, area));
    }

    write("script.py",
          pipeline::as_script({settings}, live::script_input(*image, file), {}, library));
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
    const std::string call =
        pipeline::as_command_line({settings}, file).substr(sizeof "kernelscope") + " -q";
    shell(fmt::format("rm -f {}.*", name));
    if (is_table) {
      EXPECT_EQ(boxes(call.substr(name.size()), name), boxes_expected);
    } else {
      EXPECT_EQ(succeeds(call + " --kernel cpu").err, "");
      expect_output(name, ".tif", expected);
    }
  }

  void expect_every_operation(bool and_command);

  pipeline::ScriptLibrary library = pipeline::ScriptLibrary::opencv;
  std::string python = system_python();
};

void Copied::expect_every_operation(bool and_command) {
  succeeds("generate shapes --size 150x90 -o 'it'\\''s \"é\".png'");
  succeeds("generate shapes --size 150x90 --mask -o mask.png");
  std::size_t turn = 0;
  for (const Operation operation : operations()) {
    for (const Variant& variant : main_variants(operation)) {
      const char* source = ++turn % 2 == 0 ? "edges" : "threshold";
      const bool from_ids =
          operation == Operation::label && variant.input_kind(operation) == Kind::ids;
      pipeline::Settings settings = pipeline::command_settings(
          operation, {from_ids ? "ids" : source, {{"--threshold", 120}}});
      if (turn % 3 == 0) switch_on(settings, Operation::blur);
      settings[operation].values = Values(operation);
      for (const auto& [name, value] : variant.values) {
        set_value(settings, operation, describe(operation).parameter(name), value);
      }
      expect_script(until(settings, operation), path(from_ids ? "mask.png" : "it's \"é\".png"), {},
                    0, and_command);
    }
  }
}

TEST_F(Copied, EveryOperationAfterEverySource) { expect_every_operation(true); }

TEST_F(Copied, EveryOperationAsCallsOfThePythonPackage) {
#ifdef PYTHON_PACKAGE
  library = pipeline::ScriptLibrary::kernelscope;
  python = fmt::format("PYTHONPATH={} {}", pipeline::shell_word(PYTHON_PACKAGE),
                       pipeline::shell_word(PACKAGE_PYTHON));
  SKIP_BECAUSE(missing_python());
  expect_every_operation(false);
#else
  GTEST_SKIP() << "this build has no Python package";
#endif
}

TEST_F(Copied, AChainOfEveryStepThatFits) {
  succeeds("generate shapes --size 150x90 -o a.ppm");
  pipeline::Settings settings;
  for (const Operation operation : pipeline::chain_order()) switch_on(settings, operation);
  settings[Operation::threshold].values.set("adaptive", 31).set("offset", -4);
  expect_script(settings, path("a.ppm"), {}, 0, true);
}

TEST_F(Copied, ADeepPictureIsMappedAsItWasRead) {
  const pipeline::Settings blur = pipeline::command_settings(Operation::blur);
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
  const pipeline::Settings boxes = pipeline::command_settings(Operation::boxes);
  for (const pipeline::Settings& settings : {boxes, pipeline::command_settings(Operation::gray)}) {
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
    expect_script(pipeline::command_settings(Operation::canny),
                  std::filesystem::absolute(data_file(photo)));
  }
  int masks = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator(std::filesystem::absolute(data_file("masks")))) {
    const std::string file = entry.path();
    if (file.find(".photo.") != std::string::npos ||
        !(file.ends_with(".png") || file.ends_with(".tif") || file.ends_with(".npy")))
      continue;
    expect_script(pipeline::command_settings(Operation::boxes), file);
    ++masks;
  }
  EXPECT_GT(masks, 3);
}

}  // namespace
}  // namespace kernelscope::test
