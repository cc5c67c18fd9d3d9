#include "text/wording.hpp"

#include <cstddef>

#include "askwell/text/utf8.hpp"

namespace askwell {
namespace {

constexpr std::string_view kFieldNames =
    " q question answer ans frage antwort pregunta respuesta réponse 问 答 问题 回答"
    " Вопрос Ответ"
    " from to cc bcc subject re fwd sent date time reply-to attachments ps p.s."
    " title topic agenda attendees participants present absent location venue scene setting"
    " name address phone tel telephone fax mobile email e-mail web website url link contact hours"
    " price prices cost size weight colour color age type status version id category tags author"
    " delivery shipping returns payment parking ingredients method directions serves"
    " note notes nb warning caution important tip hint example summary description source see"
    " update edit step part chapter section figure table option item rule day week phase"
    " background objective methods result results conclusion conclusions problem solution cause"
    " pros cons action decision todo input output usage default error info debug warn"
    " monday tuesday wednesday thursday friday saturday sunday weekdays weekends ";

/// Words that people say to each other, and that lists and glossaries lack.
constexpr std::string_view kPersonalWords =
    " i me my we us you your hi hello hey yo bye thanks please sorry ok okay sure yeah yep nope"
    " lol let hola hallo bonjour salut ciao привет Привет 你好 您好 ";

}  // namespace

bool ends_sentence(std::string_view text) {
  return ends_with_any(text, {".", "?", "!", "\"", "”", "…", "。", "？", "！", "؟", "।"});
}

bool is_field_name(std::string_view word) { return is_listed(kFieldNames, word); }

Wording wording_of(std::string_view text) {
  constexpr std::size_t kSample = 200;
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  std::string sample = ascii_lower(text.substr(0, kSample));
  for (std::size_t at = 0; (at = sample.find(kNoBreakSpace, at)) != std::string::npos;)
    sample.replace(at, kNoBreakSpace.size(), " ");
  if (sample.find("://") < sample.find(' ')) return Wording::value;
  if (ends_with_any(text, {"?", "!", "？", "！", "؟"})) return Wording::personal;
  std::size_t words = 0;
  std::size_t numbers = 0;
  for (std::size_t start = 0, end = 0; start < sample.size(); start = end + 1) {
    end = std::min(sample.find_first_of(" \t\r\n,!?'", start), sample.size());
    std::string_view word = std::string_view(sample).substr(start, end - start);
    if (word.ends_with('.')) word.remove_suffix(1);
    if (is_listed(kPersonalWords, word)) return Wording::personal;
    if (word.empty()) continue;
    const auto lead = static_cast<unsigned char>(word[0]);
    if (lead >= 0xE3 && lead <= 0xE9) {
      // Chinese and Japanese have no spaces, and about two characters of three bytes to a word.
      words += 1 + word.size() / 6;
    } else {
      ++(word.find_first_of("0123456789") == std::string_view::npos ? words : numbers);
    }
  }
  if (ends_sentence(text) && words > numbers) return Wording::sentence;
  if (words >= 3 + numbers) return Wording::phrase;
  return numbers > 0 ? Wording::number : Wording::value;
}

}  // namespace askwell
