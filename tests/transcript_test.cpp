#include "askwell/text/transcript.hpp"

#include <algorithm>

#include "askwell/text/utf8.hpp"
#include "support/helpers.hpp"

namespace askwell::test::transcript_suite {
namespace {

std::string_view part(std::string_view text, TextRange range) {
  return text.substr(range.start, range.end - range.start);
}

/// Each utterance as "<speaker>text|".
std::string split(std::string_view text, PassageFormat format = PassageFormat::automatic) {
  std::string shown;
  for (const auto& [speaker, said] : find_utterances(text, format))
    shown += fmt::format("<{}>{}|", part(text, speaker), part(text, said));
  return shown;
}

constexpr std::string_view kMeeting =
    "\xEF\xBB\xBFWeekly meeting\r\nDate: 3 March\r\n\r\n"
    "Ana: We fly from gate B12, and we have just the one\r\n  rule to keep: be there.\r\n"
    "[Ben enters]\r\nThe door shuts.\r\n"
    "Dr. Ben Okafor (laughing): At 9:30?\r\n(He sits\r\ndown.)\r\n"
    "Ana:\r\nYes.\r\n";

TEST_CASE("a transcript has titles, stage directions and wrapped lines") {
  CHECK(split(kMeeting) ==
        "<>Weekly meeting|<>Date: 3 March|"
        "<Ana>We fly from gate B12, and we have just the one\r\n  rule to keep: be there.|"
        "<>[Ben enters]|<>The door shuts.|<Dr. Ben Okafor (laughing)>At 9:30?|"
        "<>(He sits\r\ndown.)|<Ana>Yes.|");
  CHECK(
      split("Ana: I have thought about it, and there is just the one\nreason: money.\nBen: Oh.") ==
      "<Ana>I have thought about it, and there is just the one\nreason: money.|<Ben>Oh.|");
}

TEST_CASE("two lines are enough, however the speakers are written") {
  for (const std::string_view text : {
           "Ana: Hi.\nBen: Go.",
           "Ana: Hi.\rBen: Go.\r",
           "  Ana :\tHi.\n\n\n  Ben : Go.  ",
           "Ana\u00A0:\u00A0Hi.\n\u3000[1:02]\u00A0Ben\u202F: Go.",
           "Ana:Hi.\nBen:Go.",
           "**Ana:** Hi.\n**Ben**: Go.",
           "- Ana: Hi.\n>> Ben: Go.",
           "[10:32] Ana: Hi.\n[10:33:05 PM] Ben: Go.",
           "Ana (10:32): Hi.\nBen [2024-03-01T10:33:00Z]: Go.",
           "10:32 Ana: Hi.\nBen 10:33: Go.",
           "1/3/24, 10:32 am - Ana: Hi.\n[1/3/24, 10:33:01] Ben: Go.",
       }) {
    CAPTURE(text);
    CHECK(split(text) == "<Ana>Hi.|<Ben>Go.|");
  }
  CHECK(split("ana_k: the build is red\nb0b: looking") == "<ana_k>the build is red|<b0b>looking|");
  CHECK(split("[9:01] ana maria: b12\n[9:02] ben: k") == "<ana maria>b12|<ben>k|");
  CHECK(split("A: When?\nB: 5pm") == "<A>When?|<B>5pm|");
  CHECK(split("Speaker 1: Go.\nAna and Ben: No.") == "<Speaker 1>Go.|<Ana and Ben>No.|");
  CHECK(split("王明：几点开会？\n李华：三点。") == "<王明>几点开会？|<李华>三点。|");
  CHECK(split("Иван: Где выход?\nمريم: هناك") == "<Иван>Где выход?|<مريم>هناك|");
}

TEST_CASE("other text with colons is not a transcript") {
  const std::string paragraph = std::string(900, 'x') + ".\n\n";
  for (const std::string& text : std::initializer_list<std::string>{
           "",
           "Ana: Only one line.",
           "We need three things: flour, eggs and milk.\nThe rule is simple: stir.",
           "Bake it well.\nNote: It gets hot.\nWarning: You may burn.",
           "Q: When do you open?\nA: At nine.\n\nQ: Do you deliver?\nA: We do.",
           "Q1: When?\nA1: At nine.\nQ2: Where?\nA2: Here.",
           "Question: When?\nAnswer: At nine.",
           "From: Ana\nTo: Ben\nSubject: Are you in?\n\nHi Ben:\nI am late.\n\nPS: Sorry!",
           "https://a.example/x\nhttps://b.example/y",
           "Docs: https://a.example/?\nForum: https://b.example/y",
           "Opening hours: 9-5\nCar park: behind the shop",
           "Opening Hours: 9-5\nCar Park: Behind the shop",
           "Monday: We are closed.\nTuesday: We open at nine.",
           "host: localhost\nport: 8080\nhost: other\nport: 8081",
           "LE: Life expectancy at birth\nMYS: Mean years of schooling\nGNI: Gross national income",
           "Rye: Dark.\nSpelt: Nutty.\nOat: Soft.\nCorn: Sweet.\nRice: Plain.",
           "10:32:01 INFO: It started.\n10:32:02 ERROR: It stopped.",
           "std::vector is a type.\nstd::string is too.",
           "会议的主要内容如下：预算已经批准。\n下一步的工作安排是：招聘新人。",
           fmt::format("{0}Ana: Are you in?\nBen: I am.\n\n{0}", paragraph),
       }) {
    CAPTURE(text);
    CHECK(split(text).empty());
  }
}

TEST_CASE("the format can be forced") {
  CHECK(split(kMeeting, PassageFormat::text).empty());
  CHECK(split("Q: When?\nA: 9-5\nthe court: so", PassageFormat::transcript) ==
        "<Q>When?|<A>9-5|<the court>so|");
  CHECK(split("Just\nprose.\n\nMore.", PassageFormat::transcript) == "<>Just\nprose.|<>More.|");
  CHECK(split(" \n", PassageFormat::transcript).empty());
}

TEST_CASE("the utterances of any text are in order, and leave out no word") {
  const std::string seed = std::string(kMeeting) + "[10:32] 王明：好。\n**b0b** (1:02 pm): ok\n";
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    const std::string text = mutate(mutate(seed, random), random);
    CAPTURE(text);
    for (const PassageFormat format : {PassageFormat::automatic, PassageFormat::transcript}) {
      const std::vector<Utterance> utterances = find_utterances(text, format);
      if (format == PassageFormat::automatic && utterances.empty()) continue;
      std::string outside;
      std::size_t end = 0;
      for (const Utterance& utterance : utterances) {
        for (const TextRange range : {utterance.speaker, utterance.text}) {
          REQUIRE((end <= range.start && range.start <= range.end && range.end <= text.size()));
          outside += part(text, {end, range.start});
          end = range.end;
          if (valid_utf8_prefix(text) == text.size()) CHECK_NOTHROW(check_utf8(part(text, range)));
        }
      }
      outside += text.substr(end);
      // Only the letters that a timestamp has may be left.
      CHECK(ascii_lower(outside).find_first_of("bcdefghijklnoqrsuvwxy") == std::string::npos);
    }
  }
}

TEST_CASE("long texts take linear time") {
  constexpr std::size_t kCount = 200'000;
  std::string turns;
  for (std::size_t i = 0; i < kCount; ++i) turns += fmt::format("user{}: Why?\r", i);
  CHECK(find_utterances(turns).size() == kCount);
  for (const char byte : std::string_view(":\n\r( *1"))
    CHECK(find_utterances(std::string(10 * kCount, byte)).empty());
}

}  // namespace
}  // namespace askwell::test::transcript_suite
