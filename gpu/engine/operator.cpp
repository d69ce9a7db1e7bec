// The public faces of an Engine.
#include "gpu/engine/engine.hpp"

namespace kernelscope {

Operator::Operator(Operation operation, Size max_size, std::uint32_t capacity,
                   const Options& options)
    : engine_(std::make_unique<detail::Engine>(operation, max_size, capacity, options)) {}
Operator::Operator(Operator&&) noexcept = default;
Operator& Operator::operator=(Operator&&) noexcept = default;
Operator::~Operator() = default;

const Version& Operator::version() const { return engine_->version(); }
Size Operator::max_size() const { return engine_->max_size(); }
std::size_t Operator::workspace_bytes() const { return engine_->workspace_bytes(); }
BlockShape Operator::block() const { return engine_->block(); }
void Operator::set_block(BlockShape block) { engine_->set_block(block); }

std::optional<int> Operator::device() const {
  return version().on_gpu() ? std::optional(engine_->device()) : std::nullopt;
}

AnyOperator::AnyOperator(Operation operation, Size max_size, const Options& options,
                         std::uint32_t capacity)
    : Operator(operation, max_size, capacity, options) {}

void AnyOperator::operator()(const AnyView& input, const AnyView& output, const Values& values,
                             Stream stream) {
  engine().run(input, output, values, stream);
}

void AnyOperator::operator()(const AnyView& input, const AnyView& second, const AnyView& output,
                             const Values& values, Stream stream) {
  engine().run(input, output, values, stream, second);
}

const std::uint32_t* AnyOperator::figures() const { return engine().figures(); }
Table AnyOperator::table() const { return engine().table(); }
Findings AnyOperator::download(Stream stream) const { return engine().download(stream); }
void AnyOperator::observe(LaunchObserver* observer) { engine().set_observer(observer); }

std::vector<AnyView> AnyOperator::scratch_images(Size image) const {
  return engine().scratch_images(image);
}

}  // namespace kernelscope
