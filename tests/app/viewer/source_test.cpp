// The Source panel, with PTX and SASS beside it. None of it needs a GPU.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "app/viewer/source/assembly.hpp"
#include "tests/app/user_kernel/kernel_text.hpp"
#include "tests/app/viewer/fixture.hpp"

namespace kernelscope::test {
namespace {

class SourcePanel : public Window {
 protected:
  const assembly::Routine& routine() {
    const auto shown = [&] {
      return viewer::routine_on_show({driver->state(), driver->results(), {}});
    };
    driver->until("the instructions", [&] { return shown() != nullptr; });
    driver->viewer().draw();
    driver->viewer().draw();
    return *shown();
  }

  std::string source_path() { return source_on_show(driver->state()).path; }
};

TEST_F(SourcePanel, EveryFileOfAGpuVersionCanBeRead) {
  Driver& window = start();
  window.press("c");
  window.click("tuned");
  window.until_says("gpu/canny/tuned.cu");
  window.click("Files");
  window.click("gpu/canny/link_tiles.cu");
  window.until("the other file alone", [&] { return !window.says("gpu/canny/tuned.cu"); });
  EXPECT_TRUE(window.says("gpu/canny/link_tiles.cu"));
  window.click("reference");
  window.until_says("gpu/canny/reference.cpp");
  EXPECT_FALSE(window.results().disassembly);
}

TEST_F(SourcePanel, ALineLeadsToItsInstructionsAndEachOfThoseIntoWhatItCalls) {
  constexpr std::string_view file = "gpu/sobel/naive.cu";
  constexpr int bounds_check = 16;
  Driver& window = start(startup_for(Operation::sobel));
  window.state().display.source_share = 0.85F;
  window.click("naive");
  for (const char* key : {"p", "a"}) {
    window.press(key);
    const assembly::Routine& kernel = routine();
    EXPECT_TRUE(window.says(fmt::format("{} instructions", kernel.instructions())));
    EXPECT_THAT(window.transcript().clipped, testing::IsEmpty());
    window.click(window.point_in(fmt::format("Line {}", bounds_check), 0.2));
    EXPECT_EQ(window.state().code.line, bounds_check);

    const auto inlined = std::ranges::find_if(kernel.statements, [&](const auto& each) {
      return each.comes_from(file, bounds_check) && each.place->inlined_at;
    });
    const std::string row = fmt::format("Instruction {}", inlined - kernel.statements.begin() + 1);
    window.click(window.point_in(row, 0.2));
    EXPECT_EQ(source_path(), "gpu/runtime/plane.hpp");
    EXPECT_EQ(window.state().code.line, inlined->place->line);
    window.click(window.point_in(row, 0.3));
    EXPECT_EQ(source_path(), file);
    EXPECT_EQ(window.state().code.line, bounds_check);
  }
  window.click("Show the SASS");
  EXPECT_FALSE(window.says("instructions"));
}

TEST_F(SourcePanel, AnotherKernelIsChosenFromTheMenuOrByOneOfItsLines) {
  Driver& window = start();
  window.click("naive");
  window.press("p");
  EXPECT_EQ(routine().name, "gradient");
  EXPECT_EQ(window.state().code.line, routine().start()->line);
  window.click("Routines");
  window.click("Routine finish");
  const int start = routine().start()->line;
  EXPECT_EQ(routine().name, "finish");
  EXPECT_TRUE(window.transcript().controls.contains(fmt::format("Line {}", start)));

  const assembly::Routine& first = window.results().disassembly->code.routines.front();
  const int line = first.statements.back().line_in("gpu/canny/naive.cu");
  window.state().code.line = line;
  window.state().code.scroll_source = true;
  routine();
  window.click(window.point_in(fmt::format("Line {}", line), 0.2));
  EXPECT_EQ(routine().name, "gradient");
}

TEST_F(SourcePanel, FollowsEachSaveOfYourKernel) {
  Driver& window = start(startup_for(Operation::sobel));
  window.press("ctrl+n");
  window.until_rest();
  window.press("a");
  const int before = routine().instructions();
  const auto save = [&](const std::string& text) {
    const int revision = window.state().kernel.revision;
    io::write_file(window.state().kernel_path, text);
    window.until("the next build", [&] { return window.state().kernel.revision > revision; });
  };
  save(user_kernel::sobel_file(""));
  EXPECT_LT(routine().instructions(), before / 10);
  save(user_kernel::sobel_file("nonsense"));
  window.until_says("Line ");
  EXPECT_FALSE(window.says("instructions"));
}

}  // namespace
}  // namespace kernelscope::test
