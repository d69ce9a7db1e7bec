// Bodies for sobel_file() whose accesses can be worked out by hand, in blocks of 32x8. Each has the
// one of interest on line 8.
#pragma once

#include <array>
#include <string>

#include "app/user_kernel/compiler.hpp"
#include "app/user_kernel/kernel.hpp"
#include "tests/app/user_kernel/kernel_text.hpp"

namespace kernelscope::trace::bodies {

constexpr int line = 8;

constexpr const char* along_a_row = "\njob.magnitude(x, y) = job.gray(x, y);";
constexpr const char* down_a_column = "\njob.magnitude(x, y) = job.gray(y, x);";
constexpr const char* every_fourth = "\njob.magnitude(x, y) = job.gray(x % 32 * 4, y);";
constexpr const char* one_byte_on = "\njob.magnitude(x, y) = job.gray(x % 32 + 1, y);";
constexpr const char* eight_lanes = "if (x % 4 == 0)\njob.magnitude(x, y) = job.gray(x, y);";
constexpr const char* vectors =
    "if (x < 8)\n((uint4*)&job.magnitude(0, y))[x] = ((const uint4*)&job.gray(0, y))[x];";
constexpr const char* one_bank =
    "__shared__ volatile int tile[32][32];\njob.magnitude(x, y) = tile[x % 32][y % 8];";
constexpr const char* padded =
    "__shared__ volatile int tile[32][33];\njob.magnitude(x, y) = tile[x % 32][y % 8];";
constexpr const char* shared_atomic = "__shared__ int most[4];\natomicMax(&most[x % 4], y);";
constexpr const char* global_atomic = "\natomicMax((int*)&job.magnitude(0, y), x);";
constexpr const char* either_space =
    "__shared__ ks::u8 bytes[32]; const ks::u8* from = y % 2 ? bytes + x % 32 : &job.gray(x, y);"
    "asm volatile(\"\" : \"+l\"(from));\njob.magnitude(x, y) = *from;";
constexpr const char* guarded_by_hand = R"(unsigned got = 0;
asm volatile("{ .reg .pred p; setp.ge.s32 p, %2, 16; @!p ld.u8 %0, [%1+1]; }" : "+r"(got) : "l"(&job.gray(x % 32, y)), "r"(x % 32));
job.magnitude(x, y) = got;)";
constexpr const char* copied_early =
    R"(__shared__ uint4 room[8][32]; const unsigned to = __cvta_generic_to_shared(&room[y % 8][x % 32]);
asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" :: "r"(to), "l"(&job.gray(x % 8 * 16, y)), "r"(x % 32 < 8 ? 16 : 0));
asm volatile("cp.async.wait_all;");)";
constexpr const char* indexed_array =
    "volatile ks::u8 own[64] = {};\nown[job.gray(x, y) % 64] = 1; job.magnitude(x, y) = own[x % "
    "64];";

constexpr const char* constant_table =
    "static __constant__ int table[4] = {5, 1, 9, 2};\njob.magnitude(x, y) = table[x % 4];";
constexpr const char* divided =
    "\njob.magnitude(x, y) = sqrtf(job.gray(x, y) / float(y)) + 1 / double(x);";

inline constexpr std::array all{constant_table, divided,      along_a_row,   down_a_column,
                                every_fourth,   one_byte_on,  eight_lanes,   vectors,
                                one_bank,       padded,       shared_atomic, global_atomic,
                                either_space,   copied_early, indexed_array, guarded_by_hand};

inline std::shared_ptr<const user_kernel::Kernel> build(user_kernel::Compiler& compiler,
                                                        const std::string& body) {
  const user_kernel::Compilation result =
      compiler.compile("mine.cu", user_kernel::sobel_file(body));
  if (!result.kernel) throw user_kernel::KernelError(result.log);
  return result.kernel;
}

}  // namespace kernelscope::trace::bodies
