// What a chain is given, and how a picture's stored values bear on its levels and its results.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "app/chain/crop.hpp"
#include "app/chain/settings.hpp"
#include "app/io/read.hpp"
#include "kernelscope/resources.hpp"

namespace kernelscope {

// Views of one size and count, which may lie in different memories.
struct ChainInput {
  AnyView pixels;          // a picture of 8 or 16 bits, or a mask
  AnyView intensity = {};  // a photo's, which measure takes in place of the picture's
  AnyView stored = {};     // the picture's own values in gray, unless its pixels are those
  io::PictureFacts facts = {};
  AnyView stored_colors = {};  // the same with all its channels, on the host
  // These say where it was cut from before any tiling, so that a further input can follow it.
  Size whole = pixels.size;
  std::optional<Area> crop = {};

  [[nodiscard]] ChainInput within(const std::optional<Area>& part) const {
    return {cropped(pixels, part),
            cropped(intensity, part),
            cropped(stored, part),
            facts,
            cropped(stored_colors, part),
            whole,
            part};
  }
};

// The views last as long as the picture and the room.
ChainInput input_of(const io::Picture& picture, AnyImage& room);

// Its stored values in gray, and of their own type.
AnyView intensity_of(const io::Picture& picture, AnyImage& room);

// Throws a FileError unless the photo has the mask's size, which says that there is then no `lost`.
void require_size_of_mask(const io::Picture& photo, const std::string& path, Size mask,
                          std::string_view lost);

// Whether a deep picture must be mapped to 8 bits for the chain, or for the rungs of a user's file.
bool needs_8_bits(const Settings& settings, const SharedKernel& kernel = {});
io::ReadOptions reading_for(io::ReadOptions reading, const Settings& settings,
                            const SharedKernel& kernel = {});

// Whether the step reads a deep picture's values, which that version cannot.
bool is_too_shallow(const Version& version, const Settings& settings, StepId step,
                    const AnyView& pixels);

// How a threshold works on 16 bits that stand in for a picture's values.
struct ScaledCut {
  Values values;  // in the units of what it reads
  bool
      reads_stored;  // a given level with no filter before it compares the stored values themselves
};

// Empty for any other step.
std::optional<ScaledCut> scaled_cut(const detail::chain::Plan& plan, std::size_t step, bool is_gray,
                                    const io::PictureFacts& facts);

// The stored value that a threshold at this working level cuts at.
double stored_level(const detail::Scale& scale, double level);

// The chain's output in the picture's own type, which may lie in the room. All is on the host.
AnyView in_stored_units(const AnyView& output, const Settings& settings, const ChainInput& input,
                        AnyImage& room);

}  // namespace kernelscope
