#include "gpu/sam/state.hpp"

#include "gpu/runtime/text.hpp"

namespace kernelscope::detail::sam {

void DeleteState::operator()(State* state) const { delete state; }

Context State::context_for(const AnyView& input, Stream stream) const {
  Context context = setup.context_for(input, stream);
  context.workspace = workspace.data();
  return context;
}

void State::check_type(const AnyView& view, bool allowed, std::string_view what) const {
  if (!allowed || view.channels != Channels::gray) setup.refuse(concat(what, ", in one channel"));
}

}  // namespace kernelscope::detail::sam
