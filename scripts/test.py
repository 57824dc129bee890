"""Installs what the tests need, and runs pytest with these arguments.

With `--in-memory` first, it runs only the tests that need no server.
"""

import os
import shutil
import subprocess
import sys

import environment


def install_node_packages() -> None:
    """Without Node, the tests that need it are skipped, and say so."""
    manifest = environment.ROOT / "package.json"
    stamp = environment.ROOT / "node_modules" / "installed.json"
    npm = shutil.which("npm")
    if npm and not (stamp.exists() and stamp.read_bytes() == manifest.read_bytes()):
        subprocess.run([npm, "install", "--no-audit", "--no-fund", "--loglevel=error"], check=True)
        stamp.write_bytes(manifest.read_bytes())


os.chdir(environment.ROOT)
environment.prepare("dev")
install_node_packages()
arguments = sys.argv[1:] or ["--numprocesses=2", "--dist=loadfile"]
if arguments[0] == "--in-memory":
    arguments[:1] = [
        "tests/core",
        "tests/wire",
        "tests/campaign",
        "tests/games",
        "-m",
        "not server",
        "--numprocesses=2",
        "--dist=worksteal",
    ]
environment.become("-m", "pytest", *arguments)
