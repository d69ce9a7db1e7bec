// libtiff's callbacks.
#include "app/io/codecs/tiff_file.hpp"

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <memory>

#include "app/base/fail.hpp"

namespace kernelscope::io {
namespace {

std::string message_of(const char* format, va_list arguments) {
  std::array<char, 200> text{};
  return std::vsnprintf(text.data(), text.size(), format, arguments) > 0 ? text.data() : "";
}

int keep_complaint(TIFF* /*tiff*/, void* complaint, const char* /*module*/, const char* format,
                   va_list arguments) {
  *static_cast<std::string*>(complaint) = message_of(format, arguments);
  return 1;
}

// The link to the first page is the second half of the header: 4 bytes, or 8 in a BigTIFF.
std::string header_linking_to(InputFile& source, std::uint64_t page_offset) {
  const std::string_view start = source.peek(0, 4);
  const bool big_endian = start.starts_with('M');
  const std::size_t half = start.find('+') == std::string_view::npos ? 4 : 8;
  std::string link(text_of(&page_offset, half));
  if (big_endian) std::ranges::reverse(link);
  return std::string(source.peek(0, half)) + link;
}

TiffFile& file_of(thandle_t handle) { return *static_cast<TiffFile*>(handle); }

}  // namespace

// libtiff would walk through all pages to reach one, so it is told that this one comes first.
TiffFile::TiffFile(InputFile& source, std::uint64_t page_offset) : source_(&source) {
  if (page_offset != 0) header_ = header_linking_to(source, page_offset);
  open("rm");
}

TiffFile::TiffFile(std::string& output, bool big) : output_(&output) { open(big ? "w8" : "w"); }

void TiffFile::open(const char* mode) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  if (!options) throw std::bad_alloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_complaint, &complaint_);
  TIFFOpenOptionsSetWarningHandlerExtR(
      options.get(),
      [](TIFF*, void* self, const char*, const char* format, va_list arguments) {
        file_of(self).note_warning(message_of(format, arguments));
        return 1;
      },
      this);
  tiff_ = TIFFClientOpenExt(
      "TIFF", mode, this,
      [](thandle_t self, void* bytes, tmsize_t count) { return file_of(self).read(bytes, count); },
      [](thandle_t self, void* bytes, tmsize_t count) { return file_of(self).write(bytes, count); },
      [](thandle_t self, toff_t offset, int whence) { return file_of(self).seek(offset, whence); },
      [](thandle_t) { return 0; }, [](thandle_t self) { return file_of(self).size(); }, nullptr,
      nullptr, options.get());
  if (tiff_ == nullptr) check(false);
}

void TiffFile::note_warning(std::string_view text) {
  lacks_blocks_ |= text.starts_with("Incorrect count for \"Strip") ||
                   text.starts_with("Incorrect count for \"Tile");
  // libjpeg makes pixels up, but stray bytes leave them whole.
  if (text.starts_with("Corrupt JPEG data") && text.find("extraneous") == std::string_view::npos) {
    complaint_ = text;
  }
}

void TiffFile::check(bool ok) const {
  // libtiff passes over a tag that lies past the end, even a palette or the link to the next page.
  if (ok && !ran_out_) return;
  if (output_ != nullptr) fail("the TIFF cannot be encoded: {}", complaint_);
  if (ran_out_) fail_cut_short();
  fail("the TIFF cannot be decoded: {}", complaint_.empty() ? "it is corrupt" : complaint_);
}

std::uint64_t TiffFile::pixel_bytes() const {
  const bool planar = field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  return TIFFScanlineSize64(tiff_) * field<std::uint32_t>(TIFFTAG_IMAGELENGTH) *
         (planar ? field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) : 1);
}

std::uint64_t TiffFile::size() const {
  return source_ != nullptr ? source_->size() : output_->size();
}

tmsize_t TiffFile::read(void* target, tmsize_t count) noexcept {
  if (source_ == nullptr) return 0;
  const std::uint64_t got = std::min<std::uint64_t>(count, size() - std::min(offset_, size()));
  ran_out_ |= got < static_cast<std::uint64_t>(count);
  try {
    if (got > 0) source_->read(offset_, target, got);
  } catch (const std::exception&) {
    return -1;  // libtiff reports it, and frees what it holds
  }
  if (offset_ < header_.size()) header_.copy(static_cast<char*>(target), got, offset_);
  offset_ += got;
  return static_cast<tmsize_t>(got);
}

tmsize_t TiffFile::write(const void* bytes, tmsize_t count) noexcept {
  if (output_ == nullptr) return -1;
  try {
    if (offset_ > size()) output_->resize(offset_);
    output_->replace(offset_, count, text_of(bytes, count));
  } catch (const std::exception&) {
    return -1;
  }
  offset_ += count;
  return count;
}

toff_t TiffFile::seek(toff_t offset, int whence) {
  if (whence == SEEK_SET) offset += shift_;
  if (whence == SEEK_CUR) offset += offset_;
  if (whence == SEEK_END) offset += size();
  offset_ = offset;
  return offset_ - shift_;
}

}  // namespace kernelscope::io
