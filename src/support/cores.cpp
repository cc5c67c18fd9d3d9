#include <sched.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>
#include <thread>

#include "askwell/support/thread_pool.hpp"

namespace askwell {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kUnlimited = std::numeric_limits<std::size_t>::max();

std::size_t affinity_cores() {
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
    return std::thread::hardware_concurrency();
  }
  return static_cast<std::size_t>(CPU_COUNT(&allowed));
}

/// Rounded down, because a thread that is throttled mid-task stalls the others.
std::size_t quota_cores(const fs::path& group) {
  long long quota = 0;
  long long period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? static_cast<std::size_t>(quota / period) : kUnlimited;
}

}  // namespace

std::size_t available_cores(const std::string& root) {
  std::size_t cores = affinity_cores();
  std::ifstream groups(root + "/proc/self/cgroup");
  std::string id;
  std::string controllers;
  std::string path;
  while (std::getline(groups, id, ':') && std::getline(groups, controllers, ':') &&
         std::getline(groups, path)) {
    const bool unified = controllers.empty();
    if (!unified && !("," + controllers + ",").contains(",cpu,")) continue;
    // Any ancestor may hold the quota, and in a container only the top one is visible.
    fs::path group = root + (unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu");
    cores = std::min(cores, quota_cores(group));
    for (const fs::path& part : fs::path(path).relative_path()) {
      cores = std::min(cores, quota_cores(group /= part));
    }
  }
  return std::max<std::size_t>(cores, 1);
}

}  // namespace askwell
