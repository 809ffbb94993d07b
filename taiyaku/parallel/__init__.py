"""Spreading work over local cores, or over the ranks of an MPI job."""

from taiyaku.parallel.checkpoint import checkpoints, resumable
from taiyaku.parallel.schedule import lead, meanwhile, spread, worker_count

__all__ = ["checkpoints", "lead", "meanwhile", "resumable", "spread", "worker_count"]
