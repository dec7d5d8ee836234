#include <gradcast/export/registry.h>
#include <gradcast/import/operators.h>
#include <gradcast/import/read.h>

#include "commands.h"
#include "text.h"

namespace gradcast::cli {

void ops() {
  Table imported, written;
  for (const std::string& name : importable_operators()) imported.push_back({name});
  for (const OpInfo& op : op_registry()) {
    const std::string since = op.first_opset > min_opset ? text("from opset ", op.first_opset) : "";
    written.push_back(
        {op.name, op.onnx_operator.empty() ? "simpler ops" : op.onnx_operator, op.onnx_operator.empty() ? "" : since});
  }
  print_table(text("ONNX operators that import, at opsets ", min_import_opset, " to ", max_import_opset), imported);
  print_table(text("gradcast's ops and what they export as, at opsets ", min_opset, " to ", max_opset), written);
}

}  // namespace gradcast::cli
