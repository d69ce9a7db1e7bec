// Turns each frame's boxes into rows of a document, a YOLO file or an overlay.
#pragma once

#include <memory>
#include <optional>

#include "app/cli/jobs/dataset.hpp"
#include "app/cli/jobs/overlay_files.hpp"
#include "app/cli/jobs/yolo_files.hpp"
#include "app/io/datasets/mask_agreement.hpp"

namespace kernelscope::cli {

class BoxesJob : public FileJob {
 public:
  explicit BoxesJob(const BoxesOptions& options);

 private:
  [[nodiscard]] io::MeasureColumns settle_columns();
  void open_outputs(const io::MeasureColumns& columns);
  void check_table_path(const std::string& path) const;
  void open_summary();
  [[nodiscard]] bool goes_by_variety() const;
  [[nodiscard]] io::WriteOptions writing_with_ignored() const;
  [[nodiscard]] bool may_prove_ambiguous() const;
  void require_one_kind_of_mask(const FrameResult& result);
  void check_names();
  void check_background_class();
  void choose_boxes(FrameResult& result, const AnyView& ids) const;
  void advise_on_white(FrameResult& result, const AnyView& mask) const;
  void draw_overlay(const FrameResult& result, const FramePixels& pixels) const;

  [[nodiscard]] bool is_done(const io::Frame& frame) const override;
  void encode(FrameResult& result, const FramePixels& pixels) override;
  void record(const FrameResult& result) override;
  void note_failure(const io::Frame& frame) override;
  void clear_up() override;
  void finish(bool had_failures) override;

  const BoxesOptions& options_;
  TableOptions table_;
  bool measures_;
  std::size_t objects_ = 0;
  io::BoxFormat format_;
  Dataset dataset_;
  io::MaskAgreement agreement_;
  std::string mask_of_regions_;  // the first of each kind
  std::string mask_of_ids_;
  std::optional<OverlayFiles> overlays_;
  std::optional<YoloFiles> yolo_files_;
  std::optional<io::OutputFile> document_;
  std::unique_ptr<io::BoxWriter> writer_;
  std::optional<io::OutputFile> summary_;
  std::unique_ptr<io::BoxWriter> summary_writer_;
};

}  // namespace kernelscope::cli
