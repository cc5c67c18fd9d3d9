#pragma once

#include "askwell/eval/reading_set.hpp"
#include "askwell/formats/passage.hpp"
#include "support/json.hpp"

/// FriendsQA's scenes and their answers.
namespace askwell::reading {

/// Whether `text` opens as JSON does, and has the keys of a scene. A transcript can open with a
/// bracket too, but not with a brace after it.
bool looks_like_scenes(std::string_view text);

bool is_scene(const Json& json);

/// Adds a line to `passage` for each utterance of the scene.
void append_scene(const Json& scene, Passage& passage);

/// Fills in the references and the type of a question about `passage`, which is `scene` alone.
void read_scene_answers(const Json& json, const Json& scene, const Passage& passage,
                        LabelledQuestion& question);

}  // namespace askwell::reading
