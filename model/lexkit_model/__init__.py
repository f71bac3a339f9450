"""Models that learn from lexkit datasets. They need the `model` extra."""

import os

# The libraries read these as they load, and every import of them in lexkit comes after this module.
# ONNX Runtime would report to Microsoft, and keep a device id in the home folder.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
# Hugging Face's client would describe the machine's software in each request.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
# For a model with no safetensors file, transformers would ask a service to convert it.
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
