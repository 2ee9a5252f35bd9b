"""Where lessons meet the code: anchors are resolved here, and nowhere else."""
