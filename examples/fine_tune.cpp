// Teaches an ONNX image classifier new classes: cuts it at a value, freezes it, trains a new head and exports the
// whole. Usage: fine_tune MODEL VALUE IMAGE_FOLDER OUTPUT_FOLDER `gradcast info MODEL --values` lists the values; the
// last layer's input is the usual choice. IMAGE_FOLDER has one folder of images for each class.
#include <gradcast/gradcast.h>

#include <cstdio>

namespace gc = gradcast;
namespace nn = gradcast::nn;
namespace transforms = gradcast::data::transforms;

/// Takes RGB from 0 to 1, and scales it as classifiers that were trained on ImageNet expect.
struct Classifier : nn::Module<Classifier> {
  Classifier(const gc::Model& pretrained, const gc::Tensor& sample, int64_t classes)
      : body(pretrained), head(pretrained(sample).flatten(1).size(1).value(), classes) {}

  gc::Tensor forward(const gc::Tensor& images) const { return head(body((images - mean) / deviation).flatten(1)); }

  gc::Buffer mean{gc::tensor({0.485, 0.456, 0.406}, {3, 1, 1})},
      deviation{gc::tensor({0.229, 0.224, 0.225}, {3, 1, 1})};
  gc::Model body;
  nn::Linear head;
  GC_MEMBERS(mean, deviation, body, head);
};

static int64_t image_size(const gc::Model& model, int axis) {
  const auto& inputs = model.inputs();
  if (inputs.empty() || !inputs[0].shape || inputs[0].shape->size() != 4)
    throw gc::Error("expected a model that takes [batch, 3, height, width]");
  const gc::AxisSpec& size = (*inputs[0].shape)[axis];
  return size.name.empty() ? size.size : 224;
}

int main(int argc, char** argv) try {
  if (argc != 5) throw gc::Error("usage: fine_tune MODEL VALUE IMAGE_FOLDER OUTPUT_FOLDER");
  gc::manual_seed(1);
  const gc::Model body = gc::load_model(argv[1], {.outputs = {argv[2]}, .dynamic_batch = true});
  body.freeze();

  const int64_t height = image_size(body, 2), width = image_size(body, 3);
  const gc::data::ImageFolder images(
      argv[3], {.transform = [=](const gc::Tensor& image) { return transforms::resize(image, height, width); }});
  const auto parts = gc::data::random_split(images, {0.8, 0.2});
  const gc::data::Loader training(parts[0], {.batch_size = 16, .shuffle = true, .num_workers = 1});
  const gc::data::Loader validation(parts[1], {.batch_size = 16});

  const gc::Tensor sample = gc::zeros({2, 3, height, width});
  Classifier net(body, sample, std::ssize(images.classes()));
  const gc::optim::Adam adam(net.head.parameters(), {.lr = 1e-2});
  gc::Trainer trainer(
      net, adam, gc::cross_entropy,
      {.epochs = 20, .metrics = {{"accuracy", gc::accuracy}}, .restore_best = true, .progress = stderr});
  trainer.fit(training, validation);
  std::printf("validation accuracy %.3f\n", trainer.evaluate(validation).at("accuracy"));

  std::string classes;
  for (const std::string& name : images.classes()) classes.append(classes.empty() ? "" : ",").append(name);
  const std::filesystem::path path = std::filesystem::path(argv[4]) / "fine_tune.onnx";
  gc::export_to_onnx(net, {sample}, path,
                     {.input_names = {"images"}, .output_names = {"logits"}, .metadata = {{"classes", classes}}});
  std::printf("wrote %s\n", path.c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
