"""From a video to the poses of those who play in it.

The modules are imported one by one, so that poses in the cache load without the decoder.
"""
