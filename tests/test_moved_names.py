from importlib import import_module
from pkgutil import resolve_name

from moved.table import MOVED


def test_what_moved_is_the_same_object_at_its_old_path():
    for old, new in MOVED.items():
        if ":" in old:
            assert resolve_name(old) is resolve_name(new), old
            continue
        former, present = import_module(old), vars(import_module(new))
        names = [name for name in present if name[0] != "_" and f"{old}:{name}" not in MOVED]
        assert names, new
        for name in names:
            assert getattr(former, name) is present[name], f"{old}:{name}"
