// Where the window's thread and the page's connection meet. It holds only the newest frame, and
// sends it once the page has drawn the one before, so a slow page misses frames and never lags.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "app/serve/messages.hpp"
#include "app/serve/patcher.hpp"

namespace kernelscope::serve {

// One connection of a page. Each takes the window from the one before.
using Visit = std::uint64_t;

class Link {
 public:
  // `wake` is called, on any thread, when there are messages to take.
  explicit Link(std::function<void()> wake) : wake_(std::move(wake)) {}

  // The window's side.
  std::vector<Message> take_messages();
  [[nodiscard]] bool has_page() const;
  void show(Frame frame);
  // A later value replaces one that has not been sent. A `lasting` one goes to later pages too.
  void tell(const std::string& name, const nlohmann::json& value, bool lasting = false);
  void offer_download(std::size_t number, const std::string& name);

  // The page's side. One that `resumes` a dropped visit gets nothing if another has come since.
  std::optional<Visit> arrive(std::optional<Visit> resumes = {});
  // Throws an Error for a bad message, or for more than the window can take.
  void receive(Visit visit, std::string_view text);
  // Sends frames as bytes and all else as JSON, until the visit is over or `send` fails.
  void deliver(Visit visit, const std::function<bool(const std::string&, bool is_text)>& send);
  void leave(Visit visit);

  // For good. The page is told, and has a second to leave.
  void close();

 private:
  std::function<void()> wake_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Message> messages_;
  Frame frame_;
  nlohmann::json news_ = nlohmann::json::object();
  nlohmann::json lasting_ = nlohmann::json::object();
  Visit visit_ = 0;
  bool is_here_ = false;
  bool is_drawing_ = false;
  bool is_closed_ = false;
};

}  // namespace kernelscope::serve
