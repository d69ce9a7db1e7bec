// The frames and channels whose intensities are measured: those of a mask's photo, or a picture's
// own.
#pragma once

#include <optional>
#include <vector>

#include "app/io/frames/sequence.hpp"

namespace kernelscope::io {

// How the photo of a file is read, given how that file was. `is_taken` is as in ChannelFacts.
ReadOptions photo_options(const ReadOptions& of_file, bool is_taken = false);

// Finds the frames of the input's photo. A lone mask then has as many. Gives the input an error if
// both have several, and not as many.
void attach_photo(Input& input, const ReadOptions& options);

// The frame of the input's photo that belongs to that frame of its own.
int photo_frame_of(const Input& input, int frame);

// That of the frame in its photo or in its own file, if either names its axes.
std::optional<Position> position_of(const Input& input, int frame);

// A picture for each channel of the frame, or none unless its file names several. Throws a
// FileError.
std::vector<Picture> read_channels(const Input& input, int frame, const ReadOptions& options);

// For one thread. It keeps the last photo open, so that its next frame is cheap.
class PhotoReader {
 public:
  // The input has been through attach_photo(). Throws a FileError.
  Picture read(const Input& input, int frame, const ReadOptions& of_photo);

 private:
  std::shared_ptr<const Input> photo_;
  ReadOptions options_;
  std::optional<Sequence> frames_;
};

}  // namespace kernelscope::io
