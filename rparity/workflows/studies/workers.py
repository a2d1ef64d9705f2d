"""For rparity.workflows.robustness, until it imports rparity.workflows.workers."""

from rparity.workflows.workers import local_workers as local_workers
