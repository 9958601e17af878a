telemetry:
  enabled: false
nux:
  enabled: false
python_logs:
  managed_python_loggers: [foldaudit]
  python_log_level: INFO
# Progress is in the event log. Capturing stdout would start two processes for each run.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
