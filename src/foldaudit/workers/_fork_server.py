"""The fork server's first import: Ctrl-C during the others ends it without a traceback."""

import signal

signal.signal(signal.SIGINT, signal.SIG_DFL)
