#pragma once

#include <fcntl.h>

#include <functional>
#include <map>
#include <memory>
#include <set>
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
      if (line.find("\"time\"") == line.npos && line.find("\"checksum\"") == line.npos) bytes += line;
    }
  }
  return files;
}

/// One run of a scenario, which makes its C calls through this. A call that fails must leave whole
/// files, and is then made again on the same handles with no fault.
class Trial {
 public:
  struct StartAgain {};
  struct Stop {};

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

 private:
  void attempt(const std::function<askwell_status(askwell_error**)>& action) {
    if (sound_ == nullptr) before_.push_back(snapshot_of(out));
    askwell_error* error = nullptr;
    faults::arm(!failed_);
    askwell_status status = action(&error);
    faults::arm(false);
    if (status != ASKWELL_OK && !failed_ && !faults::struck().empty()) {
      failed_ = true;
      const std::string message = askwell_error_message(error);
      askwell_error_free(error);
      const bool memory = faults::struck().find("al") != std::string_view::npos;
      if (memory ? status != ASKWELL_OUT_OF_MEMORY
                 : status != ASKWELL_IO || message.find("No space left") == std::string::npos)
        problem = fmt::format("call {}: the error misleads: {}", calls_, message);
      if (start_again_on_failure) throw StartAgain{};
      check_files();
      status = action(&error);
    }
    if (status != ASKWELL_OK) {
      problem = fmt::format("call {} fails with no fault: {}", calls_, askwell_error_message(error));
      askwell_error_free(error);
      throw Stop{};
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

/// Runs a scenario with a fault at each point in turn, once passing and once lasting. Memory gets a
/// seeded sample of its points, unless ASKWELL_FAULTS is "all".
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

  /// Returns the functions that were made to fail.
  std::set<std::string_view> run(faults::Kind kind, std::size_t sample) {
    faults::plan(kind, kNever, false);
    REQUIRE(check().empty());
    const std::size_t points = faults::points_passed();
    const std::size_t stride = environment("ASKWELL_FAULTS") == "all" ? 1 : points / sample + 1;
    std::mt19937 random(1);
    std::set<std::string_view> struck;
    for (std::size_t first = 0; first < points; first += stride) {
      for (const bool lasting : {false, true}) {
        const std::size_t point = first + random() % stride;
        INFO("point ", point, lasting ? " and on" : " alone");
        std::string problem;
        // The C library fills caches on first use, so only a leak that repeats is one.
        for (int tries = 0; tries == 0 || (tries < 3 && problem == kLeak); ++tries) {
          faults::plan(kind, point, lasting);
          problem = check();
        }
        struck.insert(faults::struck());
        CHECK_MESSAGE(problem.empty(), problem);
      }
    }
    MESSAGE(points, kind == faults::Kind::memory ? " allocations" : " disk operations");
    return struck;
  }

 private:
  static constexpr std::size_t kNever = SIZE_MAX;
  static constexpr std::string_view kLeak = "a leak";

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
      if (!trial.problem.empty()) return trial.problem;
      if (trial.results != sound_.results) return "the results differ: " + trial.results;
      if (lasting_files() != files_) return "the files differ";
    }
    const bool leaked = faults::live_blocks() > held.first || open_files() > held.second;
    return std::string(leaked ? kLeak : "");
  }

  std::filesystem::path out_;
  Scenario scenario_;
  Trial sound_;
  Snapshot files_;
};

}  // namespace askwell::test
