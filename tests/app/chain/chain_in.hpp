// The fixture of tests that run on the host and on the device.
#pragma once

#include "app/measure/meter.hpp"
#include "tests/app/chain/operations_of.hpp"
#include "tests/support/content.hpp"
#include "tests/support/environment.hpp"

namespace kernelscope {

inline HostColorView as_rgb(const test::Pixels& pixels) {
  return {pixels.bytes.data(), pixels.size.width, pixels.size.height, pixels.row_bytes()};
}

// Every pixel has an id of its own.
inline test::Pixels crowded_mask() {
  return test::paint({200, 100}, [](int x, int y) { return 1 + 1000 * (x + 200 * y); }, 4);
}

class InEitherMemory : public testing::TestWithParam<Memory> {
 protected:
  void SetUp() override {
    if (GetParam() == Memory::host) return;
    SKIP_WITHOUT_GPU();
    stream = make_stream();
  }

  static Settings settings_for(Operation operation, const StepOptions& options = {}) {
    Settings settings = command_settings(operation, options);
    settings.memory = GetParam();
    return settings;
  }

  OwnedStream stream;
};

#define INSTANTIATE_IN_BOTH_MEMORIES(Suite)                         \
  INSTANTIATE_TEST_SUITE_P(                                         \
      Memory, Suite, testing::Values(Memory::host, Memory::device), \
      [](const auto& memory) { return memory.param == Memory::host ? "host" : "device"; })

}  // namespace kernelscope
