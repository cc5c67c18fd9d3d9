// Usage: review_scale FAQ_DATA POOL VECTORISER ENCODER SIZE...
// Prints the processor time of `ReviewQueue::next` on one thread, as a JSON object for each SIZE.
// A waiting question is the first half of one of POOL's and the second half of another.
#include <fmt/core.h>

#include <cstdio>
#include <ctime>
#include <random>

#include "askwell/faq/training.hpp"
#include "askwell/learn/review.hpp"
#include "labelled_questions.hpp"

namespace {

using namespace askwell;

std::vector<LiveQuestion> spliced(const std::vector<bench::LabelledQuestion>& pool,
                                  std::size_t count) {
  std::mt19937 random(1);
  const auto middle = [](const std::string& text) {
    return std::min(text.find(' ', text.size() / 2), text.size());
  };
  std::vector<LiveQuestion> questions;
  while (questions.size() < count) {
    const std::string& start = pool[random() % pool.size()].text;
    const std::string& end = pool[random() % pool.size()].text;
    questions.push_back({start.substr(0, middle(start)) + end.substr(middle(end))});
  }
  return questions;
}

void time_queue(const std::vector<std::string>& arguments) {
  constexpr std::size_t kGroups = 20;
  const std::filesystem::path data = arguments[1];
  const std::vector<bench::LabelledQuestion> pool = bench::read_labelled(arguments[2]);
  const FaqResources resources{use_encoder(load_encoder(arguments[4])), {.threads = 1}};
  const FaqModel model = train_faq(read_faq(std::span(&data, 1)).data,
                                   {.vectoriser = kVectoriserNames.parse(arguments[3])}, resources);
  const FaqModel retrained = update_faq(model, model.data(), resources);
  for (std::size_t i = 5; i < arguments.size(); ++i) {
    const std::vector<LiveQuestion> waiting = spliced(pool, std::stoul(arguments[i]));
    ReviewQueue queue(resources);
    const auto seconds = [&](const FaqModel& faq) {
      const std::clock_t start = std::clock();
      (void)queue.next(&faq, waiting, kGroups);
      return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    };
    const double first = seconds(model);
    const double again = seconds(model);
    fmt::print(R"({{"waiting": {}, "first_s": {}, "again_s": {}, "retrained_s": {}}})"
               "\n",
               waiting.size(), first, again, seconds(retrained));
    std::fflush(stdout);
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 6) return 2;
  try {
    time_queue({argv, argv + argc});
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
