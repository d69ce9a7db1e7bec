#include "app/pipeline/sam_calls.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include "kernelscope/sam.hpp"

namespace kernelscope::pipeline {
namespace {

// What SAM 2 asks for.
constexpr std::uint32_t sam_hole_area = 8;

// A call's object, and its images in the version's memory.
template <class Call>
struct PreparedCall {
  template <class Pixel>
  PreparedCall(const AnyView& masks, const Version& version, Stream stream, Sample sample, Pixel on,
               Pixel off)
      : call(masks.size, {.version = std::string(version.name), .batch = masks.count}),
        images{AnyImage(allocation_in(version.memory)), AnyImage(allocation_in(version.memory)),
               AnyImage(allocation_in(version.memory))} {
    AnyView shape = masks;
    shape.sample = sample;
    AnyImage input;
    auto* pixel = static_cast<Pixel*>(input.reshape(shape).data);
    const int bytes = masks.pixel_bytes();
    for (int image = 0; image < masks.count; ++image) {
      for (int y = 0; y < masks.size.height; ++y) {
        const std::uint8_t* id = masks.image(image).row(y);
        for (int x = 0; x < masks.size.width; ++x, id += bytes) {
          *pixel++ = std::count(id, id + bytes, 0) < bytes ? on : off;
        }
      }
    }
    images[0].copy_from(input.view(), stream);
    if (version.on_gpu()) synchronise(stream);
  }

  [[nodiscard]] const AnyView& input() const { return images[0].view(); }

  AnyView output(int index, Sample sample, Size size) {
    AnyView shape(size, sample);
    shape.count = input().count;
    return images.at(1 + index).reshape(shape);
  }

  Call call;
  std::array<AnyImage, 3> images;
};

template <class Call>
auto on_masks(const AnyView& masks, const Version& version, Stream stream) {
  return std::make_shared<PreparedCall<Call>>(masks, version, stream, Sample::u8, std::uint8_t{1},
                                              std::uint8_t{0});
}

std::function<void()> components(const AnyView& masks, const Version& version, Stream stream) {
  const auto made = on_masks<sam::Components>(masks, version, stream);
  return [=, labels = made->output(0, Sample::u32, masks.size),
          areas = made->output(1, Sample::u32, masks.size)] {
    made->call(made->input(), labels, areas, stream);
  };
}

std::function<void()> fill_holes(const AnyView& masks, const Version& version, Stream stream) {
  const auto made = std::make_shared<PreparedCall<sam::FillHoles>>(masks, version, stream,
                                                                   Sample::f32, 1.F, -1.F);
  return [=, filled = made->output(0, Sample::f32, masks.size)] {
    made->call(made->input(), filled, sam_hole_area, stream);
  };
}

std::function<void()> masks_to_boxes(const AnyView& masks, const Version& version, Stream stream) {
  const auto made = on_masks<sam::MasksToBoxes>(masks, version, stream);
  return [=, boxes = made->output(0, Sample::f32, {4, 1})] {
    made->call(made->input(), static_cast<float*>(boxes.data), stream);
  };
}

}  // namespace

std::span<const SamCall> sam_calls() {
  static constexpr std::array calls{SamCall{"components", Operation::label, 9, components},
                                    SamCall{"fill_holes", Operation::clean, 8, fill_holes},
                                    SamCall{"mask_boxes", Operation::boxes, 1, masks_to_boxes}};
  return calls;
}

}  // namespace kernelscope::pipeline
