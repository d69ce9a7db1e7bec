// Clean's description and its typed face.
#include <cmath>

#include "gpu/clean/id_job.hpp"
#include "gpu/components/connectivity.hpp"
#include "gpu/engine/engine.hpp"
#include "gpu/runtime/text.hpp"
#include "gpu/tables/reading_ids.hpp"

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

}  // namespace

CleanParams params_of(const Values& values) {
  const double holes = values["holes"];
  return {.holes = holes == no_number ? CleanParams::all : static_cast<u32>(holes),
          .specks = static_cast<u32>(values["specks"]),
          .clear_border = values["clear_border"] != 0,
          .keep_largest = values["keep_largest"] != 0,
          .connectivity = static_cast<int>(values["connectivity"])};
}

Description description() {
  using enum Parameter::Type;
  return {.summary = "Fill a mask's holes, and remove its specks or all but some objects",
          .inputs = {Kind::mask},
          .output = Kind::mask,
          .keeps_kind = true,
          .ids_flag = "from_ids",
          .parameters = {
              {.name = "holes",
               .help = "Fill the holes of at most this many pixels",
               .type = whole,
               .most = UINT32_MAX,
               .words = {{"all", no_number}}},
              {.name = "specks",
               .help = "Remove the objects of at most this many pixels",
               .type = whole,
               .most = UINT32_MAX},
              {.name = "clear_border",
               .help = "Remove the objects that touch the border",
               .type = flag},
              {.name = "keep_largest", .help = "Remove all but the largest object", .type = flag},
              components::connectivity_parameter(),
              {.name = "from_ids", .type = flag},
              tables::background_parameter("from_ids")}};
}

Job Job::of(const Call& call) {
  return {plane_of<const u8>(call.input), plane_of<u8>(call.output), params_of(call.values)};
}

IdJob IdJob::of(const Call& call) {
  const int bits = 8 * bytes_of(call.input.sample);
  const double least = is_signed(call.input.sample) ? -std::ldexp(1, bits - 1) : 0;
  const double background = call.values["background"];
  if (background < least || background >= least + std::ldexp(1, bits)) {
    throw ArgumentError(
        concat("clean gives what it removes the background's id, which must be from ", least,
               " to ", least + std::ldexp(1, bits) - 1, " for these ids"));
  }
  return {tables::integers_of(call.input), tables::integers_of(call.output),
          tables::filter_of(call), static_cast<u32>(static_cast<std::int64_t>(background)),
          params_of(call.values)};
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

void Clean::from_ids(const AnyView& ids, const AnyView& cleaned, const CleanParams& params,
                     std::uint32_t background, Stream stream) {
  engine().run(ids, cleaned,
               detail::clean::values_of(params).set("from_ids", 1).set("background", background),
               stream);
}

}  // namespace kernelscope
