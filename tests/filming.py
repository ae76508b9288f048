"""Write test videos as cameras do."""

from fractions import Fraction

import av
import numpy as np

FAST = {
    "libx264": {"preset": "superfast", "crf": "20", "g": "30"},
    "libx265": {"preset": "ultrafast", "crf": "20", "x265-params": "log-level=none"},
    "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8", "crf": "24", "b": "0"},
}
TICK = Fraction(1, 24_000)


def pictures(path):
    with av.open(str(path)) as container:
        return [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]


def film(
    path, images, fps=30, *, times=None, codec="libx264", pixels="yuv420p", prepare=None, **muxing
):
    """Encode RGB ``images``, at ``fps`` or at their own ``times``. ``prepare`` gets the stream."""
    with av.open(str(path), "w", options=muxing) as container:
        stream = container.add_stream(codec, rate=fps, options=FAST.get(codec, {}))
        stream.height, stream.width = images[0].shape[:2]
        stream.pix_fmt = pixels
        if codec not in FAST:
            stream.bit_rate = 8_000_000
        if times is not None:
            stream.codec_context.time_base = TICK
        if prepare:
            prepare(stream)
        for number, image in enumerate(images):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(image), format="rgb24")
            if times is None:
                frame.pts, frame.time_base = number, 1 / Fraction(fps)
            else:
                frame.pts, frame.time_base = round(times[number] / TICK), TICK
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def add_silence(container):
    stream = container.add_stream("aac", rate=8000)
    frame = av.AudioFrame.from_ndarray(np.zeros((1, 8000), "f4"), format="fltp", layout="mono")
    frame.sample_rate, frame.pts, frame.time_base = 8000, 0, Fraction(1, 8000)
    container.mux([*stream.encode(frame), *stream.encode()])


def record_sound(path):
    with av.open(str(path), "w") as container:
        add_silence(container)
    return path
