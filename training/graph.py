"""Write the ONNX graph of the backbone. Its weights stay outside it, and the adapter is passed as inputs."""

from onnx import TensorProto, helper, save
from safetensors.numpy import load_file

from jevwatch.engine.model import fetch, files
from jevwatch.engine.model.backbone import WIDTH

HEADS = 12
EPSILON = 1e-12


def _outside_weights() -> list[TensorProto]:
    weights, offset = [], 0
    for name, tensor in fetch.packed(load_file(fetch.base_file("model.safetensors"))):
        weight = TensorProto(name=name, dims=tensor.shape, data_location=TensorProto.EXTERNAL)
        weight.data_type = helper.np_dtype_to_tensor_dtype(tensor.dtype)
        for key, value in (("location", "backbone.bin"), ("offset", offset), ("length", tensor.nbytes)):
            weight.external_data.add(key=key, value=str(value))
        weights.append(weight)
        offset += tensor.nbytes
    return weights


def write() -> None:
    nodes, inputs = [], [helper.make_tensor_value_info("embedded", TensorProto.FLOAT, [1, "tokens", WIDTH])]

    def op(kind: str, *sources: str, domain: str = "", **attributes: object) -> str:
        name = f"n{len(nodes)}"
        nodes.append(helper.make_node(kind, sources, [name], domain=domain, **attributes))
        return name

    def linear(name: str, x: str) -> str:
        inputs.extend(helper.make_tensor_value_info(f"{name}.{s}", TensorProto.FLOAT, [None, None]) for s in "ab")
        weights = (f"{name}.weight", f"{name}.weight.scale", "", f"{name}.bias")
        base = op("DynamicQuantizeMatMul", x, *weights, domain="com.microsoft")
        # Gemm adds the low-rank term in place, which spares a pass over the widest tensors.
        return op("Gemm", op("MatMul", x, f"{name}.a"), f"{name}.b", base)

    def residual(name: str, x: str, skip: str) -> str:
        total = op("Add", linear(name, x), skip)
        return op("LayerNormalization", total, f"{name}.norm.weight", f"{name}.norm.bias", epsilon=EPSILON)

    x = op("LayerNormalization", op("Squeeze", "embedded", "zero"), "norm.weight", "norm.bias", epsilon=EPSILON)
    for layer in range(fetch.LAYERS):
        qkv = [f"{layer}.{name}" for name in "qkv"]
        nodes.append(helper.make_node("Split", [op("Unsqueeze", linear(f"{layer}.qkv", x), "zero")], qkv, axis=2))
        attended = op("MultiHeadAttention", *qkv, domain="com.microsoft", num_heads=HEADS)
        x = residual(f"{layer}.mix", op("Squeeze", attended, "zero"), x)
        x = residual(f"{layer}.down", op("Gelu", linear(f"{layer}.up", x), domain="com.microsoft"), x)
    output = helper.make_tensor_value_info(op("Unsqueeze", x, "zero"), TensorProto.FLOAT, [1, "tokens", WIDTH])
    zero = helper.make_tensor("zero", TensorProto.INT64, [1], [0])
    graph = helper.make_graph(nodes, "backbone", inputs, [output], [*_outside_weights(), zero])
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    save(helper.make_model(graph, opset_imports=opsets, ir_version=8), files.SHIPPED / "graph.onnx")
