"""Each event of a video as a short video of its own, close on the player, with their skeleton."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from mmtennis.analysis.results import Analysis, Player
from mmtennis.io.corrections import Entry
from mmtennis.io.results import Results
from mmtennis.motion.footage import Footage
from mmtennis.utils.progress import progress
from mmtennis.video.decode import open_file, read_frames
from mmtennis.video.estimator import Crop
from mmtennis.video.frame import MAX_RATE
from mmtennis.video.overlay import draw_caption, draw_skeleton, write_video

PIXELS = 640  # a square, which fits a phone held either way
MARGIN = 0.5  # seconds before and after the event
_CLIP_NAME = re.compile(r"\d{3,}_.*_\d+m\d\d\.\ds\.mp4")


def write_clips(analysis: Analysis, results: Results) -> str:
    """Write a clip for each of the corrected ``results``, and return a sentence for the user.

    They are ``<name>.clips/001_forehand_0m12.3s.mp4`` and so on, and replace earlier ones.
    """
    motion, folder = analysis.players[0].motion, results.path.with_suffix(".clips")
    if (footage := motion.footage) is None or motion.dims != 2:
        return "There are no clips, since those need a video that is read in 2D."
    players, paths = {player.name: player for player in analysis.players}, []
    events = [event for event in results.events if event.player in players]
    for number, event in enumerate(progress(events, "Writing clips"), start=1):
        minutes, seconds = divmod(round(event.peak, 1), 60)
        label = re.sub(r"\W+", "_", event.label)[:40]
        paths.append(folder / f"{number:03}_{label}_{minutes:.0f}m{seconds:04.1f}s.mp4")
        caption = f"{number}. {event.label.replace('_', ' ')} at {minutes:.0f}:{seconds:04.1f}"
        caption += f", player {results.called(event.player)}" * (len(players) > 1)
        shots = _shots(Path(analysis.source), footage, players[event.player], event, caption)
        write_video(paths[-1], (PIXELS, PIXELS), shots)
    for old in set(folder.glob("*.mp4")).difference(paths):
        if _CLIP_NAME.fullmatch(old.name):
            old.unlink()
    return f"Wrote {len(paths)} clip(s) to {folder}." if paths else "There are no clips."


def _shots(
    video: Path, footage: Footage, player: Player, event: Entry, caption: str
) -> Iterator[tuple[float, np.ndarray]]:
    keypoints, layout = player.motion.keypoints, player.layout
    ends = [event.peak if time is None else time for time in (event.start, event.end)]
    span = np.add(ends, [-MARGIN, MARGIN]) * player.motion.fps
    first, last = span.round().clip(0, len(keypoints) - 1).astype(int)
    view = _view(keypoints[first : last + 1], footage)
    corner = np.array([view.x, view.y]) - view.side / 2
    racket_arm = [
        name in (f"{player.side}_elbow", f"{player.side}_wrist") for name in layout.joints
    ]
    start, shown = None, -np.inf
    with open_file(video) as container:
        for frame in read_frames(container, footage.start + (first - 0.5) / footage.fps):
            if (index := round((frame.time - footage.start) * footage.fps)) > last:
                break
            if frame.time - shown < 1 / MAX_RATE:  # many phones play no more
                continue
            start, shown = frame.time if start is None else start, frame.time
            picture = (frame.rgb(view, PIXELS) * 255).astype(np.uint8)
            points = (keypoints[index] - corner) * PIXELS / view.side
            draw_skeleton(picture, points, layout.parents, racket_arm)
            draw_caption(picture, caption)
            yield frame.time - start, picture


def _view(keypoints: np.ndarray, footage: Footage) -> Crop:
    """A square that holds all ``keypoints`` and a racket, as far as possible within the picture."""
    size = np.array([footage.width, footage.height])
    seen = keypoints[np.isfinite(keypoints).all(axis=-1)]
    low, high = (seen.min(axis=0), seen.max(axis=0)) if len(seen) > 1 else (np.zeros(2), size)
    extent = (high - low).max()
    side = max(min(extent + 0.7 * (high - low)[1], size.min()), 1.1 * extent)
    centre = np.where(side < size, np.clip((low + high) / 2, side / 2, size - side / 2), size / 2)
    return Crop(centre[0], centre[1], float(side))
