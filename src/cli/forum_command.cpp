#include "askwell/formats/forum.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"

namespace askwell::cli {
namespace {

ForumSelection select(const Arguments& arguments) {
  const ForumArguments& given = arguments.forum;
  ProgressBar bar;
  const ForumOptions options{arguments.input.limits, given.site, std::ref(bar)};
  if (given.out.empty()) return select_threads(given.dump, {}, options);
  check_output(given.out, {&given.dump, 1});
  return save_selected_threads(given.dump, given.out, options);
}

}  // namespace

void forum(const Arguments& arguments) {
  struct Line {
    std::string_view key;
    std::string_view label;
    std::size_t count;
  };
  const ForumSelection found = select(arguments);
  Record record;
  for (const Line& line : std::initializer_list<Line>{
           {"questions", "questions", found.questions},
           {"no_accepted_answer", "removed: no accepted answer", found.no_accepted_answer},
           {"low_score", "removed: question score not above 0", found.low_score},
           {"several_questions", "removed: more than one question mark in the title",
            found.several_questions},
           {"wrong_length", "removed: answer not over 50 and under 250 words", found.wrong_length},
           {"links_images_or_code", "removed: links, images or code in the answer",
            found.links_images_or_code},
           {"kept", "kept", found.kept}}) {
    record[std::string(line.key)] = line.count;
    if (!arguments.json) print_line(fmt::format("{:>9}  {}", line.count, line.label));
  }
  if (arguments.json) print_json(record);
}

}  // namespace askwell::cli
