// Serves the page, its WebSocket and its files on loopback, to whoever has the token. It keeps
// cpp-httplib, which is slow to compile, in one file.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "app/serve/files.hpp"
#include "app/serve/link.hpp"

namespace httplib {
class Server;
}

namespace kernelscope::serve {

class Server {
 public:
  // On any free port if `port` is 0. Throws an Error if it cannot listen. `wake` is the Link's.
  Server(int port, std::function<void()> wake);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  [[nodiscard]] int port() const { return port_; }
  // With the token.
  [[nodiscard]] std::string address() const;

  [[nodiscard]] Link& link() { return link_; }
  [[nodiscard]] const Uploads& uploads() const { return uploads_; }
  // The page may fetch this file, and is told to.
  void offer_download(const std::string& path);

 private:
  std::string token_;
  Link link_;
  Uploads uploads_;
  NumberedPaths downloads_;
  std::unique_ptr<httplib::Server> http_;
  int port_;
  std::thread listener_;
};

}  // namespace kernelscope::serve
