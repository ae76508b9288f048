"""The default model, as users call it, beside the stock ST-GCN."""

from collections.abc import Callable
from functools import partial

from benchmarks.measure import Setup, seconds, versus
from benchmarks.networks import SIZES, _stroke, build
from mmtennis import load_model
from mmtennis.utils.markdown import table


def default(setup: Setup) -> str:
    """One stroke of 64x15, from joints to label: milliseconds (and times faster than ST-GCN)"""
    model, motion = load_model("tennis"), _stroke(SIZES[0])
    clip = model.clip.cut(*model.find_clips(motion, None))[:1]
    peer = build("ST-GCN", SIZES[0], setup)
    calls: dict[str, tuple[Callable[[], object], ...]] = {
        "All of it": (peer.whole, partial(model.classify, motion)),
        "The network alone": (partial(peer.forward, 1), partial(model.predict, clip)),
    }
    times = {name: tuple(map(seconds, pair)) for name, pair in calls.items()}
    rows = [[name, f"{1e3 * slow:.3g}", versus(fast, slow)] for name, (slow, fast) in times.items()]
    return table(["What", "ST-GCN", "`tennis`"], rows)
