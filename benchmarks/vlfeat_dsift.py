"""Time VLFeat's dense SIFT in fast mode, on siftlab's grid. For `run_vlfeat`: Python 3.6."""

import sys
import time

import numpy as np
from cyvlfeat.sift import dsift

PATCH, STEP, CELL = 16, 6, 4


def count_descriptors(image):
    # VLFeat's bounds hold the centres of the outer cells, which lie half a cell inside a patch.
    sides = np.array(image.shape)
    first = (sides - PATCH) % STEP // 2 + CELL // 2
    bounds = np.concatenate([first, sides - CELL // 2])
    frames, _ = dsift(image, step=STEP, size=CELL, bounds=bounds, fast=True, float_descriptors=True)
    return len(frames)


images = [image.astype(np.float32) / 255 for image in np.load(sys.argv[1]).values()]
times = []
for _ in range(3):
    start = time.process_time()
    count = sum(map(count_descriptors, images))
    times.append(time.process_time() - start)
np.savez(sys.argv[2], seconds=min(times), count=count)
