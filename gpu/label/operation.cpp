// Label's description and its typed face.
#include "gpu/components/connectivity.hpp"
#include "gpu/engine/engine.hpp"
#include "gpu/label/job.hpp"
#include "gpu/tables/reading_ids.hpp"

namespace kernelscope::detail::label {
namespace {

Values values_of(const LabelParams& params) {
  Values values(Operation::label);
  values.set("threshold", params.threshold).set("invert", params.invert);
  if (params.otsu) values.set("threshold", "otsu");
  return values.set("connectivity", params.connectivity);
}

Values values_of(const LabelIdsParams& params) {
  Values values(Operation::label);
  values.set("from_ids", 1).set("connectivity", params.connectivity);
  return tables::set_background(values, params.background);
}

}  // namespace

Description description() {
  return {
      .summary =
          "Number the connected components of a thresholded picture, its edges, or a mask of ids",
      .inputs = {Kind::mask},
      .output = Kind::ids,
      .ids_flag = "from_ids",
      .parameters = {{.name = "threshold",
                      .type = Parameter::Type::whole,
                      .most = 255,
                      .words = {{"otsu", no_number}},
                      .unless = "from_ids"},
                     {.name = "invert",
                      .help = "Take the background instead",
                      .type = Parameter::Type::flag,
                      .unless = "from_ids"},
                     components::connectivity_parameter(),
                     {.name = "from_ids", .type = Parameter::Type::flag},
                     tables::background_parameter("from_ids")},
      .figures = {"count", "threshold"}};
}

Job Job::of(const Call& call) {
  Job job{.gray = {},
          .labels = plane_of<u32>(call.output),
          .params = {.connectivity = call.integer("connectivity")},
          .summary = reinterpret_cast<LabelSummary*>(call.figures),
          .ids = {},
          .is_object = {}};
  if (call.values.input() == Kind::ids) {
    job.ids = tables::integers_of(call.input);
    job.is_object = tables::filter_of(call);
  } else {
    job.gray = plane_of<const u8>(call.input);
    job.params.threshold = call.integer("threshold");
    job.params.otsu = call.values["threshold"] == no_number;
    job.params.invert = call.integer("invert") != 0;
  }
  return job;
}

}  // namespace kernelscope::detail::label

namespace kernelscope {

Label::Label(Size max_size, const Options& options)
    : Operator(Operation::label, max_size, 0, options) {}

void Label::operator()(DeviceView<const std::uint8_t> gray, DeviceView<std::uint32_t> labels,
                       const LabelParams& params, Stream stream) {
  engine().run(gray, labels, detail::label::values_of(params), stream);
}

void Label::operator()(HostView<const std::uint8_t> gray, HostView<std::uint32_t> labels,
                       const LabelParams& params) {
  engine().run(gray, labels, detail::label::values_of(params), nullptr);
}

void Label::from_ids(DeviceIdView ids, DeviceView<std::uint32_t> labels,
                     const LabelIdsParams& params, Stream stream) {
  engine().run(ids, labels, detail::label::values_of(params), stream);
}

void Label::from_ids(HostIdView ids, HostView<std::uint32_t> labels, const LabelIdsParams& params) {
  engine().run(ids, labels, detail::label::values_of(params), nullptr);
}

const LabelSummary* Label::summary() const {
  return reinterpret_cast<const LabelSummary*>(engine().figures());
}

LabelSummary Label::download(Stream stream) const {
  const std::vector<std::uint32_t> figures = engine().download(stream).figures;
  return {figures[0], static_cast<std::int32_t>(figures[1])};
}

}  // namespace kernelscope
