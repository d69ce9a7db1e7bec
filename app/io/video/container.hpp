// What a video's container says of its own length and soundness. ffmpeg takes many a cut for the
// video's end.
#pragma once

#include <cstddef>

#include "app/io/input_file.hpp"

namespace kernelscope::io {

// Whether it promises more bytes than the file has. `frames` is how many it gave, at least 1.
bool is_cut_short(InputFile& video, std::size_t frames);

// Matroska's, which ffmpeg writes and never checks. It reads the whole file.
bool fails_its_checksums(InputFile& video);

// A broadcast's or a codec's own stream promises nothing, and may begin and end anywhere.
bool is_bare_stream(InputFile& video);
bool has_a_broken_packet(InputFile& video);

}  // namespace kernelscope::io
