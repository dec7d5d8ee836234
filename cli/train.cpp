#include <gradcast/distributed.h>
#include <gradcast/ops/creation.h>
#include <gradcast/train/trainer.h>

#include <atomic>
#include <csignal>

#include "examples.h"
#include "file_roles.h"
#include "model_files.h"
#include "optimizers.h"

namespace gradcast::cli {
namespace {

/// The model as a function of row numbers: into the training data, or in eval mode into the validation data.
class ModelOnRows : public nn::Module<ModelOnRows> {
 public:
  ModelOnRows(Model model, const Examples& training, const Examples& validation)
      : model_(std::move(model)), training_(&training), validation_(&validation) {}

  Tensor forward(const Tensor& rows) const {
    return model_((is_training() ? training_ : validation_)->inputs_at(rows))[0];
  }
  void visit_members(nn::MemberVisitor& visitor) override { visitor.visit("onnx", model_); }

 private:
  Model model_;
  const Examples *training_, *validation_;
};

/// While it lives, the first Ctrl-C or SIGTERM stops the trainer after its present step. A second one ends the process.
class StopOnSignal {
 public:
  explicit StopOnSignal(Trainer& trainer) {
    trainer_ = &trainer;
    handle_with([](int) {
      handle_with(SIG_DFL);
      received = true;
      if (Trainer* running = trainer_) running->stop();
    });
  }
  ~StopOnSignal() {
    handle_with(SIG_DFL);
    trainer_ = nullptr;
  }
  StopOnSignal(const StopOnSignal&) = delete;
  StopOnSignal& operator=(const StopOnSignal&) = delete;

  static inline std::atomic<bool> received = false;

 private:
  static void handle_with(void (*handler)(int)) {
    for (const int number : {SIGINT, SIGTERM}) std::signal(number, handler);
  }

  static inline std::atomic<Trainer*> trainer_ = nullptr;
};

/// The processes that share the run: without --distributed, only this one.
class Job {
 public:
  explicit Job(bool distributed) {
    if (distributed) world_.emplace();
  }

  void once(const std::function<void()>& work) const { world_ ? world_->on_first_rank(work) : work(); }
  bool on_any_rank(bool holds) const { return world_ ? world_->sum(scalar(holds ? 1 : 0)).item<bool>() : holds; }

  /// The ranks on one machine take its GPUs in order.
  TrainArguments for_this_rank(TrainArguments arguments) const {
    if (world_ && arguments.model.device == "cuda") arguments.model.device = to_string(cuda(world_->local_rank()));
    return arguments;
  }

 private:
  std::optional<Distributed> world_;
};

/// The part that computes what the loss sees. It shares the model's weights.
Model trained_part(const Model& model, const TrainArguments& arguments) {
  const Specs& outputs = model.outputs();
  std::string name = arguments.predict;
  if (name.empty() && outputs.size() == 1) name = outputs[0].name;
  if (name.empty() && find_spec(outputs, arguments.target) != nullptr) name = arguments.target;
  if (name.empty()) fail("the model has the outputs ", joined(names_of(outputs)), "; --predict picks the one to train");
  Model part = outputs.size() == 1 && outputs[0].name == name ? model : model.cut({name});
  if (!is_floating_point(part.outputs()[0].dtype)) {
    fail("cannot train '", name, "', which is ", type_text(part.outputs()[0]),
         "; --predict picks a floating-point value before it");
  }
  return part;
}

void warn_of_double_activation(const OnnxModel& file, const std::string& output, const Objective& objective) {
  for (const NodeSummary& node : summarize(file).nodes) {
    if (node.op_type != objective.included_operator || node.outputs != Names{output}) continue;
    std::fprintf(stderr, "gradcast: warning: the loss expects logits, but '%s' comes from a %s; %s\n",
                 printable(output).c_str(), node.op_type.c_str(), "--predict picks the value before it");
  }
}

std::vector<Tensor> parameters_to_train(const Model& model, const TrainArguments& arguments) {
  for (const std::string& pattern : arguments.freeze) model.freeze(pattern);
  for (const std::string& pattern : arguments.unfreeze) model.unfreeze(pattern);
  std::vector<Tensor> parameters = model.parameters();
  if (parameters.empty()) fail("the model has no parameters to train; --trainable makes constants parameters");
  std::erase_if(parameters, [](const Tensor& parameter) { return !parameter.requires_grad(); });
  if (parameters.empty()) fail("every parameter is frozen, so there is nothing to train");
  return parameters;
}

void check_file_roles(const OnnxModel& file, const TrainArguments& arguments) {
  FileRoles roles(arguments.model, file);
  roles.reads("--data", arguments.data, arguments.target);
  roles.reads("--validation", arguments.validation, arguments.target);
  roles.writes_model("--output", arguments.save);
  roles.writes("--checkpoint", arguments.checkpoint);
  roles.writes("--log", arguments.log);
  roles.writes("--plot", arguments.plot);
}

TrainerOptions trainer_options(const TrainArguments& arguments, const Objective& objective,
                               const optim::Schedule* schedule) {
  return {.epochs = arguments.epochs,
          .metrics = objective.metrics,
          .max_grad_norm = arguments.clip_norm,
          .schedule = schedule,
          .schedule_interval = schedule != nullptr && !schedule->needs_metric() ? Interval::Step : Interval::Epoch,
          .patience = arguments.patience,
          .restore_best = arguments.restore_best,
          .checkpoint = arguments.checkpoint,
          .checkpoint_steps = arguments.checkpoint_steps,
          .resume = arguments.resume,
          .progress = arguments.quiet ? nullptr : stdout,
          .csv_log = arguments.log,
          .svg_plot = arguments.plot};
}

void fit(const Model& part, const std::vector<Tensor>& parameters, const Objective& objective, const Examples& training,
         const std::optional<Examples>& validation, const TrainArguments& arguments, const Job& job) {
  // Within a single batch, shuffling would change only the rounding.
  const data::LoaderOptions batches{.batch_size = arguments.batch,
                                    .shuffle = !arguments.no_shuffle && training.rows.size(0) > arguments.batch,
                                    .drop_last = arguments.drop_last};
  const data::LoaderOptions in_order{.batch_size = arguments.batch};
  require_batches_fit(part, training, batches);
  if (validation) require_batches_fit(part, *validation, in_order);
  const data::Loader loader = training.loader(batches);
  if (loader.size() == 0)
    fail("--drop-last leaves no batch of ", arguments.batch, " in ", training.rows.size(0), " rows");

  const optim::Optimizer optimizer = optimizer_for(arguments.optimizer, parameters);
  const auto schedule = schedule_for(arguments.optimizer, optimizer, arguments.epochs * loader.size());
  ModelOnRows net(part, training, validation ? *validation : training);
  net.train();
  Trainer trainer(net, optimizer, objective.loss, trainer_options(arguments, objective, schedule.get()));
  std::optional<StopOnSignal> stop;
  if (!arguments.checkpoint.empty()) stop.emplace(trainer);
  validation ? trainer.fit(loader, validation->loader(in_order)) : trainer.fit(loader);
  if (job.on_any_rank(StopOnSignal::received) && std::ssize(trainer.history()) < arguments.epochs)
    fail("stopped after step ", trainer.steps(), "; --resume continues from '", arguments.checkpoint, "'");
}

}  // namespace

void train(const TrainArguments& given) {
  const Job job(given.distributed);
  const TrainArguments arguments = job.for_this_rank(given);
  job.once([&] { check_destination(arguments.save); });
  const Objective objective = objective_for(arguments.loss);
  const OnnxModel file = read_file(arguments.model);
  job.once([&] { check_file_roles(file, arguments); });
  const Model model = load(file, arguments.model);
  const std::vector<Tensor> parameters = parameters_to_train(model, arguments);
  const Model part = trained_part(model, arguments);
  job.once([&] { warn_of_double_activation(file, part.outputs()[0].name, objective); });

  manual_seed(arguments.seed);
  const ExampleReader reader{part, with_unused_inputs(part, file, arguments.model), objective, arguments};
  Examples training = reader.read(arguments.data, notes_in(file), arguments.csv.classes);
  std::optional<Examples> validation;
  if (!arguments.validation.empty())
    validation = reader.read(arguments.validation, training.notes, training.notes.classes);
  if (validation && training.notes.classes.empty() && !validation->notes.classes.empty())
    fail("the validation data has text labels, but the training data has none; --csv-classes gives their order");
  if (arguments.validation_split) validation = split_off(training, *arguments.validation_split);

  ExportOptions options = export_options(file, arguments.save);
  options.metadata = as_metadata(training.notes);
  // A model that cannot be written must not cost a whole run first.
  const AxisSizes sizes = sizes_in(part, training);
  exported(model, sizes, options);

  fit(part, parameters, objective, training, validation, arguments, job);
  job.once([&] {
    save(exported(model, sizes, options), arguments.save);
    if (!arguments.quiet) print_line("wrote " + arguments.save.path);
  });
}

}  // namespace gradcast::cli
