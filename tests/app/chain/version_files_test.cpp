// Which files the Source panel offers for a version.
#include "app/code/version_files.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "app/base/embedded.hpp"

namespace kernelscope {
namespace {

TEST(VersionFiles, AreItsOwnThenItsPartsAndNoOtherVersions) {
  const std::vector<std::string> files = files_of(find_version(Operation::canny, "tuned"));
  EXPECT_EQ(files.front(), "gpu/canny/tuned.cu");
  for (const char* part :
       {"gpu/canny/link_tiles.cu", "gpu/canny/ports.cuh", "gpu/components/forest.cuh"}) {
    EXPECT_EQ(std::ranges::count(files, part), 1) << part;
  }
  for (const char* other :
       {"gpu/canny/fused.cu", "gpu/canny/tile_hysteresis.cu", "gpu/canny/views.cu"}) {
    EXPECT_EQ(std::ranges::count(files, other), 0) << other;
  }
}

TEST(VersionFiles, EveryKernelButTheInspectorsBelongsToSomeVersion) {
  std::set<std::string, std::less<>> offered;
  for (const Operation operation : operations()) {
    for (const Version* version : versions(operation)) {
      for (const std::string& file : files_of(*version)) {
        EXPECT_FALSE(embedded_file(file).empty()) << file;
        offered.insert(file);
      }
    }
  }
  for (const std::string_view file : embedded_names()) {
    if (file.starts_with("gpu/") && file.ends_with(".cu") && !file.ends_with("/views.cu")) {
      EXPECT_TRUE(offered.contains(file)) << file;
    }
  }
}

}  // namespace
}  // namespace kernelscope
