// Pictures and masks that own their pixels.
#include "app/io/image.hpp"

#include "app/io/id_types.hpp"

namespace kernelscope::io {
namespace {

// No more than malloc gives anyway: over-aligned blocks, taken and freed for every file, fragment
// glibc's heap, and a long batch then grows by tens of kilobytes a frame.
constexpr std::size_t alignment = alignof(std::max_align_t);

}  // namespace

void Buffer::Release::operator()(std::uint8_t* bytes) const {
  memory->deallocate(bytes, capacity, alignment);
}

void Buffer::resize(std::size_t size) {
  Release& release = bytes_.get_deleter();
  if (!bytes_ || size > release.capacity) {
    bytes_.reset();
    bytes_.reset(static_cast<std::uint8_t*>(release.memory->allocate(size, alignment)));
    release.capacity = size;
  }
  size_ = size;
}

void Picture::reshape(Size new_size, Channels new_channels) {
  pixels.resize(new_size.pixels() * channel_count(new_channels));
  size = new_size;
  channels = new_channels;
  sample = Sample::u8;
}

void Mask::reshape(Size new_size, int new_bytes_per_id, bool new_is_signed) {
  pixels.resize(new_size.pixels() * new_bytes_per_id);
  size = new_size;
  bytes_per_id = new_bytes_per_id;
  is_signed = new_is_signed;
}

HostIdView Mask::view() const {
  HostIdView ids = HostView<const std::uint8_t>{pixels.data(), size.width, size.height, pitch()};
  ids.bytes_per_id = bytes_per_id;
  ids.is_signed = is_signed;
  return ids;
}

std::int64_t id_at(HostIdView ids, int x, int y) {
  return visit_ids(ids, [&](auto typed) { return std::int64_t{typed.row(y)[x]}; });
}

}  // namespace kernelscope::io
