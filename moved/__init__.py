"""Keeps what has moved importable at its old path, for programs written against a release."""

import sys

from moved.finder import FormerNames

sys.meta_path.insert(0, FormerNames())
