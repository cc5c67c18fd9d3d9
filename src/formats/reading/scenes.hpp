#pragma once

#include "askwell/eval/reading_set.hpp"
#include "askwell/formats/passage.hpp"
#include "formats/reading/places.hpp"
#include "support/json.hpp"

/// FriendsQA's scenes and their answers.
namespace askwell::reading {

inline constexpr std::string_view kNoSpeaker = "#NOTE#";
inline constexpr std::string_view kBetweenSpeakers = ", ";

/// What lies before an utterance and after its speakers, unless its extras say otherwise.
inline std::string_view usual_line_start(std::size_t utterance) {
  return utterance == 0 ? "" : "\n";
}
inline std::string_view usual_speaker_mark(TextRange speaker) {
  return speaker.start == speaker.end ? "" : ": ";
}

/// The names of an utterance's speakers, as a passage shows them.
std::string speakers_of(const Json& utterance);

/// Whether `text` opens as JSON does, and has the keys of a scene. A transcript can open with a
/// bracket too, but not with a brace after it.
bool looks_like_scenes(std::string_view text);

bool is_scene(const Json& json);

/// Adds a line to `passage` for each utterance of the scene.
void append_scene(const Json& scene, Passage& passage);

/// Fills in the labels of a question about `passage`, which is `scene` alone.
void read_scene_answers(const Json& json, const Json& scene, const Passage& passage,
                        const CodePoints& code_points, LabelledQuestion& question);

}  // namespace askwell::reading
