"""Functions for embed_test.go."""

import sys

import nn_ops


class MyError(KeyError):
    pass


def fail(*_):
    raise MyError("from deep inside")


def catch(x):
    """Its exception starts in a hook, crosses Go, and comes back."""
    x.register_hook(fail)
    try:
        x.backward()
    except MyError:
        return "caught"


def prefix():
    return sys.prefix


def echo(*args):
    return args


def unconvertible():
    return {}


def attribute(name):
    return softmax.attrs[name]


softmax = nn_ops.Softmax()
