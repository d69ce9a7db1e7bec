// The copies that a tensor needs when its strides or its type are not the library's.
#include <cuda_fp16.h>

#include <bit>

#include "gpu/device/each_pixel.cuh"
#include "gpu/runtime/call.hpp"
#include "gpu/sam/scores.hpp"
#include "python/native/tensor.hpp"

namespace kernelscope::python {
namespace {

using namespace detail;

template <class From, class To, class Convert>
struct Gather {
  KERNELSCOPE_HOST_DEVICE void operator()(u32 image, int x, int y) const {
    const std::byte* const pixel = from.at(image, x, y);
    for (int channel = 0; channel < from.channels; ++channel) {
      to.image(image)(x * from.channels + channel, y) =
          convert(*reinterpret_cast<const From*>(pixel + channel * from.channel_stride));
    }
  }

  Tensor from;
  Plane<To> to;
  Convert convert;
};

template <class From, class To, class Convert>
Staged gather(const Tensor& tensor, Sample sample, Convert convert, const Place& place) {
  Staged staged = packed_like(tensor, sample, place);
  each_pixel("gather", place.memory(), tensor.size, place.context(tensor.images),
             Gather<From, To, Convert>{tensor, plane_of<To>(staged.view), convert});
  return staged;
}

// Planes of bytes, as PyTorch keeps a picture, four pixels at a time.
template <int channels>
struct Interleave {
  KERNELSCOPE_HOST_DEVICE void operator()(u32 image, int word, int y) const {
    const std::byte* const first = from.at(image, 4 * word, y);
    u32 planes[channels];
    u32 pixels[channels] = {};
    for (int i = 0; i < channels; ++i)
      planes[i] = *reinterpret_cast<const u32*>(first + i * from.channel_stride);
    for (int byte = 0; byte < 4 * channels; ++byte) {
      pixels[byte / 4] |= (planes[byte % channels] >> 8 * (byte / channels) & 0xff)
                          << 8 * (byte % 4);
    }
    for (int i = 0; i < channels; ++i) to.image(image)(word * channels + i, y) = pixels[i];
  }

  Tensor from;
  Plane<u32> to;
};

bool has_planes_of_words(const Tensor& tensor) {
  std::int64_t offsets = reinterpret_cast<std::intptr_t>(tensor.data) | tensor.size.width |
                         tensor.row_stride | tensor.channel_stride;
  for (int axis = 0; axis < tensor.axes; ++axis) offsets |= tensor.image_strides[axis];
  return tensor.channels > 1 && tensor.column_stride == 1 && offsets % 4 == 0;
}

template <int channels>
Staged interleave(const Tensor& tensor, const Place& place) {
  Staged staged = packed_like(tensor, tensor.sample, place);
  each_pixel("interleave", place.memory(), {tensor.size.width / 4, tensor.size.height},
             place.context(tensor.images),
             Interleave<channels>{tensor, plane_of<u32>(staged.view)});
  return staged;
}

template <class Bits>
struct Scatter {
  KERNELSCOPE_HOST_DEVICE void operator()(u32 image, int x, int y) const {
    for (int channel = 0; channel < to.channels; ++channel) {
      *reinterpret_cast<Bits*>(to.at(image, x, y) + channel * to.channel_stride) =
          from.image(image)(x * to.channels + channel, y);
    }
  }

  Plane<const Bits> from;
  Tensor to;
};

template <class Visit>
auto with_bits_of(Sample sample, Visit visit) {
  if (bytes_of(sample) == 1) return visit(u8{});
  if (bytes_of(sample) == 8) return visit(u64{});
  return bytes_of(sample) == 2 ? visit(u16{}) : visit(u32{});
}

struct Unchanged {
  template <class Number>
  KERNELSCOPE_HOST_DEVICE Number operator()(Number number) const {
    return number;
  }
};

struct WidenReal {
  KERNELSCOPE_HOST_DEVICE float operator()(u16 bits) const {
    return is_half ? __half2float(__half_raw{bits}) : std::bit_cast<float>(u32{bits} << 16);
  }

  bool is_half;
};

template <class Whole>
struct MarkPositive {
  KERNELSCOPE_HOST_DEVICE u8 operator()(Whole value) const { return value > 0 ? mark : 0; }

  u8 mark;
};

template <class Whole>
Staged mark_positive(const Tensor& tensor, u8 mark, const Place& place) {
  return gather<Whole, u8>(tensor, Sample::u8, MarkPositive<Whole>{mark}, place);
}

template <class Bits>
struct AboveZero {
  KERNELSCOPE_HOST_DEVICE u8 operator()(Bits score) const {
    return format.is_above_zero(score) ? 255 : 0;
  }

  sam::ScoreFormat<Bits> format;
};

KERNELSCOPE_HOST_DEVICE void set_flag(u32& flag) {
#ifdef __CUDA_ARCH__
  atomicOr(&flag, 1);
#else
  __atomic_store_n(&flag, 1, __ATOMIC_RELAXED);
#endif
}

struct Narrowed {
  KERNELSCOPE_HOST_DEVICE u32 operator()(u64 id) const {
    if (id <= largest) return static_cast<u32>(id);
    if (!is_signed || id < static_cast<u64>(INT32_MIN)) set_flag(*too_wide);
    return background;
  }

  u32 largest;
  u32 background;
  bool is_signed;
  u32* too_wide;
};

struct Widen {
  KERNELSCOPE_HOST_DEVICE void operator()(u32 image, int x, int y) const {
    const u32 id = changed.image(image)(x, y);
    *reinterpret_cast<u64*>(to.at(image, x, y)) =
        id == read.image(image)(x, y) ? *reinterpret_cast<const u64*>(original.at(image, x, y))
                                      : id;
  }

  Plane<const u32> read;
  Plane<const u32> changed;
  Tensor original;
  Tensor to;
};

struct SpoilCount {
  KERNELSCOPE_HOST_DEVICE void operator()(u32 image, int /*x*/, int /*y*/) const {
    if (*flag != 0) figures[std::size_t{image} * each] = ~0U;
  }

  u32* figures;
  int each;
  const u32* flag;
};

}  // namespace

Staged packed_like(const Tensor& tensor, Sample sample, const Place& place) {
  Tensor packed = tensor;
  packed.sample = sample;
  packed.channel_stride = bytes_of(sample);
  packed.column_stride = packed.channel_stride * tensor.channels;
  packed.row_stride = (packed.column_stride * tensor.size.width + 15) / 16 * 16;
  packed.axes = 1;
  packed.image_strides[0] = packed.row_stride * tensor.size.height;
  Buffer copy = place.allocate(packed.image_strides[0] * tensor.images);
  packed.data = copy.data();
  return {*packed.as_view(place.memory()), std::move(copy)};
}

Staged read_pixels(const Tensor& tensor, const Place& place) {
  if (const auto view = tensor.as_view(place.memory())) return {*view};
  if (has_planes_of_words(tensor)) {
    return tensor.channels == 3 ? interleave<3>(tensor, place) : interleave<4>(tensor, place);
  }
  return with_bits_of(tensor.sample, [&]<class Bits>(Bits /*type*/) {
    return gather<Bits, Bits>(tensor, tensor.sample, Unchanged{}, place);
  });
}

Staged read_values(const Tensor& tensor, const Place& place) {
  if (tensor.is_int64) return gather<std::int64_t, double>(tensor, Sample::f64, Unchanged{}, place);
  if (!is_real(tensor.sample) || bytes_of(tensor.sample) > 2) return read_pixels(tensor, place);
  return gather<u16, float>(tensor, Sample::f32, WidenReal{tensor.sample == Sample::f16}, place);
}

Staged read_ids(const Tensor& tensor, const Place& place) {
  return tensor.is_bool ? mark_positive<u8>(tensor, 1, place) : read_pixels(tensor, place);
}

Staged read_mask(const Tensor& tensor, bool in_full, const Place& place) {
  if (tensor.is_bool && in_full) return mark_positive<u8>(tensor, 255, place);
  if (tensor.sample == Sample::i32) return mark_positive<std::int32_t>(tensor, 255, place);
  if (tensor.is_int64) return mark_positive<std::int64_t>(tensor, 255, place);
  if (!is_real(tensor.sample)) return read_pixels(tensor, place);
  Staged staged;
  sam::with_score_format(tensor.sample, [&]<class Bits>(sam::ScoreFormat<Bits> format) {
    staged = gather<Bits, u8>(tensor, Sample::u8, AboveZero<Bits>{format}, place);
  });
  return staged;
}

Staged read_wide_ids(const Tensor& tensor, std::optional<u32> background, u32* too_wide,
                     const Place& place) {
  const Narrowed narrowed{background ? UINT32_MAX : UINT32_MAX - 1, background.value_or(UINT32_MAX),
                          tensor.is_int64, too_wide};
  return gather<u64, u32>(tensor, Sample::u32, narrowed, place);
}

Staged room_for(const Tensor& output, const Tensor& input, const Place& place) {
  const auto view = output.as_view(place.memory());
  const bool images_lie_apart =
      view && (view->count == 1 ||
               view->stride >= (view->size.height - 1) * view->pitch + view->row_bytes());
  if (images_lie_apart && !output.may_overlap(input)) return {*view};
  return packed_like(output, output.sample, place);
}

void write_back(const Staged& staged, const Tensor& output, const Place& place) {
  if (staged.copy.size() == 0) return;
  with_bits_of(output.sample, [&]<class Bits>(Bits /*type*/) {
    each_pixel("scatter", place.memory(), output.size, place.context(output.images),
               Scatter<Bits>{plane_of<const Bits>(staged.view), output});
  });
}

void write_back_wide(const AnyView& read, const Staged& changed, const Tensor& input,
                     const Tensor& output, const Place& place) {
  each_pixel("scatter", place.memory(), output.size, place.context(output.images),
             Widen{plane_of<const u32>(read), plane_of<const u32>(changed.view), input, output});
}

void spoil_counts(u32* figures, int each, int images, const u32* flag, const Place& place) {
  each_pixel("spoil", place.memory(), {1, 1}, place.context(images),
             SpoilCount{figures, each, flag});
}

}  // namespace kernelscope::python
