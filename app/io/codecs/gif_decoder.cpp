// The first frame of a GIF through giflib, which keeps the palette's indices.
#include <gif_lib.h>

#include <algorithm>
#include <memory>

#include "app/base/fail.hpp"
#include "app/io/codecs/decoders.hpp"

namespace kernelscope::io {
namespace {

struct GifCursor {
  std::string_view rest;
  bool ran_out = false;
};

int read_bytes(GifFileType* gif, GifByteType* target, int count) {
  auto& cursor = *static_cast<GifCursor*>(gif->UserData);
  const auto got = static_cast<int>(cursor.rest.copy(reinterpret_cast<char*>(target), count));
  cursor.rest.remove_prefix(got);
  cursor.ran_out |= got < count;
  return got;
}

[[noreturn]] void fail_gif(const GifCursor& cursor, int error) {
  if (cursor.ran_out) fail_cut_short();
  const char* message = GifErrorString(error);
  fail("the GIF is corrupt: {}", message == nullptr ? "unknown fault" : message);
}

void check(const GifFileType* gif, int status) {
  if (status == GIF_ERROR) fail_gif(*static_cast<const GifCursor*>(gif->UserData), gif->Error);
}

// Passes over extensions, but for the frame's transparent index. False at the end of the file.
bool find_frame(GifFileType* gif, GraphicsControlBlock& control) {
  for (;;) {
    GifRecordType record = UNDEFINED_RECORD_TYPE;
    check(gif, DGifGetRecordType(gif, &record));
    if (record != EXTENSION_RECORD_TYPE) return record == IMAGE_DESC_RECORD_TYPE;
    int code = 0;
    GifByteType* block = nullptr;
    check(gif, DGifGetExtension(gif, &code, &block));
    if (code == GRAPHICS_EXT_FUNC_CODE && block != nullptr) {
      DGifExtensionToGCB(block[0], block + 1, &control);
    }
    while (block != nullptr) check(gif, DGifGetExtensionNext(gif, &block));
  }
}

void read_rows(GifFileType* gif, StoredRaster& raster) {
  const GifImageDesc& frame = gif->Image;
  const auto read_pass = [&](int first, int step) {
    for (int y = first; y < frame.Height; y += step) {
      check(gif, DGifGetLine(gif, raster.row(frame.Top + y) + frame.Left, frame.Width));
    }
  };
  if (!frame.Interlace) return read_pass(0, 1);
  read_pass(0, 8);
  for (const int step : {8, 4, 2}) read_pass(step / 2, step);
}

}  // namespace

void decode_gif(InputFile& source, StoredRaster& raster) {
  GifCursor cursor = {source.all()};
  int error = 0;
  const auto close = [](GifFileType* file) { DGifCloseFile(file, nullptr); };
  const std::unique_ptr<GifFileType, decltype(close)> gif(DGifOpen(&cursor, read_bytes, &error));
  if (!gif) fail_gif(cursor, error);
  GraphicsControlBlock control = {0, false, 0, NO_TRANSPARENT_COLOR};
  if (!find_frame(gif.get(), control)) fail("the GIF holds no image");
  if (control.TransparentColor != NO_TRANSPARENT_COLOR) {
    raster.palette_alpha.assign(control.TransparentColor, 255);
    raster.palette_alpha.push_back(0);
  }
  check(gif.get(), DGifGetImageDesc(gif.get()));

  const GifImageDesc& frame = gif->Image;
  const ColorMapObject* colors = frame.ColorMap != nullptr ? frame.ColorMap : gif->SColorMap;
  if (colors == nullptr || frame.Width <= 0 || frame.Height <= 0) {
    fail("the GIF is corrupt: its first frame has no palette or no pixels");
  }
  for (int i = 0; i < colors->ColorCount; ++i) {
    const GifColorType color = colors->Colors[i];
    raster.palette.insert(raster.palette.end(), {color.Red, color.Green, color.Blue});
  }
  raster.allocate({static_cast<std::uint64_t>(std::max(gif->SWidth, frame.Left + frame.Width)),
                   static_cast<std::uint64_t>(std::max(gif->SHeight, frame.Top + frame.Height))},
                  pixels_held(source, 8, best_lzw_ratio));
  if (raster.size != Size{frame.Width, frame.Height}) {
    std::memset(raster.samples.data(), gif->SBackGroundColor, raster.samples.size());
  }
  read_rows(gif.get(), raster);
  if (!cursor.rest.empty() && find_frame(gif.get(), control)) {
    raster.notices.emplace_back(first_frame_notice);
  }
}

}  // namespace kernelscope::io
