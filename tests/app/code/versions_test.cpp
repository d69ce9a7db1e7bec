// The PTX and SASS of the program's own versions and of users' kernels, through the real tools.
#include <gmock/gmock.h>

#include <algorithm>

#include "app/base/embedded.hpp"
#include "app/base/text.hpp"
#include "app/code/assembly/tools.hpp"
#include "app/code/version_files.hpp"
#include "app/measure/version_code.hpp"
#include "tests/app/user_kernel/kernel_text.hpp"

namespace kernelscope::assembly {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

struct Opcodes {
  Language language;
  std::string_view load;
  std::string_view store;
};
constexpr std::array languages{Opcodes{Language::ptx, "ld.global", "st.global"},
                               Opcodes{Language::sass, "LDG", "STG"}};

std::ptrdiff_t count_from(const Routine& routine, std::string_view opcode, std::string_view file,
                          int line) {
  return std::ranges::count_if(routine.statements, [&](const Statement& each) {
    return each.text.find(opcode) != std::string::npos && each.comes_from(file, line);
  });
}

int line_with(std::string_view file, std::string_view words) {
  const std::string_view text = embedded_file(file);
  return 1 + static_cast<int>(std::ranges::count(text.substr(0, text.find(words)), '\n'));
}

std::vector<std::string> kernels_of(const Assembly& assembly) {
  std::vector<std::string> names;
  for (const Routine& routine : assembly.routines) {
    if (routine.is_kernel) names.push_back(routine.name);
  }
  return names;
}

Assembly built_in(Operation operation, std::string_view name, Language language) {
  return assembly_of({language, &find_version(operation, name)}, {});
}

TEST(BuiltIn, NaiveSobelLoadsEightNeighboursOnOneLineAndStoresOnAnother) {
  constexpr std::string_view file = "gpu/sobel/naive.cu";
  for (const auto& [language, load, store] : languages) {
    const Assembly assembly = built_in(Operation::sobel, "naive", language);
    ASSERT_THAT(kernels_of(assembly), testing::ElementsAre("magnitude"));
    const Routine& kernel = assembly.routines.front();
    EXPECT_EQ(count_from(kernel, load, file, line_with(file, "reflected_gradient(")), 8) << load;
    EXPECT_EQ(count_from(kernel, store, file, line_with(file, "job.magnitude(x, y) =")), 1)
        << store;
  }
}

TEST(BuiltIn, KernelsComeFromAllItsFilesInTheirOrder) {
  EXPECT_THAT(kernels_of(built_in(Operation::canny, "tuned", Language::ptx)),
              testing::ElementsAre(
                  "classify_streamed<L1, 1>", "classify_streamed<L1, 4>",
                  "classify_streamed<L2, 1>", "classify_streamed<L2, 4>", "classify_staged<L1, 1>",
                  "classify_staged<L1, 4>", "classify_staged<L2, 1>", "classify_staged<L2, 4>",
                  "link<false>", "link_together", "link<true>", "paint<false>", "paint<true>"));
  EXPECT_THAT(kernels_of(built_in(Operation::label, "tuned", Language::ptx)),
              testing::ElementsAre(
                  "label_whole<IdSource>", "label_whole<MaskSource>", "init_band<IdSource>",
                  "init_band<MaskSource>", "join_bands<IdSource>", "join_bands<MaskSource>",
                  "sum_many_bands<IdSource>", "sum_many_bands<MaskSource>", "write_band<IdSource>",
                  "write_band<MaskSource>", "count_levels", "choose_threshold"));
}

// A bare name is of a file that cannot be shown, which none of the project's may be.
void expect_lines_on_show(const Routine& routine, const std::vector<std::string>& files) {
  int on_show = 0;
  for (const Statement& statement : routine.statements) {
    for (const Place* at = statement.place.get(); at != nullptr; at = at->inlined_at.get()) {
      if (at->file.find('/') == std::string::npos) {
        ASSERT_EQ(std::ranges::count(embedded_names(), at->file, file_name_of), 0) << at->file;
      }
      if (std::ranges::count(files, at->file) == 0) continue;
      if (!at->inlined_at) ++on_show;
    }
  }
  EXPECT_GT(on_show, routine.instructions() / 4) << routine.name;
}

TEST(BuiltIn, EveryGpuVersionHasTheSameKernelsInBothAndTheirLinesAreOnShow) {
  for (const Operation operation : operations()) {
    for (const Version* version : versions(operation)) {
      if (!version->on_gpu()) continue;
      SCOPED_TRACE(testing::Message() << name_of(operation) << ' ' << version->name);
      const Assembly ptx = assembly_of({Language::ptx, version}, {});
      const Assembly sass = assembly_of({Language::sass, version}, {});
      EXPECT_FALSE(ptx.routines.empty());
      // The assembler may emit the instances of one template in another order.
      EXPECT_THAT(kernels_of(ptx), testing::UnorderedElementsAreArray(kernels_of(sass)));
      const std::vector<std::string> files = files_of(*version);
      for (const Routine& routine : ptx.routines) {
        EXPECT_EQ(std::ranges::count(ptx.routines, routine.name, &Routine::name), 1)
            << routine.name;
        expect_lines_on_show(routine, files);
      }
      for (const Routine& routine : sass.routines) expect_lines_on_show(routine, files);
    }
  }
}

TEST(BuiltIn, AGpuThatGetsOnlyPtxIsShownNoOtherGpusSass) {
  const Version* version = &find_version(Operation::gray, "naive");
  EXPECT_FALSE(assembly_of({Language::ptx, version}, 990).routines.empty());
  EXPECT_THAT([&] { assembly_of({Language::sass, version}, 990); },
              ThrowsMessage<Error>(HasSubstr("the driver compiles")));
}

TEST(UsersKernel, IsTiedToItsOwnFileWhateverThatIsCalled) {
  const std::string text = user_kernel::sobel_file("job.magnitude(x, y) = job.gray(x, y) / 2;");
  for (const int gpu : {75, 90}) {
    user_kernel::Compiler compiler(gpu);
    for (const std::string path : {"mine.cu", "../up/mine.cu", "/a \"b\"/zellen é (2).cu"}) {
      const auto kernel = compiler.compile(path, text).kernel;
      ASSERT_TRUE(kernel);
      for (const auto& [language, load, store] : languages) {
        SCOPED_TRACE(testing::Message() << gpu << ' ' << path << ' ' << load);
        const Assembly assembly = assembly_of({language, nullptr, kernel}, gpu);
        EXPECT_EQ(assembly.architecture, gpu);
        ASSERT_THAT(kernels_of(assembly), testing::Contains("kernel"));
        EXPECT_EQ(count_from(assembly.routines.front(), load, path, 7), 1);
        EXPECT_EQ(count_from(assembly.routines.front(), store, path, 7), 1);
      }
    }
  }
}

TEST(Tools, AFailureQuotesTheTool) {
  EXPECT_THAT([] { disassemble("no cubin", {}); },
              ThrowsMessage<Error>(HasSubstr("nvdisasm failed: nvdisasm fatal")));
}

}  // namespace
}  // namespace kernelscope::assembly
