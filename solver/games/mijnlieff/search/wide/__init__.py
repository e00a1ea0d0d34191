"""The search compiled for boards of up to 25 squares."""

from .. import kernels

__path__.extend(kernels.__path__)
