"""The scheduled refit: NUTS in PyMC learns the hyperparameters, and checks itself."""
