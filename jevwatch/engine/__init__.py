"""Judge turns. An engine gives probabilities, and the policy turns them into an action."""

import os

# onnxruntime reports to Microsoft unless told not to before it loads. Its API's switch comes after the first event.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
