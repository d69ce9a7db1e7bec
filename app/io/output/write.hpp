// Writes images, whole or not at all. Safe on many threads at once; throws a FileError.
#pragma once

#include <cstdint>
#include <string>

#include "app/io/image.hpp"
#include "app/io/output/output_file.hpp"
#include "kernelscope/any_view.hpp"

namespace kernelscope::io {

// The extension picks the format, in any case: .png, .pgm, .ppm, .pnm, .tif, .tiff or .npy.
bool is_image_output(const std::string& path);

// Throws the error that writing would, which lists the extensions, unless is_image_output(path).
void check_image_output(const std::string& path);

// Whether an image or a video lies at that path, whatever its name.
bool holds_picture(const std::string& path);

// Of such a file: whether it was written as an overlay, and so is nobody's photo.
bool is_overlay(const std::string& path);

// Whether the file there is of another sort than this gray result, so that it may be someone's
// photo and cannot be an earlier result: it has colours, or soft edges where the result has none.
bool may_be_photo(const std::string& path, const AnyView& result);

// Gray, RGB or RGBA. A .ppm drops alpha and repeats gray; a .pgm turns colour to gray. Gray may
// have 16 bits, and other samples need a .tif or an .npy. The picture lies on the host.
// Both functions return the path written, which only Existing::keep can change.
std::string write_picture(const std::string& path, const AnyView& picture,
                          const WriteOptions& options = {});

// TIFF and .npy keep the ids' type. PNG and PGM hold 8-bit ids as they are and wider ones in 16
// bits; an id that does not fit is refused.
std::string write_ids(const std::string& path, HostIdView ids, const WriteOptions& options = {});

}  // namespace kernelscope::io
