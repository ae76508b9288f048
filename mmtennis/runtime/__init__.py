"""Run a trained network: under ONNX Runtime, or in PyTorch, which is imported only then."""
