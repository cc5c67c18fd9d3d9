#include "cli/options/parser.hpp"

namespace askwell::cli {

void Parser::add_serve_command(CLI::App& command) {
  studio::StudioOptions& studio = arguments_.serve.studio;
  command.add_option("--data", studio.folder, "The folder for the database and the models")
      ->required();
  command.add_option("--import", studio.imports,
                     "Data sets, documents or folders to ask people about");
  command.add_option("--dev", studio.dev, "Data sets that judge a new model, and guide questions");
  command.add_option("--test", studio.test, "Data sets that are scored, and steer nothing");
  command.add_option("--faq", studio.faq, "From `askwell faq train`");
  command.add_option("--faq-encoder", arguments_.faq.encoder,
                     "If it has moved, or to start a FAQ with");
  command.add_option("--index", arguments_.index.file, "From `askwell index`");
  add_index_reading(command);
  add_reading(command);

  const CLI::Validator from_zero = CLI::Range(0.0, 1e8).description("");
  studio::ServerOptions& server = studio.server;
  command.option_defaults()->group("Keys");
  command.add_option("--access-key", server.access_key, "For every caller; needed beyond loopback")
      ->envname("ASKWELL_ACCESS_KEY");
  command.add_option("--admin-key", server.admin_key, "Default: admin.key in the data folder")
      ->envname("ASKWELL_ADMIN_KEY");

  command.option_defaults()->group("Serving")->always_capture_default();
  command.add_option("--host", server.host);
  command.add_option("--port", server.port, "0 takes a free one")
      ->check(CLI::Range(0, 65535).description(""));
  command
      .add_option("--rate-limit", server.rate_limit,
                  "Requests a minute from one address; 0 for none")
      ->check(from_zero);
  command.add_option("--max-body-bytes", server.max_body_bytes)->check(count());
  command
      .add_option("--workers", arguments_.serve.pool.workers, "Answers at once; 0 for one a thread")
      ->check(from_zero);
  command.add_option("--queue", arguments_.serve.pool.queue, "Requests that may wait for a worker")
      ->check(from_zero);
  command
      .add_option("--review-limit", studio.review_limit,
                  "Live questions that may wait; 0 keeps none")
      ->check(from_zero);
  command.add_option("--dialogue-seconds", studio.dialogue_seconds)
      ->check(CLI::PositiveNumber.description(""));

  LearningOptions& learning = arguments_.serve.learning;
  command.option_defaults()->group("Learning");
  command.add_option("--train-batch", learning.batch, "The new answers that start a run")
      ->check(count(1'000'000'000));
  command
      .add_option("--train-seconds", studio.train_seconds, "Between looks for a batch; 0 for none")
      ->check(from_zero);
  command.add_option("--replay", learning.replay, "Older answers for each new one")
      ->check(CLI::Range(0.0, 100.0).description(""));
  command.add_option("--epochs", learning.recipe.epochs)
      ->check(CLI::Range(1e-3, 1e3).description(""));
  command.add_option("--learning-rate", learning.recipe.learning_rate)
      ->check(CLI::Range(1e-9, 1.0).description(""));
  command.add_option("--snapshot-seconds", studio.snapshot_seconds, "0 for none on a schedule")
      ->check(from_zero);
  add_device(command, arguments_.device);
}

}  // namespace askwell::cli
