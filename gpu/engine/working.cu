#include "gpu/engine/working.hpp"

#include <limits>

#include "gpu/device/each_pixel.cuh"
#include "gpu/runtime/call.hpp"

namespace kernelscope::detail::working {
namespace {

// A visit of the search takes this many samples of one column, and votes once.
constexpr int column_rows = 16;

struct Picture {
  explicit Picture(const AnyView& view) : values(view), channels(channel_count(view.channels)) {}

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE bool has_nan(u32 image, int x, int y) const {
    for (int channel = 0; channel < std::min(channels, 3); ++channel) {
      if (std::isnan(values(image, x * channels + channel, y))) return true;
    }
    return false;
  }

  Numbers values;
  int channels;
};

struct FindExtent {
  KERNELSCOPE_HOST_DEVICE void operator()(u32 image, int sample, int piece) const {
    if (picture.channels == 4 && sample % 4 == 3) return;
    const int bottom = std::min((piece + 1) * column_rows, picture.values.plane.height);
    u64 inverted_least = 0;
    u64 most = 0;
    for (int y = piece * column_rows; y < bottom; ++y) {
      const double value = picture.values(image, sample, y);
      if (!std::isfinite(value)) continue;
      inverted_least = std::max(inverted_least, ~ordered_bits(value));
      most = std::max(most, ordered_bits(value));
    }
    raise_atomically(surveys[image].inverted_least, inverted_least);
    raise_atomically(surveys[image].most, most);
  }

  Picture picture;
  Survey* surveys;
};

struct FindScale {
  KERNELSCOPE_HOST_DEVICE void operator()(u32 image) const {
    Survey& own = surveys[image];
    own.scale = own.most == 0 ? Scale{}
                              : Scale::of(from_ordered_bits(~own.inverted_least),
                                          from_ordered_bits(own.most), is_whole);
  }

  Survey* surveys;
  bool is_whole;
};

struct FindOffset {
  KERNELSCOPE_HOST_DEVICE void operator()(u32 image) const {
    const Scale& scale = surveys[image].scale;
    offsets[image] = is_least_level ? scale.working_least(offset) : scale.working_offset(offset);
  }

  const Survey* surveys;
  double offset;
  bool is_least_level;
  int* offsets;
};

struct ToWorking {
  KERNELSCOPE_HOST_DEVICE void operator()(u32 image, int sample, int y) const {
    working.image(image)(sample, y) = surveys[image].scale.working(stored(image, sample, y));
  }

  Numbers stored;
  const Survey* surveys;
  Plane<u16> working;
};

struct ToStored {
  KERNELSCOPE_HOST_DEVICE void operator()(u32 image, int x, int y) const {
    result.set(image, x, y,
               original.has_nan(image, x, y)
                   ? std::numeric_limits<double>::quiet_NaN()
                   : surveys[image].scale.stored(working.image(image)(x, y)));
  }

  Plane<const u16> working;
  const Survey* surveys;
  Picture original;
  Numbers result;
};

struct ClearWhereNan {
  KERNELSCOPE_HOST_DEVICE void operator()(u32 image, int x, int y) const {
    if (original.has_nan(image, x, y)) mask.image(image)(x, y) = 0;
  }

  Picture original;
  Plane<u8> mask;
};

Context context_of(const AnyView& view, Stream stream) {
  Context plain{};
  plain.images = view.count;
  plain.stream = stream;
  return plain;
}

Size samples_of(const AnyView& view) {
  return {view.size.width * channel_count(view.channels), view.size.height};
}

}  // namespace

void find_scales(const AnyView& stored, Survey* surveys, Stream stream) {
  const Context context = context_of(stored, stream);
  const auto [width, height] = samples_of(stored);
  each_pixel("extent", stored.memory, {width, divide_up(height, column_rows)}, context,
             FindExtent{Picture(stored), surveys});
  each_item("scale", stored.memory, stored.count, context,
            FindScale{surveys, !is_real(stored.sample)});
}

void find_offsets(const AnyView& stored, const Survey* surveys, double offset, bool is_least_level,
                  int* offsets, Stream stream) {
  each_item("offset", stored.memory, stored.count, context_of(stored, stream),
            FindOffset{surveys, offset, is_least_level, offsets});
}

void to_working(const AnyView& stored, const Survey* surveys, const AnyView& working,
                Stream stream) {
  each_pixel("to working", stored.memory, samples_of(stored), context_of(stored, stream),
             ToWorking{Numbers(stored), surveys, plane_of<u16>(working)});
}

void to_stored(const AnyView& working, const Survey* surveys, const AnyView& original,
               const AnyView& result, Stream stream) {
  each_pixel("to stored", result.memory, result.size, context_of(result, stream),
             ToStored{plane_of<const u16>(working), surveys, Picture(original), Numbers(result)});
}

void clear_where_nan(const AnyView& original, const AnyView& mask, Stream stream) {
  each_pixel("clear NaN", mask.memory, mask.size, context_of(mask, stream),
             ClearWhereNan{Picture(original), plane_of<u8>(mask)});
}

}  // namespace kernelscope::detail::working
