"""Names for the arrays that the package passes around."""

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.floating]
Matrix = NDArray[np.floating]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
