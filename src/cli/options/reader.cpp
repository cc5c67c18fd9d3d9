#include "cli/options/parser.hpp"

namespace askwell::cli {

void Parser::add_filter(CLI::App& command) {
  const auto store = [this](const std::vector<std::string>& pairs) {
    for (const std::string& pair : pairs) {
      const std::size_t sign = pair.find('=');
      if (sign == std::string::npos) throw CLI::ValidationError("--filter", "give NAME=VALUE");
      arguments_.index.filter.emplace_back(pair.substr(0, sign), pair.substr(sign + 1));
    }
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--filter", store, "NAME=VALUE of metadata or source; may be repeated")
      ->allow_extra_args(false);
}

void Parser::add_knowledge(CLI::App& command) {
  CLI::Option* passage = command.add_option("--passage", arguments_.passage,
                                            "A text, a transcript or a FriendsQA scene");
  CLI::Option* index = command.add_option("--index", arguments_.index.file, "From `askwell index`")
                           ->excludes(passage);
  CLI::Option* faq = command.add_option("--faq", arguments_.faq.file,
                                        "From `askwell faq train`; it is asked first");
  command.parse_complete_callback([=] {
    if (passage->empty() && index->empty() && faq->empty())
      throw CLI::RequiredError("--passage, --index or --faq");
  });
  command.add_option("--faq-encoder", arguments_.faq.encoder, "If its folder has moved")
      ->needs(faq);
  add_index_reading(command);
  add_filter(command);
  command.get_option("--filter")->needs(index);
  add_choice(command, "--passage-format", kPassageFormatNames, arguments_.reader.format,
             "Default: auto");
  command.add_option("--top", arguments_.reader.top, "The candidates to show")->check(count());
  add_reading(command);
}

void Parser::add_index_commands() {
  IndexArguments& given = arguments_.index;
  CLI::App& indexing = add_command(app_, "index", "Make or update an index of documents", index);
  CLI::Option* paths = indexing.add_option("PATH", given.paths, "Files and folders");
  indexing.add_option("--out", given.file, "The index. Only what changed is embedded again")
      ->required();
  add_model(indexing, fmt::format("the index's own, or {}", kDefaultFaqEncoder));
  indexing.add_flag("--add", given.add, "Keep what the index has from other paths");
  CLI::Option* removal =
      indexing
          .add_option("--remove", given.remove,
                      "Drop a source or folder, and keep the rest; may be repeated")
          ->allow_extra_args(false);
  indexing.parse_complete_callback([=] {
    if (paths->empty() && removal->empty()) throw CLI::RequiredError("PATH");
  });
  indexing.add_flag("--no-titles", given.no_titles, "Leave out titles and backgrounds");
  indexing.add_option("--site", given.site, "The host of a Stack Exchange dump, for its links");

  CLI::App& searching =
      add_command(app_, "search", "Find the passages nearest to a question", search);
  searching.add_option("FILE", given.file, "An index")->required();
  add_text(searching, "QUESTION");
  searching.add_option("--top", given.top, "The passages to show")
      ->check(count())
      ->capture_default_str();
  add_filter(searching);
  add_model(searching, "the one it was made with");
}

void Parser::add_reader_commands() {
  CLI::App& asking = add_command(app_, "ask", "Answer a question", ask);
  add_text(asking, "QUESTION");
  add_knowledge(asking);

  CLI::App& talking = add_command(app_, "chat", "Hold a conversation", chat);
  add_jsonl(talking);
  talking.add_option("--conversation", arguments_.conversation,
                     "Go on from this file, and keep it up to date");
  add_knowledge(talking);

  CLI::App& scoring =
      add_command(app_, "eval", "Score a reader on SQuAD, QuAC, DoQA, FriendsQA or CSV", eval);
  scoring.add_option("DATA", arguments_.data, "JSON, plain or gzipped")->required();
  add_choice(scoring, "--history", kHistoryNames, arguments_.history,
             "The earlier answers that a dialogue's questions follow on. Default: own");
  scoring.add_option("--predictions", arguments_.predictions, "Write the answers to this file");
  scoring.add_option("--score", arguments_.score, "Score this predictions file, with no model")
      ->excludes("--history", "--predictions");
  scoring.add_option("--index", arguments_.index.file, "Find each passage in this index")
      ->excludes("--score");
  add_index_reading(scoring);
  add_device(scoring, arguments_.device);
  add_reading(scoring);
}

void Parser::add_forum_command() {
  ForumArguments& given = arguments_.forum;
  CLI::App& command =
      add_command(app_, "forum", "Select the threads of a forum that suit dialogues", forum);
  command.add_option("DUMP", given.dump, "Posts.xml of a Stack Exchange site")->required();
  command.add_option("--out", given.out, "Write the kept threads as JSON Lines");
  command.add_option("--site", given.site, "The host for links. Default: from the path");
}

}  // namespace askwell::cli
