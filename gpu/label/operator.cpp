#include "gpu/label/job.hpp"
#include "gpu/runtime/engine.hpp"
#include "gpu/runtime/text.hpp"

namespace kernelscope {
namespace {

using namespace detail;

LabelSummary* summary_in(const Engine& engine) {
  return reinterpret_cast<LabelSummary*>(engine.results());
}

template <Memory memory>
void run(const Engine& engine, View<const u8, memory> gray, View<u32, memory> labels,
         const LabelParams& params, Stream stream) {
  validate(params);
  engine.check_views(region_of(gray), region_of(labels));
  engine.run(label::Job{plane_of(gray), plane_of(labels), params, summary_in(engine)}, gray.size(),
             stream);
}

}  // namespace

void validate(const LabelParams& params) {
  if (params.threshold < 0 || params.threshold > 255) {
    throw ArgumentError(
        concat("the threshold is ", params.threshold, "; it must be from 0 to 255, or otsu"));
  }
  if (params.connectivity != 4 && params.connectivity != 8) {
    throw ArgumentError(concat("the connectivity is ", params.connectivity, "; it must be 4 or 8"));
  }
}

Label::Label(Size max_size, const Options& options)
    : Operator(Operation::label, max_size, 0, options) {
  engine().allocate_results(sizeof(LabelSummary));
}

void Label::operator()(DeviceView<const u8> gray, DeviceView<u32> labels, const LabelParams& params,
                       Stream stream) {
  run(engine(), gray, labels, params, stream);
}

void Label::operator()(HostView<const u8> gray, HostView<u32> labels, const LabelParams& params) {
  run(engine(), gray, labels, params, nullptr);
}

const LabelSummary* Label::summary() const { return summary_in(engine()); }

LabelSummary Label::download(Stream stream) const {
  LabelSummary downloaded;
  engine().download(summary(), &downloaded, sizeof downloaded, stream);
  return downloaded;
}

}  // namespace kernelscope
