"""Packages from conda-forge, fetched with rattler. Its errors share no base class."""

import asyncio
from pathlib import Path

CHANNEL = "conda-forge"


def install(packages: list[str], scratch: Path, prefix: Path, channel: str = CHANNEL) -> Path:
    """The packages and all that they need, in a folder that will work once renamed to `prefix`."""
    return asyncio.run(_install(packages, scratch, prefix, channel))


def unpack(package: str, scratch: Path) -> Path:
    """The files of the newest match of a package of data, without what it depends on."""
    return asyncio.run(_unpack(package, scratch))


async def _install(packages: list[str], scratch: Path, prefix: Path, channel: str) -> Path:
    import rattler

    records = await rattler.solve(
        [channel],
        packages,
        gateway=rattler.Gateway(cache_dir=scratch / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records,
        scratch / "unpacked",
        alternative_target_prefix=prefix,
        cache_dir=scratch / "packages",
        show_progress=False,
    )
    return scratch / "unpacked"


async def _unpack(package: str, scratch: Path) -> Path:
    import rattler
    from rattler.package_streaming import download_and_extract

    gateway = rattler.Gateway(cache_dir=scratch / "index")
    found = await gateway.query([CHANNEL], ["noarch"], [package], recursive=False)
    records = [record for records in found for record in records]
    if not records:
        raise LookupError(f"{CHANNEL} has no {package}")
    newest = max(records, key=lambda record: (record.version, record.build_number))
    await download_and_extract(rattler.Client(), newest.url, scratch / "unpacked", newest.sha256)
    return scratch / "unpacked"
