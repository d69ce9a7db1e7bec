// Clean's description and its typed face.
#include "gpu/clean/job.hpp"
#include "gpu/label/connectivity.hpp"
#include "gpu/runtime/engine.hpp"
#include "gpu/runtime/text.hpp"

namespace kernelscope::detail::clean {
namespace {

Values values_of(const CleanParams& params) {
  return Values(Operation::clean)
      .set("holes", params.holes)
      .set("specks", params.specks)
      .set("clear_border", params.clear_border)
      .set("keep_largest", params.keep_largest)
      .set("connectivity", params.connectivity);
}

CleanParams params_of(const Values& values) {
  const double holes = values["holes"];
  return {.holes = holes == no_number ? CleanParams::all : static_cast<u32>(holes),
          .specks = static_cast<u32>(values["specks"]),
          .clear_border = values["clear_border"] != 0,
          .keep_largest = values["keep_largest"] != 0,
          .connectivity = static_cast<int>(values["connectivity"])};
}

std::string python_components(std::string_view pixels, int connectivity) {
  return concat("_, parts = cv2.connectedComponentsWithAlgorithm(np.uint8(", pixels, "), ",
                connectivity, ", cv2.CV_32S, cv2.CCL_WU)\n",
                "areas = np.bincount(parts.ravel())\n");
}

std::string python(const Values& values, std::string_view input) {
  constexpr std::string_view border = "np.r_[parts[0], parts[-1], parts[:, 0], parts[:, -1]]";
  const CleanParams params = params_of(values);
  std::string code = concat("objects = ", input, " != 0\n");
  if (params.holes > 0) {
    code += concat(python_components("~objects", 12 - params.connectivity), "filled = areas <= ",
                   params.holes == CleanParams::all ? "parts.size" : concat(params.holes), "\n",
                   "filled[", border, "] = False\n", "objects |= filled[parts]\n");
  }
  if (params.specks > 0 || params.clear_border || params.keep_largest) {
    code += concat(
        python_components("objects", params.connectivity), "kept = areas > ", params.specks, "\n",
        "kept[0] = False\n", params.clear_border ? concat("kept[", border, "] = False\n") : "",
        params.keep_largest ? "kept &= np.arange(len(kept)) == np.argmax(areas * kept)\n" : "",
        "objects = kept[parts]\n");
  }
  return code + "cleaned = np.uint8(objects) * 255\n";
}

}  // namespace

Description description() {
  using enum Parameter::Type;
  constexpr Parameter::Role enables = Parameter::Role::enables;
  return {.summary = "Fill a mask's holes, and remove its specks or all but some objects",
          .inputs = {Kind::mask},
          .output = Kind::mask,
          .result = "cleaned",
          .parameters = {{.name = "holes",
                          .option = "--holes",
                          .label = "Holes",
                          .help = "Fill the holes of at most this many pixels",
                          .type = whole,
                          .most = UINT32_MAX,
                          .slider_end = 1000,
                          .words = {{"all", no_number, "All"}},
                          .role = enables},
                         {.name = "specks",
                          .option = "--specks",
                          .label = "Specks",
                          .help = "Remove the objects of at most this many pixels",
                          .type = whole,
                          .most = UINT32_MAX,
                          .slider_end = 1000,
                          .role = enables},
                         {.name = "clear_border",
                          .option = "--clear-border",
                          .label = "Clear border",
                          .help = "Remove the objects that touch the border",
                          .type = flag,
                          .role = enables},
                         {.name = "keep_largest",
                          .option = "--keep-largest",
                          .label = "Keep largest",
                          .help = "Remove all but the largest object",
                          .type = flag,
                          .role = enables},
                         label::connectivity_parameter()},
          .examples = {"mask.png -o filled.png --holes all",
                       "scan.png -o mask.png --threshold otsu --specks 200 --clear-border"},
          .order = 50,
          .python = python};
}

void dispatch(Rung<Job>::Run run, const Call& call, const Context& context) {
  run({plane_of<const u8>(call.input), plane_of<u8>(call.output), params_of(call.values)}, context);
}

}  // namespace kernelscope::detail::clean

namespace kernelscope {

Clean::Clean(Size max_size, const Options& options)
    : Operator(Operation::clean, max_size, 0, options) {}

void Clean::operator()(DeviceView<const std::uint8_t> mask, DeviceView<std::uint8_t> cleaned,
                       const CleanParams& params, Stream stream) {
  engine().run(mask, cleaned, detail::clean::values_of(params), stream);
}

void Clean::operator()(HostView<const std::uint8_t> mask, HostView<std::uint8_t> cleaned,
                       const CleanParams& params) {
  engine().run(mask, cleaned, detail::clean::values_of(params), nullptr);
}

}  // namespace kernelscope
