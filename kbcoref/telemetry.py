"""Keep the libraries that report to their makers from doing so. Importing kbcoref runs this first."""

import os
import sys

# Each library reads its switch as it loads. Child processes inherit them.
SWITCHES = {
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_XET_TELEMETRY_ENABLED": "false",
}

os.environ.update(SWITCHES)

# The user's program may have loaded them before us.
if runtime := sys.modules.get("onnxruntime"):
    runtime.disable_telemetry_events()
if hub := sys.modules.get("huggingface_hub.constants"):
    vars(hub)["HF_HUB_DISABLE_TELEMETRY"] = True
