"""The best rotation in closed form, one in each lane (Theobald, Acta Cryst. 2005, A61:478).

The rotation's quaternion is the leading eigenvector of a symmetric 4 × 4 matrix made from the
covariance (Horn 1987), and the eigenvalue gives the RMSD. A 3 × 3 matrix is a tuple of nine
float64 vectors, row by row.
"""

from foldaudit.metrics._kernels.compiling import inlined, kernel
from foldaudit.metrics._kernels.lanes import Lanes, bits, fabs, sqrt, where

Vectors = tuple[Lanes, ...]

_TOLERANCE = 1e-11
_MOST_NEWTON_STEPS = 60  # nearly collinear points converge slowly
_TINY = 1e-200


@kernel
def leading_eigenvalue(covariance: Vectors) -> Lanes:
    """Return the largest sum of dot products that any rotation gives to the centred pairs."""
    xx, xy, xz, yx, yy, yz, zx, zy, zz = covariance
    norm = _dot3(xx, xy, xz) + _dot3(yx, yy, yz) + _dot3(zx, zy, zz)
    first, second, third = yy * zz - yz * zy, yz * zx - yx * zz, yx * zy - yy * zx
    cofactor_norm = (
        _dot3(first, second, third)
        + _dot3(zy * xz - zz * xy, zz * xx - zx * xz, zx * xy - zy * xx)
        + _dot3(xy * yz - xz * yy, xz * yx - xx * yz, xx * yy - xy * yx)
    )
    # The characteristic polynomial is (λ² − norm)² − linear·λ − 4·cofactor_norm.
    linear = 8 * (xx * first + xy * second + xz * third)
    # An upper bound on the sum of the singular values, from which Newton's method descends.
    value = sqrt(norm + 2 * sqrt(3 * cofactor_norm))
    for _ in range(_MOST_NEWTON_STEPS):
        excess = value * value - norm
        slope = 4 * value * excess - linear
        height = excess * excess - linear * value - 4 * cofactor_norm
        step = where(slope > _TINY, max(height / slope, 0), 0)
        value -= step
        if not bits(step > _TOLERANCE * value):
            break
    return value


@kernel
def best_rotation(covariance: Vectors) -> Vectors:
    """Return the matrix that best turns column vectors x onto y, given the sums of x·yᵀ."""
    xx, xy, xz, yx, yy, yz, zx, zy, zz = covariance
    value = leading_eigenvalue(covariance)
    w, x, y, z = _null_vector(
        (xx + yy + zz - value, yz - zy, zx - xz, xy - yx),
        (xx - yy - zz - value, xy + yx, zx + xz),
        (yy - xx - zz - value, yz + zy),
        zz - xx - yy - value,
    )
    w = where(w * w + _dot3(x, y, z) > _TINY, w, 1)  # too few points: no rotation
    twice = 2 / (w * w + _dot3(x, y, z))
    return (
        *(1 - twice * (y * y + z * z), twice * (x * y - w * z), twice * (x * z + w * y)),
        *(twice * (x * y + w * z), 1 - twice * (x * x + z * z), twice * (y * z - w * x)),
        *(twice * (x * z - w * y), twice * (y * z + w * x), 1 - twice * (x * x + y * y)),
    )


@inlined
def _null_vector(row0: Vectors, row1: Vectors, row2: Vectors, j: Lanes) -> Vectors:
    """Solve a singular symmetric matrix, given by its upper triangle.

    Every row of its adjugate is a solution; the one with the largest diagonal is the most exact.
    """
    (a, b, c, d), (e, f, g), (h, i) = row0, row1, row2
    # The 2 × 2 minors of the upper two rows and of the lower two, by their columns.
    u01, u02, u03 = a * e - b * b, a * f - b * c, a * g - b * d
    u12, u13, u23 = b * f - e * c, b * g - e * d, c * g - f * d
    l02, l03, l12 = c * i - d * h, c * j - d * i, f * i - g * h
    l13, l23 = f * j - g * i, h * j - i * i
    m00, m11 = e * l23 - f * l13 + g * l12, a * l23 - c * l03 + d * l02
    m22, m33 = d * u13 - g * u03 + j * u01, c * u12 - f * u02 + h * u01
    m01, m02 = c * l13 - b * l23 - d * l12, g * u23 - i * u13 + j * u12
    m03, m12 = h * u13 - f * u23 - i * u12, i * u03 - d * u23 - j * u02
    m13, m23 = c * u23 - h * u03 + i * u02, f * u03 - c * u13 - i * u01
    upper = _larger((m00, m01, m02, m03), m00, (m01, m11, m12, m13), m11)
    lower = _larger((m02, m12, m22, m23), m22, (m03, m13, m23, m33), m33)
    return _larger(upper, max(fabs(m00), fabs(m11)), lower, max(fabs(m22), fabs(m33)))


@inlined
def _larger(first: Vectors, first_size: Lanes, second: Vectors, second_size: Lanes) -> Vectors:
    is_first = fabs(first_size) >= fabs(second_size)
    return (
        *(where(is_first, first[0], second[0]), where(is_first, first[1], second[1])),
        *(where(is_first, first[2], second[2]), where(is_first, first[3], second[3])),
    )


@inlined
def _dot3(x: Lanes, y: Lanes, z: Lanes) -> Lanes:
    return x * x + y * y + z * z
