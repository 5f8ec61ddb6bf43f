"""Names for the arrays that the package passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[Any]  # floats, in single precision on a big board
Matrix = NDArray[Any]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
