"""The local model: one downloaded backbone, and a small shipped LoRA adapter for each task."""
