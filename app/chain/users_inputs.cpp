#include "app/chain/users_inputs.hpp"

#include "app/chain/reshape.hpp"
#include "gpu/engine/working.hpp"

namespace kernelscope {

ValuesFrom values_for_users_step(const detail::chain::Plan& plan, std::size_t step,
                                 const ChainInput& input) {
  if (!input.facts.scale || !plan.steps[step].reads_deep) return ValuesFrom::pixels;
  if (step == 0) return ValuesFrom::stored_colors;
  const bool has_usual_gray =
      input.pixels.channels == Channels::gray || plan.steps[0].values == Values(Operation::gray);
  return step == 1 && has_usual_gray ? ValuesFrom::stored_gray : ValuesFrom::scale;
}

AnyView users_input(ValuesFrom from, const AnyView& arriving, const ChainInput& input,
                    AnyImage& room, Stream stream) {
  if (from == ValuesFrom::pixels) return arriving;
  if (from != ValuesFrom::scale)
    return from == ValuesFrom::stored_gray ? input.stored : input.stored_colors;
  AnyImage working;
  AnyImage stored;
  working.copy_from(arriving, stream);
  stored.copy_from(input.stored, stream);
  synchronise(stream);
  const detail::working::Survey survey{0, 0, input.facts.scale.value()};
  detail::working::to_stored(working.view(), &survey, stored.view(), room.reshape(stored.view()));
  return room.view();
}

user_kernel::FurtherInputs fitted_inputs(const Step& step, const ChainInput& input) {
  user_kernel::FurtherInputs fitted = step.with;
  if (!input.crop && input.whole == input.pixels.size) return fitted;
  const user_kernel::Plan& plan = step.user_kernel->file->plan;
  for (const int place : user_kernel::further_inputs(plan)) {
    const auto found = fitted.find(user_kernel::name_of_buffer(plan, place));
    if (found == fitted.end() || !user_kernel::has_inputs_size(plan, plan.buffers[place])) continue;
    const auto& [path, values, checksum] = *found->second;
    if (values.view().size != input.whole) continue;
    found->second = std::make_shared<const user_kernel::FurtherInput>(user_kernel::FurtherInput{
        path, tiled(cropped(values.view(), input.crop), input.pixels.size)});
  }
  return fitted;
}

}  // namespace kernelscope
