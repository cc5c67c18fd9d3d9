#include "assistant/index_turn.hpp"

#include <algorithm>
#include <cmath>

#include "assistant/references.hpp"
#include "assistant/replies.hpp"

namespace askwell::assistant {
namespace {

// These were fitted with all-MiniLM-L6-v2 on DoQA's dev set and on held-out SQuAD.
/// Questions on another subject score below this, and nearly all others above it.
constexpr float kRelevant = 0.28F;
/// The same bar in the middle of a conversation, where questions say less.
constexpr float kRelated = 0.22F;
/// Log-odds lost for each unit of search score below the bar, and behind the best passage.
constexpr float kCostOfIrrelevance = 20;
constexpr float kCostOfRank = 10;
/// No span's log-odds make up for more than this.
constexpr float kHopeless = -4;
/// The topic's share of the query that a follow-up is searched with.
constexpr float kTopicShare = 0.4F;
/// Between these odds of leaving, the other choice is tried if the likelier has no answer.
constexpr float kSurelyStaying = -0.5F;
constexpr float kSurelyLeaving = 2;

/// What a passage that is read without the history adds to the log-odds of its spans.
float prior_of(const Hit& hit, float best_score) {
  return -kCostOfRank * std::max(best_score - hit.score, 0.0F) -
         kCostOfIrrelevance * std::max(kRelevant - hit.score, 0.0F);
}

std::span<const Turn> on_topic(std::span<const Turn> history) {
  return history.last(1 + std::min(history.back().depth, history.size() - 1));
}

/// Whether the question has most of the words of the passage's own heading, or else of its title.
bool names(TermFinder& finder, const SearchQuery& query, const SourcePassage& passage) {
  const std::string_view heading = passage.section.heading;
  const std::size_t parent = heading.rfind(" > ");
  std::size_t words = 0;
  std::size_t named = 0;
  finder.for_each(
      heading.empty() ? passage.title
                      : heading.substr(parent == std::string_view::npos ? 0 : parent),
      [&](TermId term, std::size_t) {
        ++words;
        named +=
            std::ranges::count(query.terms, term, &std::pair<TermId, float>::first) != 0 ? 1 : 0;
      });
  return 2 * named > words;
}

}  // namespace

float IndexTurn::Candidate::score(const Span& span) const {
  return span.score / (span.score + (1 - span.score) * std::exp(-prior) + 1e-30F);
}

std::optional<std::size_t> IndexTurn::current_passage(std::span<const Turn> history) {
  if (history.empty() || history.back().source.empty()) return std::nullopt;
  const Index& index = searcher_.index();
  const std::optional<std::size_t> number =
      index.find(history.back().passage, history.back().source);
  return number && passes(index.passage(*number), filter_) ? number : std::nullopt;
}

/// The log-odds that the question has left the current passage for the best one.
float IndexTurn::odds_of_leaving(const SearchQuery& query, const Hit& best, std::size_t current) {
  const Hit own = searcher_.rate(query, current);
  const bool named = names(searcher_.terms(), query, best.passage) &&
                     !names(searcher_.terms(), query, own.passage);
  // The fewer the passages, the less likely that one matches a follow-up by chance.
  const float few = std::clamp(
      0.7F * std::log(700 / static_cast<float>(searcher_.index().passages())), 0.0F, 3.0F);
  return 19 * best.score - 24 * own.score - (refers_back_ ? 3.0F + few : 0) + (named ? 4.0F : 0) +
         few - 4.5F;
}

/// The first question may have found the wrong source, which the questions since then give away.
std::size_t IndexTurn::reconsider(const SearchQuery& query, std::span<const Turn> topic,
                                  std::size_t current) {
  constexpr std::size_t kFollowUps = 4;
  constexpr float kFollowUpWeight = 0.5F;
  constexpr float kMargin = 0.02F;
  SearchQuery all = searcher_.prepare(topic.front().question, cancellation_);
  float weight = 1;
  const auto add = [&](const SearchQuery& follow_up) {
    all = all.mixed(follow_up, kFollowUpWeight / (weight += kFollowUpWeight));
  };
  for (const Turn& turn : topic.last(std::min(topic.size() - 1, kFollowUps)))
    add(searcher_.prepare(turn.question, cancellation_));
  add(query);
  const Hit best = searcher_.search(all, 1, filter_).at(0);
  const Hit own = searcher_.rate(all, current);
  const bool better =
      best.passage.source != own.passage.source && best.score > own.score + kMargin &&
      searcher_.rate(query, best.number).score > searcher_.rate(query, current).score;
  return better ? best.number : current;
}

void IndexTurn::read(std::vector<Candidate> candidates) {
  std::erase_if(candidates, [&](const Candidate& candidate) {
    const auto same = [&](const Candidate& done) {
      return done.passage.text() == candidate.passage.text() &&
             done.history.size() >= candidate.history.size();
    };
    return std::ranges::any_of(read_, same) ||
           (candidate.prior < kHopeless && reader_.options().threshold > 0);
  });
  std::vector<std::vector<Utterance>> utterances(candidates.size());
  std::vector<Query> queries;
  for (const Candidate& candidate : candidates) {
    const std::string& text = candidate.passage.text();
    std::vector<Utterance>& own = utterances[queries.size()];
    // Part of a transcript may not look like one, and part of a manual may.
    own = candidate.passage.first_utterance ? find_utterances(text, PassageFormat::transcript)
                                            : std::vector<Utterance>{{{}, {0, text.size()}}};
    queries.push_back({question_, text, candidate.history, own});
  }
  std::vector<Answer> answers = reader_.ask(queries, cancellation_);
  for (std::size_t i = 0; i < answers.size(); ++i)
    read_.emplace_back(std::move(candidates[i])).answer = std::move(answers[i]);
}

void IndexTurn::read_nearest(std::span<const Hit> hits) {
  std::vector<Candidate> candidates;
  for (const Hit& hit : hits.first(std::min(passages_, hits.size())))
    candidates.push_back({hit.passage, prior_of(hit, hits.front().score)});
  read(std::move(candidates));
}

/// A follow-up need not resemble its passage, so here relevance only ranks.
void IndexTurn::read_current_source(const SearchQuery& query, std::span<const Turn> history,
                                    std::size_t current, float prior) {
  const std::span<const Turn> topic = on_topic(history);
  const SourcePassage passage = searcher_.index().passage(current);
  const auto is_neighbour = [&](std::size_t number) {
    return number < searcher_.index().passages() &&
           searcher_.index().passage(number).source == passage.source;
  };
  if (!is_neighbour(current - 1) && !is_neighbour(current + 1))
    return read({{passage, prior, topic}});

  SearchQuery guide = query;
  if (refers_back_) {
    const auto opening = std::find_if(topic.rbegin(), topic.rend() - 1,
                                      [](const Turn& turn) { return !refers_back(turn.question); });
    guide = query.mixed(searcher_.prepare(opening->question, cancellation_), kTopicShare);
  }
  std::vector<Hit> hits = searcher_.search(guide, passages_, {{"source", passage.source}});
  std::erase_if(
      hits, [&](const Hit& hit) { return hit.number == current || !passes(hit.passage, filter_); });
  const float own = searcher_.rate(guide, current).score;
  const float best = hits.empty() || refers_back_ ? own : std::max(own, hits.front().score);
  read({{passage, prior - kCostOfRank * (best - own), topic}});
  // "It" means what was being talked about, if that has an answer at all.
  if (refers_back_ && has_answer()) return;
  std::vector<Candidate> others;
  others.reserve(hits.size());
  for (const Hit& hit : hits) {
    // Under another heading, "it" would be something else.
    if (refers_back_ && hit.passage.section.heading != passage.section.heading) continue;
    others.push_back({hit.passage, prior_of(hit, best)});
  }
  read(std::move(others));
}

const IndexTurn::Candidate* IndexTurn::leader() const {
  const auto best = std::ranges::max_element(
      read_, {}, [](const Candidate& each) { return each.score(each.answer.best()); });
  return best == read_.end() ? nullptr : &*best;
}

bool IndexTurn::has_answer() const {
  const Candidate* best = leader();
  return best != nullptr &&
         best->score(best->answer.best()) >= std::max(reader_.options().threshold, 0.5F);
}

void IndexTurn::fill(Reply& reply, Turn& turn) const {
  for (const Candidate& candidate : read_) {
    for (const Span& span : candidate.answer.candidates) {
      Citation citation = cite(candidate.passage, {span.start, span.end});
      if (const auto& first = candidate.passage.first_utterance)
        citation.utterance = *first + span.utterance.value_or(0);
      reply.candidates.push_back(
          to_quote(span, candidate.score(span), candidate.passage.text(), std::move(citation)));
    }
  }
  std::ranges::stable_sort(reply.candidates, std::greater(), &Quote::score);
  reply.candidates.resize(std::min(reply.candidates.size(), reader_.options().top));
  if (const Candidate* best = leader()) {
    settle(reply, turn, best->answer, reader_.options().threshold);
    return;
  }
  const ReaderConfig& heads = reader_.encoder().model().config().reader;
  if (heads.affirmation) reply.affirmation = Affirmation::neither;
  if (heads.continuation) reply.continuation = Continuation::dont_follow_up;
}

Reply IndexTurn::answer(std::span<const Turn> history, Turn& turn) {
  question_ = turn.question;
  refers_back_ = !history.empty() && refers_back(question_);
  std::optional<std::size_t> current = current_passage(history);
  SearchQuery query = searcher_.prepare(question_, cancellation_);
  // After a stored answer there is no current passage, but there is still a topic.
  if (refers_back_ && !current && !history.back().answer.empty())
    query = query.mixed(searcher_.prepare(history.back().question, cancellation_), kTopicShare);
  Reply reply;
  reply.nearest = searcher_.search(query, std::max(passages_, Searcher::kDefaultTop), filter_);
  const std::span<const Hit> nearest = reply.nearest;

  float leaving = INFINITY;
  if (current && !nearest.empty())
    leaving = nearest.front().passage.key() == history.back().passage
                  ? -INFINITY
                  : odds_of_leaving(query, nearest.front(), *current);
  if (leaving > 0) read_nearest(nearest);
  if (current && leaving < kSurelyLeaving && !has_answer()) {
    if (!refers_back_ && std::isfinite(leaving))
      current = reconsider(query, on_topic(history), *current);
    // One that stands by itself and resembles nothing in the index is on another subject.
    const float strangeness = refers_back_ ? 0 : std::max(kRelated - nearest.front().score, 0.0F);
    read_current_source(query, history, *current, -kCostOfIrrelevance * strangeness);
  }
  if (leaving > kSurelyStaying && !refers_back_ && !has_answer()) read_nearest(nearest);
  fill(reply, turn);

  const auto talk_about = [&](const SourcePassage& passage) {
    turn.source = passage.source;
    turn.passage = passage.key();
    if (current && searcher_.index().passage(*current).key() == turn.passage)
      turn.depth = on_topic(history).size();
  };
  if (reply.kind == ReplyKind::quote) {
    talk_about(leader()->passage);
  } else if (leaving >= kSurelyLeaving && !nearest.empty() && nearest.front().score >= kRelevant) {
    talk_about(nearest.front().passage);
  } else if (current) {
    talk_about(searcher_.index().passage(*current));
  }
  reply.nearest.resize(std::min(reply.nearest.size(), Searcher::kDefaultTop));
  return reply;
}

}  // namespace askwell::assistant
