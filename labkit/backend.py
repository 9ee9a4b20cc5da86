"""Keras on a quiet TensorFlow: `from labkit.backend import keras`."""

import os

__all__ = ["TensorFlowMissing", "keras", "tf"]


class TensorFlowMissing(ModuleNotFoundError):
    """Says how to install TensorFlow."""

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows in place of the traceback."""
        return str(self).splitlines()


# TensorFlow and Keras read these once, as they are imported.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
os.environ["KERAS_BACKEND"] = "tensorflow"

try:
    import tensorflow as tf  # isort: skip
    import keras
except ModuleNotFoundError as error:
    raise TensorFlowMissing(
        f"The neural networks of labs 09 and 10 need TensorFlow ({error}).\n"
        "To install it, run `%pip install tensorflow` in a notebook cell and restart the kernel,\n"
        "or run `python -m pip install tensorflow` in labkit's environment.\n"
        "It has no current build for Intel Macs, for Windows on Arm or for the newest Python.\n"
        "All the other labs run without it.",
        name=error.name,
    ) from None

tf.get_logger().setLevel("ERROR")  # or training several networks draws advice about "retracing"
