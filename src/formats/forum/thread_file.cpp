#include "askwell/formats/forum.hpp"
#include "askwell/support/files.hpp"
#include "support/atomic_file.hpp"
#include "support/json.hpp"

namespace askwell {
namespace {

namespace fs = std::filesystem;

std::string json_line(const ForumThread& thread) {
  const auto quoted = [](const std::string& text) { return Json(text).dump(); };
  return fmt::format(
      R"({{"id":{},"title":{},"background":{},"text":{},"link":{},"author":{},"licence":{}}})"
      "\n",
      thread.id, quoted(thread.title), quoted(thread.background), quoted(thread.text),
      quoted(thread.link), quoted(thread.author), quoted(thread.licence));
}

}  // namespace

ForumSelection save_selected_threads(const fs::path& dump, const fs::path& out,
                                     const ForumOptions& options) {
  check_output(out.string(), {&dump.native(), 1});
  AtomicFile file(out);
  const ForumSelection selection =
      select_threads(dump, [&](ForumThread&& thread) { file.write(json_line(thread)); }, options);
  file.commit();
  return selection;
}

}  // namespace askwell
