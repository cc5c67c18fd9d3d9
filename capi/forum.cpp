#include "askwell/formats/forum.hpp"

#include "boundary.hpp"

using namespace askwell;
using namespace askwell::capi;

askwell_status askwell_forum_select(const char* path, size_t path_length,
                                    const askwell_forum_options* options,
                                    const askwell_cancellation* cancellation,
                                    askwell_forum_report* report, askwell_error** error) {
  return guard(error, [&] {
    if (report != nullptr) check_struct_size(report->size);
    const askwell_forum_options given = read_options(options);
    ForumOptions chosen{.site = std::string(view(given.site, "site")),
                        .progress = progress(given),
                        .cancellation = cancellation};
    set_if_given(chosen.limits.max_passage_bytes, given.max_passage_bytes);
    set_if_given(chosen.limits.max_file_bytes, given.max_file_bytes);
    set_if_given(chosen.limits.max_nesting, given.max_nesting);
    const std::string dump = capi::path({path, path_length}, "path");
    const std::string out = capi::path(given.out, "out");
    const ForumSelection found =
        out.empty() ? select_threads(dump, {}, chosen) : save_selected_threads(dump, out, chosen);
    if (report == nullptr) return;
    write_sized(
        {0, found.questions, found.no_accepted_answer, found.low_score, found.several_questions,
         found.wrong_length, found.links_images_or_code, found.kept},
        *report);
  });
}
