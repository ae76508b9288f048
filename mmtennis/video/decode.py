"""Read the frames of a video file, a camera or a stream.

Errors give the cause and the way out. The caller adds the name.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import cast

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from mmtennis.motion.motion import MAX_HOURS
from mmtennis.utils.errors import InputError
from mmtennis.video.frame import Frame

MISSING_SECONDS = 0.25  # a whole file ends this close to the length that it declares
# FFmpeg goes by content, and would follow a playlist named .mp4 to other files and hosts.
_CONTAINERS = "mov,matroska,avi,mpegts"
_PLANAR = {f"yuv{kind}p{bits}" for kind in (420, 422, 444) for bits in ("", "10le")} | {"yuvj420p"}
_LUMA_WEIGHTS = {1: (0.2126, 0.0722), 9: (0.2627, 0.0593)}  # of red and blue: BT.709, BT.2020
_BT601 = (0.299, 0.114)
_FULL_RANGE = 2
_COPY_AGAIN = "Copy or export it again."


@contextmanager
def open_file(path: Path) -> Iterator[InputContainer]:
    """Open a video on this machine."""
    try:
        options = {"format_whitelist": _CONTAINERS}
        # An absolute path is never taken for an address, whatever colons it holds.
        with av.open(str(path.absolute()), options=options, metadata_errors="ignore") as container:
            yield container
    except av.FFmpegError:
        raise InputError(f"is cut off, damaged or no video. {_COPY_AGAIN}") from None


def picture_stream(container: InputContainer) -> VideoStream:
    """The moving picture, which the cover of a sound file is not."""
    for stream in container.streams.video:
        if not stream.disposition & Disposition.attached_pic:
            if stream.codec_context is None:
                raise InputError("has an unknown video codec. Export it as H.264 or HEVC.")
            return stream
    content = "sound only" if container.streams.audio else "no picture"
    raise InputError(f"holds {content}. Give a video of the player.")


def checked_duration(path: Path) -> float:
    """The video's length in seconds. Nothing is decoded, so a cut-off file is refused at once."""
    with open_file(path) as container:
        stream, origin = picture_stream(container), _origin(container)
        declared = (container.duration or 0) / av.time_base
        if container.format.name == "avi":  # FFmpeg shortens the duration to fit what is there
            declared = max(declared, float(stream.frames * (stream.time_base or 0)))
        end, torn = 0.0, False
        for packet in container.demux():
            if (
                packet.size
                and (stamp := packet.dts if packet.pts is None else packet.pts) is not None
            ):
                end = max(end, float((stamp + (packet.duration or 0)) * packet.time_base))
                torn = packet.is_corrupt
    if torn or end < declared - MISSING_SECONDS:
        raise InputError(f"is cut off after {end:.1f} of {declared:.1f} s. {_COPY_AGAIN}")
    if end - origin > MAX_HOURS * 3600:
        raise InputError(f"lasts more than the limit of {MAX_HOURS} hours. Split it.")
    return end - origin


def recording_date(container: InputContainer) -> str | None:
    """When the video was filmed. Apple's tag is in local time, and survives an export."""
    tags = container.metadata
    stated = tags.get("com.apple.quicktime.creationdate") or tags.get("creation_time", "")
    try:
        return datetime.fromisoformat(stated).isoformat(timespec="seconds")
    except ValueError:
        return None


def read_frames(container: InputContainer, start: float = 0.0) -> Iterator[Frame]:
    """The frames from ``start`` seconds on, each with its own time."""
    stream, origin = picture_stream(container), _origin(container)
    stream.thread_type = "AUTO"  # other cores decode ahead while this one estimates poses
    if start > 0:
        # A second early, since an index may go by decoding order.
        container.seek(round((origin + max(start - 1, 0)) * av.time_base))
    size, turn, last = None, np.eye(3), -np.inf
    for picture, stamp in _timed(_decode(container, stream), stream):
        if size is None:
            size, turn = _upright(picture, float(stream.sample_aspect_ratio or 1))
        if (time := max(stamp - origin, 0.0)) >= start and time > last:
            last = time
            yield to_frame(picture, time, size, turn)


def _origin(container: InputContainer) -> float:
    """The time stamp at which a player's clock shows zero."""
    return (container.start_time or 0) / av.time_base


def _decode(container: InputContainer, stream: VideoStream) -> Iterator[av.VideoFrame]:
    # AVI numbers its frames as they are stored, which with B-frames is not as they are shown.
    renumber, numbers = container.format.name == "avi", deque[int]()
    for packet in container.demux(stream):
        try:
            pictures = packet.decode()
        except av.InvalidDataError:  # as a player does, go on after a damaged frame
            continue
        if renumber and packet.dts is not None:
            numbers.append(packet.dts)
        for picture in pictures:
            picture.pts = numbers.popleft() if numbers else picture.pts
            yield picture


def _timed(
    pictures: Iterable[av.VideoFrame], stream: VideoStream
) -> Iterator[tuple[av.VideoFrame, float]]:
    """Pair each picture with its time stamp. One that has none follows at the stream's rate."""
    step = 1 / float(stream.guessed_rate or 30)
    seconds = -step
    for picture in pictures:
        stamp = picture.pts
        seconds = seconds + step if stamp is None else float(stamp * (stream.time_base or 0))
        yield picture, seconds


def _upright(picture: av.VideoFrame, pixel_aspect: float) -> tuple[tuple[int, int], np.ndarray]:
    """``Frame.size`` and ``Frame.turn``, by the tag in which a phone notes how it was held."""
    shown = np.eye(2)
    if (tag := picture.side_data.get("DISPLAYMATRIX")) is not None:
        stated = np.frombuffer(bytes(tag), np.int32).reshape(3, 3)[:2, :2].astype(float)
        sideways = abs(stated[0, 1]) > abs(stated[0, 0])
        shown = np.where(stated < 0, -1, 1) * (shown[::-1] if sideways else shown)
    # The tag turns row vectors about the centre, so on column vectors it turns them back.
    turn = np.eye(3)
    turn[:2, :2], turn[:2, 2] = shown, 0.5 - shown.sum(axis=1) / 2
    width, height = [picture.width * pixel_aspect, picture.height] @ abs(shown)
    return (round(width), round(height)), turn


def to_frame(picture: av.VideoFrame, time: float, size: tuple[int, int], turn: np.ndarray) -> Frame:
    """Wrap ``picture`` without copying it, unless its pixel format is a rare one."""
    if picture.format.name not in _PLANAR:
        picture = picture.reformat(
            format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG"
        )
    bits = picture.format.components[0].bits
    dtype = np.uint8 if bits == 8 else np.uint16
    planes = tuple(
        np.frombuffer(cast(bytes, plane), dtype).reshape(plane.height, -1)[:, : plane.width]
        for plane in picture.planes
    )
    to_rgb = _to_rgb(picture.colorspace, bits, full_range=picture.color_range == _FULL_RANGE)
    return Frame(time, size, planes, turn, to_rgb)


@cache
def _to_rgb(colorspace: int, bits: int, full_range: bool) -> np.ndarray:
    """``Frame.to_rgb``: the inverse of the standards' definition of Y, U and V."""
    red, blue = _LUMA_WEIGHTS.get(colorspace, _BT601)
    luma = np.array([red, 1 - red - blue, blue])
    to_yuv = np.stack(
        [luma, ([0, 0, 1] - luma) / (2 - 2 * blue), ([1, 0, 0] - luma) / (2 - 2 * red)]
    )
    span, black = ([255, 255, 255], 0) if full_range else ([219, 224, 224], 16)
    levels = 2 ** (bits - 8)
    linear = np.linalg.inv(np.diag(span) * levels @ to_yuv)
    return np.column_stack([linear, -linear @ [black, 128, 128] * levels])
