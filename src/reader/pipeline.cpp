#include "askwell/reader/pipeline.hpp"

#include <cmath>
#include <unordered_map>

namespace askwell {
namespace {

/// Turns logits into the logarithms of their probabilities.
void log_softmax(std::span<SpanLogits> all, float SpanLogits::* side) {
  const float most = std::ranges::max(all, {}, side).*side;
  float sum = 0;
  for (const SpanLogits& each : all) sum += std::exp(each.*side - most);
  const float total = most + std::log(sum);
  for (SpanLogits& each : all) each.*side -= total;
}

/// Adds up the scores of spans whose texts differ only in case. The first gives the place.
class SpanVotes {
 public:
  void add(std::string_view passage, std::size_t start, std::size_t end, float score) {
    const std::string_view text = passage.substr(start, end - start);
    std::u32string key;
    for (std::size_t at = 0; at < text.size();) key += lower(next_character(text, at));
    const auto [place, is_new] = places_.try_emplace(std::move(key), spans_.size());
    if (is_new) spans_.push_back({std::string(text), start, end});
    spans_[place->second].score += score;
  }

  [[nodiscard]] std::vector<Span> best(std::size_t count) && {
    std::ranges::stable_sort(spans_, std::greater(), &Span::score);
    spans_.resize(std::min(spans_.size(), count));
    return std::move(spans_);
  }

 private:
  std::unordered_map<std::u32string, std::size_t> places_;
  std::vector<Span> spans_;
};

class PipelineReading {
 public:
  PipelineReading(Reader& reader, const PipelineOptions& options)
      : reader_(reader), options_(options), writer_(make_writer(reader, options_)) {}

  Answer ask(const Query& query, const Cancellation* cancellation) {
    const std::vector<Token> tokens =
        with_place([] { return "context"; }, [&] { return tokenize(query.passage); });
    const TokenizedPassage passage(query.passage, tokens);
    Prompt prompt = with_place([] { return "question"; },
                               [&] { return writer_.prompt(query.question, {}, passage); });
    const Windows windows = lay_out(prompt, tokens.size());
    SpanVotes votes;
    float no_answer = 1;
    for (std::size_t i = 0; i < windows.size(); ++i) {
      batch_.clear();
      const InputRows rows = writer_.write(prompt, passage, windows[i], batch_);
      reader_.encoder().run(batch_, cancellation);
      read_chances(rows);
      no_answer = std::min(no_answer, std::exp(chances_.back().start + chances_.back().end));
      vote(query.passage, std::span(tokens).subspan(rows.window.begin, chances_.size() - 1), votes);
    }
    if (options_.handle_impossible_answer) votes.add(query.passage, 0, 0, no_answer);
    Answer answer{.candidates = std::move(votes).best(options_.top_k),
                  .question_shortened = prompt.shortened};
    answer.found = !answer.best().text.empty();
    return answer;
  }

 private:
  /// Also fills in the defaults.
  static InputWriter make_writer(Reader& reader, PipelineOptions& options) {
    const Model& model = reader.encoder().model();
    ReaderOptions layout{
        .limits = reader.options().limits,
        .window = std::min(options.max_seq_len, model.config().encoder.max_tokens)};
    const InputWriter plain(model, layout, false);
    const std::size_t window = plain.options().window;
    const std::size_t room = window - plain.length({}, {});
    options.doc_stride = options.doc_stride.value_or(std::min<std::size_t>(window / 2, 128));
    layout.max_question_tokens = room - 1;
    if (options.max_question_len != 0)
      layout.max_question_tokens = std::min(layout.max_question_tokens, options.max_question_len);
    options.top_k = std::clamp<std::size_t>(options.top_k, 1, SIZE_MAX / 4);
    options.max_answer_len =
        std::min(options.max_answer_len != 0 ? options.max_answer_len : 15, window);
    return {model, layout, false};
  }

  /// The overlap matters only if the context needs several windows. It may then cut the question.
  Windows lay_out(Prompt& prompt, std::size_t tokens) const {
    const std::size_t room = writer_.options().window - writer_.length({}, {});
    const std::size_t overlap = *options_.doc_stride;
    if (prompt.tokens.size() + tokens <= room) return {tokens, tokens, tokens};
    if (overlap >= room - 1) {
      fail(ErrorCode::invalid_argument,
           "a doc_stride of {} leaves no room for a question in a max_seq_len of {}", overlap,
           writer_.options().window);
    }
    if (const std::size_t most = room - overlap - 1; prompt.tokens.size() > most) {
      prompt.tokens.resize(most);
      prompt.shortened = true;
    }
    const std::size_t capacity = room - prompt.tokens.size();
    return {tokens, capacity, capacity - overlap};
  }

  /// As they are, where the reader's own composes accents and joins numbers.
  [[nodiscard]] std::vector<Token> tokenize(std::string_view text) const {
    check_size("it", text.size(), writer_.options().limits.max_passage_bytes, "max_passage_bytes");
    std::vector<Token> tokens = reader_.encoder().model().tokenizer().encode(text);
    if (tokens.empty()) fail(ErrorCode::invalid_argument, "it is empty");
    return tokens;
  }

  void read_chances(const InputRows& rows) {
    chances_.clear();
    for (std::size_t token = rows.window.begin; token < rows.window.end; ++token)
      chances_.push_back(reader_.logits(rows.row(token)));
    chances_.push_back({reader_.logits(rows.null_start).start, reader_.logits(rows.null_end).end});
    log_softmax(chances_, &SpanLogits::start);
    log_softmax(chances_, &SpanLogits::end);
  }

  void vote(std::string_view passage, std::span<const Token> window, SpanVotes& votes) const {
    // Aligning makes spans coincide, so more are taken.
    BestSpans best(options_.align_to_words ? 2 * options_.top_k + 10 : options_.top_k);
    for (std::size_t first = 0; first < window.size(); ++first) {
      const std::size_t limit = std::min(window.size(), first + options_.max_answer_len);
      for (std::size_t last = first; last < limit; ++last)
        best.offer({first, last + 1, chances_[first].start + chances_[last].end});
    }
    for (TokenSpan span : best.take()) {
      if (options_.align_to_words) {
        while (span.begin > 0 && window[span.begin].continues_word) --span.begin;
        while (span.end < window.size() && window[span.end].continues_word) ++span.end;
      }
      votes.add(passage, window[span.begin].begin, window[span.end - 1].end, std::exp(span.margin));
    }
  }

  Reader& reader_;
  PipelineOptions options_;
  InputWriter writer_;
  Batch batch_;
  /// Logarithms: for each token of a window, and last for "no answer".
  std::vector<SpanLogits> chances_;
};

}  // namespace

std::vector<Answer> ask_as_pipeline(Reader& reader, std::span<const Query> queries,
                                    const PipelineOptions& options,
                                    const Cancellation* cancellation) {
  PipelineReading reading(reader, options);
  std::vector<Answer> answers;
  answers.reserve(queries.size());
  for (const Query& query : queries) {
    answers.push_back(with_place([&] { return fmt::format("example {}", answers.size() + 1); },
                                 [&] { return reading.ask(query, cancellation); }));
  }
  return answers;
}

}  // namespace askwell
