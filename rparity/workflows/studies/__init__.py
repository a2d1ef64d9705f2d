"""For rparity.workflows.robustness, until it imports rparity.workflows.workers."""
