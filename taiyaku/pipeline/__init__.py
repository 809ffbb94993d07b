"""The stages and batch jobs: the only place where the other packages meet."""
