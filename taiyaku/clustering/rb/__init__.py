"""Semi-supervised Reichardt-Bornholdt clustering: a Potts model, annealed many times."""
