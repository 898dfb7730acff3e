"""Tell a network disk from a local one."""

from __future__ import annotations

from pathlib import Path

import psutil

_NETWORK = frozenset(
    """nfs nfs4 cifs smb3 smbfs afpfs webdav davfs afs 9p ceph lustre gpfs beegfs glusterfs sshfs rclone
    s3fs gcsfuse vboxsf""".split()
)


def is_on_network_disk(path: Path) -> bool:
    path = path.resolve()
    if path.drive.startswith("\\\\"):
        return True
    # Of two mounts at one place, the later hides the earlier.
    mounts = {m.mountpoint: m for m in psutil.disk_partitions(all=True) if path.is_relative_to(m.mountpoint)}
    if not mounts:
        return False
    mount = mounts[max(mounts, key=len)]
    return mount.fstype.removeprefix("fuse.") in _NETWORK or "remote" in mount.opts.split(",")
