"""KGEARSRG: region graphs of keypoints, their kernels and the prototype embedding."""
