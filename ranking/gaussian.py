"""The joint Gaussian of the shared scores and every member's scores, never held as one matrix.

Evidence arrives as *sites*: Gaussian terms exp(shift x - precision x^2 / 2) in a difference x of
two of one member's scores. Given the shared scores m, members are independent. With K the prior
covariance of taste, all that a member's sites say about m is one precision matrix L, on only the
coordinates that they touch, and then

    scores | m  ~  Normal((1 - K L) m + const,  K - K L K).
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from ranking.arrays import Indices, Matrix, Vector
from ranking.prior import Prior


class Member:
    """What one member's sites say about the shared scores, with their taste integrated out."""

    def __init__(self, support: Indices, precision: Matrix) -> None:
        self.support = support  # the coordinates that their sites touch
        self.precision = precision  # support x support

    def cover(self, coordinate: int) -> None:
        if coordinate not in self.support:
            self.support = np.append(self.support, coordinate)
            grown = np.zeros((len(self.support),) * 2, self.precision.dtype)
            grown[:-1, :-1] = self.precision
            self.precision = grown


class View(NamedTuple):
    """One member's scores at some coordinates."""

    mean: Vector
    covariance: Matrix
    with_shared: Matrix  # covariance with the shared scores; all coordinates x these
    given_shared: Matrix  # covariance if the shared scores were known


class Gaussian:
    def __init__(self, prior: Prior) -> None:
        self.prior = prior
        self.members: list[Member] = []
        self.pooled = np.zeros_like(prior.taste)  # the sum of the members' precisions
        self.covariance = self.pooled  # of the shared scores; set by `factorise`
        self.mean = np.zeros(prior.size)  # of the shared scores
        self.means = np.zeros((0, prior.size))  # members x coordinates
        self._add_outer = linalg.get_blas_funcs("ger", dtype=prior.dtype)

    @property
    def nbytes(self) -> int:
        shared = self.prior.taste, self.pooled, self.covariance, self.means
        return sum(a.nbytes for a in (*shared, *(member.precision for member in self.members)))

    def add_member(self) -> None:
        self.members.append(Member(np.empty(0, np.intp), np.empty((0, 0), self.prior.dtype)))
        self.means = np.vstack([self.means, self.mean])

    def set_sites(self, member: int, first: Indices, last: Indices, precision: Vector) -> None:
        """Replace the precisions of all of one member's sites. `factorise` must follow."""
        support, position = np.unique([first, last], return_inverse=True)
        a, b = position.reshape(2, -1)
        taste = block(self.prior.taste, support)
        solve = _through_sites if len(first) < len(support) else _through_coordinates
        through_taste = solve(taste, a, b, precision.astype(taste.dtype))
        self.members[member] = Member(support, (through_taste + through_taste.T) / 2)

    def factorise(self, prior_precision: Matrix) -> None:
        self.pooled.fill(0)
        for member in self.members:
            cells = member.support[:, None] * self.prior.size + member.support
            self.pooled.ravel()[cells.ravel()] += member.precision.ravel()
        self.covariance = _inverse(prior_precision + self.pooled)

    def set_shifts(self, shifts: Matrix) -> None:
        """Find the means, given the sum of the sites' shifts; members x coordinates."""
        taste, shifts = self.prior.taste, shifts.astype(self.prior.dtype)
        pulls = shifts - self._weigh(shifts @ taste)
        mean = self.covariance @ pulls.sum(axis=0)
        pulls -= self._weigh(np.broadcast_to(mean, pulls.shape))
        self.mean, self.means = mean.astype(float), (mean + pulls @ taste).astype(float)

    def site_variances(self, index: int, first: Indices, last: Indices) -> Vector:
        """Variance of score[first] - score[last], for differences within the member's support."""
        member = self.members[index]
        position = np.empty(self.prior.size, np.intp)
        position[member.support] = np.arange(len(member.support))
        a, b, rows = position[first], position[last], np.arange(len(first))
        taste = block(self.prior.taste, member.support)
        with_taste = taste[a] - taste[b]
        on_shared = -(with_taste @ member.precision)
        on_shared[rows, a] += 1
        on_shared[rows, b] -= 1
        with_taste += on_shared @ block(self.covariance, member.support)
        return np.einsum("ij,ij->i", with_taste, on_shared)

    def variance(self, index: int, first: int, last: int) -> float:
        """Of one difference of a member's scores."""
        on_shared, given_shared = self._dependence(index, first, last)
        return given_shared + float(on_shared @ self.covariance @ on_shared)

    def update(
        self, index: int, first: int, last: int, precision: float, shift: float
    ) -> tuple[Matrix, float]:
        """Multiply in one site; negative values take one out.

        Returns each score's covariance with the site's difference (members x coordinates), and
        the factor by which the outer product of those has been taken from the joint covariance.
        """
        member, taste = self.members[index], self.prior.taste
        member.cover(first)
        member.cover(last)
        on_shared, given_shared = self._dependence(index, first, last)
        with_shared = self.covariance @ on_shared
        pulls = -self._weigh(np.broadcast_to(with_shared, self.means.shape))
        pulls[index] += on_shared
        with_scores = with_shared + pulls @ taste

        variance = given_shared + float(with_shared @ on_shared)
        mean = self.means[index, first] - self.means[index, last]
        step = (shift - precision * mean) / (1 + precision * variance)
        self.mean += step * with_shared
        self.means += step * with_scores
        shrink = precision / (1 + precision * variance)
        through_taste = precision / (1 + precision * given_shared)
        self._rank_one(self.covariance, -shrink, with_shared)
        self._rank_one(self.pooled, through_taste, on_shared)
        self._rank_one(member.precision, through_taste, on_shared[member.support])
        return with_scores, shrink

    def view(self, index: int | None, coordinates: Indices) -> View:
        """A member's scores, or with None those of somebody who has said nothing yet."""
        taste = self.prior.taste.take(coordinates, axis=1)
        given_shared = taste[coordinates]
        with_shared = self.covariance[coordinates]
        if index is None:
            covariance = with_shared[:, coordinates] + given_shared
            return View(self.mean[coordinates], covariance, with_shared.T, given_shared)
        member = self.members[index]
        touched = taste[member.support]
        released = member.precision @ touched  # how far their own answers replace the shared scores
        given_shared -= released.T @ touched
        with_shared = with_shared.T - self.covariance[member.support].T @ released
        covariance = with_shared[coordinates] - released.T @ with_shared[member.support]
        mean = self.means[index, coordinates]
        return View(mean, covariance + given_shared, with_shared, given_shared)

    def _dependence(self, index: int, first: int, last: int) -> tuple[Vector, float]:
        """A difference's slopes on the shared scores, and its variance given them."""
        member = self.members[index]
        with_taste = self.prior.taste[first] - self.prior.taste[last]
        on_shared = np.zeros(self.prior.size, self.prior.dtype)
        on_shared[member.support] = -(member.precision @ with_taste[member.support])
        on_shared[first] += 1
        on_shared[last] -= 1
        return on_shared, float(with_taste @ on_shared)

    def _weigh(self, vectors: Matrix) -> Matrix:
        """Each member's precision times their row of `vectors`."""
        weighed = np.zeros(vectors.shape, self.prior.dtype)
        for member, vector, row in zip(self.members, vectors, weighed, strict=True):
            row[member.support] = member.precision @ vector[member.support]
        return weighed

    def _rank_one(self, symmetric: Matrix, factor: float, vector: Vector) -> None:
        # BLAS writes in place only to Fortran order, which the transpose has.
        self._add_outer(factor, vector, vector, a=symmetric.T, overwrite_a=True)


def block(matrix: Matrix, coordinates: Indices) -> Matrix:
    return matrix.take(coordinates, axis=0).take(coordinates, axis=1)


def difference_variance(covariance: Matrix) -> Matrix:
    """Variance of score[i] - score[j] for every pair; ... x items x items."""
    own = np.diagonal(covariance, axis1=-2, axis2=-1)
    return np.maximum(own[..., None] + own[..., None, :] - 2 * covariance, 1e-12)


def _through_sites(taste: Matrix, a: Indices, b: Indices, precision: Vector) -> Matrix:
    """A member's precision, by a system with one row for each site."""
    count, root = len(a), np.sqrt(precision)
    entries = np.column_stack([root, -root]).ravel(), np.column_stack([a, b]).ravel()
    sites = sparse.csr_array((*entries, 2 * np.arange(count + 1)), (count, len(taste)))
    system = sites @ (sites @ taste).T
    system.flat[:: count + 1] += 1
    return sites.T @ (sites.T @ _inverse(system)).T


def _through_coordinates(taste: Matrix, a: Indices, b: Indices, precision: Vector) -> Matrix:
    """The same, by a system with one row for each coordinate."""
    size = len(taste)
    direct: Matrix = np.bincount(a * size + b, -precision, size**2).reshape(size, size)
    direct = (direct + direct.T).astype(taste.dtype)
    direct.flat[:: size + 1] = -direct.sum(axis=1)
    system = direct @ taste
    system.flat[:: size + 1] += 1
    return linalg.lu_solve(linalg.lu_factor(system, check_finite=False), direct, check_finite=False)


def _inverse(positive: Matrix) -> Matrix:
    inverse = linalg.inv(positive, check_finite=False)
    return np.ascontiguousarray((inverse + inverse.T) / 2)
