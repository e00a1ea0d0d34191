"""Each worker of a private Ray imports this module before its first task, and so takes the shortcut for workers."""

from .shortcuts import NO_SERIALIZERS, replace_function

replace_function(*NO_SERIALIZERS)
