"""Read the words in their context, with a transformer on ONNX Runtime."""
