#include <sys/resource.h>

#include <csignal>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "studio/studio.hpp"

namespace askwell::cli {
namespace {

studio::StudioResources studio_resources(const Arguments& arguments) {
  const ReaderOptions reader = reader_options(arguments);
  studio::StudioResources resources{
      .learning = arguments.serve.learning,
      .pool = arguments.serve.pool,
      .faq = {encoder_source(arguments, arguments.faq.encoder), arguments.session, reader.limits},
      .input = arguments.input,
      .notice = note};
  resources.pool.assistant = {reader, arguments.index.passages};
  LearningOptions& learning = resources.learning;
  learning.model = arguments.model;
  learning.loading = arguments.loading;
  learning.reader = reader;
  learning.recipe.precision = arguments.loading.precision;
  learning.device = arguments.device;
  learning.files = [](const std::string& name) { return fetch_model(name); };
  learning.on_change = [](const std::shared_ptr<const Model>& /*model*/, std::size_t version) {
    release_freed_memory();
    note(fmt::format("version {} of the reader is answering", version));
  };
  if (!arguments.index.file.empty())
    resources.index = open_index(arguments, arguments.index.encoder);
  return resources;
}

/// The usual soft limit of 1,024 files would run out before the connections do.
void allow_many_connections() {
  rlimit files{};
  if (::getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &files);
}

void announce(const studio::Studio& running, const Arguments& arguments) {
  if (arguments.json) return print_json({{"url", running.url()}});
  print_line("Serving on " + running.url());
  // A log is no place for a key.
  if (output_is_terminal()) {
    print_line(fmt::format("As the admin: {}#key={}", running.url(), running.admin_key()));
  } else if (arguments.serve.studio.server.admin_key.empty()) {
    print_line(
        printable(fmt::format("The admin key is in {}/admin.key", arguments.serve.studio.folder)));
  }
}

}  // namespace

void serve(const Arguments& arguments) {
  keep_freed_memory();
  allow_many_connections();
  const studio::Studio running(arguments.serve.studio, studio_resources(arguments));
  sigset_t endings;
  ::sigemptyset(&endings);
  for (const int signal : {SIGINT, SIGTERM}) ::sigaddset(&endings, signal);
  ::pthread_sigmask(SIG_BLOCK, &endings, nullptr);
  announce(running, arguments);
  flush_output();
  int received = 0;
  ::sigwait(&endings, &received);
  ::pthread_sigmask(SIG_UNBLOCK, &endings, nullptr);  // A second signal kills.
  note("stopping");
}

}  // namespace askwell::cli
