#include "tests/gpu/any_operator.hpp"

#include "gpu/runtime/plane.hpp"
#include "gpu/runtime/text.hpp"

namespace kernelscope::test {
namespace {

using detail::concat;
using detail::u32;
using detail::u8;

AnyOperator::Typed make(const Version& version, Size max_size, u32 capacity) {
  const Options options{.version = std::string(version.name)};
  switch (version.operation) {
    case Operation::gray:
      return Gray(max_size, options);
    case Operation::blur:
      return Blur(max_size, options);
    case Operation::sobel:
      return Sobel(max_size, options);
    case Operation::canny:
      return Canny(max_size, options);
    case Operation::label:
      return Label(max_size, options);
    default:
      return Boxes(max_size, capacity, options);
  }
}

template <class Pixel, Memory memory>
View<Pixel, memory> typed(RawView view) {
  return {reinterpret_cast<Pixel*>(view.data), view.size.width, view.size.height, view.pitch};
}

Channels channels_of(const Settings& settings) {
  if (settings.input_bytes == 1) return Channels::gray;
  if (settings.input_bytes == 3) return settings.blue_first ? Channels::bgr : Channels::rgb;
  return settings.blue_first ? Channels::bgra : Channels::rgba;
}

// Host calls take no stream.
template <Memory memory, class... MaybeStream>
void call_in(AnyOperator::Typed& any, RawView input, RawView output, const Settings& settings,
             MaybeStream... stream) {
  const auto in = typed<const u8, memory>(input);
  const auto out = typed<u8, memory>(output);
  if (auto* gray = std::get_if<Gray>(&any)) {
    const ColorView<memory> picture{in.data, in.width, in.height, in.pitch, channels_of(settings)};
    (*gray)(picture, out, settings.gray, stream...);
  } else if (auto* blur = std::get_if<Blur>(&any)) {
    (*blur)(in, out, settings.blur, stream...);
  } else if (auto* sobel = std::get_if<Sobel>(&any)) {
    (*sobel)(in, out, stream...);
  } else if (auto* canny = std::get_if<Canny>(&any)) {
    (*canny)(in, out, settings.canny, stream...);
  } else if (auto* label = std::get_if<Label>(&any)) {
    (*label)(in, typed<u32, memory>(output), settings.label, stream...);
  } else {
    IdView<memory> ids = in;
    ids.bytes_per_id = settings.input_bytes;
    ids.is_signed = settings.signed_ids;
    std::get<Boxes>(any)(ids, settings.boxes, stream...);
  }
}

}  // namespace

std::string describe(Operation operation, const Settings& settings) {
  const auto& [input_bytes, blue_first, signed_ids, gray, blur, canny, label, boxes] = settings;
  switch (operation) {
    case Operation::gray:
      return concat(input_bytes, " channels", blue_first ? ", blue first" : "",
                    gray.weights == GrayWeights::fast ? ", fast weights" : "");
    case Operation::blur:
      return concat("size ", blur.size, ", sigma ", blur.sigma);
    case Operation::sobel:
      return "no parameters";
    case Operation::canny:
      return concat(canny.l2 ? "L2" : "L1", " from ", canny.low, " to ", canny.high);
    case Operation::label:
      return concat(label.connectivity, "-connected, ", label.invert ? "not above " : "above ",
                    label.otsu ? "Otsu's threshold" : concat(label.threshold));
    default:
      return concat(signed_ids ? "signed " : "unsigned ", 8 * input_bytes, "-bit ids, background ",
                    boxes.background ? concat(*boxes.background) : "none");
  }
}

int output_bytes(Operation operation) {
  if (operation == Operation::boxes) return 0;
  return operation == Operation::label ? 4 : 1;
}

AnyOperator::AnyOperator(const Version& version, Size max_size, u32 capacity)
    : typed_(make(version, max_size, capacity)) {}

Operator& AnyOperator::base() {
  return std::visit([](Operator& any) -> Operator& { return any; }, typed_);
}

void AnyOperator::call(Memory memory, RawView input, RawView output, const Settings& settings,
                       Stream stream) {
  if (memory == Memory::device) {
    call_in<Memory::device>(typed_, input, output, settings, stream);
  } else {
    call_in<Memory::host>(typed_, input, output, settings);
  }
}

Findings AnyOperator::download(Stream stream) const {
  if (const auto* label = as<Label>()) return {.summary = label->download(stream)};
  if (const auto* boxes = as<Boxes>()) return {.boxes = boxes->download(stream)};
  return {};
}

}  // namespace kernelscope::test
