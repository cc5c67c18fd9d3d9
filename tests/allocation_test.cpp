#include <malloc.h>

#include <atomic>

#include "askwell/reader/reader.hpp"
#include "support/helpers.hpp"
#include "support/tiny_model.hpp"

namespace {

std::atomic<std::size_t> allocations = 0;
std::atomic<std::size_t> live_bytes = 0;
std::atomic<std::size_t> peak_bytes = 0;

void* allocate(std::size_t size, std::size_t alignment) {
  void* memory = ::memalign(alignment, size);
  if (memory == nullptr) throw std::bad_alloc();
  ++allocations;
  peak_bytes = std::max(peak_bytes.load(), live_bytes += ::malloc_usable_size(memory));
  return memory;
}

[[gnu::noinline]] void release(void* memory) {
  live_bytes -= ::malloc_usable_size(memory);
  std::free(memory);
}

}  // namespace

void* operator new(std::size_t size) { return allocate(size, alignof(std::max_align_t)); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return allocate(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { release(memory); }

namespace askwell::test {
namespace {

TEST_CASE("a warm encoder allocates nothing") {
  for (const Precision precision : {Precision::int8, Precision::fp32}) {
    Encoder encoder(TinyModel().load(precision), {.threads = 2});
    Batch large;
    Batch small;
    for (TokenId i = 0; i < 300; ++i) large.add(i % 90);
    for (TokenId i = 0; i < 9; ++i) small.add(i);
    large.end_sequence();
    small.end_sequence();
    const std::size_t cold = allocations;
    encoder.run(large);
    const std::size_t warm = allocations;
    encoder.run(small);
    encoder.run(large);
    const std::size_t later = allocations;
    CHECK(warm > cold);
    CHECK(later == warm);
  }
}

TEST_CASE("a longer passage takes no more memory than its tokens") {
  const auto model = keyword_model().load();
  const auto peak = [&](std::size_t tokens) {
    const std::string passage(tokens, '.');
    Reader reader(model, {.session = {.threads = 1}, .top = 5});
    const std::size_t before = live_bytes;
    peak_bytes = before;
    (void)reader.ask("?", passage);
    return peak_bytes - before - tokens * sizeof(Token);
  };
  // Powers of two, which fill a growing vector exactly.
  CHECK(peak(1 << 15) <= peak(1 << 11) + 8192);
}

}  // namespace
}  // namespace askwell::test
