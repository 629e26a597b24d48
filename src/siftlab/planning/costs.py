"""The CPU time and memory that each rule's job is expected to take.

The constants are rounded up from the `cpu_seconds` and `peak_mb` in jobs' logs.
"""

from dataclasses import dataclass

from siftlab.methods.method import Method, Representation, Step
from siftlab.planning.job import Job
from siftlab.planning.sizes import Size, vector_length

MB = 1 << 20
FLOAT = 4  # bytes
DESCRIPTOR = 128 * FLOAT
PHOTO = 100 * MB  # one of 12 megapixels, while it is decoded
KEYPOINT = 200  # bytes in a stored graph
NETWORK = 1000 * MB  # PyTorch and a network's weights
READ_SECONDS = 0.002  # for one small image
PHOTO_SECONDS = 0.05  # for a JPEG of 12 megapixels
PRODUCTS_PER_SECOND = 2e10
BLOCK_COLUMNS = 2048  # of the vectors, held at once for a Gram matrix


@dataclass(frozen=True)
class Cost:
    """What a job takes beyond starting Python and compiling its kernels."""

    seconds: float
    memory: float  # bytes
    thread_memory: float = 0  # and as many more for each thread


def cost_of(job: Job, size: Size) -> Cost:
    """`size` is that of the job's data set."""
    return _ESTIMATES[job.rule](job, size)


def results_cost(predictions: int) -> Cost:
    """The cost of a rule that reads or writes a row for each image of every split."""
    return Cost(predictions * 3e-5, 200 * MB + predictions * 600)


def _download(job: Job, size: Size) -> Cost:
    return Cost(600 + size.images * 0.1, 0)  # waiting, for the most part


def _manifest(job: Job, size: Size) -> Cost:
    return Cost(size.images * READ_SECONDS, 0, PHOTO)


def _simulate(job: Job, size: Size) -> Cost:
    return Cost(size.images * 0.1, PHOTO)


def _shrink(job: Job, size: Size) -> Cost:
    return Cost(size.images / job.shards * PHOTO_SECONDS, 0, PHOTO)


def _features(job: Job, size: Size) -> Cost:
    features, images = Step.from_block("features", job.task["features"]), size.images / job.shards
    seconds = images * (READ_SECONDS + features.algorithm.milliseconds / 1000)
    return Cost(seconds, _network(features) + 2 * images * _stored(features), PHOTO)


def _sample(job: Job, size: Size) -> Cost:
    features, samples = Step.from_block("features", job.task["features"]), job.task["samples"]
    images = min(size.training(job.task["trial"]), samples / 100)
    seconds = images * (READ_SECONDS + _patches(features) * 2e-6)
    return Cost(seconds, 2.5 * samples * DESCRIPTOR, _describing(features))


def _dictionary(job: Job, size: Size) -> Cost:
    settings = job.task["vocabulary"]
    samples, words = settings["samples"], settings["size"]
    seconds = samples * words * 128 * settings.get("iterations", 10) / PRODUCTS_PER_SECOND
    return Cost(seconds, 4 * samples * DESCRIPTOR + 4 * FLOAT * words**2, 50 * MB)


def _prototypes(job: Job, size: Size) -> Cost:
    features = Step.from_block("features", job.upstream["features"][0].task["features"])
    return Cost(size.images * 0.001, 150 * MB + 2.5 * size.images * _stored(features))


def _encode(job: Job, size: Size) -> Cost:
    representation = Representation.from_block(job.task["representation"])
    features, trial, views = representation.features, job.task["trial"], job.task.get("views")
    images = (size.views(trial, views) if views else size.images) / job.shards
    seconds = images * (READ_SECONDS + representation.milliseconds / 1000)
    if representation.is_dense:
        words = representation.vocabulary.settings["size"]
        vector = 8 * FLOAT * vector_length(representation, 0)  # a few wait to be written
        codes = FLOAT * words * _patches(features)
        return Cost(seconds, 2 * FLOAT * words**2, _describing(features) + codes + vector)
    memory = size.images / job.shards * _stored(features) + (_network(features) if views else 0)
    if representation.has_prototypes:
        prototypes = size.training(trial)
        # The embedding keeps the path lengths of up to 256 prototypes.
        paths = min(prototypes, 256) * 2 * FLOAT * features.settings["keypoints"] ** 2
        memory += 2 * prototypes * _stored(features) + paths
    return Cost(seconds, memory, PHOTO)


def _kernel(job: Job, size: Size) -> Cost:
    if size.images > _max_gram_rows():
        return Cost(0, 0)
    encoded = Representation.from_block(job.upstream["vectors"][0].task["representation"])
    seconds = size.images**2 * vector_length(encoded, 0) / PRODUCTS_PER_SECOND / 2
    return Cost(seconds, FLOAT * size.images * (size.images + 5 * BLOCK_COLUMNS), 10 * MB)


def _classify(job: Job, size: Size) -> Cost:
    method, trial = Method.from_block("", job.task["method"]), job.task["trial"]
    classifier, classes = method.classifier, size.classes
    rows = size.training(trial) + size.views(trial, method.views)
    width = sum(vector_length(part, size.training(trial)) for part in method.representations)
    stored_grams = sum(role.startswith("gram") for role in job.upstream)

    memory = 24 * classes * size.images  # responses, votes and ranks
    if stored_grams and size.images <= _max_gram_rows():
        products = 20 * classes * rows**2
        memory += FLOAT * size.images * (stored_grams * size.images + rows)  # each is mapped whole
    else:
        # Descent takes the place of a Gram matrix that would be too large.
        products = width * (rows * min(rows, _max_gram_rows()) + 2 * classes * size.images)
        memory += 4 * FLOAT * classes * width
    if rows <= _max_gram_rows() or classifier.kind != "linear_svm":
        memory += FLOAT * rows * (2 * rows + 5 * min(width, BLOCK_COLUMNS))
    seconds = products / PRODUCTS_PER_SECOND + size.images * 1e-4

    if "tune" in classifier.settings:  # a search over folds, for each class, on all the values
        fits = 16 * classifier.settings["folds"] * classes
        seconds += fits * (0.002 + rows * min(rows, width) * 1e-7)
        memory += 6 * FLOAT * rows * (rows + width)
    elif classifier.kind == "nearest":
        memory += 2 * FLOAT * rows * width
    return Cost(seconds, memory, 30 * MB)


def _max_gram_rows() -> int:
    from siftlab.classifiers.linear_svm import MAX_GRAM_ROWS  # a finished run needs no solver

    return MAX_GRAM_ROWS


def _patches(dense: Step) -> float:
    """The most descriptors that an image has."""
    settings = dense.settings
    return len(settings["patches"]) * (settings["max_side"] / settings["step"]) ** 2


def _describing(dense: Step) -> float:
    return PHOTO + 3 * DESCRIPTOR * _patches(dense)


def _stored(features: Step) -> int:
    """The bytes of an image's graph, or of its one vector."""
    return KEYPOINT * features.settings.get("keypoints", 40)


def _network(features: Step) -> int:
    return NETWORK if "model" in features.settings else 0


_ESTIMATES = {
    "download": _download,
    "manifest": _manifest,
    "simulate": _simulate,
    "shrink": _shrink,
    "features": _features,
    "sample": _sample,
    "dictionary": _dictionary,
    "prototypes": _prototypes,
    "encode": _encode,
    "kernel": _kernel,
    "classify": _classify,
}
