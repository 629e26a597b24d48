"""Learn a dictionary from a sample of descriptors."""

from typing import Any

from siftlab.methods.method import Step
from siftlab.methods.representing import learn_dictionary
from siftlab.schema import Settings
from siftlab.storage import load_arrays, save_arrays


def run(inputs: Any, outputs: Any, threads: int, *, vocabulary: Settings, seed: int) -> None:
    step, sample = Step.from_block("vocabulary", vocabulary), load_arrays(inputs.sample[0])
    save_arrays(outputs.vocabulary, learn_dictionary(step, sample, seed=seed, threads=threads))
