#pragma once

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <functional>
#include <map>
#include <memory>
#include <sstream>
#include <vector>

#include "askwell/support/files.hpp"
#include "support/c_helpers.hpp"
#include "support/faults.hpp"

namespace askwell::test {

using Snapshot = std::map<std::string, std::string>;

/// A folder's files, without what differs from run to run.
inline Snapshot snapshot_of(const std::filesystem::path& folder) {
  Snapshot files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_directory()) continue;
    if (entry.path().extension() == ".tmp") {
      files["temporary files"] += '|';
      continue;
    }
    std::string& bytes = files[entry.path().lexically_relative(folder)];
    bytes = map_file(entry).view;
    if (entry.path().filename() != "versions.json") continue;
    std::istringstream lines(std::exchange(bytes, {}));
    for (std::string line; std::getline(lines, line);) {
      if (line.find("\"time\"") == line.npos && line.find("\"checksum\"") == line.npos)
        bytes += line;
    }
  }
  return files;
}

/// One run of a scenario, which makes its C calls through this. A call that fails must leave whole
/// files, and is then made again on the same handles with no fault.
class Trial {
 public:
  struct StartAgain {};
  using Stop = std::runtime_error;

  Trial(std::filesystem::path folder, const Trial* sound) : out(std::move(folder)), sound_(sound) {}

  /// The error is the last argument.
  template <class Function, class... Arguments>
  void call(Function function, Arguments... arguments) {
    attempt([&](askwell_error** error) { return function(arguments..., error); });
  }

  /// For a call whose next to last argument gets a handle, which is freed under the fault too.
  template <class Handle, class Function, class... Arguments>
  Handle* make(void (*free)(Handle*), Function function, Arguments... arguments) {
    Handle* handle = nullptr;
    call(function, arguments..., &handle);
    handles_.emplace_back([free, handle] { free(handle); });
    return handle;
  }

  void free_handles() {
    for (; !handles_.empty(); handles_.pop_back()) {
      faults::arm(!failed_);
      handles_.back()();
      faults::arm(false);
    }
    calls_ = 0;
  }

  [[nodiscard]] bool failed() const { return failed_; }

  /// What must be the same as without a fault.
  void note(askwell_text value) { results += to_string(value) + '\n'; }
  void note(double value) { results += fmt::format("{}\n", value); }

  const std::filesystem::path out;  ///< Where the scenario writes.
  std::string results;
  std::string problem;
  /// After a failure, a builder takes no more calls, so the scenario starts again.
  bool start_again_on_failure = false;
  /// For a call that writes several files, each of which may be there or not.
  bool saves_in_steps = false;
  bool may_leak = false;

 private:
  void attempt(const std::function<askwell_status(askwell_error**)>& action) {
    if (sound_ == nullptr) before_.push_back(snapshot_of(out));
    askwell_error* error = nullptr;
    faults::arm(!failed_);
    askwell_status status = action(&error);
    faults::arm(false);
    if (status != ASKWELL_OK && !failed_ && faults::struck()) {
      failed_ = true;
      const std::string message = askwell_error_message(error);
      askwell_error_free(error);
      if (faults::struck() == faults::Kind::memory
              ? status != ASKWELL_OUT_OF_MEMORY
              : status != ASKWELL_IO || message.find("No space left") == std::string::npos)
        problem = fmt::format("call {}: the error misleads: {}", calls_, message);
      if (start_again_on_failure) throw StartAgain{};
      check_files();
      status = action(&error);
    }
    if (status != ASKWELL_OK) {
      problem =
          fmt::format("call {} fails with no fault: {}", calls_, askwell_error_message(error));
      askwell_error_free(error);
      throw Stop(problem);
    }
    if (sound_ == nullptr) after_.push_back(snapshot_of(out));
    ++calls_;
  }

  void check_files() {
    const Snapshot files = snapshot_of(out);
    if (saves_in_steps ? files.contains("temporary files")
                       : files != sound_->before_.at(calls_) && files != sound_->after_.at(calls_))
      problem = fmt::format("call {} left a file damaged, or one behind", calls_);
  }

  const Trial* sound_;
  std::vector<Snapshot> before_;
  std::vector<Snapshot> after_;
  std::vector<std::function<void()>> handles_;
  std::size_t calls_ = 0;
  bool failed_ = false;
};

/// Runs a scenario with a fault at each point in turn, once passing and once lasting. It takes a
/// seeded sample of the points, unless ASKWELL_FAULTS is "all".
class Sweep {
 public:
  using Scenario = std::function<void(Trial&)>;

  Sweep(std::filesystem::path out, Scenario scenario)
      : out_(std::move(out)), scenario_(std::move(scenario)), sound_(out_, nullptr) {
    faults::plan(faults::Kind::memory, kNever, false);
    play(sound_);
    REQUIRE_MESSAGE(sound_.problem.empty(), sound_.problem);
    files_ = lasting_files();
  }

  void run(faults::Kind kind, std::size_t sample) const {
    const std::vector<std::size_t> stacks = faults::trace(kind, [&] {
      const std::string problem = check();
      REQUIRE_MESSAGE(problem.empty(), problem);
    });
    std::vector<std::size_t> points;
    std::map<std::size_t, int> visits;
    for (std::size_t point = 0; point < stacks.size(); ++point) {
      if (stacks.size() <= kMostPoints || ++visits[stacks[point]] <= 2) points.push_back(point);
    }
    REQUIRE(!points.empty());
    if (environment("ASKWELL_FAULTS") != "all") {
      std::shuffle(points.begin(), points.end(), std::mt19937(1));
      points.resize(std::min(points.size(), sample));
    }
    std::size_t refusals = 0;
    for (const std::size_t point : points) {
      for (const bool lasting : {false, true}) {
        const int status = in_child([&] { return try_point(kind, point, lasting); });
        refusals += status == kRefused ? 1 : 0;
        CHECK_MESSAGE((status == kRefused || status == kCoped), "point ", point,
                      std::string(lasting ? " and on" : " alone"));
      }
    }
    MESSAGE(fmt::format("{} of {} {}, {} errors", points.size(), stacks.size(),
                        kind == faults::Kind::memory ? "allocations" : "disk operations",
                        refusals));
    CHECK((refusals > 0 || kind == faults::Kind::disk));  // A cache may go unwritten.
  }

 private:
  static constexpr std::size_t kNever = SIZE_MAX;
  /// Past this, as in a training loop, each stack is tried only twice.
  static constexpr std::size_t kMostPoints = 3000;
  static constexpr std::string_view kLeak = "a leak";

  enum Outcome { kCoped, kRefused = 10, kWrong };

  /// So that a crash is one failed point, and each point starts from the same state.
  static int in_child(const std::function<Outcome()>& action) {
    const pid_t child = ::fork();
    if (child == 0) {
      for (const int crash : {SIGABRT, SIGSEGV, SIGALRM}) {
        std::signal(crash, [](int) {
          faults::print_site("a crash or a hang");
          ::_exit(kWrong);
        });
      }
      ::alarm(120);
      ::_exit(action());
    }
    int status = -1;
    ::waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : kWrong;
  }

  [[nodiscard]] Outcome try_point(faults::Kind kind, std::size_t point, bool lasting) const {
    std::string problem(kLeak);
    // The C library fills caches on first use, so only a leak that repeats is one.
    for (int tries = 0; tries < 3 && problem == kLeak; ++tries) {
      faults::plan(kind, point, lasting);
      problem = check();
    }
    if (problem.empty()) return refused_ ? kRefused : kCoped;
    faults::print_site(problem.c_str());
    return kWrong;
  }

  static int open_files() {
    int count = 0;
    for (int file = 0; file < 32; ++file) count += ::fcntl(file, F_GETFD) >= 0 ? 1 : 0;
    return count;
  }

  /// The weight cache is done without when it cannot be written.
  [[nodiscard]] Snapshot lasting_files() const {
    Snapshot files = snapshot_of(out_);
    std::erase_if(files, [](const auto& file) { return file.first.ends_with(".int8"); });
    return files;
  }

  void play(Trial& trial) const {
    std::filesystem::remove_all(out_);
    std::filesystem::create_directory(out_);
    for (bool again = true; std::exchange(again, false); trial.free_handles()) {
      try {
        trial.results.clear();
        scenario_(trial);
      } catch (const Trial::StartAgain&) {
        again = true;
      } catch (const Trial::Stop&) {
        continue;
      }
    }
  }

  [[nodiscard]] std::string check() const {
    const std::pair held{faults::live_blocks(), open_files()};
    {
      Trial trial(out_, &sound_);
      play(trial);
      refused_ = trial.failed();
      if (!trial.problem.empty()) return trial.problem;
      if (trial.results != sound_.results) return "the results differ: " + trial.results;
      if (lasting_files() != files_) return "the files differ";
      if (trial.may_leak) return {};
    }
    const bool leaked = faults::live_blocks() > held.first || open_files() > held.second;
    return std::string(leaked ? kLeak : "");
  }

  std::filesystem::path out_;
  Scenario scenario_;
  Trial sound_;
  Snapshot files_;
  mutable bool refused_ = false;
};

}  // namespace askwell::test
