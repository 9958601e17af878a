"""What each predictor was trained on."""
