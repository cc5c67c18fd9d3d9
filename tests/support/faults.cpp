#include "support/faults.hpp"

#include <execinfo.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <span>
#include <string_view>

extern "C" {
void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* block, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);
void __libc_free(void* block);
}

namespace askwell::test::faults {
namespace {

Kind planned_kind = Kind::memory;
std::size_t planned_point = 0;
bool planned_to_last = false;
std::atomic<bool> armed = false;
std::atomic<std::size_t> passed = 0;
std::array<void*, 24> site;
int site_depth = 0;
std::span<std::size_t> stacks;
std::atomic<std::ptrdiff_t> blocks = 0;

bool fails(Kind kind) {
  if (!armed || kind != planned_kind) return false;
  const std::size_t point = passed++;
  if (point < stacks.size()) {
    std::array<void*, 12> frames{};
    ::backtrace(frames.data(), frames.size());
    stacks[point] =
        std::hash<std::string_view>()({reinterpret_cast<char*>(&frames), sizeof frames});
  }
  if (point == planned_point) {
    site_depth = ::backtrace(site.data(), site.size());
  }
  if (point < planned_point || (point > planned_point && !planned_to_last)) return false;
  errno = kind == Kind::memory ? ENOMEM : ENOSPC;
  return true;
}

void* counted(void* block) {
  if (block != nullptr) ++blocks;
  return block;
}

template <class... Arguments>
int on_disk(long number, Arguments... arguments) {
  return fails(Kind::disk) ? -1 : static_cast<int>(::syscall(number, arguments...));
}

}  // namespace

void plan(Kind kind, std::size_t point, bool lasting) {
  ::backtrace(site.data(), 1);  // The first call allocates.
  planned_kind = kind;
  planned_point = point;
  planned_to_last = lasting;
  passed = 0;
  site_depth = 0;
}

void arm(bool on) { armed = on; }

std::vector<std::size_t> trace(Kind kind, const std::function<void()>& action) {
  std::vector<std::size_t> found(1 << 20);
  plan(kind, SIZE_MAX, false);
  stacks = found;
  action();
  stacks = {};
  return {found.begin(), found.begin() + static_cast<std::ptrdiff_t>(passed)};
}

std::optional<Kind> struck() { return site_depth > 0 ? std::optional(planned_kind) : std::nullopt; }
std::ptrdiff_t live_blocks() { return blocks; }

void print_site(const char* problem) {
  armed = false;
  std::fprintf(stderr, "Problem: %s\n", problem);
  ::backtrace_symbols_fd(site.data(), site_depth, STDERR_FILENO);
}

// The labels take the C library's names without clashing with its declarations.
void* allocate(std::size_t size) asm("malloc");
void* allocate_zeros(std::size_t count, std::size_t size) asm("calloc");
void* resize_block(void* block, std::size_t size) asm("realloc");
void* allocate_aligned(std::size_t alignment, std::size_t size) asm("aligned_alloc");
int allocate_into(void** block, std::size_t alignment, std::size_t size) asm("posix_memalign");
void release(void* block) asm("free");
int open_file(const char* path, int flags, unsigned permissions) asm("open");
int make_folder(const char* path, unsigned permissions) asm("mkdir");
ssize_t write_bytes(int file, const void* bytes, std::size_t size) asm("write");
int sync_file(int file) asm("fsync");
int close_file(int file) asm("close");
int rename_file(const char* from, const char* to) asm("rename");

void* allocate(std::size_t size) {
  return fails(Kind::memory) ? nullptr : counted(__libc_malloc(size));
}

void* allocate_zeros(std::size_t count, std::size_t size) {
  return fails(Kind::memory) ? nullptr : counted(__libc_calloc(count, size));
}

void* resize_block(void* block, std::size_t size) {
  if (block == nullptr) return allocate(size);
  if (size == 0) --blocks;
  return size != 0 && fails(Kind::memory) ? nullptr : __libc_realloc(block, size);
}

void* allocate_aligned(std::size_t alignment, std::size_t size) {
  return fails(Kind::memory) ? nullptr : counted(__libc_memalign(alignment, size));
}

int allocate_into(void** block, std::size_t alignment, std::size_t size) {
  *block = allocate_aligned(alignment, size);
  return *block == nullptr ? ENOMEM : 0;
}

void release(void* block) {
  if (block != nullptr) --blocks;
  __libc_free(block);
}

int open_file(const char* path, int flags, unsigned permissions) {
  if ((flags & O_ACCMODE) != O_RDONLY && fails(Kind::disk)) return -1;
  return static_cast<int>(::syscall(SYS_openat, AT_FDCWD, path, flags, permissions));
}

int make_folder(const char* path, unsigned permissions) {
  return on_disk(SYS_mkdirat, AT_FDCWD, path, permissions);
}

ssize_t write_bytes(int file, const void* bytes, std::size_t size) {
  // A disk that fills up first takes part of a write.
  const bool last_to_fit = armed && planned_kind == Kind::disk && passed + 1 == planned_point;
  return on_disk(SYS_write, file, bytes, last_to_fit ? (size + 1) / 2 : size);
}

int sync_file(int /*file*/) { return fails(Kind::disk) ? -1 : 0; }  // A test needs no real one.

int close_file(int file) {
  const bool written = (::fcntl(file, F_GETFL) & O_ACCMODE) != O_RDONLY;
  const auto result = static_cast<int>(::syscall(SYS_close, file));
  return written && fails(Kind::disk) ? -1 : result;
}

int rename_file(const char* from, const char* to) {
  return on_disk(SYS_renameat, AT_FDCWD, from, AT_FDCWD, to);
}

}  // namespace askwell::test::faults
