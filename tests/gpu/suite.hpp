// The fixtures that walk the table of versions. A test's name ends in its operation and version,
// so --gtest_filter='*/canny_tuned' picks everything about one.
#pragma once

#include <ostream>
#include <vector>

#include "gpu/runtime/launch.hpp"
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
  static Settings usual_settings() { return main_settings(operation()).front(); }
};

// All but the references, for which these tests would be slow and prove nothing.
class FastVersion : public EveryVersion {};
class GpuVersion : public EveryVersion {};
class CapturableVersion : public EveryVersion {};

class BlurVersion : public EveryVersion {};
class CannyVersion : public EveryVersion {};
class LabelVersion : public EveryVersion {};
class BoxesVersion : public EveryVersion {};

class LaunchLog : public detail::LaunchObserver {
 public:
  void before(const detail::Launch& launch, Stream /*stream*/) override {
    launches.push_back(launch);
  }
  void after(const detail::Launch& /*launch*/, Stream /*stream*/) override {}

  std::vector<detail::Launch> launches;
};

}  // namespace test
}  // namespace kernelscope
