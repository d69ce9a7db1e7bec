#include "tests/gpu/suite.hpp"

namespace kernelscope::test {

Case EveryVersion::answer(Pixels content, const Variant& variant) {
  const Cases cases{{operation(), "the test's image", std::move(content), variant}};
  Rig rig(version(), cases);
  EXPECT_TRUE(rig.check(cases.front()));
  return cases.front();
}

Pixels row_of(const std::vector<std::uint32_t>& values, int pixel_bytes) {
  return paint(
      {static_cast<int>(values.size()), 1}, [&](int x, int) { return values[x]; }, pixel_bytes);
}

INSTANTIATE(EveryVersion, true);
INSTANTIATE(FastVersion, version.name != "reference");
INSTANTIATE(GpuVersion, version.on_gpu());
INSTANTIATE(CapturableVersion, version.on_gpu() && !version.synchronises);
INSTANTIATE(TunedVersion, version.name == "tuned");
INSTANTIATE(BatchVersion, version.name == "tuned" || version.name == "cpu");
INSTANTIATE(BlurVersion, version.operation == Operation::blur);
INSTANTIATE(CannyVersion, version.operation == Operation::canny);
INSTANTIATE(LabelVersion, version.operation == Operation::label);
INSTANTIATE(BoxesVersion, version.operation == Operation::boxes);
INSTANTIATE(TableVersion, describe(version.operation).output == Kind::table);

}  // namespace kernelscope::test
