#include "app/measure/sam_calls.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include "kernelscope/sam.hpp"

namespace kernelscope {
namespace {

// What SAM 2 asks for.
constexpr std::uint32_t sam_hole_area = 8;

// The masks as a call reads them, in the version's memory.
template <class Pixel>
AnyImage as_input(const AnyView& masks, Sample sample, Pixel on, Pixel off, Memory memory,
                  Stream stream) {
  AnyView shape = masks;
  shape.sample = sample;
  AnyImage on_host;
  auto* pixel = static_cast<Pixel*>(on_host.reshape(shape).data);
  const int bytes = masks.pixel_bytes();
  for (int image = 0; image < masks.count; ++image) {
    for (int y = 0; y < masks.size.height; ++y) {
      const std::uint8_t* id = masks.image(image).row(y);
      for (int x = 0; x < masks.size.width; ++x, id += bytes)
        *pixel++ = std::count(id, id + bytes, 0) < bytes ? on : off;
    }
  }
  AnyImage input(allocation_in(memory));
  input.copy_from(on_host.view(), stream);
  if (memory == Memory::device) synchronise(stream);
  return input;
}

template <class Call>
class SamWorkload : public Workload {
 public:
  SamWorkload(const Equipment& equipment, const Settings& settings)
      : Workload(equipment),
        version_(version_of(settings)),
        masks_(equipment.chain.input()),
        stream_(equipment.chain.stream()),
        call_(masks_.size, {.version = std::string(version_.name), .batch = masks_.count}),
        input_(fills ? as_input(masks_, Sample::f32, 1.F, -1.F, version_.memory, stream_)
                     : as_input<std::uint8_t>(masks_, Sample::u8, 1, 0, version_.memory, stream_)),
        output_(allocation_in(version_.memory)) {
    // The labels of all the masks are followed by their areas.
    AnyView shape(boxes ? Size{4 * masks_.count, 1} : masks_.size,
                  fills || boxes ? Sample::f32 : Sample::u32);
    shape.count = boxes ? 1 : fills ? masks_.count : 2 * masks_.count;
    output_.reshape(shape);
  }

  Run run(const Method& method) override {
    return {time(version_, method, [&](LaunchObserver*) {
      const AnyView& output = output_.view();
      if constexpr (fills) {
        call_(input_.view(), output, sam_hole_area, stream_);
      } else if constexpr (boxes) {
        call_(input_.view(), static_cast<float*>(output.data), stream_);
      } else {
        call_(input_.view(), output.images(0, masks_.count),
              output.images(masks_.count, masks_.count), stream_);
      }
    })};
  }

  Answer answer() override {
    Answer answer{.operation = version_.operation, .images = output_.view().count};
    answer.pixels.copy_from(output_.view(), stream_);
    if (version_.on_gpu()) synchronise(stream_);
    return answer;
  }

  [[nodiscard]] std::size_t bytes_moved() const override {
    const auto bytes_in = [](const AnyView& view) { return view.pixels() * view.pixel_bytes(); };
    return bytes_in(input_.view()) + (boxes ? 0 : bytes_in(output_.view()));
  }

  static std::unique_ptr<Workload> prepare(const Equipment& equipment, const Settings& settings) {
    return std::make_unique<SamWorkload>(equipment, settings);
  }

 private:
  static constexpr bool fills = std::is_same_v<Call, sam::FillHoles>;
  static constexpr bool boxes = std::is_same_v<Call, sam::MasksToBoxes>;

  const Version& version_;
  AnyView masks_;
  Stream stream_;
  Call call_;
  AnyImage input_;
  AnyImage output_;
};

}  // namespace

std::span<const SamCall> sam_calls() {
  static constexpr std::array calls{
      SamCall{"components", Operation::label, SamWorkload<sam::Components>::prepare},
      SamCall{"fill_holes", Operation::clean, SamWorkload<sam::FillHoles>::prepare},
      SamCall{"mask_boxes", Operation::boxes, SamWorkload<sam::MasksToBoxes>::prepare}};
  return calls;
}

}  // namespace kernelscope
