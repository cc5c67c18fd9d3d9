// Usage: index_scale (write | search) FILE PASSAGES THREADS. Prints one JSON object.
// Passages have generated vectors and words with a Zipf distribution: the work is that of real
// ones.
#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <fstream>
#include <random>

#include "askwell/model/hub.hpp"
#include "askwell/search/index.hpp"
#include "search/index_writer.hpp"

namespace {

using namespace askwell;

std::string words(std::size_t count, std::mt19937& random) {
  constexpr double kVocabulary = 200'000;
  std::string text;
  for (std::size_t i = 0; i < count; ++i) {
    const double share = static_cast<double>(random()) * 0x1p-32;
    for (auto rank = static_cast<std::size_t>(std::pow(kVocabulary, share)) + 100; rank != 0;
         rank /= 20)
      text += "bcdfghjklmnpqrtvwxza"[rank % 20];
    text += ' ';
  }
  return text;
}

template <class Action>
double milliseconds(const Action& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

/// getrusage would count the memory of the process that started this one.
std::size_t peak_megabytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  std::size_t kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024 / 1'000'000;
}

std::string write(const std::string& path, std::size_t passages) {
  const std::shared_ptr<const Model> encoder = Model::load(kDefaultFaqEncoder);
  std::vector<float> vector(encoder->config().encoder.hidden);
  std::mt19937 random(1);
  search::IndexWriter writer(path, {encoder->lasting_name(), encoder->identity(), vector.size()});
  double total = 0;
  for (std::size_t i = 0; i < passages; ++i) {
    for (float& value : vector) value = (static_cast<float>(random()) * 0x1p-32F - 0.5F) / 8;
    SourcePassage passage{fmt::format("docs/{}.txt", i / 10), "", {}, "", {words(120, random)}};
    total += milliseconds(
        [&] { writer.add(std::move(passage), search::QuantizedVector(vector).stored()); });
  }
  total += milliseconds([&] { writer.commit(); });
  return fmt::format(R"("write_s": {}, "file_mb": {})", total / 1000,
                     std::filesystem::file_size(path) / 1'000'000);
}

std::string time_search(const std::string& path, std::size_t threads) {
  std::optional<Searcher> opened;
  const double opening =
      milliseconds([&] { opened.emplace(Index::open(path), SearchOptions{{threads}}); });
  Searcher& searcher = opened.value();
  std::mt19937 random(2);
  std::vector<double> times;
  for (int i = 0; i < 101; ++i) {
    const SearchQuery query = searcher.prepare(words(10, random));
    times.push_back(milliseconds([&] { return searcher.search(query, 5); }));
  }
  const double first = times.front();
  std::ranges::sort(times);
  return fmt::format(R"("open_ms": {}, "first_ms": {}, "median_ms": {})", opening, first,
                     times[times.size() / 2]);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 5) return 2;
  try {
    const std::string figures = std::string_view(argv[1]) == "write"
                                    ? write(argv[2], std::stoul(argv[3]))
                                    : time_search(argv[2], std::stoul(argv[4]));
    fmt::print("{{{}, \"peak_mb\": {}}}\n", figures, peak_megabytes());
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
