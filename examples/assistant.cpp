// Usage: assistant_cpp FOLDER INDEX QUESTION...
#include <askwell/assistant/assistant.hpp>
#include <askwell/formats/sources.hpp>
#include <askwell/search/index_builder.hpp>
#include <iostream>

int main(int argc, char** argv) {
  if (argc < 4) {
    std::cerr << "usage: assistant_cpp FOLDER INDEX QUESTION...\n";
    return 2;
  }
  try {
    askwell::IndexBuilder builder(argv[2]);
    const std::vector<std::filesystem::path> paths{argv[1]};
    askwell::add_sources(builder, paths);
    builder.finish();

    askwell::Assistant assistant({.index = askwell::Index::open(argv[2])});
    askwell::Conversation conversation;
    for (int i = 3; i < argc; ++i) {
      const askwell::Reply reply = assistant.ask(conversation, argv[i]);
      if (reply.kind == askwell::ReplyKind::quote) {
        const askwell::Citation& place = reply.candidates.front().citation;
        std::cout << reply.text << " (" << place.source << ':' << place.line << ")\n";
      } else {
        std::cout << "No answer.\n";
      }
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
