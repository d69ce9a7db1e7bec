// The fixtures that walk the table of versions. A test's name ends in its operation and version,
// so --gtest_filter='*/canny_tuned' picks everything about one.
#pragma once

#include <ostream>
#include <vector>

#include "kernelscope/launch.hpp"
#include "tests/gpu/rig.hpp"
#include "tests/support/environment.hpp"

namespace kernelscope {

inline void PrintTo(const Version* version, std::ostream* out) {
  *out << name_of(version->operation) << '_' << version->name;
}

namespace test {

class EveryVersion : public testing::TestWithParam<const Version*> {
 protected:
  void SetUp() override {
    if (version().on_gpu()) {
      SKIP_WITHOUT_GPU();
    }
  }

  static const Version& version() { return *GetParam(); }
  static Operation operation() { return version().operation; }
  static Variant usual_variant() { return main_variants(operation()).front(); }

  // The version's answer, having checked that it is the reference's.
  static Case answer(Pixels content, const Variant& variant = {});
};

// All but the references, for which these tests would be slow and prove nothing.
class FastVersion : public EveryVersion {};
class GpuVersion : public EveryVersion {};
class CapturableVersion : public EveryVersion {};
class TunedVersion : public EveryVersion {};
// Those that take a batch all at once: `tuned`, and `cpu` on its threads.
class BatchVersion : public EveryVersion {};

class BlurVersion : public EveryVersion {};
class CannyVersion : public EveryVersion {};
class LabelVersion : public EveryVersion {};
class BoxesVersion : public EveryVersion {};
class TableVersion : public EveryVersion {};

Pixels row_of(const std::vector<std::uint32_t>& values, int pixel_bytes = 1);

template <class Predicate>
auto versions_where(Predicate wanted) {
  std::vector<const Version*> chosen;
  for (const Operation operation : operations()) {
    for (const Version* version : versions(operation)) {
      if (wanted(*version)) chosen.push_back(version);
    }
  }
  return testing::ValuesIn(chosen);
}

#define INSTANTIATE(Suite, condition)                                                             \
  INSTANTIATE_TEST_SUITE_P(                                                                       \
      , Suite, versions_where([]([[maybe_unused]] const Version& version) { return condition; }), \
      testing::PrintToStringParamName())

}  // namespace test
}  // namespace kernelscope
