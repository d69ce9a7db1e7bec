#include "app/serve/link.hpp"

#include <chrono>
#include <utility>

#include "kernelscope/error.hpp"

namespace kernelscope::serve {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::microseconds;

constexpr std::size_t most_waiting_messages = 4096;
// The canvas counts as at rest after this long.
constexpr std::chrono::milliseconds resting_time{150};
// Until then, timings that change with every frame would take more bytes than the canvas does.
constexpr std::chrono::milliseconds between_panels{125};
// Motion is held to 24 Mbit/s, however fast the page is.
constexpr std::size_t bytes_a_microsecond = 3;

}  // namespace

std::vector<Message> Link::take_messages() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(messages_, {});
}

bool Link::has_page() const {
  const std::scoped_lock lock(mutex_);
  return is_here_;
}

void Link::show(Frame frame) {
  const std::scoped_lock lock(mutex_);
  frame_ = std::move(frame);
  changed_.notify_all();
}

void Link::tell(const std::string& name, const nlohmann::json& value, bool lasting) {
  const std::scoped_lock lock(mutex_);
  if (lasting && std::exchange(lasting_[name], value) == value) return;
  news_[name] = value;
  changed_.notify_all();
}

void Link::offer_download(std::size_t number, const std::string& name) {
  const std::scoped_lock lock(mutex_);
  news_["saved"].push_back({{"number", number}, {"name", name}});
  changed_.notify_all();
}

std::optional<Visit> Link::arrive(std::optional<Visit> resumes) {
  const std::scoped_lock lock(mutex_);
  if (resumes && *resumes != visit_) return std::nullopt;
  is_here_ = true;
  is_drawing_ = false;
  frame_ = {};
  news_.update(lasting_);
  news_["visit"] = ++visit_;
  messages_.emplace_back(Release{});
  changed_.notify_all();
  wake_();
  return visit_;
}

void Link::receive(Visit visit, std::string_view text) {
  Message message = parse_message(text);
  const std::scoped_lock lock(mutex_);
  if (visit != visit_) return;
  if (std::holds_alternative<Drawn>(message)) {
    is_drawing_ = false;
    return changed_.notify_all();
  }
  if (std::holds_alternative<Pointer>(message) && !messages_.empty() &&
      std::holds_alternative<Pointer>(messages_.back()))
    messages_.pop_back();
  if (messages_.size() >= most_waiting_messages)
    throw Error("the page sent more messages than the window can take");
  messages_.push_back(std::move(message));
  wake_();
}

void Link::deliver(Visit visit, const std::function<bool(const std::string&, bool)>& send) {
  const auto send_news = [&](const nlohmann::json& news) {
    return send(news.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace), true);
  };
  Patcher patcher;
  Clock::time_point next_frame;
  Clock::time_point at_rest;
  Clock::time_point panels_due;
  std::unique_lock lock(mutex_);
  while (visit == visit_ && is_here_ && !is_closed_) {
    if (!news_.empty()) {
      const nlohmann::json news = std::exchange(news_, nlohmann::json::object());
      lock.unlock();
      if (!send_news(news)) return;
      lock.lock();
      continue;
    }
    if (is_drawing_ || (!frame_.picture && !patcher.is_rough())) {
      changed_.wait(lock);
      continue;
    }
    const auto due = frame_.picture ? next_frame : at_rest;
    const auto now = Clock::now();
    if (now < due) {
      changed_.wait_until(lock, due);
      continue;
    }
    const Frame frame = std::exchange(frame_, {});
    is_drawing_ = true;
    lock.unlock();
    std::vector<Patch> patches;
    if (frame.picture) patches = patcher.advance(frame, now >= panels_due);
    if (now >= panels_due) panels_due = now + between_panels;
    for (const Patch& patch : patches) {
      next_frame =
          std::max(next_frame, now) + microseconds(patch.file.size() / bytes_a_microsecond);
      if (patch.is_rough) at_rest = now + resting_time;
    }
    // Also between frames, as the panels may go on changing beside a canvas that rests.
    if (now >= at_rest) std::ranges::move(patcher.refine(), std::back_inserter(patches));
    if (!patches.empty() && !send(packed(patcher.size(), patches), false)) return;
    lock.lock();
    if (patches.empty() && visit == visit_) is_drawing_ = false;
  }
  const char* const ending = is_closed_ ? "closed" : visit != visit_ ? "taken" : nullptr;
  lock.unlock();
  if (ending != nullptr) send_news({{"ended", ending}});
}

void Link::leave(Visit visit) {
  const std::scoped_lock lock(mutex_);
  if (visit != visit_) return;
  is_here_ = false;
  messages_.emplace_back(Release{});
  changed_.notify_all();
  wake_();
}

void Link::close() {
  std::unique_lock lock(mutex_);
  is_closed_ = true;
  changed_.notify_all();
  changed_.wait_for(lock, std::chrono::seconds(1), [this] { return !is_here_; });
}

}  // namespace kernelscope::serve
