#include "server.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "admission.hpp"
#include "assets.hpp"
#include "jobs.hpp"
#include "named_files.hpp"
#include "quia/output.hpp"

namespace quia::serve {
namespace {

using httplib::Request;
using httplib::Response;
using Json = nlohmann::json;

constexpr const char* loopback = "127.0.0.1";
/// The browser keeps unsaved work for each port, so the same one finds it again.
constexpr int usual_port = 7842;
/// A connection holds a thread for as long as it is kept alive.
constexpr std::size_t threads = 32;
/// cpp-httplib compresses the types that it knows, which on loopback only costs time.
constexpr const char* json_lines = "application/x-ndjson";

std::string line_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n"; }

void send_asset(const Asset& asset, Response& response) {
  response.set_content_provider(asset.bytes.size(), std::string(asset.type),
                                [&asset](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
                                  const std::string_view part = asset.bytes.substr(offset, length);
                                  return sink.write(part.data(), part.size());
                                });
}

/// Lines of progress, and then the reply. A page that goes away cancels its job.
void send_answer(Jobs& jobs, const Request& request, Response& response) {
  response.set_chunked_content_provider(json_lines, [&jobs, body = request.body](std::size_t, httplib::DataSink& sink) {
    std::string reply = jobs.run(body, [&](std::uint64_t job, const std::string& activity) {
      const std::string line = line_of({{"job", job}, {"activity", activity}});
      return sink.is_writable() && sink.write(line.data(), line.size());
    });
    std::ranges::replace(reply, '\n', ' ');
    reply += '\n';
    sink.write(reply.data(), reply.size());
    sink.done();
    return true;
  });
}

/// A handler that gives the members of its reply, or throws.
httplib::Server::Handler replying(std::function<Json(const Json&)> job) {
  return [job = std::move(job)](const Request& request, Response& response) {
    Diagnostic failure;
    try {
      Json reply = job(Json::parse(request.body));
      reply["errors"] = reply["warnings"] = Json::array();
      return response.set_content(line_of(reply), json_lines);
    } catch (const Error& error) {
      failure = error.diagnostic();
    } catch (const std::exception& error) {
      failure.message = error.what();
    }
    response.set_content(to_json(Messages{{failure}}), json_lines);
  };
}

void add_routes(httplib::Server& server, const std::string& root, Jobs& jobs, NamedFiles& files) {
  for (const Asset& asset : assets()) {
    server.Get(root + std::string(asset.name == "index.html" ? "" : asset.name),
               [&asset](const Request&, Response& response) { send_asset(asset, response); });
  }
  server.Post(root + "ask", [&](const Request& request, Response& response) { send_answer(jobs, request, response); });
  server.Post(root + "cancel", replying([&](const Json& request) {
                jobs.cancel(request.at("job"));
                return Json::object();
              }));
  server.Post(root + "files", replying([&](const Json&) {
                Json listed = Json::array();
                for (const NamedFiles::File& file : files.all())
                  listed.push_back({{"name", file.name}, {"text", NamedFiles::read(file)}});
                return Json{{"files", listed}};
              }));
  server.Post(root + "save", replying([&](const Json& request) {
                files.save(request.at("name"), request.at("text"), request.at("before"));
                return Json::object();
              }));
}

void configure(httplib::Server& server, const std::string& token) {
  server.new_task_queue = [] { return new httplib::ThreadPool(threads); };
  server.set_tcp_nodelay(true).set_keep_alive_max_count(1000);
  // The default has SO_REUSEPORT, under which two servers would share a port.
  server.set_socket_options([](socket_t socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    fcntl(socket, F_SETFD, FD_CLOEXEC);
  });
  server.set_default_headers({{"Content-Security-Policy",
                               "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
                               "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
                               "frame-ancestors 'none'"},
                              {"X-Content-Type-Options", "nosniff"},
                              {"Referrer-Policy", "same-origin"},
                              {"Cache-Control", "no-store"}});
  server.set_pre_routing_handler([token](const Request& request, Response& response) {
    const std::optional<Refusal> refusal = refusal_of(request, token);
    if (!refusal) return httplib::Server::HandlerResponse::Unhandled;
    response.status = refusal->status;
    response.set_header("Connection", "close");
    // A provider that fails ends the connection, so the unread body is not taken for another request.
    const std::string_view reason = refusal->reason;
    response.set_content_provider(reason.size(), "text/plain",
                                  [reason](std::size_t, std::size_t, httplib::DataSink& sink) {
                                    sink.write(reason.data(), reason.size());
                                    return false;
                                  });
    return httplib::Server::HandlerResponse::Handled;
  });
}

int bound_port(httplib::Server& server, std::optional<int> port) {
  const int wanted = port.value_or(usual_port);
  if (wanted != 0 && server.bind_to_port(loopback, wanted)) return wanted;
  const int any = port.value_or(0) == 0 ? server.bind_to_any_port(loopback) : -1;
  if (any < 0) throw Error({.message = fmt::format("cannot listen on port {}", wanted), .hint = "try --port 0"});
  return any;
}

}  // namespace

void serve(const std::vector<std::string>& paths, std::optional<int> port, const Limits& limits) {
  NamedFiles files(paths);
  Jobs jobs(limits);
  const std::string token = new_token();
  httplib::Server server;
  configure(server, token);
  add_routes(server, "/" + token + "/", jobs, files);
  fmt::print("http://{}:{}/{}/\n", loopback, bound_port(server, port), token);
  std::fflush(stdout);
  fmt::print(stderr, "Open this address in a browser. Ctrl-C stops the workbench.\n");
  if (!server.listen_after_bind()) throw Error({.message = "the server can accept no more connections"});
}

}  // namespace quia::serve
