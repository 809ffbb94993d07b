"""The merged directory: both sides' listings in one language's tree, with the foreign ones translated."""
