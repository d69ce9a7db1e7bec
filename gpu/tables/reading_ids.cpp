#include "gpu/tables/reading_ids.hpp"

namespace kernelscope::detail::tables {

// Negative ids are never objects, so naming one leaves 0 an id like any other.
Parameter background_parameter(std::string_view needs) {
  return {.name = "background",
          .help = "The id that is no object",
          .type = Parameter::Type::whole,
          .least = INT32_MIN,
          .most = UINT32_MAX,
          .words = {{"none", no_number}},
          .needs = needs,
          .is_of_input = true};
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

}  // namespace kernelscope::detail::tables
