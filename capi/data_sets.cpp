#include "askwell/eval/data_statistics.hpp"
#include "askwell/formats/passage.hpp"
#include "askwell/formats/reading_files.hpp"
#include "askwell/text/utf8.hpp"
#include "boundary.hpp"

using namespace askwell;
using namespace askwell::capi;

struct askwell_passage {
  std::string text;
  std::vector<askwell_utterance> utterances{};
};

namespace {

ReadOptions file_options(const askwell_read_options& given) {
  ReadOptions chosen{std::string(view(given.encoding, "encoding"))};
  set_if_given(chosen.limits.max_passage_bytes, given.max_passage_bytes);
  set_if_given(chosen.limits.max_file_bytes, given.max_file_bytes);
  set_if_given(chosen.limits.max_nesting, given.max_nesting);
  return chosen;
}

askwell_passage parse_passage(std::string_view text, const askwell_read_options& given) {
  const Limits limits = file_options(given).limits;
  const PassageFormat format = to_enum(given.passage_format, kPassageFormatNames);
  check_size("the passage", text.size(), limits.max_passage_bytes, "max_passage_bytes");
  check_utf8(text);
  Passage passage{std::string(text)};
  if (format != PassageFormat::text)
    passage = parse_conversation_passage(std::move(passage.text), limits);
  if (passage.utterances.empty()) passage.utterances = find_utterances(passage.text, format);
  askwell_passage result{std::move(passage.text)};
  for (const auto& [speaker, said] : passage.utterances)
    result.utterances.push_back({speaker.start, speaker.end, said.start, said.end});
  return result;
}

ReadingSet read_set(askwell_text file, const askwell_read_options* options) {
  return read_reading_set(path(file, "path"), file_options(read_options(options)));
}

}  // namespace

askwell_status askwell_passage_parse(const char* text, size_t length,
                                     const askwell_read_options* options, askwell_passage** passage,
                                     askwell_error** error) {
  return create(passage, error,
                [&] { return parse_passage(view({text, length}, "text"), read_options(options)); });
}

askwell_status askwell_passage_read(const char* path, size_t path_length,
                                    const askwell_read_options* options, askwell_passage** passage,
                                    askwell_error** error) {
  return create(passage, error, [&] {
    const askwell_read_options given = read_options(options);
    const std::string file = capi::path({path, path_length}, "path");
    const std::string text = read_passage(file, file_options(given));
    return with_place([&] { return std::string(file); },
                      [&] { return parse_passage(text, given); });
  });
}

askwell_text askwell_passage_text(const askwell_passage* passage) {
  return passage != nullptr ? to_c(passage->text) : askwell_text{};
}

const askwell_utterance* askwell_passage_utterance(const askwell_passage* passage, size_t index) {
  return passage != nullptr ? item(passage->utterances, index) : nullptr;
}

void askwell_passage_free(askwell_passage* passage) { delete passage; }

askwell_status askwell_data_set_describe(const char* path, size_t path_length,
                                         const askwell_read_options* options,
                                         askwell_data_statistics* statistics,
                                         askwell_error** error) {
  return guard(error, [&] {
    check_struct_size(require(statistics, "statistics").size);
    const ReadingSet data = read_set({path, path_length}, options);
    const DataStatistics found = describe_data(data);
    write_sized({0, data.passages.size(), found.questions, found.dialogues,
                 found.questions_per_dialogue, found.words_per_question, found.words_per_answer,
                 found.extractive, found.yes_no, found.unanswered},
                *statistics);
  });
}

askwell_status askwell_data_set_convert(const char* path, size_t path_length,
                                        const askwell_read_options* options, int32_t format,
                                        askwell_string** converted, askwell_error** error) {
  return create(converted, error, [&] {
    const ExportFormat chosen = to_enum(format, kExportFormatNames);
    return askwell_string{write_reading_set(read_set({path, path_length}, options), chosen)};
  });
}

askwell_status askwell_answer_agreement(const char* first, size_t first_length, const char* second,
                                        size_t second_length, double* agreement,
                                        askwell_error** error) {
  return guard(error, [&] {
    double& result = require(agreement, "agreement");
    result = answer_agreement(view({first, first_length}, "first"),
                              view({second, second_length}, "second"));
  });
}
