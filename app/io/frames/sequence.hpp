// The frames of many inputs: in order on many threads for a batch, or at random for the window.
//
// Where a deep picture must come to 8 bits with no range given, the first frame of a file waits
// while its others are read for their values. So does the first colour mask that is all gray, while
// all the inputs are searched for one that is not.
//
// The inputs have been through find_frames().
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/io/frames/inputs.hpp"
#include "app/io/image.hpp"
#include "app/io/read.hpp"

namespace kernelscope::io {

struct Frame {
  std::size_t order = 0;    // 0, 1, 2... over the whole batch with no gap, failures included
  std::size_t input = 0;    // an index into inputs()
  int index = 0;            // within that input, from 0
  std::string error = {};   // if set, the line to report; the image is then undefined
  bool is_skipped = false;  // the image is undefined then too
};

// Hands out each frame once.
class FrameStream {
 public:
  // It need not decode the frames that `skips` is true of, and asks on many threads.
  FrameStream(std::vector<Input> inputs, const ReadOptions& options,
              std::function<bool(const Frame&)> skips = {});
  ~FrameStream();

  [[nodiscard]] const std::vector<Input>& inputs() const;

  // Claims the next frame and decodes it, reusing the image's buffer; empty at the end. Call it
  // from as many threads as you like: files and pages decode at once, a video's frames in turn.
  // A bad input does not throw, but gives a Frame with an error.
  std::optional<Frame> next(Picture& picture);
  std::optional<Frame> next(Mask& mask);

  // What the videos had to say once they ended, by input. Not while frames are being taken.
  [[nodiscard]] const std::map<std::size_t, std::vector<std::string>>& closing_notices() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

// Any frame at any time, for one thread at a time. Reading a video forwards is cheapest.
class Sequence {
 public:
  // Counts the frames, which for a video reads through the file without decoding it. An input
  // that cannot be counted is one frame, which throws when it is read.
  Sequence(std::vector<Input> inputs, const ReadOptions& options);
  ~Sequence();

  [[nodiscard]] const std::vector<Input>& inputs() const;
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] Frame frame(std::size_t order) const;

  // The first video's mean frames a second, if there is a video.
  [[nodiscard]] std::optional<double> frame_rate() const;

  // These reuse the image's buffer, and throw a FileError.
  void read(std::size_t order, Picture& picture);
  void read(std::size_t order, Mask& mask);

 private:
  class State;
  std::unique_ptr<State> state_;
};

// For a progress bar. Reads through each video without decoding it, so call it beside the work.
std::size_t count_frames(const std::vector<Input>& inputs);

}  // namespace kernelscope::io
