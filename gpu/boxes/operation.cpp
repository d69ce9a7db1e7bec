// Boxes's description and its typed face.
#include "gpu/boxes/reading_ids.hpp"
#include "gpu/runtime/engine.hpp"
#include "gpu/runtime/text.hpp"

namespace kernelscope::detail::boxes {
namespace {

Values values_of(const BoxesParams& params) {
  Values values(Operation::boxes);
  return set_background(values, params.background);
}

std::string python(const Values& values, std::string_view input) {
  return concat(
      "ys, xs = np.nonzero(", python_objects(values, input), ")\n", "found, row, area = np.unique(",
      input, "[ys, xs], return_inverse=True, return_counts=True)\n",
      "first, last = np.full((len(found), 2), 1 << 30), np.full((len(found), 2), -1)\n",
      "np.minimum.at(first, row, np.c_[xs, ys])\n", "np.maximum.at(last, row, np.c_[xs, ys])\n",
      "boxes = np.c_[found, first, last, area]  # id, x0, y0, x1, y1, area\n");
}

}  // namespace

// Negative ids are never objects, so naming one leaves 0 an id like any other.
Parameter background_parameter() {
  return {.name = "background",
          .option = "--background",
          .label = "Background",
          .help = "The id that is no object",
          .type = Parameter::Type::whole,
          .least = INT32_MIN,
          .most = UINT32_MAX,
          .words = {{"none", no_number, "None"}},
          .role = Parameter::Role::of_input};
}

Values& set_background(Values& values, std::optional<u32> background) {
  return values.set("background", background ? *background : no_number);
}

Integers integers_of(const AnyView& view) {
  return {plane_of<const u8>(view), view.empty() ? 0 : bytes_of(view.sample)};
}

IdFilter filter_of(const Call& call) {
  const int value_bits = 8 * bytes_of(call.input.sample) - (is_signed(call.input.sample) ? 1 : 0);
  const double background = call.values["background"];
  return {.largest = ~0U >> (32 - value_bits),
          .background = background < 0 ? 0 : static_cast<u32>(background),
          .has_background = background >= 0};
}

Job job_of(const Call& call) {
  return {integers_of(call.input), filter_of(call), call.rows.capacity,
          call.rows.boxes,         call.rows.count, call.rows.images};
}

std::string python_objects(const Values& values, std::string_view input) {
  const double background = values["background"];
  return concat("(", input, " >= 0)",
                background < 0 ? "" : concat(" & (", input, " != ", background, ")"));
}

Description description() {
  return {.summary = "Find a box for each id of a mask, or for each component of a picture",
          .inputs = {Kind::ids},
          .output = Kind::table,
          .result = "boxes",
          .parameters = {background_parameter()},
          .examples = {"mask.png", "masks/ -o boxes.csv --ignore 255 --min-area 16",
                       "coins.png --from threshold --threshold otsu --overlay boxes.png",
                       "masks/ -r --format coco -o coco.json --photos images/ --classes names.txt",
                       "masks/ --split --format yolo -o labels/"},
          .order = 80,
          .python = python};
}

void dispatch(Rung<Job>::Run run, const Call& call, const Context& context) {
  run(job_of(call), context);
}

}  // namespace kernelscope::detail::boxes

namespace kernelscope {

Boxes::Boxes(Size max_size, std::uint32_t capacity, const Options& options)
    : Operator(Operation::boxes, max_size, capacity, options) {}

void Boxes::operator()(DeviceIdView ids, const BoxesParams& params, Stream stream) {
  engine().run(ids, {}, detail::boxes::values_of(params), stream);
}

void Boxes::operator()(HostIdView ids, const BoxesParams& params) {
  engine().run(ids, {}, detail::boxes::values_of(params), nullptr);
}

std::uint32_t Boxes::capacity() const { return engine().rows().capacity; }
const Box* Boxes::boxes() const { return engine().rows().boxes; }
const std::uint32_t* Boxes::count() const { return engine().rows().count; }
std::vector<Box> Boxes::download(Stream stream) const { return engine().download(stream).boxes; }

}  // namespace kernelscope
