"""Work that takes longer than a request, run by other processes.

Routes only write a job's row. A worker (`worker`) hands it to a DBOS workflow (`workflow`), which follows
the plan of its kind (`bootstrap`, `assessment`) through steps that are safe to repeat (`steps`).
"""
