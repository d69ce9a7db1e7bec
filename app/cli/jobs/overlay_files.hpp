// The pictures that --overlay draws, a file for each frame.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/batch/batch.hpp"
#include "app/cli/jobs/outputs.hpp"

namespace kernelscope::cli {

// The constructor and draw() throw an ArgumentError rather than replace a picture that is no
// overlay: a dataset's photos have their masks' names, just as the overlays do.
class OverlayFiles {
 public:
  OverlayFiles(FrameFiles files, io::WriteOptions writing, const std::vector<io::Input>& inputs);

  // Never, unless the job resumes.
  [[nodiscard]] bool is_done(const io::Frame& frame) const;

  // The boxes on the picture, or on the mask in colour over any photo. Safe on many threads.
  void draw(const BatchPlan& plan, const FrameResult& result, const FramePixels& pixels,
            const AnyView& photo) const;

 private:
  [[nodiscard]] std::string path_of(const io::Frame& frame) const;

  FrameFiles files_;
  io::WriteOptions writing_;
};

}  // namespace kernelscope::cli
