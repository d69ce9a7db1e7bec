// Reading PTX and SASS, from texts whose every line is known.
#include "app/code/assembly/listing.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "app/base/text.hpp"
#include "app/code/assembly/symbols.hpp"

namespace kernelscope::assembly {
namespace {

using testing::ElementsAre;

std::string bare_name(std::string_view path) { return std::string(file_name_of(path)); }

std::vector<std::string> with_places(const Routine& routine) {
  std::vector<std::string> lines;
  for (const Statement& statement : routine.statements) {
    std::string& line = lines.emplace_back(statement.text);
    for (const Place* at = statement.place.get(); at != nullptr; at = at->inlined_at.get()) {
      line += fmt::format(" < {}:{}", at->file, at->line);
    }
  }
  return lines;
}

TEST(Symbols, LoseTheirScopesAndParameters) {
  EXPECT_EQ(short_name("_ZN2ks12_GLOBAL__N_14walkILi2ELb1EEEvNS_3JobEi"), "walk<2, true>");
  EXPECT_EQ(short_name("_ZN2ks4voteIhNS_5TableILNS_6LayoutE1EEEEEvT0_"),
            "vote<unsigned char, Table<(Layout)1>>");
  EXPECT_EQ(short_name("_ZZN2ks5plantENS_3JobEE4tile"), "tile");
  EXPECT_EQ(short_name("f"), "f");
  EXPECT_EQ(short_name("_Zbroken"), "_Zbroken");
}

constexpr std::string_view small_ptx = R"(.version 9.0
.extern .func (.param .b32 result) vprintf
(
.param .b64 format
)
;
.global .b8 table[2] = {1, 2};
.func (.param .b32 result) _Z6helperi(
.param .b32 _Z6helperi_param_0
)
{
.loc	2 3 1
ret;
}
.visible .entry _Z4copyPi( // .entry in a comment {
.param .u64 _Z4copyPi_param_0
)
.maxntid 128, 1, 1
{
.reg .b32 %r<9>;
.local .align 4 .b8 depot[8];
ld.param.u64 	%rd1, [_Z4copyPi_param_0+8];
.loc	1 7 3
.loc	2 20 5, function_name $L__info_string0, inlined_at 1 7 3
.loc	1 7 9, function_name $L__info_string1, inlined_at 2 20 5
ld.global.v2.u32 {%r1, %r2}, [%rd1];
$L__BB0_1:
.pragma "nounroll";
.loc	2 0 5, function_name $L__info_string0, inlined_at 1 7 3
{ .reg .b16 low; mov.b32 {low, _}, %r1; cvt.u32.u16 %r3, low; }
.loc	1 9 3
{
call.uni (result),
_Z6helperi,
(param0);
}
@%p1 bra $L__BB0_1;
}
.file	1 "/src/a b/copy.cu"
.file	2 "/src/parts.cuh", 0, 0
.section .debug_str
{
$L__info_string0:
.b8 95,0
}
)";

TEST(Ptx, EachInstructionKeepsTheCallsThatLedToIt) {
  const std::vector<Routine> routines = parse_ptx(small_ptx, bare_name).routines;
  ASSERT_EQ(routines.size(), 2U);
  EXPECT_EQ(routines[0].name, "helper");
  EXPECT_THAT(with_places(routines[0]), ElementsAre("ret < parts.cuh:3"));
  EXPECT_EQ(routines[1].name, "copy");
  EXPECT_TRUE(routines[1].is_kernel && !routines[0].is_kernel);
  EXPECT_THAT(
      with_places(routines[1]),
      ElementsAre(
          "ld.param.u64 %rd1, [param_0+8]",
          "ld.global.v2.u32 {%r1, %r2}, [%rd1] < copy.cu:7 < parts.cuh:20 < copy.cu:7",
          "$L__BB0_1:", "mov.b32 {low, _}, %r1 < copy.cu:7", "cvt.u32.u16 %r3, low < copy.cu:7",
          "call.uni (result), helper, (param0) < copy.cu:9", "@%p1 bra $L__BB0_1 < copy.cu:9"));
}

TEST(Ptx, ALineCountsWhatItCallsAndEachInstructionOnce) {
  const Routine copy = parse_ptx(small_ptx, bare_name).routines.at(1);
  EXPECT_EQ(copy.instructions(), 6);
  EXPECT_THAT(copy.instructions_by_line("copy.cu"), ElementsAre(0, 0, 0, 0, 0, 0, 0, 3, 0, 2));
  EXPECT_EQ(copy.instructions_by_line("parts.cuh").at(20), 1);
  EXPECT_THAT(copy.instructions_by_line("other.cu"), testing::IsEmpty());
}

TEST(Sass, TakesItsPlacesFromThePtxAndLeavesOutThePadding) {
  const std::vector<Routine> routines = parse_sass(R"(	.target	sm_90
//--------------------- .text._Z4copyPi ---------------------
	.section	.text._Z4copyPi,"ax",@progbits
.text._Z4copyPi:
_Z4copyPi:
	//## File ".nv_debug_ptx_txt", line 15
        /*0000*/                   LDC R1, c[0x0][0x28] ;
	//## File ".nv_debug_ptx_txt", line 26
        /*0010*/              @!P0 LDG.E R2,  desc[UR4][R2.64] ;
        /*0020*/                   NOP;
.L_x_0:
	//## File ".nv_debug_ptx_txt", line 31
        /*0030*/                   EXIT ;
$__internal_0_$__cuda_sqrt:
        /*0040*/                   MUFU.RSQ R0, R1 ;
        /*0050*/                   NOP;
.L_x_1:
)",
                                                   parse_ptx(small_ptx, bare_name));
  ASSERT_EQ(routines.size(), 1U);
  EXPECT_EQ(routines[0].name, "copy");
  EXPECT_THAT(with_places(routines[0]),
              ElementsAre("LDC R1, c[0x0][0x28]",
                          "@!P0 LDG.E R2, desc[UR4][R2.64] < copy.cu:7 < parts.cuh:20 < copy.cu:7",
                          "NOP < copy.cu:7 < parts.cuh:20 < copy.cu:7", ".L_x_0:",
                          "EXIT < copy.cu:9", "$__internal_0_$__cuda_sqrt:", "MUFU.RSQ R0, R1"));
}

}  // namespace
}  // namespace kernelscope::assembly
