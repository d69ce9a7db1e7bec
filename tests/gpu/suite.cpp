#include "tests/gpu/suite.hpp"

namespace kernelscope::test {
namespace {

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

}  // namespace

#define INSTANTIATE(Suite, condition)                                                             \
  INSTANTIATE_TEST_SUITE_P(                                                                       \
      , Suite, versions_where([]([[maybe_unused]] const Version& version) { return condition; }), \
      testing::PrintToStringParamName())

INSTANTIATE(EveryVersion, true);
INSTANTIATE(FastVersion, version.name != "reference");
INSTANTIATE(GpuVersion, version.on_gpu());
INSTANTIATE(CapturableVersion, version.on_gpu() && !version.synchronises);
INSTANTIATE(BlurVersion, version.operation == Operation::blur);
INSTANTIATE(CannyVersion, version.operation == Operation::canny);
INSTANTIATE(LabelVersion, version.operation == Operation::label);
INSTANTIATE(BoxesVersion, version.operation == Operation::boxes);

}  // namespace kernelscope::test
