"""The `foldaudit` command: parses arguments and calls the layers below."""
