#include "app/user_kernel/core/standard_headers.hpp"

#include "app/user_kernel/core/errors.hpp"

namespace kernelscope::user_kernel {
namespace {

constexpr const char* integers = R"(#pragma once
using int8_t = signed char; using uint8_t = unsigned char;
using int16_t = short;      using uint16_t = unsigned short;
using int32_t = int;        using uint32_t = unsigned;
using int64_t = long long;  using uint64_t = unsigned long long;
using uintptr_t = uint64_t;
namespace std {
using ::int8_t, ::int16_t, ::int32_t, ::int64_t, ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t;
using ::uintptr_t, ::size_t, ::ptrdiff_t;
})";

// NVRTC declares these itself, but not in std.
constexpr const char* functions = R"(#pragma once
#include <cstdint>
namespace std {
using ::abs, ::fabs, ::fmin, ::fmax, ::fmod, ::fma, ::floor, ::ceil, ::trunc, ::round, ::rint;
using ::lround, ::lrint, ::sqrt, ::cbrt, ::hypot, ::pow, ::exp, ::exp2, ::log, ::log2, ::log10;
using ::sin, ::cos, ::tan, ::asin, ::acos, ::atan, ::atan2, ::tanh, ::erf, ::copysign;
using ::isnan, ::isinf, ::isfinite, ::memcpy, ::memset, ::printf;
})";

// The toolkit's <cuda/std/cfloat> leaves these out under NVRTC.
constexpr const char* real_limits = R"(#pragma once
#define FLT_MAX 0x1.fffffep127F
#define FLT_MIN 0x1p-126F
#define FLT_EPSILON 0x1p-23F
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1p-1022
#define DBL_EPSILON 0x1p-52
)";

}  // namespace

Includes standard_headers() {
  Includes all{{"cstdint", integers}, {"cmath", functions}, {"cfloat", real_limits}};
  for (const char* name : {"stdint.h", "cstddef", "stddef.h", "cstdio", "stdio.h", "cstdlib",
                           "stdlib.h", "cstring", "string.h", "math.h", "cassert", "assert.h",
                           "cuda_runtime.h", "device_launch_parameters.h"})
    all[name] = "#include <cmath>\n";
  // The toolkit has the rest, in a namespace of its own.
  for (const char* name :
       {"climits", "limits", "type_traits", "concepts", "utility", "array", "tuple"}) {
    all[name] = concat("#pragma once\n#include <cuda/std/", name, ">\n",
                       "namespace cuda::std {}\nnamespace std { using namespace ::cuda::std; }\n");
  }
  all["float.h"] = "#include <cfloat>\n";
  all["limits.h"] = "#include <climits>\n";
  return all;
}

}  // namespace kernelscope::user_kernel
