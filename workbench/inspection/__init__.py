"""One run, looked into: explanations, cue maps, embeddings, kernels, weights and selections."""
