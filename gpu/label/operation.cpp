// Label's description and its typed face.
#include "gpu/boxes/reading_ids.hpp"
#include "gpu/label/connectivity.hpp"
#include "gpu/label/job.hpp"
#include "gpu/runtime/engine.hpp"
#include "gpu/runtime/text.hpp"
#include "gpu/threshold/job.hpp"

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
  return boxes::set_background(values, params.background);
}

Parameter background() {
  Parameter parameter = boxes::background_parameter();
  parameter.needs = "from_ids";
  return parameter;
}

// Its first kernel cuts at a level anyway, which saves writing the mask and reading it back.
std::optional<Values> absorb(const Values& own, const Values& before) {
  if (before.operation() != Operation::threshold || !before.reads("level")) return std::nullopt;
  if (own.input() == Kind::ids || own["threshold"] != 0) return std::nullopt;
  return Values(own)
      .set("threshold", before["level"])
      .set("invert", before["invert"] != own["invert"]);
}

std::string python(const Values& values, std::string_view input) {
  if (values.input() == Kind::ids) {
    return concat("labels = skimage.measure.label(np.where(", boxes::python_objects(values, input),
                  ", ", input, " + 1, 0), connectivity=", values["connectivity"] / 4, ")\n");
  }
  const bool cuts = values["threshold"] != 0 || values["invert"] != 0;
  return concat(
      cuts ? threshold::python_cut(input, values["threshold"], values["invert"] != 0) : "",
      "count, labels = cv2.connectedComponentsWithAlgorithm(", cuts ? "mask" : input, ", ",
      values["connectivity"], ", cv2.CV_32S, cv2.CCL_WU)\n");
}

}  // namespace

Description description() {
  return {
      .summary =
          "Number the connected components of a thresholded picture, its edges, or a mask of ids",
      .inputs = {Kind::mask},
      .output = Kind::ids,
      .result = "labels",
      .parameters = {{.name = "threshold",
                      .type = Parameter::Type::whole,
                      .most = 255,
                      .words = {{"otsu", no_number}},
                      .unless = "from_ids"},
                     {.name = "invert",
                      .option = "--invert",
                      .label = "Invert",
                      .help = "Take the background instead",
                      .type = Parameter::Type::flag,
                      .unless = "from_ids"},
                     connectivity_parameter(),
                     {.name = "from_ids",
                      .type = Parameter::Type::flag,
                      .role = Parameter::Role::takes_ids},
                     background()},
      .figures = {"count", "threshold"},
      .examples = {"coins.png -o labels.png --threshold otsu",
                   "scan.tif -o labels.npy --threshold 90 --invert --connectivity 4",
                   "photo.jpg -o labels.tif --from edges",
                   "classes.png -o instances.tif --from ids"},
      .order = 70,
      .absorb = absorb,
      .python = python};
}

Job job_of(const Call& call) {
  Job job{.gray = {},
          .labels = plane_of<u32>(call.output),
          .params = {.connectivity = call.integer("connectivity")},
          .summary = reinterpret_cast<LabelSummary*>(call.figures),
          .ids = {},
          .is_object = {}};
  if (call.values.input() == Kind::ids) {
    job.ids = boxes::integers_of(call.input);
    job.is_object = boxes::filter_of(call);
  } else {
    job.gray = plane_of<const u8>(call.input);
    job.params.threshold = call.integer("threshold");
    job.params.otsu = call.values["threshold"] == no_number;
    job.params.invert = call.integer("invert") != 0;
  }
  return job;
}

void dispatch(Rung<Job>::Run run, const Call& call, const Context& context) {
  run(job_of(call), context);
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
