// The orientation in an EXIF block, through libexif.
#include <libexif/exif-data.h>

#include <memory>
#include <new>
#include <string>

#include "app/io/codecs/decoders.hpp"

namespace kernelscope::io {

int exif_orientation(std::string_view block) {
  constexpr std::string_view prefix("Exif\0\0", 6);
  if (block.starts_with(prefix)) block.remove_prefix(prefix.size());
  const std::string prefixed = std::string(prefix).append(block);

  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(exif_data_new(),
                                                                   exif_data_unref);
  if (!exif) throw std::bad_alloc();
  exif_data_unset_option(exif.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
  exif_data_load_data(exif.get(), bytes_of(prefixed), prefixed.size());
  const ExifEntry* entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (entry == nullptr || entry->size < 2) return 1;
  const ExifByteOrder order = exif_data_get_byte_order(exif.get());
  if (entry->format == EXIF_FORMAT_SHORT) return exif_get_short(entry->data, order);
  return entry->size == 4 ? exif_get_slong(entry->data, order) : 1;
}

}  // namespace kernelscope::io
