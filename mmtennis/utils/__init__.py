"""Errors, safe files, paths, progress, tables and figures. Nothing here knows a skeleton."""
