#include "cli/line_editor.hpp"

#include <clocale>
#include <cstdio>
#include <new>

namespace askwell::cli {
namespace {

EditLine* open_editor() {
  // Questions are UTF-8 whatever the user's locale, and libedit goes by this.
  std::setlocale(LC_CTYPE, "C.UTF-8");
  return el_init("askwell", stdin, stderr, stderr);
}

const char* prompt(EditLine* /*editor*/) { return "> "; }

}  // namespace

LineEditor::LineEditor() : history_(history_init(), history_end), editor_(open_editor(), el_end) {
  constexpr int kRemembered = 500;
  if (!history_ || !editor_) throw std::bad_alloc();
  HistEvent event;
  ::history(history_.get(), &event, H_SETSIZE, kRemembered);
  el_set(editor_.get(), EL_HIST, ::history, history_.get());
  el_set(editor_.get(), EL_EDITOR, "emacs");
  el_set(editor_.get(), EL_PROMPT, prompt);
  el_set(editor_.get(), EL_SIGNAL, 1);  // Puts the terminal back if a signal ends the program.
}

std::optional<std::string> LineEditor::read() {
  int length = 0;
  const char* line = el_gets(editor_.get(), &length);
  if (line == nullptr) return std::nullopt;
  std::string text(line);
  if (text.ends_with('\n')) text.pop_back();
  HistEvent event;
  if (!text.empty()) ::history(history_.get(), &event, H_ENTER, text.c_str());
  return text;
}

}  // namespace askwell::cli
