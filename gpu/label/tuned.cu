// Label, tuned: union-find on runs of bits, in shared memory first (docs/labelling.md).
//
// init   turns a band of rows into bits, and joins its runs into parts (bands/local_forest.cuh).
// join   unites the parts that touch across the seams. Every link marks one part as merged.
// write  numbers each part by the roots before it, and stores its runs' labels.
//
// Until the last kernel, the image is a few bits a pixel and a few bytes a run, and stays in the L2
// cache. A small image is one band, and takes one launch. It is slowest where a run is a pixel or
// two, as on a checkerboard or noise, and on a component that winds through many bands.
#include "gpu/bands/whole_images.cuh"
#include "gpu/bands/write_values.cuh"
#include "gpu/label/band_labels.cuh"

namespace kernelscope::detail::label {
namespace {

template <class Source>
__global__ void __launch_bounds__(bands::max_threads)
    label_whole(Job job, Layout layout, bands::Spill spill) {
  bands::Band<typename Source::Word> whole(layout);
  wait_for_previous_kernel();
  const int level = threshold_of(job, whole.image);
  const auto source = source_of<Source>(job, level);
  source.load(whole);
  join_band(whole, source, spill, [&](const bands::LocalForest& joined, u32* labels) {
    const u32 count = joined.number_parts([&](u32 root, u32 part) { labels[root] = part + 1; });
    if (whole.index == 0 && thread_rank() == 0) job.summary[whole.image] = {count, level};
    write_values(whole, job.labels, [&](u32 run) { return labels[joined.root_of(run)]; });
  });
}

template <class Source>
struct WholeScratch {
  explicit WholeScratch(Arena& arena) : otsu(arena), images(arena) {}

  Otsu otsu;
  bands::WholeImages<typename Source::Word> images;
};

template <class Source>
void label_from(const Job& job, const Context& context) {
  if (bands::WholeImages<typename Source::Word>::can_take(context.image)) {
    const auto whole = context.scratch<WholeScratch<Source>>();
    choose_threshold(job, whole.otsu, context);
    return whole.images.launch(context, label_whole<Source>,
                               std::max(job.ids.bytes, 1) + sizeof(u32), job);
  }
  const auto state = context.scratch<BandLabels<Source>>();
  const Layout layout = state.layout_for(context);
  state.find_parts(job, layout, context);
  state.write_labels(job, layout, context);
}

void run(const Job& job, const Context& context) {
  (job.from_ids() ? label_from<IdSource> : label_from<MaskSource>)(job, context);
}

}  // namespace

Rung tuned() {
  return {{.summary = "Joins runs in shared memory first: only the seams need global atomics.",
           .stages = {"histogram", "otsu", "whole image", "init", "join", "write"},
           .blocks = stacked_warps(16, 16),
           .drawback = "A small image gives it few warps, and noise has runs of a pixel or two."},
          run,
          reserve_largest<WholeScratch<MaskSource>, WholeScratch<IdSource>, BandLabels<IdSource>>};
}

}  // namespace kernelscope::detail::label
