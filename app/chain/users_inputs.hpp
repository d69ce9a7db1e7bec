// What a user's step is handed: the picture's own values, and its further inputs.
#pragma once

#include "app/chain/input.hpp"

namespace kernelscope {

// Where a step finds the values that a picture's 16 working bits stand in for.
enum class ValuesFrom : std::uint8_t { pixels, stored_colors, stored_gray, scale };
ValuesFrom values_for_users_step(const detail::chain::Plan& plan, std::size_t step,
                                 const ChainInput& input);

// `arriving` is what the step before left. The view may lie in the room.
AnyView users_input(ValuesFrom from, const AnyView& arriving, const ChainInput& input,
                    AnyImage& room, Stream stream);

// One that has the picture's size, and must have, is cropped and tiled as the picture was.
user_kernel::FurtherInputs fitted_inputs(const Step& step, const ChainInput& input);

}  // namespace kernelscope
