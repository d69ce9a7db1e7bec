// Putting probes into PTX, which needs no GPU.
#include "app/trace/probes/instrument.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "app/code/assembly/tools.hpp"
#include "app/measure/version_code.hpp"
#include "app/trace/probes/instruction.hpp"
#include "app/trace/trace.hpp"
#include "app/user_kernel/starter.hpp"
#include "tests/app/trace/bodies.hpp"

namespace kernelscope::trace {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

bool assembles(const Probed& probed, int architecture) {
  return !assembly::assemble(probed.code.ptx, architecture, {}).empty();
}

bool assembles_with_other_probes(const CodeUnit& unit, const std::string& symbol) {
  return std::ranges::all_of(std::array{Probes::clocks, Probes::events}, [&](Probes probes) {
    return assembles(instrument(unit.ptx, symbol, probes, unit.name_file, 60), unit.architecture);
  });
}

TEST(ReadInstruction, FindsTheSpaceKindWidthAndAddress) {
  const auto accesses = [](std::string_view text) { return read_instruction(text).accesses; };
  EXPECT_THAT(accesses("ld.global.nc.L2::128B.v4.u32 \t{%r1, %r2, %r3, %r4}, [%rd5+-16]"),
              ElementsAre(FieldsAre(Space::global, Access::load, 16, "%rd5", "-16", "", "")));
  EXPECT_THAT(accesses("@!%p2 st.volatile.shared.u8 [tile], %rs1"),
              ElementsAre(FieldsAre(Space::shared, Access::store, 1, "tile", "", "", "%rs1")));
  EXPECT_THAT(accesses("atom.add.noftz.bf16x2 %r1,[%rd2],%r3"),
              ElementsAre(FieldsAre(std::nullopt, Access::atomic, 4, "%rd2", "", "", "")));
  EXPECT_THAT(accesses("cp.async.ca.shared.global.L2::cache_hint [%r1+8], [%rd2], 8, %rd3"),
              ElementsAre(FieldsAre(Space::global, Access::load, 8, "%rd2", "", "", ""),
                          FieldsAre(Space::shared, Access::store, 8, "%r1", "8", "", "")));
  EXPECT_THAT(
      accesses("st.local.v2.u32 [%rd1+8], {%r1, %r2}"),
      ElementsAre(FieldsAre(Space::local, Access::store, 8, "%rd1", "8", "", "{%r1, %r2}")));
  EXPECT_EQ(accesses("ld.const.u32 %r1, [%rd1]").at(0).space, Space::constant);
  for (const char* text :
       {"redux.sync.max.u32 %r1, %r2, -1", "ld.param.u64 %rd1, [job+8]", "cp.async.wait_all"})
    EXPECT_THAT(accesses(text), testing::IsEmpty()) << text;
  EXPECT_EQ(read_instruction("prefetch.global.L2 [%rd1]").unmodelled, "prefetches");
  EXPECT_EQ(read_instruction("@!%p2 bra.uni $L__BB0_2").guard, "!%p2");
  EXPECT_TRUE(read_instruction("@!%p2 bra.uni $L__BB0_2").ends_stretch);
}

// All but the probes' own code is counted once, and the probes compile with it.
TEST(Instrument, CoversEveryInstructionOfEveryKernel) {
  for (const Operation operation : operations()) {
    const Version& version = find_version(operation, "tuned");
    for (const CodeUnit& unit : units_of({.built_in = &version}, {})) {
      std::vector<assembly::Routine> routines =
          assembly::parse_ptx(unit.ptx, unit.name_file).routines;
      const auto kernel = std::ranges::find(routines, true, &assembly::Routine::is_kernel);
      if (kernel == routines.end()) continue;
      SCOPED_TRACE(unit.file);
      const Probed probed = instrument(unit.ptx, kernel->symbol, Probes::counts, unit.name_file);
      int uncounted = kernel->instructions();
      for (const auto& routine : routines) {
        if (!routine.is_kernel &&
            kernel->span.in(unit.ptx).find(routine.symbol) != std::string::npos)
          uncounted += routine.instructions();
      }
      for (const Site& site : probed.sites)
        uncounted -= site.is_stretch() ? static_cast<int>(site.places.size()) : 0;
      EXPECT_EQ(uncounted, 0);
      EXPECT_TRUE(assembles(probed, unit.architecture));
      EXPECT_TRUE(assembles_with_other_probes(unit, kernel->symbol));
    }
  }
}

TEST(Instrument, TakesEachKindOfAccessInAUsersKernel) {
  user_kernel::Compiler compiler(90);
  for (const char* body : bodies::all) {
    SCOPED_TRACE(body);
    const auto kernel = bodies::build(compiler, body);
    const CodeUnit unit = units_of({.kernel = kernel}, 90).front();
    const Probed probed =
        instrument(unit.ptx, kernel->file->entries.at(0).symbol, Probes::counts, unit.name_file);
    EXPECT_TRUE(std::ranges::any_of(probed.sites, [](const Site& site) {
      return site.kind == Site::Kind::access &&
             own_line(site.places.front()) == Line{"mine.cu", bodies::line};
    }));
    EXPECT_TRUE(assembles(probed, 90));
    EXPECT_TRUE(assembles_with_other_probes(unit, probed.code.symbol));
    EXPECT_EQ(instrument(unit.ptx, "another", Probes::counts, unit.name_file).code.ptx, "");
  }
}

TEST(Instrument, TakesEveryKernelOfAFileInFormat2) {
  for (const std::string_view source :
       {user_kernel::operation_source("transpose"), user_kernel::operation_source("histogram"),
        user_kernel::operation_source("median"), user_kernel::starter_source(Operation::label)}) {
    const auto kernel = user_kernel::compiled(source);
    const CodeUnit unit = units_of({.kernel = kernel}, 90).front();
    for (const user_kernel::Entry& entry : kernel->file->entries) {
      SCOPED_TRACE(entry.name);
      const Probed probed = instrument(unit.ptx, entry.symbol, Probes::counts, unit.name_file);
      EXPECT_TRUE(std::ranges::any_of(probed.sites, [](const Site& site) {
        return site.kind == Site::Kind::access && own_line(site.places.front()).file == "mine.cu";
      }));
      EXPECT_TRUE(assembles(probed, 90));
      EXPECT_TRUE(assembles_with_other_probes(unit, entry.symbol));
    }
  }
}

// Lanes from different accesses could meet in a probe that yields, and never leave it.
TEST(Instrument, NoCountingProbeYields) {
  user_kernel::Compiler compiler(90);
  for (const char* body : {bodies::either_space, bodies::constant_table}) {
    const auto kernel = bodies::build(compiler, body);
    const CodeUnit unit = units_of({.kernel = kernel}, 90).front();
    const Probed probed =
        instrument(unit.ptx, kernel->file->entries.at(0).symbol, Probes::counts, unit.name_file);
    const std::string sass = assembly::disassemble(assembly::assemble(probed.code.ptx, 90, {}), {});
    EXPECT_THAT(sass, testing::AllOf(testing::HasSubstr("ks_global"),
                                     testing::Not(testing::HasSubstr("YIELD"))));
  }
}

TEST(Instrument, SaysWhichWaysOfWaitingTheLogCannotFollow) {
  user_kernel::Compiler compiler(90);
  for (const auto& [waiting, words] :
       {std::pair("__syncthreads_or(x); __syncwarp();", ""),
        {R"(asm volatile("bar.sync 1, 64;");)", "barriers for a part of its block"},
        {"while (atomicCAS(words, 0, 1) != 0); __threadfence_block();",
         "a lock or a flag with fences"}}) {
    const auto kernel =
        bodies::build(compiler, std::string("__shared__ int words[32]; words[x % 32] = y;") +
                                    waiting + "job.magnitude(x, y) = words[y % 32];");
    const CodeUnit unit = units_of({.kernel = kernel}, 90).front();
    const Probed probed =
        instrument(unit.ptx, kernel->file->entries.at(0).symbol, Probes::events, unit.name_file);
    EXPECT_EQ(probed.unfollowed, words);
    EXPECT_TRUE(assembles(probed, 90));
  }
}

}  // namespace
}  // namespace kernelscope::trace
