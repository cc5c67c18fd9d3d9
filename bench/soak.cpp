// Usage: soak DATA SECONDS [THREADS [MODEL]]
// Threads share one model, and answer DATA's first questions over and over, each in its own order.
// Prints the resident memory now and then, and fails if an answer differs from that of one thread.
#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <future>
#include <random>
#include <thread>

#include "askwell/formats/reading_files.hpp"
#include "askwell/model/hub.hpp"
#include "askwell/reader/reader.hpp"

namespace {

using namespace askwell;
using Clock = std::chrono::steady_clock;

constexpr std::size_t kQuestions = 100;
constexpr int kSamples = 20;
const ReaderOptions kReading{.session = {.threads = 1}, .top = 3};

double resident_mib() {
  std::size_t mapped = 0;
  std::size_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return static_cast<double>(resident * ::sysconf(_SC_PAGESIZE)) / (1 << 20);
}

Answer answer(Reader& reader, const ReadingSet& data, std::size_t number) {
  const LabelledQuestion& question = data.questions[number];
  const std::vector<Turn> history = data.history(number);
  return reader.ask(Query{question.text, data.passages[question.passage], history});
}

bool soak(const std::vector<std::string>& arguments) {
  const ReadingSet data = read_reading_set(arguments[1]);
  const std::chrono::duration<double> length(std::stod(arguments[2]));
  const std::size_t threads = arguments.size() > 3 ? std::stoul(arguments[3]) : 8;
  const auto model = Model::load(arguments.size() > 4 ? arguments[4] : kDefaultReader);

  std::vector<Answer> expected;
  for (Reader alone(model, kReading);
       expected.size() < std::min(kQuestions, data.questions.size());)
    expected.push_back(answer(alone, data, expected.size()));

  std::atomic<std::size_t> answers = 0;
  std::atomic<std::size_t> different = 0;
  const auto start = Clock::now();
  std::vector<std::future<void>> workers;
  for (std::size_t seed = 0; seed < threads; ++seed) {
    workers.push_back(std::async(std::launch::async, [&, seed] {
      std::mt19937 random(seed);
      for (Reader reader(model, kReading); Clock::now() < start + length; ++answers) {
        const std::size_t number = random() % expected.size();
        if (answer(reader, data, number) != expected[number]) ++different;
      }
    }));
  }
  const auto print = [&] {
    fmt::print(R"({{"seconds": {:.0f}, "answers": {}, "different": {}, "resident_mib": {:.1f}}})"
               "\n",
               std::chrono::duration<double>(Clock::now() - start).count(), answers.load(),
               different.load(), resident_mib());
    std::fflush(stdout);
  };
  for (int sample = 1; sample <= kSamples; ++sample) {
    std::this_thread::sleep_until(start + length * sample / kSamples);
    print();
  }
  for (std::future<void>& worker : workers) worker.get();
  return different == 0;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  try {
    return soak({argv, argv + argc}) ? 0 : 1;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
