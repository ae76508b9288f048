"""Videos, read as the poses of those who play in them."""

from dataclasses import replace
from pathlib import Path

from mmtennis.io.capture import Capture, Options
from mmtennis.io.clock import read_clock
from mmtennis.motion.footage import Footage
from mmtennis.utils.errors import InputError

VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mts")


def read_video(path: Path, options: Options) -> list[Capture]:
    """Pixels of the upright picture or, with ``dims=3``, the estimator's rough guess in metres."""
    from mmtennis.video.blazepose import BlazePose
    from mmtennis.video.cache import followed
    from mmtennis.video.players import gather_players
    from mmtennis.video.sightings import min_height

    estimator, world = BlazePose(), options.dims == 3
    video = followed(path, estimator)
    if len(times := video.times()) < 2:
        raise InputError("is a single picture. Give a video of the player.")
    players, small = gather_players(video.tables, times, estimator.joints, world=world)
    too_small = small and (
        f"about {small:.0f} pixels tall, where {min_height(video.size):.0f} are needed. "
        "Film from nearer, or zoom in."
    )
    if not players:
        raise InputError(
            f"the player is too small: {too_small}"
            if too_small
            else "nobody was found in it. A player must fill a tenth of the picture's height."
        )
    people = [
        Capture(
            player.points,
            estimator.joints,
            units="m" if world else None,
            confidence=player.confidence,
            times=times,
        )
        for player in players
    ]
    fps = read_clock(people[0], replace(options, fps=None)).fps
    note = (
        f"Far from the camera, a player was too small to analyse: {too_small}"
        if too_small
        else None
    )
    footage = Footage(*video.size, float(times[0]), fps, video.recorded, note)
    return [replace(person, footage=footage) for person in people]
