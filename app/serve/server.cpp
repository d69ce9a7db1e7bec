#include "app/serve/server.hpp"

#define CPPHTTPLIB_WEBSOCKET_MAX_PAYLOAD_LENGTH kernelscope::serve::longest_message
#include <fmt/ranges.h>
#include <httplib.h>
#include <unistd.h>

#include <array>
#include <filesystem>

#include "app/base/embedded.hpp"
#include "app/base/failure.hpp"
#include "app/base/text.hpp"

namespace kernelscope::serve {
namespace {

using httplib::Request;
using httplib::Response;

constexpr const char* loopback = "127.0.0.1";

std::string random_token() {
  std::array<std::uint8_t, 24> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0)
    throw Error("the system gives no random numbers for a token");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

// In a time that does not tell how much of it was right.
bool is_token(const std::string& given, const std::string& token) {
  if (given.size() != token.size()) return false;
  int differences = 0;
  for (std::size_t i = 0; i < token.size(); ++i) differences |= given[i] ^ token[i];
  return differences == 0;
}

// A browser names the page that asks, and no page can set these headers. A script names none.
bool is_own_origin(const Request& request) {
  if (!request.has_header("Origin")) return true;
  const std::string origin = lower_case(request.get_header_value("Origin"));
  return std::ranges::any_of(std::array{"Host", "X-Forwarded-Host"}, [&](const char* header) {
    const std::string host = lower_case(request.get_header_value(header));
    return !host.empty() && (origin == "http://" + host || origin == "https://" + host);
  });
}

void refuse(Response& response, int status, const std::string& reason) {
  response.status = status;
  response.set_content(reason + '\n', "text/plain; charset=utf-8");
}

bool admits(const Request& request, Response& response, const std::string& token) {
  if (!is_token(request.get_param_value("token"), token)) {
    refuse(response, 403, "Open the whole address that kernelscope printed, with its token.");
  } else if (!is_own_origin(request)) {
    refuse(response, 403, "The request comes from another site's page.");
  }
  return response.status != 403;
}

void attend(Link& link, const Request& request, httplib::ws::WebSocket& socket) {
  std::optional<Visit> resumes;
  if (request.has_param("resume")) resumes = leading_number(request.get_param_value("resume"));
  const std::optional<Visit> visit = link.arrive(resumes);
  if (!visit) {
    socket.send(R"({"ended":"taken"})");
    return socket.close();
  }
  const auto report = [&](const std::function<void()>& work) {
    const std::string failure = failure_of(work);
    if (!failure.empty())
      socket.send(fmt::format(R"({{"ended":"failed","reason":{}}})", json_string(failure)));
  };
  std::jthread sender;
  report([&] {
    sender = std::jthread(report, [&] {
      link.deliver(*visit, [&](const std::string& bytes, bool is_text) {
        return is_text ? socket.send(bytes) : socket.send(bytes.data(), bytes.size());
      });
    });
    for (std::string text; socket.read(text) != httplib::ws::Fail;) link.receive(*visit, text);
  });
  link.leave(*visit);
}

void take_upload(Uploads& uploads, const Request& request, Response& response,
                 const httplib::ContentReader& read) try {
  if (!request.has_header("Content-Length") || request.has_header("Transfer-Encoding") ||
      request.has_header("Content-Encoding") || request.is_multipart_form_data())
    throw ArgumentError("an upload is a file's own bytes, with their length");
  const auto fill = [&](io::OutputFile& file) {
    const bool is_whole = read([&](const char* bytes, std::size_t count) {
      file.write({bytes, count});
      return true;
    });
    if (!is_whole) throw ArgumentError("the upload was cut short");
  };
  const std::size_t number = uploads.add(request.get_param_value("name"),
                                         request.get_header_value_u64("Content-Length"), fill);
  response.set_content(std::to_string(number), "text/plain");
} catch (const TooLarge& error) {
  refuse(response, 413, error.what());
} catch (const ArgumentError& error) {
  refuse(response, 400, error.what());
} catch (const std::exception& error) {
  refuse(response, 500, cause_of(error));
}

void give_download(const NumberedPaths& downloads, const Request& request, Response& response) {
  const auto path = downloads.find(leading_number(request.matches[1].str()));
  if (!path) return refuse(response, 404, "The window has saved no such file.");
  response.set_header("Content-Disposition", "attachment");
  response.set_file_content(*path, "application/octet-stream");
}

// cpp-httplib waits for its connections to end, and a page on a sleeping laptop never ends its own.
void stop_reading_from(int port) {
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", missing)) {
    const auto descriptor = static_cast<int>(leading_number(entry.path().filename().string()));
    sockaddr_in address{};
    socklen_t length = sizeof address;
    if (getsockname(descriptor, reinterpret_cast<sockaddr*>(&address), &length) == 0 &&
        address.sin_family == AF_INET && ntohs(address.sin_port) == port)
      shutdown(descriptor, SHUT_RD);
  }
}

}  // namespace

Server::Server(int port, std::function<void()> wake)
    : token_(random_token()),
      link_(std::move(wake)),
      http_(std::make_unique<httplib::Server>()),
      port_(port) {
  // The default, SO_REUSEPORT, would let two windows share a port and each other's requests.
  http_->set_socket_options([](int socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  http_->set_tcp_nodelay(true);
  // The unread body of a refused request must not be taken for the next request.
  http_->set_keep_alive_max_count(1);
  http_->set_payload_max_length(largest_upload);
  http_->set_default_headers(
      {{"Cache-Control", "no-store"},
       {"Referrer-Policy", "no-referrer"},
       {"X-Content-Type-Options", "nosniff"},
       {"Content-Security-Policy",
        "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
        "img-src data:; connect-src 'self'; frame-ancestors 'self'"}});
  http_->set_pre_routing_handler([this](const Request& request, Response& response) {
    using Outcome = httplib::Server::HandlerResponse;
    if (!admits(request, response, token_)) return Outcome::Handled;
    // Any other body would be read into memory.
    if (request.path == "/upload"
            ? request.method == "POST"
            : request.method == "GET" && request.get_header_value_u64("Content-Length") == 0 &&
                  !request.has_header("Transfer-Encoding"))
      return Outcome::Unhandled;
    refuse(response, 405, "The window takes no such request.");
    return Outcome::Handled;
  });
  http_->Get("/", [](const Request& /*request*/, Response& response) {
    response.set_content(std::string(embedded_file("app/serve/page.html")),
                         "text/html; charset=utf-8");
  });
  http_->Get(R"(/saved/(\d{1,9}))", std::bind_front(give_download, std::cref(downloads_)));
  http_->Post("/upload", [this](const Request& request, Response& response,
                                const httplib::ContentReader& read) {
    take_upload(uploads_, request, response, read);
  });
  http_->WebSocket("/window", std::bind_front(attend, std::ref(link_)));

  if (port == 0) port_ = http_->bind_to_any_port(loopback);
  if (port == 0 ? port_ < 0 : !http_->bind_to_port(loopback, port)) {
    throw Error(fmt::format("cannot listen on port {} ({}); --serve alone takes a free one", port,
                            std::generic_category().message(errno)));
  }
  listener_ = std::thread([this] { http_->listen_after_bind(); });
  http_->wait_until_ready();
}

Server::~Server() {
  link_.close();
  http_->stop();
  stop_reading_from(port_);
  listener_.join();
}

std::string Server::address() const {
  return fmt::format("http://{}:{}/?token={}", loopback, port_, token_);
}

void Server::offer_download(const std::string& path) {
  link_.offer_download(downloads_.add(path), std::string(file_name_of(path)));
}

}  // namespace kernelscope::serve
