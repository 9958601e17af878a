"""The study file, users' tables, and resolving a target."""

STUDY_FILE = "study.toml"
