"""From a target in the study to its reference chains and regions."""
