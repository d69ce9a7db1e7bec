// The frames of a TIFF: its pages, the planes within them, and those that only its description has.
#include <algorithm>
#include <cmath>

#include "app/io/codecs/decoders.hpp"
#include "app/io/codecs/tiff_axes.hpp"
#include "app/io/codecs/tiff_description.hpp"
#include "app/io/codecs/tiff_file.hpp"

namespace kernelscope::io {
namespace {

using TiffAxis = TiffDescription::Axis;

int samples_of(const TiffFile& file) { return file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL); }

// Not a thumbnail, a pyramid's level or a transparency mask.
bool is_page(const TiffFile& file) {
  const auto kind = file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE);
  return (kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0;
}

bool has_alpha(const TiffFile& file) {
  std::uint16_t count = 0;
  const std::uint16_t* kinds = nullptr;
  TIFFGetField(file.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
  return count == 1 && kinds[0] != EXTRASAMPLE_UNSPECIFIED;
}

// tifffile saves any 3 or 4 slices as the planes of a colour image, and GDAL saves bands as
// samples.
bool takes_samples_as_frames(const TiffFile& file, const TiffDescription& description,
                             StackSearch& search) {
  const int samples = samples_of(file);
  const int photometric = file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  if (samples < 2 || photometric > PHOTOMETRIC_RGB) return false;
  if (description.samples == TiffAxis::frames) return search.takes_as_frames(Planes::frames, false);

  const int colors = photometric == PHOTOMETRIC_RGB ? 3 : 1;
  const bool is_plain = samples == colors || (samples == colors + 1 && has_alpha(file));
  const bool is_planar = file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  const bool is_named = description.samples == TiffAxis::samples;
  const bool is_array_of_planes = description.has_shape && is_planar && !is_named;
  if (search.content == Content::picture) {
    const bool are_no_colors = is_array_of_planes && colors == 1 && !is_plain;
    return search.takes_as_frames(are_no_colors ? Planes::frames : Planes::color,
                                  !is_plain || is_array_of_planes);
  }
  const bool are_masks = is_array_of_planes || (colors == 1 && !is_plain);
  return search.takes_as_frames(are_masks ? Planes::frames : Planes::color,
                                !is_plain || (!is_named && (is_planar || description.has_shape)));
}

// How many images' pixels lie one after the other from the current page's on.
std::uint64_t images_in_a_row(const TiffFile& file, const InputFile& source) {
  const std::uint64_t start = TIFFGetStrileOffset(file.get(), 0);
  const bool is_raw = file.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_NONE &&
                      TIFFIsTiled(file.get()) == 0;
  if (!is_raw || file.pixel_bytes() == 0 || start == 0 || start > source.size()) return 1;
  // A header that follows the pixels, as most writers put it, ends them.
  const std::uint64_t header = TIFFCurrentDirOffset(file.get());
  return ((header > start ? header : source.size()) - start) / file.pixel_bytes();
}

class PageWalk {
 public:
  PageWalk(InputFile& source, StackSearch& search)
      : source_(source), file_(source), search_(search), pages_(search.stack.pages) {}

  void run() {
    const std::uint64_t first = TIFFCurrentDirOffset(file_.get());
    for (;;) {
      if (is_page(file_)) add_current();
      if (TIFFLastDirectory(file_.get()) != 0) break;
      if (TIFFReadDirectory(file_.get()) == 0) {
        pages_.push_back({source_.size()});
        return place_on_axes(first_description_.value_or(description_), search_);
      }
    }
    if (pages_.empty()) {
      pages_.push_back({first});
      search_.say(
          "its only page is marked as a thumbnail, so the whole image may lie elsewhere in it");
    }
    if (std::round(description_.pages) > static_cast<double>(described_pages_)) {
      search_.say("its description has more images than the file holds, so some may be missing");
    }
    place_on_axes(first_description_.value_or(description_), search_);
    if (all_are_gray_ && !search_.stack.has_chosen_channel) join_channels();
  }

 private:
  void add_current() {
    const std::string_view text = file_.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
    // tifffile describes each series on its first page, where others copy a description to all.
    if (!text.empty() && static_cast<double>(described_pages_) >= std::round(description_.pages)) {
      description_ = {
          text,
          {file_.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
           file_.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
           static_cast<std::uint64_t>(samples_of(file_)), file_.field<float>(TIFFTAG_XRESOLUTION),
           file_.field<float>(TIFFTAG_YRESOLUTION)}};
      if (text != last_text_) described_pages_ = 0;
      last_text_ = text;
    }
    if (!first_description_) take_first_description();
    if (description_.is_thin) {
      search_.say(
          "its pages are cut along the array's first axis; if its frames lie along the last, save "
          "it with that axis first");
    }
    all_are_gray_ &= samples_of(file_) == 1;
    const bool splits = takes_samples_as_frames(file_, description_, search_);
    search_.stack.frames_lie_last =
        splits && file_.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG;
    const std::uint64_t offset = TIFFCurrentDirOffset(file_.get());
    const std::uint64_t slices = count_slices();
    for (std::uint64_t slice = 0; slice < slices; ++slice) {
      Page page{.offset = offset,
                .slice = slice,
                .colors_are_for_display = description_.is_microscopy,
                .is_offset = description_.is_offset};
      const int frames = splits ? samples_of(file_) : 1;
      for (int frame = 0; frame < frames; ++frame) {
        if (search_.stack.frames_lie_last) {
          page.parts = frames;
          page.part = frame;
        } else if (splits) {
          page.channel = frame;
        }
        pages_.push_back(page);
      }
    }
    described_pages_ += slices;
    search_.stack.pages_are_parts |= splits || slices > 1;
  }

  void take_first_description() {
    first_description_ = description_;
    search_.stack.pixel_size = description_.pixel_size;
    if (description_.has_several_pixel_sizes)
      search_.say("its series differ in their pixel size, so none is taken from it");
    if (description_.is_calibrated)
      search_.say("its values are read as they are stored, without ImageJ's calibration of them");
  }

  // Past 4 GB, ImageJ gives a stack one page. Of one that is cut short, the last slice fails.
  [[nodiscard]] std::uint64_t count_slices() const {
    if (!description_.may_hide_pages || described_pages_ > 0 ||
        TIFFLastDirectory(file_.get()) == 0) {
      return 1;
    }
    const auto held = static_cast<double>(images_in_a_row(file_, source_));
    if (held < 2) return 1;
    return static_cast<std::uint64_t>(std::clamp(std::round(description_.pages), 1.0, held + 1));
  }

  void join_channels() {
    const std::size_t count = pages_.size();
    const bool is_asked = search_.options.planes == Planes::color && (count == 3 || count == 4);
    const std::size_t channels =
        description_.channels > 0 || !is_asked ? description_.channels : count;
    if (channels == 0 || count % channels != 0) return;
    // An option about colours says nothing of pages that nobody called channels.
    if (!description_.names_channels && search_.options.planes == Planes::automatic) return;
    if (!search_.takes_as_frames(Planes::frames, true)) {
      search_.stack.pages_per_frame = static_cast<int>(channels);
      for (Page& page : pages_) page.position.c = 0;
    }
  }

  InputFile& source_;
  TiffFile file_;
  StackSearch& search_;
  std::vector<Page>& pages_;
  TiffDescription description_;
  std::optional<TiffDescription> first_description_;
  std::string last_text_;
  std::uint64_t described_pages_ = 0;
  bool all_are_gray_ = true;
};

}  // namespace

void find_tiff_pages(InputFile& source, StackSearch& search) { PageWalk(source, search).run(); }

}  // namespace kernelscope::io
