"""Time VLFeat's improved Fisher vectors of grid cells. For `run_vlfeat`: Python 3.6."""

import sys
import time

import numpy as np
from cyvlfeat.fisher import fisher

given = dict(np.load(sys.argv[1]))
mixture = given["means"], given["variances"], given["weights"]
cells = np.split(given["points"], given["ends"][:-1])
times = []
for _ in range(3):
    start = time.process_time()
    vectors = [fisher(points, *mixture, improved=True) for points in cells]
    times.append(time.process_time() - start)
np.savez(sys.argv[2], seconds=min(times), vectors=np.array(vectors))
