"""How far apart two colours look, with normal vision and with each kind of dichromacy."""

import numpy as np

from workbench.base.arrays import Array

# Machado, Oliveira and Fernandes (2009), at severity 1. They act on linear RGB.
VISIONS = {
    "normal": ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    "protanopia": (
        (0.152286, 1.052583, -0.204868),
        (0.114503, 0.786281, 0.099216),
        (-0.003882, -0.048116, 1.051998),
    ),
    "deuteranopia": (
        (0.367322, 0.860646, -0.227968),
        (0.280085, 0.672501, 0.047413),
        (-0.011820, 0.042940, 0.968881),
    ),
    "tritanopia": (
        (1.255528, -0.076749, -0.178779),
        (-0.078411, 0.930809, 0.147602),
        (0.004733, 0.691367, 0.303900),
    ),
}
_TO_XYZ = np.array(
    [[0.412453, 0.357580, 0.180423], [0.212671, 0.715160, 0.072169], [0.019334, 0.119193, 0.950227]]
)
_D65 = np.array([0.95047, 1, 1.08883])


def as_seen(colours: Array) -> Array:
    """(n, 4, 3) CIELAB of (n, 3) uint8 sRGB colours, with each of the `VISIONS`."""
    shares = colours / 255
    linear = np.where(shares > 0.04045, ((shares + 0.055) / 1.055) ** 2.4, shares / 12.92)
    simulated = np.einsum("vij,nj->nvi", np.array(list(VISIONS.values())), linear).clip(0, 1)
    xyz = simulated @ _TO_XYZ.T / _D65
    x, y, z = np.moveaxis(np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


def ciede2000(one: Array, other: Array, k_lightness: float = 1) -> Array:
    """The difference of CIELAB colours (..., 3). Its lightness term is over `k_lightness`."""
    (l1, a1, b1), (l2, a2, b2) = np.moveaxis(one, -1, 0), np.moveaxis(other, -1, 0)
    stretch = 1.5 - _vividness((np.hypot(a1, b1) + np.hypot(a2, b2)) / 2) / 2
    # As a complex number, a colour has its chroma as the modulus and its hue as the angle.
    z1, z2 = stretch * a1 + 1j * b1, stretch * a2 + 1j * b2
    turn = np.angle(z2 * z1.conj())
    hue, chroma = (np.angle(z1) + turn / 2) % (2 * np.pi), (abs(z1) + abs(z2)) / 2
    off_middle = ((l1 + l2) / 2 - 50) ** 2
    waves = ((-0.17, 1, -30), (0.24, 2, 0), (0.32, 3, 6), (-0.20, 4, -63))
    by_hue = 1 + sum(size * np.cos(n * hue + np.radians(phase)) for size, n, phase in waves)

    d_light = (l2 - l1) / k_lightness / (1 + 0.015 * off_middle / np.sqrt(20 + off_middle))
    d_chroma = (abs(z2) - abs(z1)) / (1 + 0.045 * chroma)
    d_hue = 2 * np.sqrt(abs(z1 * z2)) * np.sin(turn / 2) / (1 + 0.015 * chroma * by_hue)
    blueness = np.exp(-(((np.degrees(hue) - 275) / 25) ** 2))
    rotation = -2 * _vividness(chroma) * np.sin(np.pi / 3 * blueness)
    return np.sqrt(d_light**2 + d_chroma**2 + d_hue**2 + rotation * d_chroma * d_hue)


def _vividness(chroma: Array) -> Array:
    return np.sqrt(chroma**7 / (chroma**7 + 25.0**7))
