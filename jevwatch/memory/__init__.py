"""JEVMEM.md, and the projects and worktrees that it belongs to."""
