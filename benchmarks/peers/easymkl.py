"""Times MKLpy's EasyMKL on some classes against the rest. Runs in the peers' environment.

Arguments: an .npz with `train`, `test`, `y` and `classes`, and the .npz to write.
"""

import sys
import time

import numpy as np
import torch
from MKLpy.algorithms import EasyMKL

if __name__ == "__main__":
    data = np.load(sys.argv[1])
    torch.set_num_threads(int(data["threads"]))
    train, test = (list(torch.from_numpy(data[part]).double()) for part in ("train", "test"))
    seconds, decisions = [], []
    for label in data["classes"]:
        signs = torch.from_numpy(np.where(data["y"] == label, 1, -1))
        began = time.perf_counter()
        model = EasyMKL().fit(train, signs)
        seconds.append(time.perf_counter() - began)
        decisions.append(np.asarray(model.decision_function(test)))
    np.savez(sys.argv[2], seconds=seconds, decisions=np.column_stack(decisions))
