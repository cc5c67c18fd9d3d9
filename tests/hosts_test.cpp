#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "askwell/reader/reader.hpp"
#include "support/helpers.hpp"
#include "support/tiny_model.hpp"

namespace askwell::test::hosts_suite {
namespace {

namespace fs = std::filesystem;

const std::string& passage() {
  static const std::string text = fmt::format("{:.<200} the end", "");
  return text;
}

/// Runs `child` in a forked process, which is killed if it hangs.
template <class Child>
bool succeeds_in_child(const Child& child) {
  const pid_t pid = ::fork();
  if (pid == 0) {
    ::alarm(120);
    ::_exit(child() ? 0 : 1);
  }
  int status = -1;
  ::waitpid(pid, &status, 0);
  return status == 0;
}

std::vector<fs::path> own_threads() { return {fs::directory_iterator("/proc/self/task"), {}}; }

bool is_asleep(const fs::path& thread) {
  std::string status;
  std::getline(std::ifstream(thread / "stat"), status);
  return status.find(") S ") != std::string::npos;
}

TEST_CASE("load, ask, fork, and ask in the child and the grandchild") {
  const auto model = TinyModel().load();
  auto reader = std::make_unique<Reader>(model, ReaderOptions{.session = {.threads = 3}});
  const Answer expected = reader->ask("who?", passage());
  const auto asks = [&] { return reader->ask("who?", passage()) == expected; };
  CHECK(succeeds_in_child([&] {
    const std::size_t before = own_threads().size();
    return asks() && own_threads().size() >= before + 2 && succeeds_in_child(asks);
  }));
  CHECK(succeeds_in_child([&] {
    reader.reset();
    return Reader(model).ask("who?", passage()) == expected;
  }));
  CHECK(asks());
}

TEST_CASE("a process allowed one core uses one thread") {
  const auto model = TinyModel().load();
  CHECK(succeeds_in_child([&] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(::sched_getcpu(), &one);
    ::sched_setaffinity(0, sizeof one, &one);
    const std::size_t before = own_threads().size();
    Reader reader(model);
    (void)reader.ask("who?", passage());
    return reader.encoder().threads().size() == 1 && own_threads().size() == before;
  }));
}

TEST_CASE("a CPU quota counts, in either cgroup version and at any level") {
  const TempDirectory root;
  const std::size_t unlimited = available_cores(root.path().string());
  root.write("proc/self/cgroup", "0::/app/worker\n");
  root.write("sys/fs/cgroup/app/worker/cpu.max", "max 100000\n");
  CHECK(available_cores(root.path().string()) == unlimited);
  root.write("sys/fs/cgroup/app/cpu.max", "150000 100000\n");
  CHECK(available_cores(root.path().string()) == 1);

  root.write("proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/1\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  CHECK(available_cores(root.path().string()) == unlimited);
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  CHECK(available_cores(root.path().string()) == 1);
}

TEST_CASE("threads are not pinned, and sleep when idle") {
  cpu_set_t allowed;
  ::sched_getaffinity(0, sizeof allowed, &allowed);
  Reader reader(TinyModel().load(), {.session = {.threads = 3}});
  (void)reader.ask("who?", passage());
  REQUIRE(own_threads().size() >= 3);
  for (const fs::path& thread : own_threads()) {
    const pid_t id = std::stoi(thread.filename().string());
    cpu_set_t own;
    ::sched_getaffinity(id, sizeof own, &own);
    CHECK(CPU_EQUAL(&own, &allowed));
    if (id == ::gettid()) continue;
    // A thread that spins or yields is never in this state, however long one waits.
    bool asleep = false;
    for (int tries = 0; tries < 3000 && !(asleep = is_asleep(thread)); ++tries) ::usleep(10'000);
    CHECK(asleep);
  }
}

TEST_CASE("the pool runs each task once, and passes on an exception") {
  ThreadPool pool(4);
  for (std::size_t count = 0; count < 300; ++count) {
    std::vector<int> runs(count);
    pool.run(count,
             [&](std::size_t task, std::size_t worker) { runs[task] += worker < 4 ? 1 : 9; });
    REQUIRE(runs == std::vector<int>(count, 1));
  }
  check_error(ErrorCode::io, {"task 5"}, [&] {
    pool.run(9, [](std::size_t task, std::size_t) {
      if (task == 5) fail(ErrorCode::io, "task {}", task);
    });
  });
  std::atomic<std::size_t> covered = 0;
  pool.run_ranges(10, 4,
                  [&](std::size_t begin, std::size_t end, std::size_t) { covered += end - begin; });
  CHECK(covered == 10);
}

TEST_CASE("sessions on several threads share one model") {
  const auto model = TinyModel().load();
  const Answer expected = Reader(model).ask("who?", passage());
  std::atomic<int> right = 0;
  ThreadPool(4).run(8, [&](std::size_t, std::size_t) {
    right += Reader(model, {.session = {.threads = 2}}).ask("who?", passage()) == expected ? 1 : 0;
  });
  CHECK(right == 8);
}

TEST_CASE("another thread cancels a call, and the reader goes on working") {
  Reader reader(TinyModel().load(), {.session = {.threads = 2}});
  const Answer expected = reader.ask("who?", passage());
  Cancellation cancellation;
  std::thread canceller([&] {
    ::usleep(20'000);
    cancellation.cancel();
  });
  check_error(ErrorCode::cancelled, {"cancelled"}, [&] {
    for (;;) (void)reader.ask("who?", passage(), &cancellation);
  });
  canceller.join();
  CHECK(reader.ask("who?", passage()) == expected);
}

}  // namespace
}  // namespace askwell::test::hosts_suite
